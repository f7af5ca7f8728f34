//! Every body in a region.

use super::{
    region::{Plane, Region, SphereLanes, Test},
    results::{Found, Visits, check_offsets, run_batch},
};
use crate::{
    Aabb, Error,
    memory::{Output, Tally},
    simd::{Simd, dispatch},
    tree::{
        bodies::{Filter, Hit},
        geometry::{Strided, check_boxes},
        handle::{AnyBvh, Tree, on_layout},
        jobs::JobSystem,
        nodes::{BoxLanes, Bvh, LEAF, Width, WorkList, rows_to_walk, slots, storage},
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
        self.query_into(region, filter, hits.into())
    }

    #[inline(always)]
    pub(crate) fn query_into(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        hits: Output<Hit>,
    ) -> Result<Found, Error> {
        region.check()?;
        Ok(self.collect_region(region, filter, hits))
    }

    /// Calls `visit` for each body that touches `region`, until it breaks.
    #[inline(always)]
    pub fn query_each(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        mut visit: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        region.check()?;
        let records = self.records();
        Ok(self.search_region(region, filter, |run| {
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
        self.query_batch_into(boxes, filter, hits.into(), offsets.into())
    }

    #[inline]
    pub(crate) fn query_batch_into(
        &self,
        boxes: Strided<Aabb>,
        filter: Option<&Filter>,
        hits: Output<Hit>,
        offsets: Output<usize>,
    ) -> Result<Found, Error> {
        let checked = check_offsets(boxes.len(), &offsets);
        // Searches may run at once, so they do not use the job system.
        self.bad_row.note(
            checked.and_then(|()| check_boxes(self.backend(), JobSystem::default(), boxes)),
        )?;
        Ok(run_batch(boxes.iter(), hits, offsets, |bounds, hits| {
            self.collect_region(&Region::Box(*bounds), filter, hits)
        }))
    }

    #[inline(always)]
    fn collect_region(&self, region: &Region, filter: Option<&Filter>, hits: Output<Hit>) -> Found {
        let (records, mut hits) = (self.records(), Tally::new(hits));
        let visits = self.search_region(
            region,
            filter,
            #[inline(always)]
            |run| {
                hits.extend(run.len(), |at| records.hit(run[at]));
                ControlFlow::Continue(())
            },
        );
        Found {
            count: hits.count(),
            visits,
        }
    }

    #[inline(always)]
    pub(crate) fn search_region(
        &self,
        region: &Region,
        filter: Option<&Filter>,
        mut sink: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Visits {
        let bounds = match *region {
            Region::Box(ref bounds) => bounds,
            Region::Point(point) => &Aabb::new(point, point),
            Region::Sphere { center, radius } => {
                return self.search_sphere(center, radius, filter, &mut sink);
            }
            Region::Frustum(planes) => return self.search_frustum(planes, filter, &mut sink),
        };
        // Engines query many trees of a few bodies, for which starting a walk is most of the time.
        if let AnyBvh::Wide(bvh) = &self.bvh
            && let root = bvh.node(bvh.root)
            && root.inner() == 0
            && filter.is_none()
        {
            let met = dispatch!(bvh.backend, |simd| root
                .overlapping(simd, &BoxLanes::new(simd, bounds)));
            let _ = slots(met).try_for_each(|slot| sink(&[root.child(slot)]));
            return Visits {
                nodes: 1,
                leaves: met.count_ones().into(),
            };
        }
        self.search_box(bounds, filter, &mut sink)
    }

    fn search_box(&self, bounds: &Aabb, filter: Option<&Filter>, sink: Sink) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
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
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            tree.overlap(simd, &SphereLanes::new(simd, center, radius), filter, sink)
        }))
    }

    fn search_frustum(&self, planes: &[Plane], filter: Option<&Filter>, sink: Sink) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            tree.overlap(simd, &planes, filter, sink)
        }))
    }
}

impl<W: Width> Bvh<W> {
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
        let ((mut index, second), mut done) = (self.tops(), false);
        if let Some(second) = second {
            pending.push_one([second]);
        }
        loop {
            while found.extent() <= RUN {
                let node = &nodes[index as usize];
                if filter.is_none_or(|filter| filter.matches(node.filter)) {
                    visits.nodes += 1;
                    let (met, leaves) = (test.meets(simd, node), node.marked(LEAF));
                    let children = node.child_lanes(simd);
                    found.push(simd, 0, children, met & leaves);
                    let below = met & !leaves;
                    // The next node needs no queue if that is empty. Its stores and loads would
                    // delay each step down a lone path.
                    if pending.is_empty() & (below != 0) {
                        pending.push(simd, 0, children, below & (below - 1));
                        index = node.child(below.trailing_zeros() as usize);
                        continue;
                    }
                    pending.push(simd, 0, children, below);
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
