//! Inverse kinematics: turning a few joints of a local pose toward a target in object space.
//!
//! Each solver works in the space of its topmost joint's parent, so whatever scale, mirror or shear
//! lies above that changes nothing. The arithmetic is plain `f64`, the same at every SIMD level.

mod aim;
mod bend;
mod limb;
mod reach;
mod space;

pub use aim::AimGoal;
pub use reach::ReachGoal;
