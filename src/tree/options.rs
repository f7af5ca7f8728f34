//! What a tree is made with.

use super::jobs::JobSystem;
use crate::{Allocator, SimdLevel};

/// The shape of a tree's nodes. It changes speed and the order of results, never the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Eight children a node, tested at once. The fastest; it keeps itself in shape.
    #[default]
    Wide,
    /// Two children a node, with rotations that keep near boxes together. Every edit takes
    /// logarithmic time, and the tree never rebuilds unless it is told to.
    BinaryVolume,
    /// As [`Self::BinaryVolume`], with the classic rotation, which looks only at heights and can
    /// leave a branch inside its sibling.
    BinaryHeight,
}

/// Settings that last for a tree's life.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The shape of the nodes.
    pub layout: Layout,
    /// How far each stored box reaches past the given one, so that small moves cost almost
    /// nothing. The default of 0 makes every answer exact.
    pub margin: f32,
    /// The instruction set, or `None` for the fastest that the processor has.
    pub simd: Option<SimdLevel>,
    /// Where the tree's memory comes from.
    pub allocator: Allocator,

    /// Where the tree runs its larger calls. The default is the calling thread.
    pub job_system: JobSystem,
}
