//! Everything that decides a result.

use std::path::PathBuf;

use geodesica::{Disconnected, Isomap, Metric, Neighborhood, Paths};
use geodesica_tables::{Kind, ReadOptions, Table};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::words::Lang;

/// How to read a table and embed it. The defaults are those that analysts expect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The table that a settings file belongs to, relative to that file.
    pub input: Option<PathBuf>,
    /// How the file is read.
    pub reading: ReadOptions,
    /// Which rows are linked.
    pub neighborhood: Neighborhood,
    /// The number of axes.
    pub components: usize,
    /// How the distance between two rows is measured.
    pub metric: Metric,
    /// If unsaid, a table's columns are standardised under a Minkowski metric, since each may have its own unit.
    pub standardize: Option<bool>,
    /// What to do with a graph in pieces. The default invents no distance.
    pub disconnected: Disconnected,
    /// How shortest paths are found.
    pub paths: Paths,
    /// The language of a report.
    pub lang: Option<Lang>,
    /// Whether a report holds the distance matrices however large they are.
    pub matrices: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            input: None,
            lang: None,
            matrices: false,
            reading: ReadOptions::default(),
            neighborhood: Neighborhood::Nearest(12),
            components: 2,
            metric: Metric::Euclidean,
            standardize: None,
            disconnected: Disconnected::Largest,
            paths: Paths::Auto,
        }
    }
}

impl Settings {
    /// The contents of a settings file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain values") + "\n"
    }

    /// Reads what any release's [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Settings> {
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(Error::Settings)
    }

    pub(crate) fn isomap_for(&self, table: &Table) -> Isomap {
        Isomap::new()
            .neighborhood(self.neighborhood)
            .components(self.components)
            .metric(self.metric.clone())
            .standardize(self.standardize.unwrap_or(table.kind == Kind::Table && self.metric.is_minkowski()))
            .disconnected(self.disconnected)
            .paths(self.paths)
            .quality(true)
    }
}
