//! The tree, through its safe API, on every layout and SIMD level.

mod allowance;
mod cases;
mod chunks;
mod determinism;
mod doubles;
mod events;
mod fast_movers;
mod first_hits;
mod games;
mod jobs;
mod kept_pairs;
mod memory;
mod middleware;
mod model;
mod player;
mod properties;
mod quality;
mod random_games;
mod rounding;
mod scene;
mod searches;
mod shape;
mod snapshots;
mod threads;
mod upkeep;

// What `games` takes from the program that it is part of.
use {boxbone::Aabb, scene::Random};
