//! One step of a game, by the policy of Rapier's broad phase: a few movers are reinserted and only
//! their paths refitted, while many change in place, and then the tree is optimised and refitted.

use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhLeafUpdateStatus, BvhWorkspace},
};

/// parry marks a leaf as changed only under a positive margin. This one is lost in rounding.
const NO_MARGIN: f32 = f32::MIN_POSITIVE;
/// Changes to one leaf in this many are "many".
const BULK_SHARE: usize = 16;
/// Otherwise the optimiser runs once in this many steps...
const OPTIMIZE_PERIOD: usize = 8;
/// ...if one leaf in this many has been removed or changed in place since it last ran.
const WEAR_SHARE: usize = 64;

#[derive(Default)]
pub struct History {
    steps: usize,
    wear: usize,
    changed: Vec<u32>,
    changed_before: Vec<u32>,
}

impl History {
    pub fn step(
        &mut self,
        bvh: &mut Bvh,
        workspace: &mut BvhWorkspace,
        [removed, added, moved]: [&[u32]; 3],
        box_of: impl Fn(u32) -> Aabb,
    ) {
        std::mem::swap(&mut self.changed, &mut self.changed_before);
        self.changed.clear();
        self.changed.extend(moved.iter().chain(added));
        self.steps += 1;

        for &body in removed {
            bvh.remove(body);
        }
        let leaves = bvh.leaf_count() as usize;
        let in_bulk = self.changed.len() * BULK_SHARE >= leaves;
        for &body in moved {
            move_leaf(bvh, body, box_of(body), in_bulk);
        }
        for &body in added {
            bvh.insert_or_update_partially(box_of(body), body, NO_MARGIN);
        }

        self.wear += removed.len() + if in_bulk { moved.len() } else { 0 };
        let is_due = self.steps.is_multiple_of(OPTIMIZE_PERIOD) && self.wear * WEAR_SHARE >= leaves;
        let optimize = self.wear > 0 && (in_bulk || is_due);
        if optimize {
            bvh.optimize_incremental(workspace);
            self.wear = 0;
        }
        let paths = self.changed.len() + self.changed_before.len();
        if optimize || !removed.is_empty() || paths * BULK_SHARE >= leaves {
            bvh.refit(workspace);
        } else {
            bvh.refit_partial(&self.changed_before, &self.changed);
        }
    }
}

fn move_leaf(bvh: &mut Bvh, body: u32, bounds: Aabb, in_place: bool) {
    let status = if in_place {
        bvh.update_partially_if_present(bounds, body, NO_MARGIN)
    } else {
        bvh.reinsert_or_update_if_present(bounds, body, NO_MARGIN)
    };
    // parry ignores a box that lies inside the old one. Emptying the leaf makes it take the box.
    if status == Some(BvhLeafUpdateStatus::Unchanged) {
        bvh.update_partially_if_present(Aabb::new_invalid(), body, 0.0);
        bvh.update_partially_if_present(bounds, body, NO_MARGIN);
    }
}
