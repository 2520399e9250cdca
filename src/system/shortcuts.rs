//! The switch by which a test turns off every shortcut for speed, and requires the same reports.
//!
//! A shortcut skips work whose answer it claims to know. Each asks [`are_on`] before it does.

#[cfg(test)]
pub static ARE_OFF: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

#[cfg(test)]
pub fn are_on() -> bool {
    !ARE_OFF.load(std::sync::atomic::Ordering::Relaxed)
}

#[cfg(not(test))]
pub const fn are_on() -> bool {
    true
}
