//! Exact Isomap, fast, and without the n × n matrix.
//!
//! Isomap links each sample to its neighbours, measures distances along those links, and lays the
//! samples out in a few dimensions so as to keep these *geodesic* distances. [`Isomap`] does it all:
//!
//! ```
//! use geodesica::{Isomap, Sample};
//!
//! let roll = Sample::SwissRoll.generate(1000, 0);
//! let model = Isomap::new().neighbors(10).components(2).fit(roll.points.view())?;
//! println!("{}", model.coordinates());
//! # Ok::<(), geodesica::Error>(())
//! ```
//!
//! Each stage can also be built, kept and used alone:
//!
//! ```
//! use geodesica::*;
//!
//! let rows = ndarray::array![[0.0, 0.0], [0.0, 3.0], [4.0, 3.0]];
//! let context = Context::new();
//! let points = Points::prepare(rows.view(), &Params::default(), &context)?;
//! let graph = Graph::of_neighbors(&points, Neighborhood::Nearest(1), &context)?;
//! let geodesics = Geodesics::new(&graph, Paths::Auto, &context)?;
//! let embedding = classical_mds(&geodesics, 1, Convergence::default(), &context)?;
//!
//! assert_eq!(geodesics.between(&[0], &[2], &context)?[[0, 0]], 7.0);
//! assert_eq!(Quality::of(&geodesics, embedding.coordinates(), &context)?.stress, Some(0.0));
//! # Ok::<(), Error>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

mod builder;
mod cluster;
mod context;
mod data;
mod error;
mod file;
mod graph;
mod inverse;
mod isomap;
mod lists;
mod mds;
mod metric;
mod model;
mod neighbors;
mod note;
mod params;
mod paths;
mod pca;
mod prepare;
mod procrustes;
mod quality;
mod samples;
mod transform;
mod tune;

pub use cluster::{Cargo, Cluster};
pub use context::{Cancel, Context, Progress, SimdLevel, Stage};
pub use data::{Data, Number, Sparse};
pub use error::{Error, Result};
pub use file::MODEL_FORMAT;
pub use graph::{Edge, Graph, ShortCircuits};
pub use isomap::Isomap;
pub use mds::{Embedding, classical_mds, landmark_mds, refine};
pub use metric::Metric;
pub use model::{Model, Timings};
pub use ndarray;
pub use note::{Approximation, LARGEST_CONNECTING_K, Note, Remedy, Split};
pub use params::{Choice, Convergence, Disconnected, LandmarkMethod, Neighborhood, Params, Paths};
pub use paths::Geodesics;
pub use pca::Pca;
pub use prepare::{MAX_ROWS, Points};
pub use procrustes::{Aligned, align};
pub use quality::{
    ALL_PAIRS_UP_TO, Profile, Quality, Sampled, Spectrum, Trust, WHOLE_SPECTRUM_UP_TO,
    direct_residual_variances, reconstruction_error,
};
pub use samples::{Drawn, Sample};
pub use transform::Placed;
pub use tune::Trial;
