//! A mutex that a panic in another thread does not make unusable. That panic ends the run by itself.

use std::sync::{Condvar, LockResult, Mutex, MutexGuard, PoisonError};

#[derive(Debug, Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        recovered(self.0.lock())
    }

    pub fn into_inner(self) -> T {
        recovered(self.0.into_inner())
    }
}

/// Releases the lock until `signal` is notified.
pub fn wait<'a, T>(signal: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    recovered(signal.wait(guard))
}

fn recovered<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}
