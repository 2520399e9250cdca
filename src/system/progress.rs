//! Signs of life on standard error, for runs that last long enough to need one.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::lock::Lock;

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

/// One line for all the commands that run at once, until it is dropped. A log gets a line for each command.
pub struct Waiting {
    bar: ProgressBar,
    running: Lock<Vec<String>>,
}

impl Waiting {
    /// `what` is said of the `total` things that are counted, as in "3 of 14 planned".
    pub fn new(total: usize, what: &str) -> Self {
        let count = if total > 1 { format!("{{pos}} of {{len}} {what}. ") } else { String::new() };
        let style = ProgressStyle::with_template(&format!("{{spinner}} {{elapsed}} {count}{{wide_msg}}"));
        let bar = ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        Self { bar, running: Lock::default() }
    }

    /// Shows `command` for as long as `work` takes.
    pub fn running<T>(&self, command: &str, work: impl FnOnce() -> T) -> T {
        if self.bar.is_hidden() {
            self.say(&format!("Running {command}"));
        }
        self.show(|running| running.push(command.to_owned()));
        let result = work();
        self.show(|running| running.retain(|each| each != command));
        result
    }

    fn show(&self, change: impl FnOnce(&mut Vec<String>)) {
        let mut running = self.running.lock();
        change(&mut running);
        self.bar.set_message(if running.is_empty() {
            String::new()
        } else {
            format!("Running {}", running.join(", "))
        });
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| Progress::silent().say(line));
    }

    pub fn tick(&self) {
        self.bar.tick();
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
