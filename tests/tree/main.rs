//! The tree, through its safe API, on every layout and SIMD level.

mod cases;
mod determinism;
mod model;
mod properties;
mod quality;
mod rounding;
mod scene;
mod searches;
mod snapshots;
mod threads;
