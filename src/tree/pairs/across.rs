//! The pairs between two trees, whose layouts may differ: the bodies of one query the other.

use super::{PairSearch, Sink, share::Share};
use crate::tree::{
    Region, Tree, Visits,
    hierarchy::Hierarchy,
    node::{DYNAMIC, Entry, LEAF, MOVED, Width, slots},
    on_layout,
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
            if on_layout!(&source.hierarchy, |source| pass.run(source)).is_break() {
                break;
            }
        }
        visits
    }

    fn marks_of(&self, index: u32) -> u32 {
        on_layout!(&self.hierarchy, |hierarchy| {
            hierarchy.entry(hierarchy.records.location(index)).marks
        })
    }
}

impl Pass<'_, '_> {
    fn run<W: Width>(&mut self, source: &Hierarchy<W>) -> ControlFlow<()> {
        let Some(reach) = self.target.bounds() else {
            return ControlFlow::Continue(());
        };
        for (index, own) in Share::new(source, self.search) {
            let node = source.node(index);
            for leaf in slots(own & node.marked(LEAF)).map(|at| node.entry(at)) {
                if leaf.bounds.overlaps(&reach) {
                    self.probe(&leaf, &source.records.filter(leaf.child))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn probe(&mut self, leaf: &Entry, filter: &crate::tree::Filter) -> ControlFlow<()> {
        let required = !leaf.marks & DYNAMIC;
        let checked = required | (MOVED * u32::from(self.skip_moved));
        let (target, own) = (self.target, [leaf.child]);
        let mut flow = ControlFlow::Continue(());
        *self.visits += target.search_region(&Region::Box(leaf.bounds), Some(filter), &mut |run| {
            let eligible =
                |index: &&u32| checked == 0 || target.marks_of(**index) & checked == required;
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
