//! Everything that decides a result.

use std::path::PathBuf;

use geodesica::{Choice, Disconnected, Isomap, LandmarkMethod, Metric, Neighborhood, Paths};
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
    pub neighborhood: Choice<Neighborhood>,
    /// The number of axes.
    pub components: Choice<usize>,
    /// How the distance between two rows is measured.
    pub metric: Metric,
    /// If unsaid, a table's columns are standardised under a Minkowski metric, since each may have its own unit.
    pub standardize: Option<bool>,
    /// The number of principal axes that distances are measured along, if not all columns.
    pub pca: Option<usize>,
    /// Whether short circuits are dropped.
    pub repair: bool,
    /// The width of a Gaussian kernel on the links.
    pub edge_kernel: Option<f64>,
    /// From 0 for none to 1 for C-Isomap.
    pub density: f64,
    /// Whether the classes in the reading's column of classes are pushed apart.
    pub supervised: bool,
    /// Whether the embedding is then fitted to short distances alone.
    pub refine: bool,
    /// The number of landmarks, if the embedding is to be approximated from theirs.
    pub landmarks: Option<usize>,
    /// How they are chosen.
    pub landmark_method: LandmarkMethod,
    /// The number of k-means centres, if they are to stand for the rows.
    pub centers: Option<usize>,
    /// Whether neighbours may be approximate.
    pub approximate_neighbors: bool,
    /// The seed of the approximations.
    pub seed: u64,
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
            neighborhood: Neighborhood::Nearest(12).into(),
            components: 2.into(),
            metric: Metric::Euclidean,
            standardize: None,
            pca: None,
            repair: false,
            edge_kernel: None,
            density: 0.0,
            supervised: false,
            refine: false,
            landmarks: None,
            landmark_method: LandmarkMethod::Random,
            centers: None,
            approximate_neighbors: false,
            seed: 0,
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
            .pca(self.pca)
            .repair(self.repair)
            .edge_kernel(self.edge_kernel)
            .density(self.density)
            .supervised(self.supervised)
            .refine(self.refine)
            .landmarks(self.landmarks)
            .landmark_method(self.landmark_method)
            .centers(self.centers)
            .approximate_neighbors(self.approximate_neighbors)
            .seed(self.seed)
            .paths(self.paths)
            .quality(true)
    }
}
