//! Three columns in a box, seen from a little above.

use super::canvas::{Anchor, Canvas, Color, FAINT, Mark, Point, TEXT};
use super::fonts::fitted;
use super::frame::Span;
use super::maps::radius;

/// In radians. Looking nearly along the second column shows a Swiss roll's spiral.
const TURN: f64 = 0.33;
const TILT: f64 = 0.2;

pub fn draw(canvas: &mut Canvas, corner: Point, side: f64, samples: Vec<([f64; 3], Mark)>, names: [&str; 3]) {
    // From the unit cube to the page, with the depth.
    let view = |shares: [f64; 3]| {
        let [x, y, z] = shares.map(|share| (share - 0.5) * 0.74 * side);
        let (across, away) = (x * TURN.cos() + y * TURN.sin(), y * TURN.cos() - x * TURN.sin());
        let up = z * TILT.cos() + away * TILT.sin();
        ([corner[0] + side / 2.0 + across, corner[1] + side / 2.0 - up], away * TILT.cos() - z * TILT.sin())
    };
    let line = |from: [f64; 3], axis: usize| {
        let to = std::array::from_fn(|other| if other == axis { 1.0 } else { from[other] });
        [view(from).0, view(to).0]
    };
    // The floor and the two far walls.
    let walls = [(0, 0.0), (1, 1.0), (2, 0.0)];
    let grid = |shares: &[f64]| {
        let mut lines = Vec::new();
        for ((wall, at), turn) in walls.into_iter().flat_map(|wall| [(wall, 1), (wall, 2)]) {
            for &share in shares {
                let mut from = [0.0; 3];
                (from[wall], from[(wall + turn) % 3]) = (at, share);
                lines.push(line(from, (wall + 3 - turn) % 3));
            }
        }
        lines
    };
    canvas.lines(&grid(&[0.25, 0.5, 0.75]), FAINT, 0.3);
    canvas.lines(&grid(&[0.0, 1.0]), Color([0x88; 3]), 0.5);

    let spans = [0, 1, 2].map(|axis| Span::of(samples.iter().map(|sample| sample.0[axis])).padded());
    let mut seen: Vec<_> = samples
        .iter()
        .map(|(at, mark)| (view([0, 1, 2].map(|axis| spans[axis].share(at[axis]))), *mark))
        .collect();
    seen.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
    canvas.marks(
        seen.iter().map(|((place, _), mark)| (*place, *mark)),
        radius(samples.len(), [0.8 * side; 2]),
        0.9,
    );

    for (name, at, [right, down], anchor, most) in [
        (names[0], [0.5, 0.0, 0.0], [0.0, 10.0], Anchor::Middle, 0.6 * side),
        (names[1], [1.0, 0.3, 0.0], [2.0, 8.0], Anchor::Start, 44.0),
        (names[2], [0.0, 0.0, 0.5], [-8.0, 0.0], Anchor::Upright, 0.7 * side),
    ] {
        let [x, y] = view(at).0;
        canvas.text([x + right, y + down], &fitted(name, TEXT, most), TEXT, anchor);
    }
}
