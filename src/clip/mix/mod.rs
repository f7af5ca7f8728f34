//! Adding one layer to a pose that is in lanes. Characters and the calls on single poses both do
//! their blending here.
//!
//! A lane's result depends on no other lane's. Each file has one kind of blend, which reads its
//! layer as an `input` and from either `source`.

#[forbid(unsafe_code)]
mod additive;
#[forbid(unsafe_code)]
mod angle;
#[forbid(unsafe_code)]
mod average;
#[forbid(unsafe_code)]
mod in_place;
#[forbid(unsafe_code)]
mod input;
mod source;
#[forbid(unsafe_code)]
mod toward;

pub(super) use additive::add;
pub(super) use average::{Shares, Tally, accumulate, finish_average, replace};
pub(super) use in_place::InPlace;
pub(super) use input::Input;
pub(super) use source::{Source, Transforms};
pub(super) use toward::move_toward;
