//! The caller's parallel-for.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicBool, Ordering},
};

/// The most jobs in one call of the parallel-for.
pub(crate) const MOST_JOBS: usize = 48;
/// With fewer items than this, a call takes too little time to be worth waking a worker.
const FEWEST_TO_SHARE: usize = 8192;

/// A job system's blocking parallel-for.
///
/// # Safety
/// `run` must not return or unwind while a call of `job` is running, and none may start later.
pub unsafe trait ParallelFor: Sync {
    /// Calls `job` with each index below `count`, on any threads and in any order. None waits for
    /// another. The jobs that it skips, as a cancelled loop does, run on the calling thread afterwards.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Takes the two words that a job system was made with, and then acts as [`ParallelFor::run`].
pub(crate) type RawParallelFor = unsafe fn([*const (); 2], usize, &(dyn Fn(usize) + Sync));

/// Where a tree runs its larger calls. The default is the calling thread.
///
/// It changes no result: ids, orders, events and snapshots are the same with any, or with none.
#[derive(Clone, Copy, Default)]
pub struct JobSystem(Option<(RawParallelFor, [*const (); 2])>);

// SAFETY: both constructors require a parallel-for that any thread may call.
unsafe impl Send for JobSystem {}
// SAFETY: as for `Send`.
unsafe impl Sync for JobSystem {}

impl JobSystem {
    /// Uses `parallel_for` from whichever thread changes the tree.
    pub fn new<P: ParallelFor>(parallel_for: &'static P) -> Self {
        let run: RawParallelFor = |[parallel_for, _], count, job| {
            // SAFETY: this is the static reference from below.
            unsafe { &*parallel_for.cast::<P>() }.run(count, job);
        };
        let address = std::ptr::from_ref(parallel_for).cast();
        Self(Some((run, [address, std::ptr::null()])))
    }

    /// # Safety
    /// Given `words`, `run` must keep [`ParallelFor`]'s contract on any thread, while a tree has it.
    pub(crate) unsafe fn from_raw(run: RawParallelFor, words: [*const (); 2]) -> Self {
        Self(Some((run, words)))
    }

    /// This system if work on so many items is worth sharing, or else the calling thread.
    #[inline(always)]
    pub(crate) fn for_size(self, items: usize) -> Self {
        Self(self.0.filter(|_| items >= FEWEST_TO_SHARE))
    }

    #[inline(always)]
    pub(crate) fn is_parallel(self) -> bool {
        self.0.is_some()
    }

    /// Calls `job` once with each index below `count`. A panic in a job resumes on this thread.
    pub(crate) fn run(self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some((run, words)) = self.0.filter(|_| count > 1) else {
            return (0..count).for_each(job);
        };
        let has_started = &[const { AtomicBool::new(false) }; MOST_JOBS][..count];
        let has_failed = AtomicBool::new(false);
        let run_once = |index: usize| {
            let is_first = |started: &AtomicBool| !started.swap(true, Ordering::Relaxed);
            if has_started.get(index).is_some_and(is_first)
                && catch_unwind(AssertUnwindSafe(|| job(index))).is_err()
            {
                has_failed.store(true, Ordering::Relaxed);
            }
        };
        // SAFETY: the constructors' contract.
        unsafe { run(words, count, &run_once) };
        // A parallel-for that is cancelled returns with some jobs still to do.
        (0..count).for_each(run_once);
        assert!(!has_failed.into_inner(), "a job panicked");
    }
}

impl fmt::Debug for JobSystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = out.debug_struct("JobSystem");
        fields.field("is_parallel", &self.is_parallel()).finish()
    }
}
