//! Loops over arrays, divided among jobs.

use super::{
    shared::Shared,
    system::{JobSystem, MOST_JOBS},
};
use crate::{
    Buffer, Error,
    memory::{Output, Tally},
};
use std::{
    ops::Range,
    ptr::NonNull,
    sync::atomic::{AtomicPtr, Ordering},
};

/// Enough jobs for eight workers to finish close together.
pub(crate) const MOST_CHUNKS: usize = 32;
/// A smaller chunk would take about as long as handing it to a worker.
const SMALLEST_CHUNK: usize = 2048;

/// The indices below `len`, in at most [`MOST_CHUNKS`] ranges.
#[derive(Clone, Copy)]
struct Chunks {
    len: usize,
    size: usize,
}

impl Chunks {
    fn new(len: usize) -> Self {
        let size = len.div_ceil(MOST_CHUNKS).max(SMALLEST_CHUNK);
        Self { len, size }
    }

    fn count(self) -> usize {
        self.len.div_ceil(self.size)
    }

    fn range(self, chunk: usize) -> Range<usize> {
        chunk * self.size..self.len.min((chunk + 1) * self.size)
    }
}

impl JobSystem {
    /// Divides the indices below `len` among jobs.
    pub(crate) fn for_ranges(self, len: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        if !self.for_size(len).is_parallel() {
            return job(0..len);
        }
        let chunks = Chunks::new(len);
        self.run(chunks.count(), &|chunk| job(chunks.range(chunk)));
    }

    /// One job for each task, which also gets the task's index.
    pub(crate) fn for_each<T: Send>(self, tasks: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        let (count, tasks) = (tasks.len(), Shared::new(tasks));
        self.run(count, &|index| {
            // SAFETY: each index is run once, so each task is with one job.
            job(index, unsafe { &mut *tasks.element(index) });
        });
    }

    /// Appends runs of values in reserved room. Job `run` must push exactly `lens[run]` of them.
    pub(crate) fn append_runs<T: Copy + Send>(
        self,
        buffer: &mut Buffer<T>,
        lens: &[usize],
        job: impl Fn(usize, &mut Tally<T>) + Sync,
    ) {
        let tasks = &mut [(); MOST_JOBS][..lens.len()];
        self.append_runs_for(buffer, lens, tasks, |run, (), values| job(run, values));
    }

    /// As [`Self::append_runs`], with a task for each run.
    pub(crate) fn append_runs_for<T: Copy + Send, Task: Send>(
        self,
        buffer: &mut Buffer<T>,
        lens: &[usize],
        tasks: &mut [Task],
        job: impl Fn(usize, &mut Task, &mut Tally<T>) + Sync,
    ) {
        assert_eq!(tasks.len(), lens.len());
        let total = lens.iter().sum();
        let room = AtomicPtr::new(buffer.spare_room(total).as_mut_ptr());
        self.for_each(tasks, |run, task| {
            let before = lens[..run].iter().sum();
            // SAFETY: the runs lie one after another inside the room, and each is with one job.
            let mut values = Tally::new(unsafe {
                let start = NonNull::new_unchecked(room.load(Ordering::Relaxed).add(before));
                Output::from_raw_parts(start, lens[run])
            });
            job(run, task, &mut values);
            assert_eq!(values.count(), lens[run]);
        });
        // SAFETY: every run was filled, since a job's panic would have resumed above.
        unsafe { buffer.assume_appended(total) };
    }

    /// Appends `value` of each index below `len`, in reserved room.
    pub(crate) fn append<T: Copy + Send>(
        self,
        buffer: &mut Buffer<T>,
        len: usize,
        value: impl Fn(usize) -> T + Sync,
    ) {
        if !self.for_size(len).is_parallel() {
            return (0..len).for_each(|index| buffer.push_reserved(value(index)));
        }
        let chunks = Chunks::new(len);
        let lens: [usize; MOST_CHUNKS] = std::array::from_fn(|chunk| chunks.range(chunk).len());
        self.append_runs(buffer, &lens[..chunks.count()], |chunk, values| {
            let range = chunks.range(chunk);
            values.extend(range.len(), |at| value(range.start + at));
        });
    }

    /// Appends `value` of each index below `len` that `is_wanted`, in order.
    pub(crate) fn append_wanted<T: Copy + Send>(
        self,
        buffer: &mut Buffer<T>,
        len: usize,
        is_wanted: impl Fn(usize) -> bool + Sync,
        value: impl Fn(usize) -> T + Sync,
    ) -> Result<(), Error> {
        if !self.for_size(len).is_parallel() {
            // Whether a value is wanted may be a coin toss, so it is written regardless.
            return (0..len).try_for_each(|index| {
                let kept = buffer.len() + usize::from(is_wanted(index));
                buffer.push(value(index)).map(|()| buffer.truncate(kept))
            });
        }
        let chunks = Chunks::new(len);
        let wanted = |chunk| chunks.range(chunk).filter(|&index| is_wanted(index));
        let lens = &mut [0; MOST_CHUNKS][..chunks.count()];
        self.for_each(lens, |chunk, len| *len = wanted(chunk).count());
        buffer.reserve(lens.iter().sum())?;
        self.append_runs(buffer, lens, |chunk, values| {
            wanted(chunk).for_each(|index| values.push(value(index)));
        });
        Ok(())
    }
}
