//! Every body in a region.

use super::{
    Found, Hit, Region, Visits, check_offsets,
    region::{SphereLanes, Test},
    run_batch,
};
use crate::{
    Error,
    simd::{Simd, dispatch},
    tree::{
        Aabb, Filter, Strided, Tree,
        coordinates::check_boxes,
        hierarchy::Hierarchy,
        node::{BoxLanes, LEAF, Width},
        on_layout,
        work_list::{WorkList, rows_to_walk, storage},
    },
};
use std::ops::ControlFlow;

/// Bodies are handed on in runs of about this many: a typical query makes one call, and a
/// callback that stops early wastes little.
const RUN: usize = 64;
/// How far down the queue a node is fetched. It pays once the tree outgrows the inner caches.
const PREFETCH_DISTANCE: usize = 1;

/// Takes a run of record indices.
type Sink<'a> = &'a mut dyn FnMut(&[u32]) -> ControlFlow<()>;

impl Tree {
    /// Writes the bodies that touch `region`, as many as fit.
    #[inline]
    pub fn query(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        hits: &mut [Hit],
    ) -> Result<Found, Error> {
        region.check()?;
        Ok(self.collect_region(region, filter, hits))
    }

    /// Calls `visit` for each body that touches `region`, until it breaks.
    #[inline]
    pub fn query_each(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        mut visit: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        region.check()?;
        let records = self.records();
        Ok(self.search_region(region, filter, &mut |run| {
            run.iter().try_for_each(|&index| visit(records.hit(index)))
        }))
    }

    /// Queries many boxes. The hits of box `i` are `hits[offsets[i]..offsets[i + 1]]`, so
    /// `offsets` is one longer than `boxes`.
    pub fn query_batch(
        &self,
        boxes: Strided<Aabb>,
        filter: Option<&Filter>,
        hits: &mut [Hit],
        offsets: &mut [usize],
    ) -> Result<Found, Error> {
        check_offsets(boxes.len(), offsets)?;
        check_boxes(self.backend(), boxes)?;
        Ok(run_batch(boxes.iter(), hits, offsets, |bounds, hits| {
            self.collect_region(&Region::Box(*bounds), filter, hits)
        }))
    }

    #[inline]
    fn collect_region(&self, region: &Region, filter: Option<&Filter>, hits: &mut [Hit]) -> Found {
        let records = self.records();
        let mut count = 0;
        let visits = self.search_region(region, filter, &mut |run| {
            let room = hits.get_mut(count..).unwrap_or_default();
            for (hit, &index) in room.iter_mut().zip(run) {
                *hit = records.hit(index);
            }
            count += run.len();
            ControlFlow::Continue(())
        });
        Found { count, visits }
    }

    #[inline(always)]
    pub(in crate::tree) fn search_region(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        match *region {
            Region::Box(ref bounds) => self.search_box(bounds, filter, sink),
            Region::Point(point) => self.search_box(&Aabb::new(point, point), filter, sink),
            Region::Sphere { center, radius } => self.search_sphere(center, radius, filter, sink),
            Region::Frustum(planes) => self.search_frustum(planes, filter, sink),
        }
    }

    fn search_box(&self, bounds: &Aabb, filter: Option<&Filter>, sink: Sink) -> Visits {
        on_layout!(&self.hierarchy, |tree| dispatch!(tree.backend, |simd| {
            tree.overlap(simd, &BoxLanes::new(simd, bounds), filter, sink)
        }))
    }

    fn search_sphere(
        &self,
        center: [f32; 3],
        radius: f32,
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        on_layout!(&self.hierarchy, |tree| dispatch!(tree.backend, |simd| {
            tree.overlap(simd, &SphereLanes::new(simd, center, radius), filter, sink)
        }))
    }

    fn search_frustum(
        &self,
        planes: &[super::Plane],
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        on_layout!(&self.hierarchy, |tree| dispatch!(tree.backend, |simd| {
            tree.overlap(simd, &planes, filter, sink)
        }))
    }
}

impl<W: Width> Hierarchy<W> {
    #[inline(always)]
    fn overlap<S: Simd>(
        &self,
        simd: S,
        test: &impl Test<S>,
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        let mut pending = storage::<1, { rows_to_walk(1) }>();
        let mut found = storage::<1, { RUN + 8 }>();
        let (mut pending, mut found) = (WorkList::new(&mut pending), WorkList::new(&mut found));
        let nodes = &self.nodes[..];
        let mut visits = Visits::default();
        let (mut index, mut done) = (self.root, false);
        loop {
            while found.extent() <= RUN {
                let node = &nodes[index as usize];
                if filter.is_none_or(|filter| filter.matches(node.filter)) {
                    visits.nodes += 1;
                    let (met, leaves) = (test.meets(simd, node), node.marked(LEAF));
                    let children = node.child_lanes(simd);
                    pending.push(simd, 0, children, met & !leaves);
                    found.push(simd, 0, children, met & leaves);
                }
                let Some([next]) = pending.pop() else {
                    done = true;
                    break;
                };
                index = next;
                if let Some([later]) = pending.guess_ahead(PREFETCH_DISTANCE) {
                    self.prefetch_node(later);
                }
            }
            let [mut run] = found.take();
            visits.leaves += run.len() as u64;
            if let Some(&filter) = filter {
                run = self.keep_matching(run, filter);
            }
            if sink(run).is_break() || done {
                return visits;
            }
        }
    }

    fn keep_matching<'a>(&self, run: &'a mut [u32], filter: Filter) -> &'a mut [u32] {
        let mut kept = 0;
        for at in 0..run.len() {
            run[kept] = run[at];
            kept += usize::from(filter.matches(self.records.filter(run[at])));
        }
        &mut run[..kept]
    }
}
