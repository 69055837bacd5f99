//! The progress bar.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use geodesica::Progress;
use geodesica_report::Ticker;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for the current pass, which clears itself when it is dropped.
pub struct Bar(Mutex<Ticker>, ProgressBar);

impl Bar {
    pub fn in_terminal() -> Option<Bar> {
        let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
        let line = || ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        stderr().is_terminal().then(|| Bar(Mutex::default(), line()))
    }

    pub fn show(&self, progress: Progress) {
        // A thread that finds another one drawing has better things to do than wait.
        if let Ok(mut ticker) = self.0.try_lock()
            && let Some(tick) = ticker.tick(progress)
        {
            self.1.set_message(tick.to_string());
        }
    }
}
