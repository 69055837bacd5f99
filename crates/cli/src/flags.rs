//! The options that commands share, and their meaning as settings.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use geodesica::{Context, Disconnected, Metric, Neighborhood, Paths, Sample};
use geodesica_report::{Input, Settings, Summary};
use geodesica_tables::{Decimal, Delimiter, IdChoice, Missing, ReadOptions, Source};

use crate::progress::Bar;

/// Far more than can be embedded in a day, and few enough to draw in memory.
const MOST_SAMPLE_ROWS: i64 = 100_000_000;

/// Parses one of `choices` by its name.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked the name").1.clone()
    })
}

fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 1 or more")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number > 0.0 && number.is_finite())
        .ok_or("expected a number above 0")
}

/// Reads a memory budget, such as `4GB`.
pub fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::parse_size(text).ok().filter(|&bytes| bytes >= 1_000_000);
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("expected a size of at least 1MB, with its unit, such as 500MB or 4GB")
}

#[derive(Args)]
pub struct InputFlags {
    /// A table (.csv .tsv .txt .xlsx .xls .ods .parquet), an array (.npy), a sparse matrix (.npz), or - for standard input
    #[arg(required_unless_present_any = ["sample"], conflicts_with = "sample")]
    input: Option<PathBuf>,
    /// Use built-in data instead of a file
    #[arg(long, value_name = "NAME", value_parser = one_of(Sample::ALL.map(|sample| (sample.name(), sample))))]
    sample: Option<Sample>,
    /// The number of rows in the sample
    #[arg(long, value_name = "N", conflicts_with = "input", default_value = "2000")]
    #[arg(value_parser = clap::value_parser!(u32).range(3..=MOST_SAMPLE_ROWS))]
    rows: u32,
}

impl InputFlags {
    pub fn is_given(&self) -> bool {
        self.input.is_some() || self.sample.is_some()
    }

    pub fn path(&self) -> Option<&Path> {
        self.input.as_deref().filter(|path| *path != Path::new("-"))
    }

