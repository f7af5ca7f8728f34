//! What searches return, and the loop behind their batch forms.

use crate::{Error, memory::Output, tree::bad_row::Refusal};
use std::ops::AddAssign;

/// The work that a search did. Fewer nodes for the same answer mean a better tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visits {
    /// How often a node's children were tested.
    pub nodes: u64,
    /// The bodies or pairs that passed the test on boxes, before their own filters.
    pub leaves: u64,
}

impl AddAssign for Visits {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.leaves += other.leaves;
    }
}

/// The outcome of a search into a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The number of results. If that is more than the buffer holds, repeat with a larger one.
    pub count: usize,
    /// The work that was done.
    pub visits: Visits,
}

/// Runs checked queries one after another into `results`, and notes where each one's start.
pub(super) fn run_batch<Q, T: Copy>(
    queries: impl Iterator<Item = Q>,
    mut results: Output<T>,
    mut offsets: Output<usize>,
    run: impl Fn(Q, Output<T>) -> Found,
) -> Found {
    let mut total = Found::default();
    offsets.set(0, 0);
    for (query, number) in queries.zip(1..) {
        let used = total.count.min(results.len());
        let rest = results.part(used, results.len() - used);
        let found = run(query, rest.expect("the rest is inside"));
        total.count += found.count;
        total.visits += found.visits;
        offsets.set(number, total.count);
    }
    total
}

pub(super) fn check_offsets(queries: usize, offsets: &Output<usize>) -> Result<(), Refusal> {
    if offsets.len().checked_sub(1) != Some(queries) {
        return Err(Error::InvalidArgument.into());
    }
    Ok(())
}
