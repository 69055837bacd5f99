//! Searching by matrix products in `f64`, for wide rows whose distances 16 bits cannot tell apart.

use std::borrow::Cow;

use faer::{Mat, MatRef};
use fearless_simd::dispatch;

use super::Search;
use super::candidates::{Candidates, with_ties};
use super::harvest::{Batch, Harvest};
use super::products::measure;
use super::quantized::Frame;
use crate::context::Stage;
use crate::error::Result;
use crate::lists::Link;
use crate::mds::algebra::add_product;

/// The most rows, and the columns, that are multiplied together.
const BLOCK: usize = 256;

pub(super) fn search(search: &Search, seekers: &[u32], harvest: &Harvest) -> Result<()> {
    let (context, frame, matrix) = (search.context, Frame::new(search), search.matrix());
    // Bounds the rounding of centring and of three sums of products, relative to the squared lengths.
    let rounding = 4.0 * (matrix.columns + 8) as f64 * f64::EPSILON;
    let threads = context.threads_for(seekers.len() * matrix.rows() * matrix.columns / 40);
    let tally = context.tally(Stage::Neighbors, 2, (seekers.len() * matrix.rows().div_ceil(BLOCK)) as u64);
    let work = |batch: &mut Batch, seekers: &[u32]| {
        let rows: Vec<_> = seekers.iter().map(|&seeker| search.row_of(seeker as usize)).collect();
        // The most that each key can be decides the reach; the least, who stays a candidate.
        let mut lists = vec![Candidates::new(search, frame.scale * frame.scale); seekers.len()];
        for first in (0..matrix.rows()).step_by(BLOCK) {
            let points: Vec<_> = (first..matrix.rows()).take(BLOCK).map(|point| matrix.row(point)).collect();
            let (products, [own, theirs]) = multiply([&rows, &points], &frame);
            dispatch!(context.simd.level, simd => for (at, list) in lists.iter_mut().enumerate() {
                let group = search.group_of_seeker(seekers[at] as usize);
                for (point, (product, square)) in (first..).zip(products.col(at).iter().zip(&theirs)) {
                    let (key, error) = (own[at] + square - 2.0 * product, rounding * (own[at] + square));
                    // Rows too long to square give NaN, and are measured.
                    let (least, most) = ((key - error).max(0.0), (key + error).min(f64::INFINITY));
                    if least <= with_ties(list.reach) && search.group_of_point(point) != group {
                        list.offer(simd, point as u32, most);
                        list.found.pop();
                        list.found.push(Link { to: point as u32, length: least });
                    }
                }
                list.shed(with_ties(list.reach));
            });
            tally.add(seekers.len() as u64)?;
        }
        let mut exact = Candidates::new(search, 1.0);
        seekers.iter().zip(&lists).try_for_each(|(&seeker, list)| {
            measure(search, seeker as usize, &list.found, &mut exact);
            harvest.reap(batch, seeker, &mut exact)
        })
    };
    let blocks = seekers.chunks(seekers.len().div_ceil(threads).min(BLOCK));
    let batches = context.share_with(threads, blocks, || Ok(Batch::new()), work)?;
    batches.into_iter().try_for_each(|batch| harvest.deliver(batch))
}

/// The products of two sets of rows in `frame`, with a column for each of the first; and their squared lengths.
fn multiply(sets: [&[Cow<[f64]>]; 2], frame: &Frame) -> (Mat<f64>, [Vec<f64>; 2]) {
    let mut products = Mat::zeros(sets[1].len(), sets[0].len());
    let (mut squares, mut centred) = (sets.map(|rows| vec![0.0; rows.len()]), [Vec::new(), Vec::new()]);
    for (centre, first) in frame.centre.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
        for ((rows, centred), squares) in sets.iter().zip(&mut centred).zip(&mut squares) {
            centred.clear();
            for (row, square) in rows.iter().zip(squares) {
                centred.extend(row[first..].iter().zip(centre).map(|(x, centre)| (x - centre) * frame.scale));
                let part = ndarray::aview1(&centred[centred.len() - centre.len()..]);
                *square += part.dot(&part);
            }
        }
        let [a, b] =
            [0, 1].map(|set| MatRef::from_row_major_slice(&centred[set], sets[set].len(), centre.len()));
        add_product(products.as_mut(), b, a.transpose(), 1.0);
    }
    (products, squares)
}
