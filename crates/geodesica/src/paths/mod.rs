//! Shortest paths between all pairs, made a panel at a time and dropped after use.
//!
//! In here vertices have the route's own numbers, and are padded to whole panels with weightless
//! copies of the last. Lengths are in a unit that keeps their squares in range.

mod dijkstra;
mod factor;
mod floyd;
mod panel;
mod plain;
mod query;
mod route;
mod triangle;

pub(crate) use dijkstra::Dijkstra;
pub(crate) use panel::{LANES, Row, STRIP, Seed, Sink, Strip};
use route::Route;
pub(crate) use route::seconds_for;
use triangle::{Triangle, rows_before};

use crate::context::{Context, Stage};
use crate::error::Result;
use crate::graph::Graph;
use crate::lists::{NONE, places};
use crate::params::Paths;
use crate::prepare::power_of_two_near;

/// In a larger graph, the order of the vertices in memory decides the speed.
const CACHED_VERTICES: usize = 30_000;

/// The lengths of the shortest paths within the largest piece of a graph.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Geodesics {
    route: Route,
    taken: Paths,
    #[serde(skip)]
    triangle: Option<Triangle>,
    /// The number here of each of the graph's vertices, or [`NONE`] if it is outside the piece.
    #[serde(skip)]
    pub(crate) numbers: Vec<u32>,
    /// The same for each row.
    #[serde(skip)]
    pub(crate) of_row: Vec<u32>,
    /// The number of rows at each vertex, padding included.
    #[serde(with = "crate::cluster::raw")]
    pub(crate) weights: Vec<f64>,
    /// The number of vertices, without padding.
    pub(crate) count: usize,
    /// The true length of 1.
    pub(crate) unit: f64,
}

/// Makes a panel's strips when it is called.
pub(crate) type Source<'a> = dyn FnMut(&mut Sink) + 'a;

impl Geodesics {
    /// Prepares to give distances. Where that is faster and fits the budget, it finds and stores them all.
    pub fn new(graph: &Graph, paths: Paths, context: &Context) -> Result<Geodesics> {
        let mut geodesics = Geodesics::unstored(graph, paths, true, context)?;
        let (panels, bytes) = (geodesics.panels(), Triangle::bytes(geodesics.panels()));
        let threads = geodesics.route.threads(panels, bytes, context);
        let fits = || route::can_store(geodesics.count, context);
        geodesics.triangle = match &mut geodesics.route {
            Route::Factor(factor) => factor.survey(context).map(|()| None)?,
            Route::Plain(lists) if paths == Paths::FloydWarshall => Some(floyd::triangle(lists, context)?),
            Route::Plain(lists) => fits().then(|| plain::triangle(lists, threads, context)).transpose()?,
            Route::Dijkstra(lists) => {
                fits().then(|| dijkstra::triangle(lists, threads, context)).transpose()?
            }
        };
        Ok(geodesics)
    }

    /// For when few distances are wanted. The textbook algorithms are too slow to be worth repeating then.
    pub(crate) fn on_request(graph: &Graph, paths: Paths, context: &Context) -> Result<Geodesics> {
        let is_textbook = matches!(paths, Paths::Dijkstra | Paths::FloydWarshall);
        let geodesics =
            Geodesics::unstored(graph, if is_textbook { Paths::Auto } else { paths }, false, context)?;
        Ok(if is_textbook { Geodesics { taken: paths, ..geodesics } } else { geodesics })
    }

    fn unstored(graph: &Graph, paths: Paths, all_pairs: bool, context: &Context) -> Result<Geodesics> {
        let mut kept = graph.kept();
        // This halves the time of ordering, which matters only beside a few panels.
        let is_large = kept.len() > CACHED_VERTICES && !all_pairs;
        if is_large {
            kept = graph.lists.breadth_first([kept[0]]);
        }
        let lengths = kept.iter().flat_map(|&vertex| graph.lists.of(vertex as usize)).map(|link| link.length);
        let unit = power_of_two_near(lengths.reduce(f64::max).unwrap_or(1.0));
        let mut lists = graph.lists.renumbered(&kept, unit.recip());
        if is_large {
            // Its lists must ascend.
            lists = lists.reversed();
        }
        let (route, order) = Route::choose(lists, paths, all_pairs, context)?;
        let order: Vec<u32> = order.into_iter().map(|index| kept[index as usize]).collect();
        let numbers = places(&order, graph.lists.len());
        let of_row = graph.copies.vertex_of.iter().map(|&vertex| numbers[vertex as usize]).collect();
        let mut weights: Vec<f64> =
            order.iter().map(|&vertex| graph.copies.counts[vertex as usize].into()).collect();
        weights.resize(order.len().next_multiple_of(LANES), 0.0);
        let taken = match (paths, &route) {
            (Paths::Auto, Route::Factor(_)) => Paths::Factor,
            (Paths::Auto, _) => Paths::Sweeps,
            _ => paths,
        };
        Ok(Geodesics { route, taken, triangle: None, numbers, of_row, weights, count: order.len(), unit })
    }

