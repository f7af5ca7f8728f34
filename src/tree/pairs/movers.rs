//! A list of the bodies that a search is for. One walk makes it, with few branches to mispredict,
//! and then serves each part of an update.

use super::pair::PairSearch;
use crate::{
    Allocator, Buffer, Error,
    simd::{F8, Simd, dispatch},
    tree::{
        bodies::Location,
        nodes::{Bvh, LEAF, Width},
    },
};

/// How far down the list a node is fetched.
const PREFETCH_DISTANCE: usize = 8;

/// Both arrays end in room to write past the count.
pub(super) struct Movers {
    locations: Buffer<u32>,
    bodies: usize,
    /// The nodes above those bodies.
    indices: Buffer<u32>,
    nodes: usize,
}

impl Movers {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            locations: Buffer::new(allocator),
            bodies: 0,
            indices: Buffer::new(allocator),
            nodes: 0,
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.locations.allocated_bytes() + self.indices.allocated_bytes()
    }

    /// Each is a [`Location`].
    pub(super) fn locations(&self) -> &[u32] {
        &self.locations[..self.bodies]
    }

    pub(super) fn nodes(&self) -> &[u32] {
        &self.indices[..self.nodes]
    }

    pub(super) fn list<W: Width>(&mut self, bvh: &Bvh<W>, search: PairSearch) -> Result<(), Error> {
        let (bodies, height) = (search.bodies(bvh), usize::from(bvh.node(bvh.root).height));
        let most_nodes = bvh.node_count().min(1 + bodies * height);
        self.locations
            .resize(self.locations.len().max(bodies + 8), 0)?;
        self.indices
            .resize(self.indices.len().max(most_nodes + 8), 0)?;
        let (locations, indices) = (&mut self.locations[..], &mut self.indices[..]);
        indices[0] = bvh.root;
        (self.bodies, self.nodes) = dispatch!(bvh.backend, |simd| {
            let (mut bodies, mut nodes, mut done) = (0, 1, 0);
            while done < nodes {
                let index = indices[done];
                bvh.prefetch_links(indices[(done + PREFETCH_DISTANCE).min(nodes - 1)]);
                let node = bvh.node(index);
                let (active, leaves) = (search.active(node), node.marked(LEAF));
                let slots =
                    simd.splat_int(Location::new(index, 0).0) | simd.positions(active & leaves);
                let children = simd.pick(node.child_lanes(simd), simd.positions(active & !leaves));
                store(simd, &mut locations[bodies..], slots);
                store(simd, &mut indices[nodes..], children);
                bodies += (active & leaves).count_ones() as usize;
                nodes += (active & !leaves).count_ones() as usize;
                done += 1;
            }
            (bodies, nodes)
        });
        Ok(())
    }
}

#[inline(always)]
fn store<S: Simd>(simd: S, room: &mut [u32], lanes: F8<S>) {
    room[..8].copy_from_slice(&simd.to_ints(lanes));
}
