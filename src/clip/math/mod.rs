//! Arithmetic on vectors, rotations and matrices, written once for one number and for lanes.

pub(super) mod algebra;
pub(super) mod matrix;
pub(super) mod series;
pub(crate) mod steady;
