//! The pairs between two trees, whose layouts may differ: the bodies of one query the other.

use super::{
    pair::{PairSearch, Sink},
    share::Share,
};
use crate::simd::dispatch;
use crate::tree::{
    bodies::Records,
    handle::{Tree, on_layout},
    nodes::{Bvh, DYNAMIC, Entry, LEAF, MOVED, Width, slots},
    query::{Region, Visits},
};
use std::ops::ControlFlow;

/// One direction of the search.
struct Pass<'a, 'b> {
    target: &'a Tree,
    search: PairSearch,
    /// Whether the target is the first tree, whose bodies come first in a pair.
    target_is_first: bool,
    /// Whether an earlier pass found the pairs of the target's moved bodies.
    skip_moved: bool,
    visits: &'a mut Visits,
    sink: Sink<'b>,
}

impl Tree {
    // Inlined, its arrays would add 2 KB of stack to a search within one tree.
    #[inline(never)]
    pub(super) fn search_across(&self, other: &Self, search: PairSearch, sink: Sink) -> Visits {
        let mut visits = Visits::default();
        let mut directions = [(self, other, false), (other, self, true)];
        if self.len() > other.len() {
            directions.reverse();
        }
        let passes = if search.moved_only { 2 } else { 1 };
        for (done, (source, target, target_is_first)) in (0..passes).zip(directions) {
            let mut pass = Pass {
                target,
                search,
                target_is_first,
                skip_moved: done > 0,
                visits: &mut visits,
                sink,
            };
            if on_layout!(&source.bvh, |source| pass.run(source)).is_break() {
                break;
            }
        }
        visits
    }

    fn marks_of(&self, index: u32) -> u32 {
        on_layout!(&self.bvh, |bvh| {
            bvh.entry(bvh.records.location(index)).marks
        })
    }
}

impl Pass<'_, '_> {
    fn run<W: Width>(&mut self, source: &Bvh<W>) -> ControlFlow<()> {
        let Some(reach) = self.target.bounds() else {
            return ControlFlow::Continue(());
        };
        let mut share = Share::new(source, self.search);
        while let Some((index, own)) = dispatch!(source.backend, |simd| share.next(simd)) {
            let node = source.node(index);
            for leaf in slots(own & node.marked(LEAF)).map(|at| node.entry(at)) {
                if leaf.bounds.overlaps(&reach) {
                    self.probe(&leaf, &source.records)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn probe(&mut self, leaf: &Entry, records: &Records) -> ControlFlow<()> {
        let (filter, group) = (&records.filter(leaf.child), records.group(leaf.child));
        let required = !leaf.marks & DYNAMIC;
        let checked = required | (MOVED * u32::from(self.skip_moved));
        let (target, own) = (self.target, [leaf.child]);
        let mut flow = ControlFlow::Continue(());
        *self.visits += target.search_region(&Region::Box(leaf.bounds), Some(filter), |run| {
            let eligible = |&&index: &&u32| {
                (checked == 0 || target.marks_of(index) & checked == required)
                    && (group == 0 || group != target.records().group(index))
            };
            flow = run.iter().filter(eligible).try_for_each(|&index| {
                if self.target_is_first {
                    (self.sink)(&[index], &own)
                } else {
                    (self.sink)(&own, &[index])
                }
            });
            flow
        });
        flow
    }
}
