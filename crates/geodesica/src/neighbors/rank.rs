//! How copies of a row count towards k.

use super::TIE;
use crate::lists::Link;

/// For each of `links`, which ascend by length, the smallest k at which it is a link.
///
/// Every copy counts towards k, the seeker's own `twins` first, but copies may not crowd out the rest:
/// at least ⌈k/2⌉ distinct points are linked.
pub(crate) fn ranks(links: &[Link], twins: usize, counts: &[u32]) -> impl Iterator<Item = usize> {
    let (mut nearer_points, mut nearer_rows) = (0, twins);
    links.iter().map(move |link| {
        while links[nearer_points].length * (1.0 + TIE) < link.length {
            nearer_rows += counts[links[nearer_points].to as usize] as usize;
            nearer_points += 1;
        }
        1 + nearer_rows.min(2 * nearer_points)
    })
}

/// Cuts a list of the `k` nearest distinct points down to the neighbours at `k`.
pub(crate) fn trim_for_copies(links: &mut Vec<Link>, k: usize, twins: usize, counts: &[u32]) {
    if twins > 0 || links.iter().any(|link| counts[link.to as usize] > 1) {
        links.sort_unstable_by(Link::by_length);
        let kept = ranks(links, twins, counts).take_while(|&needed| needed <= k).count();
        links.truncate(kept);
    }
}

/// Sorts `links`, and replaces the length of each by the smallest k at which it is a link.
pub(crate) fn replace_lengths_by_ranks(links: &mut [Link], twins: usize, counts: &[u32]) {
    links.sort_unstable_by(Link::by_length);
    let ranks: Vec<usize> = ranks(links, twins, counts).collect();
    links.iter_mut().zip(ranks).for_each(|(link, k)| link.length = k as f64);
}
