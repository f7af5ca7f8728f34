//! Clip compression, playback and bounds, through the Rust API.

mod bad_input;
mod bounds;
mod cases;
#[cfg(feature = "import")]
mod corpus;
#[cfg(feature = "import")]
mod corpus_targets;
mod features;
mod large;
mod oracle;
mod properties;
mod rigs;
mod same_bits;
