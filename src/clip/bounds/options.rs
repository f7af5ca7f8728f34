//! How to bound a clip.

use crate::clip::RootMotion;
use crate::{Allocator, Transform};

/// How to bound a clip.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BoundsOptions<'a> {
    /// For an additive clip: the one pose that it plays on, or a pose for each of its samples,
    /// which is then taken to be interpolated and rounded as the clip is.
    pub additive_base: &'a [Transform],
    /// The clip's own root motion, to bound it as it plays in place. It loops if this does.
    pub root_motion: Option<&'a RootMotion>,
    /// For the bounds and for scratch memory.
    pub allocator: Allocator,
}
