//! Boxes as callers give them: checked, grown by the margin, and loaded into lanes.

#[forbid(unsafe_code)]
mod coordinates;
mod corners;
#[forbid(unsafe_code)]
mod margin;
#[forbid(unsafe_code)]
mod shifted;
mod strided;

pub use coordinates::MAX_COORDINATE;
pub(super) use coordinates::{check_boxes, check_coordinates, check_distance};
pub(super) use corners::{Corners, turns, vector};
pub(super) use margin::{Margin, check_margins};
pub(super) use shifted::shift_box;
pub use strided::Strided;