    pub fn input(&self) -> Input {
        match (self.sample, self.path()) {
            (Some(sample), _) => Input::Sample(sample, self.rows as usize),
            (None, Some(path)) => Input::File(Source::Path(path.into())),
            (None, None) => Input::File(Source::Stdin),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading the table")]
pub struct ReadFlags {
    /// The column that names the samples [default: the first, if it looks like IDs]
    #[arg(long, value_name = "NAME|none")]
    id: Option<IdChoice>,
    /// Use only these columns: names, positions or ranges, such as age:income,weight or 3-7
    #[arg(long, value_name = "COLUMNS")]
    features: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "COLUMNS")]
    exclude: Vec<String>,
    /// What to do about missing cells: drop-rows, drop-columns or median [default: error]
    #[arg(long, value_name = "HOW")]
    missing: Option<Missing>,
    /// A workbook's sheet, by name or position
    #[arg(long)]
    sheet: Option<String>,
    /// The row of column names, from 1; 0 if there is none
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// comma, semicolon, tab, pipe, space or a character
    #[arg(long)]
    delimiter: Option<Delimiter>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// A text file's encoding, such as gbk or windows-1252
    #[arg(long)]
    encoding: Option<String>,
}

impl ReadFlags {
    /// `base`, with what the flags say in place of what it says.
    pub fn over(self, base: ReadOptions) -> ReadOptions {
        let or = |given: Vec<String>, base| if given.is_empty() { base } else { given };
        ReadOptions {
            id: self.id.unwrap_or(base.id),
            features: or(self.features, base.features),
            exclude: or(self.exclude, base.exclude),
            missing: self.missing.unwrap_or(base.missing),
            sheet: self.sheet.or(base.sheet),
            header_row: self.header_row.or(base.header_row),
            delimiter: self.delimiter.or(base.delimiter),
            decimal: self.decimal.or(base.decimal),
            encoding: self.encoding.or(base.encoding),
            ..base
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct MethodFlags {
    /// Link each row to this many nearest rows, and any tied with the last [default: 12]
    #[arg(short = 'k', long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    neighbors: Option<NonZeroUsize>,
    /// Link each row to all rows within this distance instead
    #[arg(long, value_name = "R", value_parser = positive, conflicts_with = "neighbors", allow_negative_numbers = true)]
    radius: Option<f64>,
    /// The number of dimensions to embed in [default: 2]
    #[arg(short = 'd', long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    components: Option<NonZeroUsize>,
    /// The distance between two rows; precomputed means that the input holds distances [default: euclidean]
    #[arg(long, value_name = "NAME", value_parser = one_of(Metric::ALL))]
    metric: Option<Metric>,
    /// The power of the minkowski metric, from 1 to inf [default: 2]
    #[arg(short = 'p', long, visible_alias = "p", value_name = "P")]
    power: Option<f64>,
    /// The minkowski metric's weight for each feature
    #[arg(long, value_name = "W1,W2,…", value_delimiter = ',')]
    weights: Option<Vec<f64>>,
    /// Give each column mean 0 and standard deviation 1 [default for tables, under a Minkowski metric]
    #[arg(long, overrides_with = "no_standardize")]
    standardize: bool,
    /// Use the numbers as they are [default for arrays and samples]
    #[arg(long)]
    no_standardize: bool,
    /// If the graph is in pieces: embed the largest, join them at their closest pairs, or fail [default: largest]
    #[arg(long, value_name = "HOW")]
    #[arg(value_parser = one_of([("largest", Disconnected::Largest), ("bridge", Disconnected::Bridge), ("error", Disconnected::Error)]))]
    disconnected: Option<Disconnected>,
    /// How shortest paths are found; the result is the same [default: auto]
    #[arg(long, value_name = "HOW", value_parser = one_of([("auto", Paths::Auto), ("factor", Paths::Factor), ("sweeps", Paths::Sweeps), ("dijkstra", Paths::Dijkstra), ("floyd-warshall", Paths::FloydWarshall)]))]
    paths: Option<Paths>,
}

impl MethodFlags {
    /// `base`, with what the flags say in place of what it says.
    pub fn over(self, base: Settings) -> anyhow::Result<Settings> {
        let mut metric = self.metric.clone().unwrap_or(base.metric);
        if self.power.is_some() || self.weights.is_some() {
            if self.metric.is_none() && metric == Metric::Euclidean {
                metric = Metric::Minkowski { p: 2.0, weights: None };
            }
            let Metric::Minkowski { p, weights } = &mut metric else {
                return Err(crate::wrong_call("-p and --weights belong to --metric minkowski"));
            };
            (*p, *weights) =
                (self.power.unwrap_or(*p).clamp(f64::MIN, f64::MAX), self.weights.or(weights.take()));
        }
        let nearest = self.neighbors.map(|k| Neighborhood::Nearest(k.get()));
        Ok(Settings {
            metric,
            neighborhood: nearest.or(self.radius.map(Neighborhood::Within)).unwrap_or(base.neighborhood),
            components: self.components.map_or(base.components, usize::from),
            standardize: (self.standardize || self.no_standardize)
                .then_some(self.standardize)
                .or(base.standardize),
            disconnected: self.disconnected.unwrap_or(base.disconnected),
            paths: self.paths.unwrap_or(base.paths),
            ..base
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count)]
    pub threads: Option<NonZeroUsize>,
    /// The memory budget, such as 4GB; a smaller one may be slower [default: half of the memory]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<usize>,
    /// Print only errors, and the number of rows left out
    #[arg(short, long)]
    quiet: bool,
}

impl RunFlags {
    /// Does `work` with these resources, under a progress bar.
    pub fn watch<T>(&self, work: impl FnOnce(&Context) -> T) -> T {
        let mut context = Context::new();
        if let Some(threads) = self.threads {
            context = context.threads(threads.get());
        }
        if let Some(bytes) = self.memory {
            context = context.memory(bytes);
        }
        if !self.quiet
            && let Some(bar) = Bar::in_terminal()
        {
            context = context.on_progress(move |progress| bar.show(progress));
        }
        work(&context)
    }

    /// What was left out is told even when all else is not.
    pub fn tell_summary(&self, summary: &Summary) {
        self.tell(summary);
        summary.warnings().iter().for_each(|warning| crate::tell(format_args!("warning: {warning}")));
    }

    pub fn tell_written<const N: usize>(&self, paths: [&Option<PathBuf>; N]) {
        let names: Vec<String> = paths.into_iter().flatten().map(|path| path.display().to_string()).collect();
        if !names.is_empty() {
            self.tell(format_args!("Wrote {}.", names.join(", ")));
        }
    }

    pub fn tell(&self, line: impl std::fmt::Display) {
        if !self.quiet {
            crate::tell(line);
        }
    }
}
