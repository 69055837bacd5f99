//! A pair of axes.

use super::canvas::{Anchor, Canvas, INK, Point, TEXT};
use super::fonts::{fitted, width};

const TICK_TEXT: f64 = 7.0;

/// The room that a frame needs to its left, and below it.
pub const MARGINS: Point = [50.0, 32.0];

/// A range of values.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// That of the finite `values`. It is never empty.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Span {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let span = Span { low, high };
        if span.size() > 1e-12 * high.abs() { span } else { span.widened_to(high.abs().max(1.0)) }
    }

    pub fn size(self) -> f64 {
        self.high - self.low
    }

    pub fn widened_to(self, size: f64) -> Span {
        let margin = (size - self.size()) / 2.0;
        Span { low: self.low - margin, high: self.high + margin }
    }

    pub fn padded(self) -> Span {
        self.widened_to(1.1 * self.size())
    }

    /// From 0 at its low end to 1 at its high one.
    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / self.size()
    }

    /// At most about `most` round values with their labels, at least `finest` apart.
    pub fn ticks(self, most: f64, finest: f64) -> Vec<(f64, String)> {
        let least = (0.75 * self.size() / most.max(3.8)).max(finest);
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(least);
        let (step_digit, first_digit) =
            ((step * 1.01).log10().floor(), self.low.abs().max(self.high.abs()).log10().floor());
        let label = |value: f64| match value {
            0.0 => "0".into(),
            _ if (-3.0..6.0).contains(&first_digit) => format!("{value:.*}", (-step_digit).max(0.0) as usize),
            _ => format!("{value:.*e}", (first_digit - step_digit).max(0.0) as usize),
        };
        let values =
            ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).map(|at| at as f64 * step);
        values.take(40).map(|value| (value, label(value).replace('-', "−"))).collect()
    }
}

/// A rectangle of the page, and the values that it spans.
pub struct Frame {
    pub corner: Point,
    pub size: Point,
    pub spans: [Span; 2],
    /// Whether x counts things.
    pub whole_x: bool,
}

impl Frame {
    pub fn new(corner: Point, size: Point, spans: [Span; 2]) -> Frame {
        Frame { corner, size, spans, whole_x: false }
    }

    /// A frame around `points` with the same scale on both axes, as tall as suits them within `heights`.
    pub fn equal(corner: Point, width: f64, heights: [f64; 2], points: &[Point]) -> Frame {
        let [x, y] = [0, 1].map(|axis| Span::of(points.iter().map(|point| point[axis])).padded());
        let height = (width * (y.size() / x.size())).clamp(heights[0], heights[1]);
        let per_point = (x.size() / width).max(y.size() / height);
        Frame::new(
            corner,
            [width, height],
            [x.widened_to(per_point * width), y.widened_to(per_point * height)],
        )
    }

    pub fn place(&self, [x, y]: Point) -> Point {
        let [across, up] = [self.spans[0].share(x), self.spans[1].share(y)];
        [self.corner[0] + across * self.size[0], self.corner[1] + (1.0 - up) * self.size[1]]
    }

    /// The bottom right corner.
    pub fn end(&self) -> Point {
        [self.corner[0] + self.size[0], self.corner[1] + self.size[1]]
    }

    pub fn draw(&self, canvas: &mut Canvas, [x_name, y_name]: [&str; 2]) {
        let ([left, top], [right, bottom]) = (self.corner, self.end());
        let mut lines = vec![[[left, top], [left, bottom]], [[left, bottom], [right, bottom]]];
        let finest = f64::from(self.whole_x);
        for (value, label) in
            self.spans[0].ticks(self.size[0] / if self.whole_x { 20.0 } else { 36.0 }, finest)
        {
            let [x, _] = self.place([value, 0.0]);
            lines.push([[x, bottom], [x, bottom + 3.0]]);
            canvas.text([x, bottom + 9.5], &label, TICK_TEXT, Anchor::Middle);
        }
        let mut widest = 0.0;
        for (value, label) in self.spans[1].ticks(self.size[1] / 26.0, 0.0) {
            let [_, y] = self.place([0.0, value]);
            lines.push([[left - 3.0, y], [left, y]]);
            canvas.text([left - 5.0, y], &label, TICK_TEXT, Anchor::End);
            widest = width(&label, TICK_TEXT).max(widest);
        }
        canvas.lines(&lines, INK, 0.6);
        let [across, up] = [(x_name, self.size[0]), (y_name, self.size[1])]
            .map(|(name, most)| fitted(name, TEXT, most + 20.0));
        canvas.text([(left + right) / 2.0, bottom + 22.0], &across, TEXT, Anchor::Middle);
        canvas.text([(left - widest - 13.0).max(5.0), (top + bottom) / 2.0], &up, TEXT, Anchor::Upright);
    }
}
