//! What a user should be told about a fit that succeeded.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The largest number of neighbours that is tried as a remedy for a graph in pieces.
pub const LARGEST_CONNECTING_K: usize = 200;

/// Something that the fit did differently from what was asked, or that shapes its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// There were too few rows for the number of neighbours.
    FewerNeighbors {
        /// The number of neighbours in the parameters.
        asked: usize,
        /// One less than the number of rows.
        used: usize,
    },
    /// The graph was in pieces, and they were joined at their closest pairs.
    Bridged(Split),
    /// The graph was in pieces, and only the largest was embedded.
    LeftOut(Split),
    /// Too few eigenvalues were positive. The remaining axes are zeros.
    FewerAxes {
        /// The number of components in the parameters.
        asked: usize,
        /// The number of positive eigenvalues; 0 if the embedded rows are all the same.
        found: usize,
    },
}

/// How a neighbour graph falls apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The number of rows in each piece, largest first.
    pub sizes: Vec<usize>,
    /// The least change that makes one piece.
    pub remedy: Remedy,
}

/// The smallest neighbourhood that connects a graph.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// This many neighbours.
    Neighbors(usize),
    /// This radius, rounded up to four digits.
    Radius(f64),
    /// More than [`LARGEST_CONNECTING_K`] neighbours.
    OutOfReach,
    /// A precomputed graph with more entries.
    MoreLinks,
}

impl Split {
    /// The number of rows outside the largest piece.
    pub fn outside_largest(&self) -> usize {
        self.sizes.iter().skip(1).sum()
    }

    /// The first few sizes, such as `120, 30, 4`.
    pub fn leading_sizes(&self) -> String {
        const SHOWN: usize = 8;
        let sizes = self.sizes.iter().take(SHOWN).map(usize::to_string);
        sizes.chain((self.sizes.len() > SHOWN).then(|| "…".into())).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the neighbour graph has {} pieces, of {} rows; ", self.sizes.len(), self.leading_sizes())?;
        match self.remedy {
            Remedy::Neighbors(k) => write!(f, "use {k} neighbours to connect it"),
            Remedy::Radius(radius) => write!(f, "use a radius of {radius:?} to connect it"),
            Remedy::MoreLinks => write!(f, "give each row more neighbours in the precomputed graph"),
            Remedy::OutOfReach => {
                write!(
                    f,
                    "even {LARGEST_CONNECTING_K} neighbours do not connect it, so embed the pieces apart"
                )
            }
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Note::FewerNeighbors { asked, used } => {
                write!(
                    f,
                    "{used} neighbours were used, not {asked}, because there are only {} rows",
                    used + 1
                )
            }
            Note::Bridged(split) => write!(f, "pieces were joined at their closest pairs, because {split}"),
            Note::LeftOut(split) => {
                write!(f, "{} rows were left out, because {split}", split.outside_largest())
            }
            Note::FewerAxes { found: 0, .. } => {
                write!(f, "the embedded rows are all the same, so all are at 0")
            }
            Note::FewerAxes { asked, found } => {
                write!(f, "only {found} of {asked} axes have a positive eigenvalue; the rest are zeros")
            }
        }
    }
}

/// A way in which a fit was not exact, because that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approximation {
    /// This many k-means centres stood for the rows.
    Centers(usize),
    /// This share of the true neighbours was found, by an estimate on 300 rows.
    Recall(f64),
    /// The geodesics of this many rows gave the embedding.
    Landmarks(usize),
}
