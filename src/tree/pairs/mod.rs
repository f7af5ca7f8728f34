//! Pairs of bodies whose stored boxes overlap, whose filters match, and that are neither both
//! static nor in one group.

mod across;
mod against_itself;
mod commit;
mod diff;
mod find;
mod fresh;
mod from_root;
mod kept;
mod last_boxes;
mod movers;
mod pair;
mod pair_set;
mod share;
mod sort;
mod stored;
mod within;

pub(super) use kept::KeptPairs;
pub use pair::{Pair, PairSearch};
