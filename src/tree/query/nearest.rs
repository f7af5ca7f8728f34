//! The k bodies nearest to a point.

use super::{
    cast::CastHit,
    ordered::{Metric, Sink},
    region::{PointLanes, generous_square},
    results::{Found, Visits},
    sight::Sight,
};
use crate::{
    Error,
    aabb::lesser,
    memory::{Output, Tally},
    simd::{F8, Simd, dispatch},
    tree::{
        bodies::{Filter, Id, Records},
        geometry::{check_coordinates, check_distance},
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

/// What a search can write for a body at some distance.
trait Ranked: Copy {
    fn new(records: &Records, body: u32, distance: f32) -> Self;
    fn id(&self) -> Id;
    fn distance(&mut self) -> &mut f32;

    fn rank(mut self) -> (u32, Id) {
        (self.distance().to_bits(), self.id())
    }
}

impl Ranked for Neighbor {
    fn new(records: &Records, body: u32, distance: f32) -> Self {
        let body = records.hit(body);
        Self {
            id: body.id,
            user_data: body.user_data,
            distance,
            reserved: 0,
        }
    }

    fn id(&self) -> Id {
        self.id
    }

    fn distance(&mut self) -> &mut f32 {
        &mut self.distance
    }
}

impl Ranked for CastHit {
    fn new(records: &Records, body: u32, distance: f32) -> Self {
        Self::new(records, body, distance)
    }

    fn id(&self) -> Id {
        self.id
    }

    fn distance(&mut self) -> &mut f32 {
        &mut self.t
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
        check_distance(max_distance)?;
        Ok(self.collect_nearest(point, max_distance, filter.into(), neighbors))
    }

    /// Writes the `k` nearest, or only counts them if they do not fit.
    pub(super) fn collect_nearest_or_count(
        &self,
        point: [f32; 3],
        max_distance: f32,
        sight: Sight,
        k: usize,
        mut room: Output<CastHit>,
    ) -> Found {
        let mut counted = Found {
            count: k,
            ..Found::default()
        };
        if room.len() < k {
            let (reach, mut count) = (squared_limit(max_distance), 0);
            counted.visits = self.search_around(point, reach, sight, &mut |_, _| {
                count += 1;
                if count < k { reach } else { -1.0 }
            });
            counted.count = count;
        }
        room.part(0, counted.count).map_or(counted, |room| {
            self.collect_nearest(point, max_distance, sight, room)
        })
    }

    fn collect_nearest<T: Ranked>(
        &self,
        point: [f32; 3],
        max_distance: f32,
        sight: Sight,
        room: Output<T>,
    ) -> Found {
        if room.len() == 0 {
            return Found::default();
        }
        // Distances stay squared until the end. Once full, the buffer is a heap, furthest on top.
        let records = self.records();
        let reach = squared_limit(max_distance);
        let mut found = Tally::new(room);
        let visits = self.search_around(point, reach, sight, &mut |index, distance| {
            let neighbor = T::new(records, index, distance);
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
            *found.stored()[0].distance()
        });
        let (count, found) = (found.count(), found.stored());
        for distance in found.iter_mut().map(T::distance) {
            *distance = lesser(distance.sqrt(), max_distance.abs());
        }
        found.sort_unstable_by_key(|neighbor| neighbor.rank());
        Found { count, visits }
    }

    fn search_around(&self, point: [f32; 3], reach: f32, sight: Sight, sink: Sink) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            tree.nearest_first(simd, &PointLanes::new(simd, point), reach, sight, sink)
        }))
    }
}

fn squared_limit(max_distance: f32) -> f32 {
    lesser(generous_square(max_distance), f32::MAX)
}

/// The standard library's heap cannot live in the caller's buffer.
fn sift_down(heap: &mut [impl Ranked], mut at: usize) {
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
