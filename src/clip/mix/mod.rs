//! Adding one layer to a pose, both in lanes. Characters and the calls on single poses do all their
//! blending here, and each file has one kind of it.
//!
//! A lane's result depends on no other lane's. The loops are short and have few branches, so that
//! the processor works on several groups at once.

mod additive;
mod angle;
mod arrays;
mod average;
mod input;
mod toward;

pub(super) use additive::add;
pub(super) use arrays::{add_array, move_array_toward};
pub(super) use average::{Shares, Totals, accumulate, finish_average};
pub(super) use input::Input;
pub(super) use toward::move_toward;
