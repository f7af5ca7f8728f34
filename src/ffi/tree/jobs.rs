//! Job systems.

use crate::{
    ffi::c_types::c_void,
    float_traps::{Host, Masked},
    tree::JobSystem,
};

/// One job of a tree's. `job_context` and `index` are those of `bxb_job_system`'s `parallel_for`.
pub type bxb_job = Option<unsafe extern "C" fn(job_context: *mut c_void, index: u32)>;

/// Where a tree runs its batches of moves, its builds, its upkeep and `bxb_tree_update_pairs`, when
/// they involve some thousands of bodies. Leave `parallel_for` null for the calling thread.
///
/// It changes no result: ids, orders, events and snapshots are the same with any, or with none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_job_system {
    /// Passed to `parallel_for`.
    pub context: *mut c_void,
    /// Calls `job(job_context, index)` for each index below `count`, on any threads and in any order,
    /// and returns when those calls have returned and their writes are visible. If it skips some, as
    /// a cancelled loop does, the tree runs them itself. It is called on the thread that is changing
    /// the tree, and must not use that tree. A job needs up to 32 KB of stack, and that thread's
    /// rounding and flush-to-zero modes. It never waits, allocates or calls `parallel_for`.
    pub parallel_for: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            count: u32,
            job: bxb_job,
            job_context: *mut c_void,
        ),
    >,
}

type ParallelFor = unsafe extern "C" fn(*mut c_void, u32, bxb_job, *mut c_void);
type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// # Safety
/// `job_context` must point to a live [`Job`], which catches its own panics.
unsafe extern "C" fn run_job(job_context: *mut c_void, index: u32) {
    // SAFETY: the function's contract.
    let job = unsafe { *job_context.cast::<Job>() };
    let _masked = Masked::new();
    job(index as usize);
}

/// # Safety
/// The words must be those that `to_job_system` stores.
unsafe fn run_all([function, context]: [*const (); 2], count: usize, job: Job) {
    // SAFETY: the first word is a `ParallelFor`, and it returns before `job` goes out of scope.
    unsafe {
        let parallel_for = std::mem::transmute::<*const (), ParallelFor>(function);
        let job_context = (&raw const job).cast_mut().cast();
        Host::current().call(|| {
            parallel_for(
                context.cast_mut().cast(),
                count as u32,
                Some(run_job),
                job_context,
            )
        });
    }
}

impl bxb_job_system {
    /// # Safety
    /// `parallel_for` must behave as its comment says.
    pub(super) unsafe fn to_job_system(self) -> JobSystem {
        self.parallel_for.map_or(JobSystem::default(), |function| {
            let words = [function as *const (), self.context.cast_const().cast()];
            // SAFETY: the caller's contract.
            unsafe { JobSystem::from_raw(run_all, words) }
        })
    }
}
