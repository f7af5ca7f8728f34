//! Bringing a file to a skeleton, which owns whatever its clips must agree on.
//!
//! `names` matches the joints, and `pairs` lays them side by side. `axes` and `spaces` say how a
//! transform of the file reads on the skeleton, `mirror` splits it as the skeleton does, and
//! `lengths` fits it to other bones. `scalars` orders the scalar tracks. `union` and `prune` make
//! skeletons with more joints and with fewer.

mod axes;
mod lengths;
mod mirror;
mod names;
mod pairs;
mod prune;
mod scalars;
mod spaces;
mod transfer;
mod union;
mod warnings;

pub(super) use prune::prune;
pub(super) use transfer::Mapping;
pub(super) use union::{missing_bones, unite};
