//! Signs of life on standard error, for runs that last long enough to need one.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const SHOWN_AFTER: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    shown: Once,
}

impl Progress {
    pub fn new() -> Self {
        Self { bar: ProgressBar::hidden(), shown: Once::new() }
    }

    /// A progress bar that never draws.
    pub fn silent() -> Self {
        let progress = Self::new();
        progress.shown.call_once(|| ());
        progress
    }

    /// Nothing is drawn unless standard error is a terminal.
    pub fn advance(&self) {
        self.bar.inc(1);
        if self.bar.elapsed() > SHOWN_AFTER {
            self.shown.call_once(|| {
                let style = ProgressStyle::with_template("{spinner} Read {pos} directories");
                self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
    }

    /// Prints a line above the bar. Unlike the bar, it also appears in a CI log.
    pub fn say(&self, line: &str) {
        use std::io::Write;
        let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{line}"));
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

/// A spinner with the time so far, until it is dropped. A log gets one line.
pub struct Waiting(ProgressBar);

impl Waiting {
    pub fn new(message: String) -> Self {
        let bar = ProgressBar::new_spinner();
        if bar.is_hidden() {
            Progress::silent().say(&message);
        }
        let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner())).with_message(message))
    }

    pub fn say(&self, line: &str) {
        self.0.suspend(|| Progress::silent().say(line));
    }

    pub fn tick(&self) {
        self.0.tick();
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
