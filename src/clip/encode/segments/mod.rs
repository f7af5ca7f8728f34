//! Phase 2: measuring each segment, and scaling all its steps until it just keeps the bound.

mod joints;
mod search;

pub(super) use joints::{encode_joints, rounded_lever};
pub(super) use search::find_scale;
