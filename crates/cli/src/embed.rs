//! `geodesica embed`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use geodesica_report::{Analysis, Settings};
use geodesica_tables::ReadOptions;

use crate::flags::{InputFlags, ReadFlags, RunFlags};
use crate::method::{LinkFlags, MethodFlags};
use crate::outputs::{Outputs, commit};

#[derive(Args)]
pub struct Embed {
    #[command(flatten)]
    input: InputFlags,
    /// Where to write the coordinates: .csv .tsv .xlsx .npy or .parquet [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the run's figures as JSON
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Also write the model, for transform, distances and path. It holds the training rows
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Also write all n × n geodesic distances, which take 8n² bytes of disk
    #[arg(long, value_name = "FILE.npy")]
    save_geodesics: Option<PathBuf>,
    #[command(flatten)]
    links: LinkFlags,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Embed {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::sparing(self.input.path());
        let coordinates = outputs.table(self.output.as_deref())?;
        let mut summary_file = outputs.file(self.summary.as_deref())?;
        let mut model_file = outputs.file(self.save_model.as_deref())?;
        if self
            .save_geodesics
            .as_ref()
            .is_some_and(|path| path.extension().is_none_or(|extension| extension != "npy"))
        {
            return Err(crate::wrong_call("--save-geodesics writes a NumPy array; end its name in .npy"));
        }
        let mut geodesics_file = outputs.file(self.save_geodesics.as_deref())?;

        let reading =
            self.reading.over(ReadOptions { threads: self.run.threads, map: true, ..ReadOptions::default() });
        let settings = self.method.over(Settings { reading, ..self.links.over(Settings::default()) })?;
        let table = self.input.input().table(&settings.reading)?;
        self.run.tell(&table.reading);
        let mut analysis = self.run.watch(|context| Analysis::new(table, settings, context))?;

        let summary = analysis.summary();
        if let Some(file) = &mut summary_file {
            file.put((serde_json::to_string_pretty(&summary)? + "\n").as_bytes())?;
        }
        if let Some(file) = &mut model_file {
            file.put(&analysis.model_file())?;
        }
        if let Some(file) = &mut geodesics_file {
            self.run.watch(|context| analysis.write_geodesics(file, context))?;
        }
        commit([coordinates.write(&analysis.embedding())?, summary_file, model_file, geodesics_file])?;
        self.run.tell_summary(&summary);
        self.run.tell_written([&self.output, &self.summary, &self.save_model, &self.save_geodesics]);
        Ok(())
    }
}
