//! Freeing what is large.

use std::sync::atomic::{AtomicBool, Ordering};

use super::limits;

static IS_LAST_RUN: AtomicBool = AtomicBool::new(false);

/// Says that the process ends after the run that is about to start. The system then frees all memory at once.
pub fn before_the_last_run() {
    IS_LAST_RUN.store(true, Ordering::Relaxed);
}

/// Frees the value on a thread of its own, since a worker would take up the job in the middle of the report.
pub fn drop_later(value: impl Send + 'static) {
    if IS_LAST_RUN.load(Ordering::Relaxed) {
        return std::mem::forget(value);
    }
    // If no thread can be had, the value is dropped here.
    let _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || drop(value));
}
