//! Phase 1: choosing each channel's step, from how far its error moves the skin.

mod estimate;
mod refine;
mod sensitivity;
mod simulate;
mod spread;

pub(super) use estimate::choose_steps;
pub(super) use refine::{refine_steps, scale_by_spread};
pub(super) use simulate::Simulator;
pub(super) use spread::Spread;
