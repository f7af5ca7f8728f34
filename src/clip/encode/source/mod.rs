//! The clip as it came in: its poses in object space, and how far each track moves the skin.

mod leverage;
mod stage;

pub(super) use leverage::{
    Leverage, Meter, largest_factor, largest_or_infinity, longest_column, measure_leverage,
};
pub(super) use stage::{Stage, blocks_of, gather, samples_of};
