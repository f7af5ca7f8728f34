//! Pairs of bodies whose stored boxes overlap, whose filters match, and that are neither both
//! static nor in one group.

mod across;
mod commit;
mod diff;
mod find;
mod kept;
mod pair;
mod pair_set;
mod share;
mod sort;
mod stored;
mod suspects;
mod within;

pub(super) use kept::KeptPairs;
pub use pair::{Pair, PairSearch};
