//! Poses in SIMD lanes, eight joints at a time, and the ways in from arrays and out to them.

pub(super) mod compose;
pub(super) mod eight;
pub(super) mod group;
#[forbid(unsafe_code)]
pub(super) mod group_set;
pub(super) mod transforms;
