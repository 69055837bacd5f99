//! The whole method.

use crate::context::{Context, Stage};
use crate::data::{Data, Number};
use crate::error::Result;
use crate::graph::Graph;
use crate::mds::{Embedding, classical_mds, refine};
use crate::model::{Model, Timings};
use crate::params::{Choice, Params, require};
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
    pub(crate) params: Params,
}

impl Isomap {
    /// Embeds `rows`, which has a row for each sample and a column for each feature.
    pub fn fit<'a, A: Number>(&self, rows: impl Into<Data<'a, A>>) -> Result<Model> {
        self.fit_in(rows, &Context::new())
    }

    /// [`fit`](Self::fit), with a say in threads, memory, progress and cancellation.
    pub fn fit_in<'a, A: Number>(&self, rows: impl Into<Data<'a, A>>, context: &Context) -> Result<Model> {
        self.fit_labelled(rows, None, context)
    }

    /// [`fit_in`](Self::fit_in), with a class or none for each row. Only a supervised fit uses them.
    pub fn fit_labelled<'a, A: Number>(
        &self,
        rows: impl Into<Data<'a, A>>,
        labels: Option<&[Option<u32>]>,
        context: &Context,
    ) -> Result<Model> {
        let params = self.params.clone();
        params.check()?;
        require(labels.is_some() || !params.supervised, "a supervised fit", "given labels", "left without")?;
        let mut timings = Timings::default();

        let points = timings.of(Stage::Prepare, || Points::prepare(rows, &params, context))?;
        let graph = timings.of(Stage::Neighbors, || self.graph(&points, labels, context))?;
        let geodesics = timings.of(Stage::Paths, || Geodesics::new(&graph, params.paths, context))?;
        let (embedding, profile) = timings.of(Stage::Embedding, || self.embed(&geodesics, context))?;

        let refined = params
            .refine
            .then(|| timings.of(Stage::Refine, || refine(&graph, &embedding, context)))
            .transpose()?;
        let coordinates = refined.as_ref().unwrap_or(&embedding.coordinates).view();
        let measure = || timings.of(Stage::Quality, || Quality::of(&geodesics, coordinates, context));
        Ok(Model {
            quality: params.quality.then(measure).transpose()?,
            params,
            points: points.detach(),
            geodesics: geodesics.shrunk(&graph, context)?,
            graph,
            embedding,
            refined,
            profile,
            timings,
            placing: Default::default(),
            column_names: None,
            attachments: Default::default(),
        })
    }

    /// The stage from points to their connected graph.
    pub fn graph(&self, points: &Points, labels: Option<&[Option<u32>]>, context: &Context) -> Result<Graph> {
        let params = &self.params;
        let graph = match params.neighborhood {
            Choice::Given(neighborhood) => Graph::of_neighbors(points, neighborhood, context)?,
            Choice::Auto => Graph::of_best_neighbors(points, params.components, context)?,
        };
        let graph = if params.repair { graph.repaired(context)? } else { graph };
        graph.connect(params.disconnected, points, context)?.weighted(
            params,
            labels.filter(|_| params.supervised),
            context,
        )
    }

    fn embed(&self, geodesics: &Geodesics, context: &Context) -> Result<(Embedding, Option<Profile>)> {
        let Params { components, convergence, profile, .. } = self.params;
        if let (Choice::Given(components), false) = (components, profile) {
            return Ok((classical_mds(geodesics, components, convergence, context)?, None));
        }
        let wide = classical_mds(
            geodesics,
            PROFILED_AXES.max(components.given().unwrap_or(0)),
            convergence,
            context,
        )?;
        let profile = Profile::of(geodesics, &wide, context)?;
        Ok((wide.leading(components.given().unwrap_or(profile.intrinsic_dimension())), Some(profile)))
    }
}
