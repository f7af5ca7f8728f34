//! Clip compression, playback and bounds, through the Rust API.

mod bad_input;
mod bounds;
mod cases;
mod cliffs;
#[cfg(feature = "import")]
mod corpus;
#[cfg(feature = "import")]
mod corpus_targets;
mod effort;
mod features;
mod large;
mod mesh;
mod oracle;
mod packs;
mod properties;
mod rigs;
mod same_bits;
