//! Skeletons, layers and root motion, through the Rust API.

mod bad_input;
mod evaluate;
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
