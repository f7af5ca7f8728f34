//! The tree.

use crate::{ffi::sized::Growable, tree};

/// A dynamic AABB tree: a set of bodies, each a box with an id, user data and a filter.
///
/// Boxes are closed, so touching boxes overlap. Every answer is about the stored box, which is the
/// given one grown by the margin. Searches take a `filter`, which may be null to see every body,
/// and `visits`, which may be null. Each has a form that fills a buffer and sets `count`, and most
/// have an `_each` form with a callback, inside which the tree can be searched but not changed.
pub struct bxb_tree {
    _opaque: (),
}

/// Names a body in one tree, and in its clones and snapshots.
pub type bxb_id = u64;

/// A small number for indexing arrays of your own. It is the id's low 32 bits. No two living bodies
/// share one. A removed body's is reused, but not before any end events that name it are out. So it
/// stays below about the most bodies that the tree has held at once.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_id_index(id: bxb_id) -> u32 {
    tree::Id(id).index()
}

/// The largest magnitude of a coordinate, direction, radius, margin or plane coefficient. A
/// larger one gets `BXB_ERROR_OUT_OF_RANGE`.
pub const BXB_MAX_COORDINATE: f32 = 1e18;
/// The most bodies in one tree, counting removed ones whose end events are still to come.
pub const BXB_MAX_BODIES: u32 = 16777216;
/// No body is deeper than this below the root.
pub const BXB_MAX_HEIGHT: u32 = 64;

/// Two bodies, or a body and a search, see each other when each one's category has a bit in the
/// other's mask. The default is category 1 and every bit of the mask.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_filter {
    /// The categories that this one belongs to.
    pub category: u64,
    /// The categories that this one sees.
    pub mask: u64,
}

/// The work that a search did: fewer nodes for the same answer is better. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_visits {
    /// Your `sizeof(bxb_visits)`.
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// How often a node's children were tested.
    pub nodes: u64,
    /// The bodies or pairs that passed the test on boxes, before their own filters.
    pub leaves: u64,
}

// SAFETY: `repr(C)`, integers only, and the size comes first.
unsafe impl Growable for bxb_visits {}

const _: () = {
    assert!(BXB_MAX_COORDINATE == tree::MAX_COORDINATE);
    assert!(BXB_MAX_BODIES as usize == tree::MAX_BODIES);
    assert!(BXB_MAX_HEIGHT as usize == tree::MAX_HEIGHT);
};
