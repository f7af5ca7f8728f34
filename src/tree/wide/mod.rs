//! The wide layout: eight children a node, cheap edits, and upkeep that follows those edits.
//!
//! Two things keep it well shaped. Both cost in proportion to what changed.
//!
//! - Each node has a *home*: its box when it was made, with some slack. A body that moves out of
//!   its node's home is a *stray*, and is inserted again from the root. So motion can stretch no
//!   box by more than the slack.
//! - Insertions and removals *wear* the nodes above them. When a step ends, each subtree that has
//!   had enough of them for its size is rebuilt, as far as that step's budget goes.
//!
//! Only counts and boxes decide, never time or capacity, so equal edits give equal trees.

mod accounts;
mod build;
mod edit;
mod insert;
mod layout;
mod moves;
mod refit;
mod repair;
mod split;
mod splitter;
mod sweep;
mod upkeep;
mod wear;

pub(super) use layout::Wide;
pub(super) use upkeep::Upkeep;
