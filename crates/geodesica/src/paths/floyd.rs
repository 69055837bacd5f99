//! The Floyd–Warshall algorithm, in tiles of the lower triangle.

use fearless_simd::{Simd, dispatch};

use super::panel::{Float, LANES, Part, Row, transpose};
use super::triangle::Triangle;
use crate::context::{Buffer, Context, Stage};
use crate::error::Result;
use crate::lists::{Link, Lists};

pub(super) fn triangle(lists: &Lists, context: &Context) -> Result<Triangle> {
    let (count, level) = (lists.len(), context.simd.level);
    let panels = count.div_ceil(LANES);
    context.reserve(Triangle::bytes(panels + 1))?;
    let mut triangle = Triangle::zeroed(panels)?;
    for (_, rows) in triangle.panels_mut() {
        rows.fill(f64::UNREACHED);
        let first = rows.len() - LANES;
        for (lane, source) in (first..rows.len()).enumerate() {
            // Padding is at no distance from the last vertex, and so from the rest of the padding.
            let twins = if source + 1 < count { source..source + 1 } else { count - 1..rows.len() };
            rows[twins].iter_mut().for_each(|row| row.0[lane] = 0.0);
            for &Link { to, length } in lists.of(source.min(count - 1)) {
                if let Some(row) = rows.get_mut(to as usize) {
                    row.0[lane] = length;
                }
            }
        }
    }

    // For each panel, the distances from its sources to the 64 vertices that paths may now pass.
    let mut via = Buffer::<Row>::zeroed(panels * LANES)?;
    let tally = context.tally(Stage::Paths, 1, (panels * panels * (panels + 1) / 2) as u64);
    let threads = context.threads_for(panels * panels * 4000);
    for round in 0..panels {
        let mut among = triangle.panel(round)[round * LANES..].to_vec();
        dispatch!(level, simd => close(simd, &mut among));
        context.share(threads, via.chunks_mut(LANES).enumerate(), |(panel, via)| {
            let mut direct = [f64::UNREACHED; LANES];
            dispatch!(level, simd => {
                if panel < round {
                    transpose(simd, &triangle.panel(round)[panel * LANES..][..LANES], &mut direct);
                } else {
                    direct.copy_from_slice(&triangle.panel(panel)[round * LANES..][..LANES]);
                }
                via.fill(f64::UNREACHED);
                relax(simd, via, &direct, &among);
            });
            Ok(())
        })?;
        context.share(threads, triangle.panels_mut(), |(panel, rows)| {
            for (tile, onward) in rows.chunks_mut(LANES).zip(via.chunks(LANES)) {
                dispatch!(level, simd => relax(simd, tile, &via[panel * LANES..][..LANES], onward));
            }
            tally.add(panel as u64 + 1)
        })?;
    }
    Ok(triangle)
}

/// The plain algorithm, within one tile on the diagonal.
#[inline(always)]
fn close<S: Simd>(simd: S, tile: &mut [Row]) {
    for middle in 0..LANES {
        let through = tile[middle];
        for (row, &length) in tile.iter_mut().zip(&through.0) {
            for lane in (0..LANES).step_by(Part::<S>::LEN) {
                let mut part = Part::<S>::load(simd, row, lane);
                part.relax(simd, &through, lane, length);
                part.store(row, lane);
            }
        }
    }
}

/// Takes the ways through 64 vertices, whose rows are `to_middle` for the lanes and `onward` for the rows.
#[inline(always)]
fn relax<S: Simd>(simd: S, tile: &mut [Row], to_middle: &[Row], onward: &[Row]) {
    for (index, [even, odd]) in tile.as_chunks_mut::<2>().0[..LANES / 2].iter_mut().enumerate() {
        for lane in (0..LANES).step_by(Part::<S>::LEN) {
            let mut parts = [Part::<S>::load(simd, even, lane), Part::<S>::load(simd, odd, lane)];
            for (to_middle, onward) in to_middle.iter().zip(onward) {
                parts[0].relax(simd, to_middle, lane, onward.0[2 * index]);
                parts[1].relax(simd, to_middle, lane, onward.0[2 * index + 1]);
            }
            parts[0].store(even, lane);
            parts[1].store(odd, lane);
        }
    }
}
