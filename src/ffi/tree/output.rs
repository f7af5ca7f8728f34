//! Handing results, counts and visits back to C.
//!
//! The safety contract of each function is that of the conventions, for the pointers it is given.

use super::{
    arguments::{Mirror, results},
    bxb_visits,
};
use crate::{
    Error,
    ffi::{pointers, sized::Report},
    memory::Output,
    tree::{Found, Visits},
};

/// The `count + 1` offsets of a batch of searches.
pub(super) unsafe fn offsets_of<'a>(
    offsets: *mut usize,
    count: usize,
) -> Result<Output<'a, usize>, Error> {
    // SAFETY: the module's contract.
    unsafe { results(offsets, count.saturating_add(1)) }
}

/// The body of a search with a callback: checks `visits`, searches, and fills `visits` in.
#[inline(always)]
pub(super) unsafe fn reporting(
    visits: *mut bxb_visits,
    search: impl FnOnce() -> Result<Visits, Error>,
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    let report = unsafe { Report::optional(visits) }?;
    let Visits { nodes, leaves, .. } = search()?;
    if let Some(report) = report {
        report.write(&bxb_visits {
            nodes,
            leaves,
            ..bxb_visits::default()
        });
    }
    Ok(())
}

/// The body of a search into a buffer: checks the outputs, searches, and fails if the results
/// did not fit.
#[inline(always)]
pub(super) unsafe fn filling<C: Mirror>(
    (buffer, capacity, count): (*mut C, usize, *mut usize),
    visits: *mut bxb_visits,
    search: impl FnOnce(Output<C::Rust>) -> Result<Found, Error>,
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    unsafe {
        let (buffer, count) = (results(buffer, capacity)?, pointers::output(count)?);
        let mut needed = 0;
        reporting(visits, || {
            let found = search(buffer)?;
            needed = *count.write(found.count);
            Ok(found.visits)
        })?;
        fits(needed, capacity)
    }
}

/// Copies a list of known length to a buffer, unless it does not fit.
pub(super) unsafe fn listing<T: Copy>(
    (buffer, capacity, count): (*mut T, usize, *mut usize),
    needed: usize,
    fill: impl FnOnce(Output<T>),
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    let (buffer, count) = unsafe {
        (
            pointers::output_array(buffer, capacity)?,
            pointers::output(count)?,
        )
    };
    fits(*count.write(needed), capacity)?;
    fill(buffer);
    Ok(())
}

#[inline(always)]
fn fits(needed: usize, capacity: usize) -> Result<(), Error> {
    if needed > capacity {
        return Err(Error::BufferTooSmall);
    }
    Ok(())
}
