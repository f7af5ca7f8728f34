//! Which row of a batch was refused.

use crate::Error;
use std::sync::atomic::{AtomicUsize, Ordering};

const NO_ROW: usize = usize::MAX;

/// Why a batch was refused, and at which row, if one row was at fault.
#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    error: Error,
    row: usize,
}

impl From<Error> for Refusal {
    #[inline(always)]
    fn from(error: Error) -> Self {
        Self { error, row: NO_ROW }
    }
}

/// Checks each row in turn, and stops at the first that fails.
#[inline(always)]
pub(crate) fn check_rows<T>(
    rows: impl IntoIterator<Item = T>,
    mut check: impl FnMut(T) -> Result<(), Error>,
) -> Result<(), Refusal> {
    let mut numbered = rows.into_iter().enumerate();
    numbered.try_for_each(|(row, value)| check(value).map_err(|error| Refusal { error, row }))
}

/// The outcome of the last batch. It is atomic because batches of searches can run at once.
pub(crate) struct BadRow(AtomicUsize);

impl BadRow {
    pub(crate) fn new() -> Self {
        Self(AtomicUsize::new(NO_ROW))
    }

    pub(crate) fn get(&self) -> Option<usize> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&row| row != NO_ROW)
    }

    /// Remembers the outcome of a batch's checks, and passes it on.
    #[inline(always)]
    pub(crate) fn note(&self, checked: Result<(), Refusal>) -> Result<(), Error> {
        let row = checked.err().map_or(NO_ROW, |refusal| refusal.row);
        // Threads whose batches succeed then only read the cache line.
        if self.0.load(Ordering::Relaxed) != row {
            self.0.store(row, Ordering::Relaxed);
        }
        checked.map_err(|refusal| refusal.error)
    }
}
