//! Short circuits: links that jump from one fold of the data to another.
//!
//! Links that are short for their surroundings are trusted, with just enough others to hold the data together.
//! Any other link is a short circuit if trusted links do not join its ends by a modest detour.

use serde::{Deserialize, Serialize};

use super::pieces::Unions;
use super::{Edge, Graph};
use crate::context::{Context, Stage};
use crate::error::Result;
use crate::lists::{Link, Lists};
use crate::paths::Dijkstra;

/// The number of nearest neighbours that set the scale of a point's surroundings.
const NEAR: usize = 10;

/// The longest modest detour for a link of `length`, in surroundings of `scale`.
fn modest(scale: f64, length: f64) -> f64 {
    f64::max(16.0 * scale, 1.5 * length)
}

/// Where a modest detour reaches this many points, the data has too many dimensions to have folds.
const MOST_SETTLED: usize = 2000;

/// The links that seem to be short circuits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShortCircuits {
    /// In ascending order.
    pub links: Vec<Edge>,
    /// The rows at their ends that lie apart from the rest of the data.
    pub strays: Vec<usize>,
}

fn nearest(lists: &Lists, vertex: usize, count: usize, links: &mut Vec<Link>) {
    links.clear();
    links.extend(lists.of(vertex));
    if links.len() > count {
        links.select_nth_unstable_by(count - 1, Link::by_length);
        links.truncate(count);
    }
}

/// For each vertex, the mean length of its `count` shortest links.
pub(super) fn spacings(lists: &Lists, count: usize) -> Vec<f64> {
    let mut links = Vec::new();
    let spacing = |vertex| {
        nearest(lists, vertex, count, &mut links);
        links.iter().map(|link| link.length).sum::<f64>() / links.len().max(1) as f64
    };
    (0..lists.len()).map(spacing).collect()
}

/// For each vertex, the mean spacing of its nearest neighbours. A stray point's is thus that of the sheet it is near.
pub(crate) fn scales(lists: &Lists) -> Vec<f64> {
    let (spacings, mut links) = (spacings(lists, NEAR), Vec::new());
    // Where there are fewer links, they stand for ten as they would on a sheet.
    let spacing = |to: usize| spacings[to] * (NEAR as f64 / lists.of(to).len().min(NEAR) as f64).sqrt();
    let scale = |vertex| {
        nearest(lists, vertex, NEAR, &mut links);
        let sum: f64 = links.iter().map(|link| spacing(link.to as usize)).sum();
        (sum / links.len().max(1) as f64).max(f64::MIN_POSITIVE)
    };
    (0..lists.len()).map(scale).collect()
}

/// One thread's means of looking for detours.
pub(crate) struct Detours<'a> {
    dijkstra: Dijkstra<'a>,
    scales: &'a [f64],
    is_wanted: Vec<bool>,
}

impl<'a> Detours<'a> {
    pub fn new(lists: &'a Lists, scales: &'a [f64]) -> Self {
        Detours { dijkstra: Dijkstra::new(lists), scales, is_wanted: vec![false; lists.len()] }
    }

    /// Explores from a vertex until `is_done`, and returns whether there were too many vertices for that.
    fn explore(&mut self, from: u32, length: f64, mut is_done: impl FnMut(&mut [bool], u32) -> bool) -> bool {
        let (limit, mut settled) = (modest(self.scales[from as usize], length), 0);
        self.dijkstra.settle([(from, 0.0)], |vertex, distance, _| {
            settled += 1;
            distance <= limit && settled < MOST_SETTLED && !is_done(&mut self.is_wanted, vertex)
        });
        settled == MOST_SETTLED
    }

    /// The length of a modest detour from a vertex to the end of each of `links`, if there is one.
    pub fn to(&mut self, from: u32, links: &[Link]) -> Vec<Option<f64>> {
        let mut open = links.len();
        links.iter().for_each(|link| self.is_wanted[link.to as usize] = true);
        let is_crowded = self.explore(
            from,
            links.iter().map(|link| link.length).fold(0.0, f64::max),
            |is_wanted, vertex| {
                open -= usize::from(is_wanted[vertex as usize]);
                open == 0
            },
        );
        let detour = |link: &Link| {
            self.is_wanted[link.to as usize] = false;
            let limit = modest(self.scales[from as usize].min(self.scales[link.to as usize]), link.length);
            Some(self.dijkstra.distance(link.to))
                .filter(|&length| length <= limit)
                .or(is_crowded.then_some(0.0))
        };
        links.iter().map(detour).collect()
    }
}

type Pairs = Vec<(u32, Link)>;

