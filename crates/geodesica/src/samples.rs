//! Built-in data whose true shape is known.

use std::f64::consts::PI;

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A shape to draw random points from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// A rectangle rolled up in three dimensions, with scikit-learn's proportions.
    SwissRoll,
    /// A rectangle bent into an S, with scikit-learn's proportions.
    SCurve,
}

/// Points, and where each is on the unbent shape.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// A row for each point.
    pub points: Array2<f64>,
    /// The coordinates that a perfect embedding finds, up to a rigid motion.
    pub truth: Array2<f64>,
}

impl Sample {
    /// Every sample.
    pub const ALL: [Sample; 2] = [Sample::SwissRoll, Sample::SCurve];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Sample::SwissRoll => "swiss-roll",
            Sample::SCurve => "s-curve",
        }
    }

    /// Draws `rows` points. The same seed gives the same points.
    pub fn generate(self, rows: usize, seed: u64) -> Drawn {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (points, truth): (Vec<_>, Vec<_>) =
            (0..rows).map(|_| self.point(random.random(), random.random())).unzip();
        Drawn { points: points.into(), truth: truth.into() }
    }

    /// The point for two numbers between 0 and 1.
    fn point(self, along: f64, across: f64) -> ([f64; 3], [f64; 2]) {
        match self {
            Sample::SwissRoll => {
                let (angle, height) = (1.5 * PI * (1.0 + 2.0 * along), 21.0 * across);
                let arc = (angle * angle.hypot(1.0) + angle.asinh()) / 2.0;
                ([angle * angle.cos(), height, angle * angle.sin()], [arc, height])
            }
            Sample::SCurve => {
                let (angle, height) = (3.0 * PI * (along - 0.5), 2.0 * across);
                ([angle.sin(), height, angle.signum() * (angle.cos() - 1.0)], [angle, height])
            }
        }
    }
}