    /// Frees the stored distances, if there are any. They are then found again when they are needed.
    pub(crate) fn shrunk(mut self, graph: &Graph, context: &Context) -> Result<Geodesics> {
        self.triangle = None;
        match self.taken {
            Paths::Dijkstra | Paths::FloydWarshall => Geodesics::on_request(graph, self.taken, context),
            _ => Ok(self),
        }
    }

    /// The route that was taken, which is never [`Paths::Auto`].
    pub fn route(&self) -> Paths {
        self.taken
    }

    /// The number of rows in the piece.
    pub fn rows_kept(&self) -> usize {
        self.weights.iter().sum::<f64>() as usize
    }

    /// The rows in the piece, each with its vertex.
    pub(crate) fn kept(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let numbered = self.of_row.iter().enumerate();
        numbered.filter(|(_, vertex)| **vertex != NONE).map(|(row, &vertex)| (row, vertex as usize))
    }

    /// Whether a panel takes several times as long as it does on a sheet.
    pub(crate) fn is_costly(&self) -> bool {
        match &self.route {
            Route::Factor(factor) => factor.link_count() > 30 * self.count,
            _ => self.triangle.is_none(),
        }
    }

    pub(crate) fn panels(&self) -> usize {
        self.count.div_ceil(LANES)
    }

    /// One pass over the lower triangle. `visit` gets a thread's state and a panel's first source; the
    /// panel's last [`LANES`] rows are its own sources, so they hold each of their pairs twice.
    ///
    /// Each state sees the same panels in every run, so sums in them repeat exactly.
    pub(crate) fn fold<T: Send>(
        &self,
        (stage, pass): (Stage, usize),
        context: &Context,
        state: impl Fn() -> Result<T> + Sync,
        visit: impl Fn(&mut T, usize, &mut Source) + Sync,
    ) -> Result<Vec<T>> {
        self.fold_in(0..self.panels(), (stage, pass), context, state, visit)
    }

    /// The same over some of the panels.
    pub(crate) fn fold_in<T: Send>(
        &self,
        range: std::ops::Range<usize>,
        (stage, pass): (Stage, usize),
        context: &Context,
        state: impl Fn() -> Result<T> + Sync,
        visit: impl Fn(&mut T, usize, &mut Source) + Sync,
    ) -> Result<Vec<T>> {
        let panels = range.len();
        let threads = match self.triangle {
            Some(_) => context.threads_for(20 * rows_before(panels)).min(panels),
            None => self.route.threads(panels, 0, context),
        };
        let tally = context.tally(stage, pass, (rows_before(range.end) - rows_before(range.start)) as u64);
        context.workers(threads, |thread| {
            let mut state = state()?;
            let mut worker = self.triangle.is_none().then(|| self.route.worker()).transpose()?;
            // Dealt back and forth, so that long and short panels even out.
            let is_own = |turn: &usize| [thread, 2 * threads - 1 - thread].contains(&(turn % (2 * threads)));
            for panel in (0..panels).filter(is_own).map(|turn| range.end - 1 - turn) {
                let end = (panel + 1) * LANES;
                visit(&mut state, panel * LANES, &mut |sink| {
                    if let Some(worker) = &mut worker {
                        worker.sweep(Seed::of_panel(panel, self.count), end, sink, context);
                    } else if let Some(triangle) = &self.triangle {
                        panel::replay(triangle.panel(panel), sink);
                    }
                });
                tally.add(end as u64)?;
            }
            Ok(state)
        })
    }

    /// Calls `visit` with the number and the whole of each panel, one after another.
    pub(crate) fn sweep_in_turn(
        &self,
        panels: impl ExactSizeIterator<Item = Vec<Seed>>,
        context: &Context,
        mut visit: impl FnMut(usize, &mut Source),
    ) -> Result<()> {
        let (tally, mut worker) =
            (context.tally(Stage::Embedding, 1, panels.len() as u64), self.route.worker()?);
        panels.enumerate().try_for_each(|(panel, mut seeds)| {
            visit(panel, &mut |sink| {
                worker.sweep(std::mem::take(&mut seeds), self.weights.len(), sink, context)
            });
            tally.add(1)
        })
    }

    /// Calls `visit` with each job and the whole panel that starts from its seeds.
    pub(crate) fn sweep<T>(
        &self,
        jobs: impl ExactSizeIterator<Item = (Vec<Seed>, T)> + Send,
        (stage, pass): (Stage, usize),
        context: &Context,
        visit: impl Fn(T, &mut Source) + Sync,
    ) -> Result<()> {
        let tally = context.tally(stage, pass, jobs.len() as u64);
        let threads = self.route.threads(jobs.len(), 0, context);
        let work = |worker: &mut route::Worker, (mut seeds, job): (Vec<Seed>, T)| {
            visit(job, &mut |sink| {
                worker.sweep(std::mem::take(&mut seeds), self.weights.len(), sink, context)
            });
            tally.add(1)
        };
        context.share_with(threads, jobs, || self.route.worker(), work).map(drop)
    }
}
