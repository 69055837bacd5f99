//! Built-in data whose true shape is known.

use std::f64::consts::{PI, TAU};

use ndarray::{Array2, s};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A shape to draw random points from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// A rectangle rolled up in three dimensions, with scikit-learn's proportions.
    SwissRoll,
    /// The same with its middle ninth cut out, which plain Isomap swells.
    SwissHole,
    /// A rectangle bent into an S, with scikit-learn's proportions.
    SCurve,
    /// A line wound up in the plane.
    Spiral,
    /// A disc wrapped around most of a sphere, so that it is crowded at the rim. It needs density weighting.
    Fishbowl,
}

/// Points, and where each is on the unbent shape.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// A row for each point.
    pub points: Array2<f64>,
    /// The coordinates that a perfect embedding finds, up to a rigid motion and a scale.
    pub truth: Array2<f64>,
}

impl Sample {
    /// Every sample.
    pub const ALL: [Sample; 5] =
        [Sample::SwissRoll, Sample::SwissHole, Sample::SCurve, Sample::Spiral, Sample::Fishbowl];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Sample::SwissRoll => "swiss-roll",
            Sample::SwissHole => "swiss-hole",
            Sample::SCurve => "s-curve",
            Sample::Spiral => "spiral",
            Sample::Fishbowl => "fishbowl",
        }
    }

    /// Draws `rows` points. The same seed gives the same points.
    pub fn generate(self, rows: usize, seed: u64) -> Drawn {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let squares = std::iter::repeat_with(|| [random.random::<f64>(), random.random()]);
        let is_in_hole =
            |at: &[f64; 2]| self == Sample::SwissHole && at.iter().all(|x| (x - 0.5).abs() < 1.0 / 6.0);
        let (points, truth): (Vec<_>, Vec<_>) =
            squares.filter(|at| !is_in_hole(at)).take(rows).map(|at| self.point(at)).unzip();
        let (points, truth) = (Array2::from(points), Array2::from(truth));
        match self {
            Sample::Spiral => Drawn {
                points: points.slice(s![.., ..;2]).to_owned(),
                truth: truth.slice(s![.., ..1]).to_owned(),
            },
            _ => Drawn { points, truth },
        }
    }

    /// The point for two numbers between 0 and 1.
    fn point(self, [along, across]: [f64; 2]) -> ([f64; 3], [f64; 2]) {
        match self {
            Sample::SwissRoll | Sample::SwissHole | Sample::Spiral => {
                let (angle, height) = (1.5 * PI * (1.0 + 2.0 * along), 21.0 * across);
                let arc = (angle * angle.hypot(1.0) + angle.asinh()) / 2.0;
                ([angle * angle.cos(), height, angle * angle.sin()], [arc, height])
            }
            Sample::SCurve => {
                let (angle, height) = (3.0 * PI * (along - 0.5), 2.0 * across);
                ([angle.sin(), height, angle.signum() * (angle.cos() - 1.0)], [angle, height])
            }
            Sample::Fishbowl => {
                let (square, (sin, cos)) = (4.0 * along, (TAU * across).sin_cos());
                let [x, y] = [cos, sin].map(|share| share * square.sqrt());
                ([2.0 * x, 2.0 * y, square - 1.0].map(|x| x / (1.0 + square)), [x, y])
            }
        }
    }
}
