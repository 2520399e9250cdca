//! Holds Ctrl-C back while files are written or a program runs, so that neither is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::{flag, low_level};

use crate::system::lock::Lock;

/// A launcher that forwards signals makes one Ctrl-C arrive twice. Within this time, it counts once.
const SAME_PRESS: Duration = Duration::from_secs(1);

/// A handler cannot be taken away again, so these stay. While `is_idle`, a signal has its usual effect.
struct Handlers {
    is_idle: Arc<AtomicBool>,
    arrived: Arc<AtomicUsize>,
    /// When the first signal was noticed, and whether Ctrl-C has been pressed since its echo.
    noticed: OnceLock<Instant>,
    is_repeated: Arc<AtomicBool>,
    /// How many pieces of work hold signals back.
    deferrals: Lock<usize>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers {
        is_idle: Arc::new(true.into()),
        arrived: Arc::default(),
        noticed: OnceLock::new(),
        is_repeated: Arc::default(),
        deferrals: Lock::default(),
    };
    #[cfg(unix)]
    let signals = [TERM_SIGNALS, &[signal_hook::consts::SIGHUP]].concat();
    #[cfg(not(unix))]
    let signals = TERM_SIGNALS.to_vec();
    for signal in signals {
        // Without a handler, an interrupted run is like one that is killed: it loses nothing either.
        let _ = flag::register_conditional_default(signal, Arc::clone(&handlers.is_idle));
        let _ = flag::register_usize(signal, Arc::clone(&handlers.arrived), signal as usize);
    }
    let _ = flag::register(SIGINT, Arc::clone(&handlers.is_repeated));
    handlers
});

#[derive(Default)]
pub struct Interrupts {
    arrived: Arc<AtomicUsize>,
    needs_repeat: bool,
}

impl Interrupts {
    /// A signal that arrives during `work` ends the process once it, and all other such work, has returned.
    pub fn deferred<T>(work: impl FnOnce(&Self) -> T) -> T {
        HANDLERS.count(|deferrals| deferrals + 1);
        let result = work(&Self { arrived: Arc::clone(&HANDLERS.arrived), needs_repeat: false });
        HANDLERS.count(|deferrals| deferrals - 1);
        result
    }

    /// A view that only a second Ctrl-C interrupts, for work that cleans up after the first.
    pub fn only_repeated(&self) -> Self {
        Self { arrived: Arc::clone(&self.arrived), needs_repeat: true }
    }

    pub fn has_arrived(&self) -> bool {
        self.arrived.load(Ordering::SeqCst) != 0 && (!self.needs_repeat || HANDLERS.is_repeated())
    }
}

impl Handlers {
    /// Whether Ctrl-C was pressed a second time. It has to be polled from the first signal on.
    fn is_repeated(&self) -> bool {
        if self.noticed.get_or_init(Instant::now).elapsed() < SAME_PRESS {
            self.is_repeated.store(false, Ordering::SeqCst);
        }
        self.is_repeated.load(Ordering::SeqCst)
    }

    fn count(&self, change: fn(usize) -> usize) {
        let mut deferrals = self.deferrals.lock();
        *deferrals = change(*deferrals);
        self.is_idle.store(*deferrals == 0, Ordering::SeqCst);
        if let (0, signal @ 1..) = (*deferrals, self.arrived.load(Ordering::SeqCst)) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
