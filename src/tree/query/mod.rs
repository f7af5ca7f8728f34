//! Searches for the bodies in a region, along a path or near a point.
//!
//! Each takes an optional filter. Without one it sees every body, whatever its category.

mod cast;
mod nearest;
mod ordered;
mod overlap;
mod region;

pub use cast::{CastHit, CastMode, Ray, Sweep};
pub use nearest::Neighbor;
pub use region::{Plane, Region};

use super::Id;
use crate::Error;
use std::ops::AddAssign;

/// Covers the rounding of the few `f32` operations behind any one comparison: eight half-ulps.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A body that a query found.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hit {
    /// Its id.
    pub id: Id,
    /// Its user data.
    pub user_data: u64,
}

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
fn run_batch<Q, T>(
    queries: impl Iterator<Item = Q>,
    results: &mut [T],
    offsets: &mut [usize],
    run: impl Fn(Q, &mut [T]) -> Found,
) -> Found {
    let mut total = Found::default();
    offsets[0] = 0;
    for (query, end) in queries.zip(&mut offsets[1..]) {
        let found = run(query, results.get_mut(total.count..).unwrap_or_default());
        total.count += found.count;
        total.visits += found.visits;
        *end = total.count;
    }
    total
}

fn check_offsets(queries: usize, offsets: &[usize]) -> Result<(), Error> {
    if offsets.len().checked_sub(1) != Some(queries) {
        return Err(Error::InvalidArgument);
    }
    Ok(())
}
