//! The wide layout: eight children a node, cheap edits, and upkeep that measures the result.
//!
//! `placing` puts single bodies where they fit, `building` groups many at once, and `upkeep`
//! decides when to do which.

mod building;
mod edit;
mod layout;
mod placing;
mod upkeep;

pub(super) use layout::Wide;
pub(super) use upkeep::Upkeep;
