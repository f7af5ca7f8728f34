//! Each joint's descendants, without a search.

use crate::clip::forest::Forest;
use crate::{Allocator, Buffer, Error};

#[derive(Debug)]
pub(super) struct Descendants {
    /// Every joint, depth first, so that all below a joint come straight after it.
    order: Buffer<u16>,
    /// Where each joint and all below it start and end in `order`.
    spans: Buffer<[u16; 2]>,
}

impl Descendants {
    pub fn new(forest: Forest, joints: usize, allocator: Allocator) -> Result<Self, Error> {
        let parents_first = forest.order(allocator)?;
        let mut sizes = Buffer::filled(allocator, joints, 1u16)?;
        for &joint in parents_first.iter().rev() {
            if let Some(parent) = forest.parent(joint) {
                sizes[parent] += sizes[joint];
            }
        }
        let mut order = Buffer::filled(allocator, joints, 0)?;
        // A span grows as its children are placed. The last one holds all the roots.
        let mut spans = Buffer::filled(allocator, joints + 1, [0; 2])?;
        for &joint in parents_first.iter() {
            let end = &mut spans[forest.parent(joint).unwrap_or(joints)][1];
            let start = std::mem::replace(end, *end + sizes[joint]);
            (order[usize::from(start)], spans[joint]) = (joint as u16, [start, start + 1]);
        }
        Ok(Self { order, spans })
    }

    /// `joint` and all below it, each after its parent.
    #[inline]
    pub fn from(&self, joint: usize) -> &[u16] {
        let [start, end] = self.spans[joint].map(usize::from);
        &self.order[start..end]
    }
}
