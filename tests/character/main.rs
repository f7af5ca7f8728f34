//! Skeletons, layers and root motion, through the Rust API.

mod advance;
mod bad_input;
mod blending;
mod crowds;
mod evaluate;
mod headings;
mod ik;
mod markers;
mod object_space;
#[allow(dead_code)]
#[path = "../clip/oracle.rs"]
mod oracle;
mod released_calls;
mod resources;
#[allow(dead_code)]
#[path = "../clip/rigs.rs"]
mod rigs;
mod root_motion;
mod scene;
mod shared;
mod unpacked;
