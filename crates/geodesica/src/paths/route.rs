//! Choosing how to find the geodesics.

use super::dijkstra::Runner;
use super::factor::{Elimination, Factor, Fronts, Sweeper};
use super::panel::{LANES, Seed, Sink, replay};
use super::plain::{self, Relaxer};
use super::triangle::Triangle;
use crate::context::Context;
use crate::error::Result;
use crate::graph::Graph;
use crate::lists::Lists;
use crate::params::Paths;

/// What panels are made from.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) enum Route {
    Factor(Factor),
    Plain(Lists),
    Dijkstra(Lists),
}

/// One thread's means of making panels.
pub(super) enum Worker<'a> {
    Factor(Sweeper<'a>),
    Plain(Relaxer<'a>),
    Dijkstra(Runner<'a>),
}

impl Route {
    /// Returns the route for a connected graph, and the order in which it numbers the vertices.
    pub fn choose(
        given: Lists,
        paths: Paths,
        all_pairs: bool,
        context: &Context,
    ) -> Result<(Route, Vec<u32>)> {
        let (lists, count) = (&given, given.len());
        let can_store = || !all_pairs || can_store(count, context);
        let automatic = paths == Paths::Auto;
        if paths == Paths::Factor || automatic && !(thin_levels(lists, 0).is_none() && can_store()) {
            let elimination = Elimination::of(lists)?;
            let sweeps_are_faster = elimination.work > 0.3 * lists.links.len() as f64 * count as f64;
            let may_fit = context.fits(elimination.fill as usize * size_of::<f64>());
            if !automatic || may_fit && !(sweeps_are_faster && can_store()) {
                let fronts = Fronts::new(lists, &elimination);
                if !automatic || context.fits(fronts.bytes()) {
                    context.reserve(fronts.bytes())?;
                    let ordered = lists.renumbered(&fronts.order, 1.0);
                    drop((given, elimination));
                    let factor = Factor::new(ordered, &fronts, context)?;
                    return Ok((Route::Factor(factor), fronts.order));
                }
            }
        }
        context.reserve(Relaxer::bytes(count))?;
        if paths == Paths::Dijkstra {
            return Ok((Route::Dijkstra(given), (0..count as u32).collect()));
        }
        // Long paths are found in few sweeps only if their vertices are met in turn.
        let order = thin_levels(lists, 0).and_then(|order| thin_levels(lists, order[count - 1]));
        let is_stored = all_pairs && can_store();
        let order =
            order.unwrap_or_else(|| if is_stored { plain::order(lists) } else { lists.breadth_first([0]) });
        Ok((Route::Plain(lists.renumbered(&order, 1.0)), order))
    }

    pub fn worker(&self) -> Result<Worker<'_>> {
        Ok(match self {
            Route::Factor(factor) => Worker::Factor(Sweeper::new(factor)?),
            Route::Plain(lists) => Worker::Plain(Relaxer::new(lists)?),
            Route::Dijkstra(lists) => Worker::Dijkstra(Runner::new(lists)?),
        })
    }

    /// How many threads are worth waking for this many whole panels, and fit beside `held` bytes.
    pub fn threads(&self, panels: usize, held: usize, context: &Context) -> usize {
        let (nanoseconds, bytes) = match self {
            Route::Factor(factor) => (4 * factor.link_count(), 1),
            Route::Plain(lists) => (12 * lists.links.len(), Relaxer::bytes(lists.len())),
            Route::Dijkstra(lists) => (300 * lists.links.len(), Relaxer::bytes(lists.len())),
        };
        let threads = context.threads_for(panels * nanoseconds).min(panels);
        (context.budget_up_to(held + threads * bytes).saturating_sub(held) / bytes).max(1)
    }
}

pub(super) fn can_store(count: usize, context: &Context) -> bool {
    context.cluster.is_none() && context.fits(Triangle::bytes(count.div_ceil(LANES)) + Relaxer::bytes(count))
}

/// Roughly how long an exact fit of `graph` takes, by rates that were measured on one machine.
pub(crate) fn seconds_for(graph: &Graph, components: usize, context: &Context) -> f64 {
    let (count, links) = (graph.lists.len() as f64, graph.lists.links.len() as f64);
    if count * links < 1e10 {
        return 0.0;
    }
    let passes = (components as f64 / 2.0).max(1.0);
    let nanoseconds = match thin_levels(&graph.lists, graph.kept()[0]) {
        Some(_) => count * count * (links / count / 12.0).sqrt() * passes,
        None if can_store(graph.lists.len(), context) => count * (0.3 * links + 3.0 * count * passes),
        None => 3.0 * count * links * passes,
    };
    let slower = match context.simd.name() {
        "avx512" => 1.0,
        "avx2" => 2.0,
        _ => 3.0,
    };
    1e-9 * nanoseconds * slower / context.thread_count() as f64
}

impl Worker<'_> {
    /// Gives `sink` the distances from `seeds` to the vertices before `end`.
    pub fn sweep(&mut self, seeds: Vec<Seed>, end: usize, sink: &mut Sink, context: &Context) {
        match self {
            Worker::Factor(sweeper) => sweeper.sweep(seeds, end, sink, context),
            Worker::Plain(relaxer) => replay(&relaxer.reach(&seeds, context)[..end], sink),
            Worker::Dijkstra(runner) => replay(runner.reach(&seeds, end), sink),
        }
    }
}

/// The vertices, breadth first; or `None` at a level so wide that the graph has no small separators.
fn thin_levels(lists: &Lists, start: u32) -> Option<Vec<u32>> {
    let limit = 12 * lists.len().isqrt();
    let (mut seen, mut order, mut level) = (vec![false; lists.len()], vec![start], 0..1);
    seen[start as usize] = true;
    while (1..=limit).contains(&level.len()) {
        for at in level.clone() {
            let ends = lists.of(order[at] as usize).iter().map(|link| link.to);
            order.extend(ends.filter(|&vertex| !std::mem::replace(&mut seen[vertex as usize], true)));
        }
        level = level.end..order.len();
    }
    level.is_empty().then_some(order)
}
