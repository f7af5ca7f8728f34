//! The clip as it came in: its poses in object space, and how far each track moves the skin.

mod reach;
mod stage;

pub(super) use reach::{
    Meter, Reach, largest_factor, largest_or_infinity, longest_column, measure_reach,
};
pub(super) use stage::{Stage, blocks_of, gather, samples_of};
