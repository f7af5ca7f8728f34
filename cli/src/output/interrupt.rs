//! Holds back Ctrl-C and `kill` while a draft exists, so that none is left behind.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

struct State {
    /// The drafts that exist.
    drafts: Mutex<usize>,
    /// While this is set, a signal ends the program at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let (is_idle, pending) = (
        Arc::new(AtomicBool::new(true)),
        Arc::new(AtomicUsize::new(0)),
    );
    for signal in [SIGINT, SIGTERM] {
        // These run in order: a signal is noted before it looks for drafts, and a draft is counted
        // before it looks for a signal, so one of them always sees the other.
        let _ = flag::register_usize(signal, pending.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, is_idle.clone()));
    }
    State {
        drafts: Mutex::new(0),
        is_idle,
        pending,
    }
});

/// Runs `write`. A signal that comes meanwhile ends the program once no thread is in this call.
pub fn held_back<T>(write: impl FnOnce() -> T) -> T {
    count(1);
    let written = (STATE.pending.load(SeqCst) == 0).then(write);
    count(-1);
    // Only reached without a result when another thread is about to end the program.
    written.unwrap_or_else(|| {
        loop {
            std::thread::park();
        }
    })
}

fn count(change: isize) {
    let mut drafts = STATE.drafts.lock().unwrap_or_else(PoisonError::into_inner);
    *drafts = drafts.wrapping_add_signed(change);
    STATE.is_idle.store(*drafts == 0, SeqCst);
    let signal = STATE.pending.load(SeqCst);
    if *drafts == 0 && signal != 0 {
        let _ = low_level::emulate_default_handler(signal as i32);
        std::process::exit(128 + signal as i32);
    }
}
