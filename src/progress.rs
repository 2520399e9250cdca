//! A progress bar on standard error, for runs that last long enough to need one.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    shown: Once,
}

impl Progress {
    pub fn new() -> Self {
        Self { bar: ProgressBar::hidden(), shown: Once::new() }
    }

    pub fn expect(&self, directories: usize) {
        self.bar.reset();
        self.bar.set_length(directories as u64);
    }

    /// The bar draws nothing unless standard error is a terminal.
    pub fn advance(&self) {
        self.bar.inc(1);
        if self.bar.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} directories");
                self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
    }

    /// A line that a CI log should have too.
    pub fn say(&self, line: &str) {
        use std::io::Write;
        let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{line}"));
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
