//! Progress in words, a few times a second.

use std::fmt;
use std::time::{Duration, Instant};

use geodesica::{Progress, Stage};
use serde::Serialize;

/// Work that ends sooner is not worth a flicker.
const DELAY: Duration = Duration::from_millis(400);

const REDRAW: Duration = Duration::from_millis(100);

/// Thins the engine's reports out, and estimates the time that is left.
pub struct Ticker {
    next: Instant,
    pass: (Stage, usize),
    pass_began: Instant,
}

/// The state of the current pass. It displays as a line with a bar.
#[derive(Clone, Debug, Serialize)]
pub struct Tick {
    /// What is being done.
    pub stage: Stage,
    /// The same in words.
    pub label: String,
    /// From 0 to 1.
    pub done: f64,
    /// Unknown at first.
    pub seconds_left: Option<u64>,
}

impl Default for Ticker {
    fn default() -> Self {
        Ticker { next: Instant::now() + DELAY, pass: (Stage::Prepare, 1), pass_began: Instant::now() }
    }
}

impl Ticker {
    /// Something to show, if it is time to.
    pub fn tick(&mut self, Progress { stage, pass, done }: Progress) -> Option<Tick> {
        let now = Instant::now();
        if self.pass != (stage, pass) {
            (self.pass, self.pass_began) = ((stage, pass), now);
        }
        if now < self.next {
            return None;
        }
        self.next = now + REDRAW;
        let label = match stage {
            Stage::Prepare => "Preparing the rows".into(),
            Stage::Neighbors => "Finding neighbours".into(),
            Stage::Repair => "Looking for short circuits".into(),
            Stage::Refine => "Refining the embedding".into(),
            Stage::Paths => "Finding shortest paths".into(),
            Stage::Embedding if pass <= 3 => format!("Finding axes, pass {} of about 3", pass.max(1)),
            Stage::Embedding => format!("Finding axes, pass {pass}"),
            Stage::Quality => "Measuring the fit".into(),
            Stage::Placing => "Placing the new rows".into(),
        };
        let left = (now - self.pass_began).as_secs_f64() * (1.0 - done) / done;
        Some(Tick { stage, label, done, seconds_left: (done > 0.01).then_some(left.ceil() as u64) })
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 24;
        let filled = "#".repeat((self.done * WIDTH as f64) as usize);
        write!(f, "{:32} [{filled:-<WIDTH$}] {:3.0}%", self.label, 100.0 * self.done)?;
        match self.seconds_left {
            None => Ok(()),
            Some(seconds @ ..100) => write!(f, " {seconds} s left"),
            Some(seconds) => write!(f, " {} min left", seconds.div_ceil(60)),
        }
    }
}

/// A wait that is too long to give in seconds.
pub fn long_wait(seconds: f64) -> String {
    match seconds / 60.0 {
        minutes @ ..90.0 => format!("about {minutes:.0} min"),
        minutes => format!("about {:.0} hours", minutes / 60.0),
    }
}
