//! Grouping many entries into nodes at once.

mod midpoints;
mod splitter;

pub(super) use midpoints::plan_by_midpoints;
pub(super) use splitter::SLOTS;
