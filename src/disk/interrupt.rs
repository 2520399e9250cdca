//! Holds Ctrl-C back while files are written, so that no temporary file stays behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A handler cannot be taken away again, so these stay. While `is_idle`, a signal has its usual effect.
struct Handlers {
    is_idle: Arc<AtomicBool>,
    arrived: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers { is_idle: Arc::new(true.into()), arrived: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Without a handler, an interrupted run is like one that is killed: it loses nothing either.
        let _ = flag::register_conditional_default(signal, Arc::clone(&handlers.is_idle));
        let _ = flag::register_usize(signal, Arc::clone(&handlers.arrived), signal as usize);
    }
    handlers
});

#[derive(Default)]
pub struct Interrupts {
    arrived: Arc<AtomicUsize>,
}

impl Interrupts {
    /// A signal that arrives during `work` ends the process once `work` has returned.
    pub fn deferred<T>(work: impl FnOnce(&Self) -> T) -> T {
        HANDLERS.is_idle.store(false, Ordering::SeqCst);
        let result = work(&Self { arrived: Arc::clone(&HANDLERS.arrived) });
        HANDLERS.is_idle.store(true, Ordering::SeqCst);
        if let signal @ 1.. = HANDLERS.arrived.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
        result
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.arrived.load(Ordering::SeqCst) != 0
    }
}
