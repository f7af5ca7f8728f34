//! The k bodies nearest to a point.

use super::{
    ordered::{Metric, Sink},
    region::{PointLanes, generous_square},
    results::{Found, Visits},
};
use crate::{
    Error,
    aabb::lesser,
    memory::{Output, Tally},
    simd::{F8, Simd, dispatch},
    tree::{
        bodies::{Filter, Id},
        geometry::{check_coordinates, check_reach},
        handle::{Tree, on_layout},
        nodes::{Node, Width},
    },
};

/// A body near a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbor {
    /// Its id.
    pub id: Id,
    /// Its user data.
    pub user_data: u64,
    /// From the point to its stored box: 0 if the point is in it.
    pub distance: f32,
    reserved: u32,
}

impl Neighbor {
    fn rank(&self) -> (u32, Id) {
        (self.distance.to_bits(), self.id)
    }
}

impl Tree {
    /// Fills `neighbors` with the bodies nearest to `point`, nearest first and then by id.
    /// Fewer are written if fewer lie within `max_distance`, which may be infinite.
    pub fn nearest(
        &self,
        point: impl Into<[f32; 3]>,
        max_distance: f32,
        filter: Option<&Filter>,
        neighbors: &mut [Neighbor],
    ) -> Result<Found, Error> {
        self.nearest_into(point, max_distance, filter, neighbors.into())
    }

    #[inline]
    pub(crate) fn nearest_into(
        &self,
        point: impl Into<[f32; 3]>,
        max_distance: f32,
        filter: Option<&Filter>,
        neighbors: Output<Neighbor>,
    ) -> Result<Found, Error> {
        let point = point.into();
        check_coordinates(&point)?;
        check_reach(max_distance)?;
        Ok(self.collect_nearest(point, max_distance, filter, neighbors))
    }

    fn collect_nearest(
        &self,
        point: [f32; 3],
        max_distance: f32,
        filter: Option<&Filter>,
        room: Output<Neighbor>,
    ) -> Found {
        if room.len() == 0 {
            return Found::default();
        }
        // Distances stay squared until the end. Once full, the buffer is a heap, furthest on top.
        let records = self.records();
        let reach = lesser(generous_square(max_distance), f32::MAX);
        let mut found = Tally::new(room);
        let visits = self.search_around(point, reach, filter, &mut |index, distance| {
            let body = records.hit(index);
            let neighbor = Neighbor {
                id: body.id,
                user_data: body.user_data,
                distance,
                reserved: 0,
            };
            if !found.is_full() {
                found.push(neighbor);
                if !found.is_full() {
                    return reach;
                }
                let heap = found.stored();
                (0..heap.len() / 2).rev().for_each(|at| sift_down(heap, at));
            } else if let heap = found.stored()
                && neighbor.rank() < heap[0].rank()
            {
                heap[0] = neighbor;
                sift_down(heap, 0);
            }
            found.stored()[0].distance
        });
        let (count, found) = (found.count(), found.stored());
        for neighbor in found.iter_mut() {
            neighbor.distance = lesser(neighbor.distance.sqrt(), max_distance.abs());
        }
        found.sort_unstable_by_key(Neighbor::rank);
        Found { count, visits }
    }

    fn search_around(
        &self,
        point: [f32; 3],
        reach: f32,
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            tree.nearest_first(simd, &PointLanes::new(simd, point), reach, filter, sink)
        }))
    }
}

/// The standard library's heap cannot live in the caller's buffer.
fn sift_down(heap: &mut [Neighbor], mut at: usize) {
    loop {
        let children = (2 * at + 1..heap.len()).take(2);
        match children.max_by_key(|&child| heap[child].rank()) {
            Some(child) if heap[child].rank() > heap[at].rank() => {
                heap.swap(at, child);
                at = child;
            }
            _ => return,
        }
    }
}

impl<S: Simd> Metric<S> for PointLanes<S> {
    #[inline(always)]
    fn measure<W: Width>(&self, simd: S, node: &Node<W>, limit: f32) -> (F8<S>, u8) {
        let distances = self.squared_distances(simd, node);
        (
            distances,
            distances.le(simd.splat(limit)).bits() as u8 & W::ALL,
        )
    }
}
