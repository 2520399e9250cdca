//! A cache that the worker threads share.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::lock::Lock;

/// Computes each key's value once. Threads that want other keys meanwhile do not wait.
#[derive(Debug)]
pub struct Memo<K, V>(Lock<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// For a hot path: spares making the key when the value is there.
    pub fn known<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.lock().get(key)?.get().cloned()
    }

    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let slot = Arc::clone(self.0.lock().entry(key).or_default());
        slot.get_or_init(compute).clone()
    }

    pub fn clear(&self) {
        *self.0.lock() = HashMap::default();
    }

    /// In no particular order.
    pub fn values(&self) -> Vec<V> {
        self.0.lock().values().filter_map(|slot| slot.get().cloned()).collect()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Lock::default())
    }
}
