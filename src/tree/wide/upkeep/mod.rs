//! Keeping a wide tree well shaped, at a cost that follows the changes.
//!
//! - Each node has a *home*: its box when it was made, with some slack. A body that moves out of
//!   its node's home is a *stray*, and is inserted again from the root. That is cheap, and good
//!   enough for most steps.
//! - The tree then measures the result. A *probe* is a box query at a body that changed, which
//!   counts the nodes that it visits below each node above that body. Each tall node keeps a
//!   *score* of what its probes cost lately, and of its *par*: what they cost when it was new.
//! - A *check* runs a few probes, and rebuilds the branches that have got worse than their par.
//! - Bodies that stray step after step are *fast movers*. They live in a subtree of their own,
//!   which is rebuilt whole, and which checks leave out.
//!
//! `policy` has every rule for when to rebuild. Only counts and boxes decide, never time or
//! capacity, so equal edits give equal trees.

mod accounts;
mod changes;
mod check;
mod history;
mod paces;
pub(super) mod policy;
mod probe;
mod regroup;
mod score;
mod state;

pub(super) use accounts::{Accounts, Whereabouts};
pub(super) use score::Score;
pub(crate) use state::Upkeep;
