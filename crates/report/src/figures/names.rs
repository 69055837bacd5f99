//! Naming marks, where a name would cover nothing.

use super::canvas::{Anchor, Canvas, Point};
use super::fonts::{fitted, width};
use super::frame::Frame;

const SIZE: f64 = 6.0;

/// A centre, and half the width and height.
#[derive(Clone, Copy)]
struct Patch(Point, Point);

impl Patch {
    fn meets(&self, other: &Patch) -> bool {
        (0..2).all(|axis| (self.0[axis] - other.0[axis]).abs() < self.1[axis] + other.1[axis])
    }

    fn gap(&self, point: Point) -> f64 {
        let [x, y] = [0, 1].map(|axis| ((self.0[axis] - point[axis]).abs() - self.1[axis]).max(0.0));
        x.hypot(y)
    }
}

/// Returns the number of names that were drawn.
pub fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    marks: &[Point],
    radius: f64,
    names: impl Iterator<Item = String>,
) -> usize {
    let mut taken: Vec<Patch> = marks.iter().map(|&mark| Patch(mark, [radius; 2])).collect();
    for (&mark, name) in marks.iter().zip(names) {
        let name = fitted(&name, SIZE, 70.0);
        let half = [width(&name, SIZE) / 2.0 + 0.5, 0.6 * SIZE];
        let beside = |[right, down]: Point| {
            let apart = if right * down == 0.0 { radius + 0.6 } else { 0.8 * radius };
            Patch([mark[0] + right * (half[0] + apart), mark[1] + down * (half[1] + apart)], half)
        };
        let is_free = |patch: &Patch| {
            // The margins above and to the right of a frame are empty.
            let is_inside = |axis: usize, before: f64, after: f64| {
                patch.0[axis] - half[axis] > frame.corner[axis] - before
                    && patch.0[axis] + half[axis] < frame.end()[axis] + after
            };
            is_inside(0, 0.0, 9.0) && is_inside(1, 8.0, 0.0) && !taken.iter().any(|other| patch.meets(other))
        };
        // A name is clearest where no other mark is about as near to it as its own.
        let clearance = |patch: &Patch| {
            marks
                .iter()
                .filter(|&&other| other != mark)
                .map(|&other| patch.gap(other))
                .fold(3.0 * radius, f64::min)
        };
        let sides = [
            [-1.0, 1.0],
            [-1.0, -1.0],
            [1.0, 1.0],
            [1.0, -1.0],
            [0.0, 1.0],
            [0.0, -1.0],
            [-1.0, 0.0],
            [1.0, 0.0],
        ];
        let best = sides
            .map(beside)
            .into_iter()
            .filter(is_free)
            .max_by(|a, b| clearance(a).total_cmp(&clearance(b)));
        if let Some(patch) = best.filter(|patch| clearance(patch) > patch.gap(mark) + 0.5) {
            canvas.text(patch.0, &name, SIZE, Anchor::Middle);
            taken.push(patch);
        }
    }
    taken.len() - marks.len()
}
