//! The whole method.

use crate::context::{Context, Stage};
use crate::data::{Data, Number};
use crate::error::Result;
use crate::graph::Graph;
use crate::mds::classical_mds;
use crate::metric::Metric;
use crate::model::{Model, Timings};
use crate::params::{Convergence, Disconnected, Neighborhood, Params, Paths};
use crate::paths::Geodesics;
use crate::prepare::Points;
use crate::quality::{PROFILED_AXES, Profile, Quality};

/// Isomap, before it has seen any data. The defaults are scikit-learn's.
///
/// ```
/// use geodesica::{Isomap, Sample};
///
/// let roll = Sample::SwissRoll.generate(1000, 0);
/// let model = Isomap::new().neighbors(10).components(2).quality(true).fit(roll.points.view())?;
///
/// assert_eq!(model.coordinates().dim(), (1000, 2));
/// assert!(model.quality().unwrap().residual_variance.unwrap() < 0.01);
/// # Ok::<(), geodesica::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Isomap {
    params: Params,
}

impl Isomap {
    /// Embeds `rows`, which has a row for each sample and a column for each feature.
    pub fn fit<'a, A: Number>(&self, rows: impl Into<Data<'a, A>>) -> Result<Model> {
        self.fit_in(rows, &Context::new())
    }

    /// [`fit`](Self::fit), with a say in threads, memory, progress and cancellation.
    pub fn fit_in<'a, A: Number>(&self, rows: impl Into<Data<'a, A>>, context: &Context) -> Result<Model> {
        let params = self.params.clone();
        params.check()?;
        let mut timings = Timings::default();

        let points = timings.of(Stage::Prepare, || Points::prepare(rows, &params, context))?;
        let graph = timings.of(Stage::Neighbors, || {
            Graph::of_neighbors(&points, params.neighborhood, context)?.connect(
                params.disconnected,
                &points,
                context,
            )
        })?;
        let geodesics = timings.of(Stage::Paths, || Geodesics::new(&graph, params.paths, context))?;
        let axes = params.components.max(if params.profile { PROFILED_AXES } else { 0 });
        let embedding =
            timings.of(Stage::Embedding, || classical_mds(&geodesics, axes, params.convergence, context))?;

        let profile = || timings.of(Stage::Quality, || Profile::of(&geodesics, &embedding, context));
        let profile = params.profile.then(profile).transpose()?;
        let embedding = embedding.leading(params.components);
        let measure =
            || timings.of(Stage::Quality, || Quality::of(&geodesics, embedding.coordinates(), context));
        let quality = params.quality.then(measure).transpose()?;
        Ok(Model {
            params,
            points: points.detach(),
            geodesics: geodesics.shrunk(&graph, context)?,
            graph,
            embedding,
            quality,
            profile,
            timings,
            placing: Default::default(),
            column_names: None,
            attachments: Default::default(),
        })
    }

    /// 5 neighbours, 2 components, no standardising, and pieces bridged.
    pub fn new() -> Self {
        Self::default()
    }

    /// Links each row to its `k` nearest other rows, and to any tied with the last of them.
    pub fn neighbors(self, k: usize) -> Self {
        self.neighborhood(Neighborhood::Nearest(k))
    }

    /// Links each row to all rows within `radius`.
    pub fn radius(self, radius: f64) -> Self {
        self.neighborhood(Neighborhood::Within(radius))
    }

    /// Either of [`neighbors`](Self::neighbors) and [`radius`](Self::radius).
    pub fn neighborhood(self, neighborhood: Neighborhood) -> Self {
        Params { neighborhood, ..self.params }.into()
    }

    /// The number of axes.
    pub fn components(self, components: usize) -> Self {
        Params { components, ..self.params }.into()
    }

    /// How the distance between two rows is measured.
    pub fn metric(self, metric: Metric) -> Self {
        Params { metric, ..self.params }.into()
    }

    /// Whether each column is first given mean 0 and population standard deviation 1.
    pub fn standardize(self, standardize: bool) -> Self {
        Params { standardize, ..self.params }.into()
    }

    /// What to do if the neighbour graph is in pieces.
    pub fn disconnected(self, disconnected: Disconnected) -> Self {
        Params { disconnected, ..self.params }.into()
    }

    /// How shortest paths are found.
    pub fn paths(self, paths: Paths) -> Self {
        Params { paths, ..self.params }.into()
    }

    /// When the eigensolver stops.
    pub fn convergence(self, convergence: Convergence) -> Self {
        Params { convergence, ..self.params }.into()
    }

    /// Whether residual variance and stress are measured, which takes one more pass over the geodesics.
    pub fn quality(self, quality: bool) -> Self {
        Params { quality, ..self.params }.into()
    }

    /// Whether [`Model::profile`] is found during the fit, which is faster than afterwards.
    pub fn profile(self, profile: bool) -> Self {
        Params { profile, ..self.params }.into()
    }
}

impl From<Params> for Isomap {
    fn from(params: Params) -> Self {
        Isomap { params }
    }
}
