//! Freeing what is large.

use super::limits;

/// Frees the value on a thread of its own, which the end of the process does not wait for. A worker would take up the
/// job in the middle of the report.
pub fn drop_later(value: impl Send + 'static) {
    // If no thread can be had, the value is dropped here.
    let _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || drop(value));
}
