//! The parts of the comparison that are written in Rust, behind C functions.

#![allow(clippy::missing_safety_doc)]

// Linking the library itself would give the comparison a second copy of its C functions.
#[allow(dead_code)]
#[path = "../../../src/aabb.rs"]
mod aabb;
#[allow(dead_code)]
#[path = "../../../tests/tree/games/mod.rs"]
mod games;
mod parry;
#[path = "../../../tests/support/random.rs"]
mod random;
mod scripts;
mod step;

use {aabb::Aabb, random::Random};
