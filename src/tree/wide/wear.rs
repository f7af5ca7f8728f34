//! Charging wear to nodes, and marking the way to those that are due for a rebuild.

use super::layout::Wide;
use crate::tree::{
    bodies::Location,
    nodes::{Bvh, Entry, LEAF, slots},
};

/// Walking to the root for every change would slow removals, which stop as soon as they can. So
/// a change of wear w is picked w times in this many, and is then charged this much.
const WEAR_PER_CHARGE: u32 = 16;
/// A lower subtree, of up to a few hundred bodies, is rebuilt only as part of a higher one.
const LOWEST_REBUILT: u8 = 4;
/// The wear for each body at which such a subtree is due: each was removed and inserted once.
const TOLERATED_WEAR: f32 = 2.0;
/// Each further level tolerates this much more, since rebuilds below it have undone some wear.
const TOLERATED_WEAR_PER_LEVEL: f32 = 0.6;

/// A kind of change, and how much it wears the nodes above it.
#[derive(Clone, Copy)]
pub(super) enum Wear {
    InsertionOrRemoval = 1,
    /// On top of the removal and the insertion, for a body that only just left its home. Such a
    /// crowd blurs the borders between subtrees, which a body that jumps clear does not.
    Drift = 2,
}

impl Bvh<Wide> {
    /// Starts the account of a new node.
    #[inline(always)]
    pub(super) fn open_account(&mut self, entry: &Entry, wear_per_body: f32) {
        let node = self.node(entry.child);
        let (mut bodies, mut worn) = (node.marked(LEAF).count_ones(), false);
        for child in slots(node.inner()).map(|slot| node.child(slot)) {
            bodies = bodies.saturating_add(self.state.accounts().bodies(child));
            worn |= self.node(child).worn;
        }
        self.node_mut(entry.child).worn = worn;
        self.state.accounts_mut().open(entry, bodies, wear_per_body);
    }

    #[inline(always)]
    pub(super) fn is_due(&self, index: u32) -> bool {
        let levels = self.node(index).height.checked_sub(LOWEST_REBUILT);
        levels
            .or((index == self.root).then_some(0))
            .is_some_and(|levels| {
                let tolerated = TOLERATED_WEAR + TOLERATED_WEAR_PER_LEVEL * f32::from(levels);
                self.state.accounts().wear_per_body(index) >= tolerated
            })
    }

    #[inline(always)]
    pub(super) fn note_wear(&mut self, index: u32, wear: Wear) {
        if self.state.draw(wear as u32, WEAR_PER_CHARGE) {
            self.charge_path(index);
        }
    }

    #[inline(never)]
    fn charge_path(&mut self, mut index: u32) {
        let mut worn = false;
        loop {
            self.state.accounts_mut().charge(index, WEAR_PER_CHARGE);
            worn |= self.is_due(index);
            let node = self.node_mut(index);
            node.worn |= worn;
            if node.parent == Location::NONE {
                return;
            }
            index = node.parent.node();
        }
    }
}
