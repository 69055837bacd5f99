//! The progress bar.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use geodesica::{Progress, Stage};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner is not worth a flicker.
const DELAY: Duration = Duration::from_millis(400);

const REDRAW: Duration = Duration::from_millis(100);
const STEPS: f64 = 1000.0;

/// A bar for the current pass, which clears itself when it is dropped.
pub struct Bar(Mutex<State>);

struct State {
    bar: Option<ProgressBar>,
    next_draw: Instant,
    pass: (Stage, usize),
    pass_began: Instant,
}

impl Bar {
    pub fn in_terminal() -> Option<Bar> {
        let now = Instant::now();
        let state = State { bar: None, next_draw: now + DELAY, pass: (Stage::Prepare, 1), pass_began: now };
        stderr().is_terminal().then(|| Bar(Mutex::new(state)))
    }

    pub fn show(&self, Progress { stage, pass, done }: Progress) {
        // A thread that finds another one drawing has better things to do than wait.
        let Ok(mut state) = self.0.try_lock() else { return };
        let now = Instant::now();
        if state.pass != (stage, pass) {
            (state.pass, state.pass_began) = ((stage, pass), now);
        }
        if now < state.next_draw {
            return;
        }
        state.next_draw = now + REDRAW;
        let left = (now - state.pass_began).as_secs_f64() * (1.0 - done) / done;
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix:32} {bar:24} {percent:>3}% {wide_msg}")
                .expect("a valid template");
            ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        bar.set_prefix(match stage {
            Stage::Prepare => "Preparing the rows".into(),
            Stage::Neighbors => "Finding neighbours".into(),
            Stage::Paths => "Finding shortest paths".into(),
            Stage::Embedding if pass <= 3 => format!("Finding axes, pass {} of about 3", pass.max(1)),
            Stage::Embedding => format!("Finding axes, pass {pass}"),
            Stage::Quality => "Measuring the fit".into(),
        });
        let left = Duration::try_from_secs_f64(left).ok().filter(|_| done > 0.01);
        bar.set_message(left.map_or(String::new(), |left| format!("{:#} left", HumanDuration(left))));
        bar.set_position((done * STEPS) as u64);
    }
}