impl Graph {
    /// Looks for short circuits, without changing anything.
    pub fn find_short_circuits(&self, context: &Context) -> Result<ShortCircuits> {
        let count = self.lists.len();
        context.reserve(2 * self.lists.bytes() + 80 * count)?;
        let order = self.lists.breadth_first(0..count as u32);
        let ordered = self.lists.renumbered(&order, 1.0);
        let scales = scales(&ordered);
        let (mut trusted, mut open, is_apart) = trust(ordered, &scales);
        for round in 1.. {
            let lists = super::undirected(Lists::grouped(count, trusted.iter().copied()));
            let mut detours = Detours::new(&lists, &scales);
            if round == 1
                && (0..24).all(|probe| detours.explore((probe * count / 24) as u32, 0.0, |_, _| false))
            {
                return Ok(ShortCircuits::default());
            }
            let doubted = Lists::grouped(count, open.iter().copied());
            let mut found = vec![Vec::new(); count.div_ceil(256)];
            let tally = context.tally(Stage::Repair, round, count as u64);
            context.share_with(
                context.threads_for(100 * open.len()),
                found.iter_mut().zip((0..).step_by(256)),
                || Ok(Detours::new(&lists, &scales)),
                |detours, (found, first)| {
                    let doubting = (first..count).take(256).filter(|&vertex| !doubted.of(vertex).is_empty());
                    *found =
                        doubting.flat_map(|vertex| detours.to(vertex as u32, doubted.of(vertex))).collect();
                    tally.add(256)
                },
            )?;
            let before = trusted.len();
            open.clear();
            for (pair, detour) in doubted.pairs().zip(found.into_iter().flatten()) {
                match detour {
                    None => open.push(pair),
                    // Only a link that shortens paths can vouch for others.
                    Some(length) if length > 1.5 * pair.1.length => trusted.push(pair),
                    Some(_) => {}
                }
            }
            if open.is_empty() || trusted.len() == before {
                break;
            }
        }

        let first = self.copies.first_rows();
        let first: Vec<usize> = order.iter().map(|&vertex| first[vertex as usize]).collect();
        let edge = |(from, link): &(u32, Link)| {
            let (a, b) = (first[*from as usize], first[link.to as usize]);
            Edge { from: a.min(b), to: a.max(b), length: link.length }
        };
        let mut links: Vec<Edge> = open.iter().map(edge).collect();
        links.sort_unstable_by_key(|edge| (edge.from, edge.to));
        let ends = open.iter().flat_map(|(from, link)| [*from as usize, link.to as usize]);
        let mut strays: Vec<usize> =
            ends.filter(|&vertex| is_apart[vertex]).map(|vertex| first[vertex]).collect();
        strays.sort_unstable();
        strays.dedup();
        Ok(ShortCircuits { links, strays })
    }

    /// Drops the short circuits. No piece of the graph is cut in two.
    pub fn repaired(mut self, context: &Context) -> Result<Graph> {
        let found = self.find_short_circuits(context)?;
        let vertex = |row: usize| self.copies.vertex_of[row];
        let dropped: Vec<(u32, u32)> =
            found.links.iter().map(|edge| (vertex(edge.from), vertex(edge.to))).collect();
        let is_kept = |(from, link): &(u32, Link)| {
            dropped.binary_search(&(link.to.min(*from), link.to.max(*from))).is_err()
        };
        self.lists = Lists::grouped(self.lists.len(), self.lists.pairs().filter(is_kept));
        self.short_circuits = Some(found);
        Ok(self)
    }
}

/// The trusted links, the others, and which vertices only a long link holds to the rest.
fn trust(lists: Lists, scales: &[f64]) -> (Pairs, Pairs, Vec<bool>) {
    let (count, is_curve) = (lists.len(), is_curve(&lists));
    let score =
        |(from, link): &(u32, Link)| link.length / scales[*from as usize].min(scales[link.to as usize]);
    let mut pairs: Vec<_> =
        lists.pairs().filter(|(from, link)| *from < link.to).map(|pair| (score(&pair), pair)).collect();
    drop(lists);
    pairs.sort_unstable_by_key(|(score, _)| score.to_bits());

    // Kruskal's method, noting the scores at which two large parts meet.
    let (mut unions, mut meetings) = (Unions::new(count), Vec::new());
    let is_large = |unions: &mut Unions, vertex: u32| 20 * unions.size(vertex) >= count;
    let in_forest: Vec<bool> = (pairs.iter())
        .map(|&(score, (from, link))| {
            let are_large = is_large(&mut unions, from) && is_large(&mut unions, link.to);
            let joins = unions.join(from, link.to);
            meetings.extend((joins && are_large).then_some(score));
            joins
        })
        .collect();
    let usual = pairs.get(pairs.len().min(count * NEAR * 23 / 40) / 2).map_or(0.0, |pair| pair.0);
    let most = usual.max(trusted_score(&meetings, is_curve));

    let mut unions = Unions::new(count);
    let (mut trusted, mut open) = (Vec::new(), Vec::new());
    for ((score, pair), in_forest) in pairs.into_iter().zip(in_forest) {
        if score <= most && in_forest {
            unions.join(pair.0, pair.1.to);
        }
        if score <= most || in_forest { trusted.push(pair) } else { open.push(pair) }
    }
    (trusted, open, (0..count as u32).map(|vertex| !is_large(&mut unions, vertex)).collect())
}

/// The highest score that is trusted, given the ascending scores at which large parts met.
///
/// A closed loop has one gap more than a spanning tree needs, and that gap is the widest. The highest of many
/// scores are spaced like those of an exponential tail, which tells how much wider it may be by chance.
fn trusted_score(meetings: &[f64], is_curve: bool) -> f64 {
    let Some((&last, earlier)) = meetings.split_last() else { return 0.0 };
    let spread = meetings.iter().map(|score| score - meetings[0]).sum::<f64>() / earlier.len().max(1) as f64;
    match last {
        _ if is_curve => last + 6.0 * spread + 6.0,
        // A sheet holds together at about 1. What needs more is a thin band, and may be a loop too.
        1.1.. => (last + 6.0 * spread).max(last * last.max(1.2)),
        _ => 1.2 * last,
    }
}

/// Whether neighbours spread as along a line, where the nearest few are on average half as far as the last.
fn is_curve(lists: &Lists) -> bool {
    let mut links = Vec::new();
    let share = |vertex| {
        nearest(lists, vertex, NEAR, &mut links);
        let (sum, last) =
            links.iter().fold((0.0, 0.0), |(sum, last), link| (sum + link.length, link.length.max(last)));
        Some((sum / last - 1.0) / (links.len() as f64 - 1.0)).filter(|share| share.is_finite())
    };
    let shares: Vec<f64> = (0..lists.len()).step_by(lists.len().div_ceil(2000)).filter_map(share).collect();
    // On a sheet it is two thirds.
    shares.iter().sum::<f64>() < 0.58 * shares.len() as f64
}
