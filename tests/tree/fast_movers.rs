//! Bodies that stray in batch after batch get a subtree of their own, for as long as they do.

use crate::games::translated;
use crate::{
    allowance::tree_with_allowance,
    determinism::digest_of_searches,
    jobs::{tree_on, workers},
    model::overlap,
    scene::{Random, build, bytes_of, ids_in, new_tree, sorted},
};
use boxbone::{
    SimdLevel,
    tree::{Aabb, Filter, Id, Layout, NodeInfo, Region, Strided, Tree},
};
use std::{ops::ControlFlow, sync::atomic::Ordering::Relaxed};

/// A crowd of unit boxes, the first of which are shots.
pub struct Range {
    pub tree: Tree,
    ids: Vec<Id>,
    boxes: Vec<Aabb>,
    world: f32,
    random: Random,
}

impl Range {
    fn on(mut tree: Tree, bodies: usize) -> Self {
        let (mut random, world) = (Random(5), 2.0 * libm::cbrtf(bodies as f32));
        let boxes: Vec<Aabb> = (0..bodies).map(|_| random.unit_box(world)).collect();
        let ids = build(&mut tree, &boxes);
        tree.update_pairs().unwrap();
        Self {
            tree,
            ids,
            boxes,
            world,
            random,
        }
    }

    /// After enough steps for the shots to have their subtree.
    pub fn under_fire(bodies: usize, shots: usize) -> Self {
        let mut range = Self::on(new_tree(Layout::Wide, None, 0.0), bodies);
        (0..30).for_each(|_| range.step(shots, 0));
        assert_eq!(range.bodies_apart(), shots);
        range
    }

    /// The shots go anywhere, and so many bodies after them tremble.
    fn fire(&mut self, shots: usize, tremblers: usize) {
        let count = shots + tremblers;
        for (body, bounds) in self.boxes[..count].iter_mut().enumerate() {
            *bounds = match body < shots {
                true => self.random.unit_box(self.world),
                false => translated(bounds, self.random.point(-0.01, 0.01)),
            };
        }
        let boxes = (&self.boxes[..count]).into();
        self.tree
            .move_batch(&self.ids[..count], boxes, Strided::default())
            .unwrap();
    }

    fn step(&mut self, shots: usize, tremblers: usize) {
        self.fire(shots, tremblers);
        self.tree.update_pairs().unwrap();
    }

    /// The bodies below the second of the root's two children, or 0 if it has more.
    fn bodies_apart(&self) -> usize {
        let (mut children, mut bodies) = (0, 0);
        self.tree.walk(|node: &NodeInfo| {
            children += usize::from(node.depth == 1);
            bodies += usize::from(children == 2 && node.body.is_some());
            ControlFlow::Continue(())
        });
        bodies * usize::from(children == 2)
    }

    fn check(&mut self) {
        self.tree.validate().unwrap();
        for _ in 0..5 {
            let bounds = self.random.unit_box(self.world);
            let bounds = bounds.union(&self.random.pick(&self.boxes));
            let met = self
                .ids
                .iter()
                .zip(&self.boxes)
                .filter(|(_, other)| overlap(&bounds, other));
            assert_eq!(ids_in(&self.tree, bounds), sorted(met.map(|(&id, _)| id)));
        }
    }

    fn remove(&mut self, body: usize) {
        self.tree.remove(self.ids.remove(body)).unwrap();
        self.boxes.remove(body);
    }
}

#[test]
fn shots_live_apart_until_they_settle() {
    let mut range = Range::under_fire(4000, 300);
    (0..30).for_each(|_| range.step(300, 1000));
    assert_eq!(range.bodies_apart(), 300);
    (0..70).for_each(|_| range.step(100, 1200));
    assert_eq!(range.bodies_apart(), 100);
    range.check();
    (0..70).for_each(|_| range.tree.clear_moved());
    assert_eq!(range.bodies_apart(), 0);
    range.check();
}

#[test]
fn they_do_so_however_steps_end() {
    let twice = |tree: &mut Tree| (0..2).for_each(|_| tree.clear_moved());
    for end_step in [Tree::clear_moved, twice, |_: &mut Tree| {}] {
        let mut range = Range::on(new_tree(Layout::Wide, None, 0.0), 4000);
        for _ in 0..30 {
            range.fire(300, 0);
            end_step(&mut range.tree);
        }
        assert_eq!(range.bodies_apart(), 300);
    }
}

/// Every query pays for a second subtree.
#[test]
fn there_is_no_subtree_where_it_would_not_pay() {
    // Too few shots, too few among the changes, and too many.
    for (shots, tremblers) in [(40, 0), (100, 3000), (1000, 0)] {
        let mut range = Range::on(new_tree(Layout::Wide, None, 0.0), 4000);
        (0..20).for_each(|_| range.step(shots, tremblers));
        assert_eq!(range.bodies_apart(), 0, "{shots}");
    }
    // Each body jumps only now and then.
    let mut range = Range::on(new_tree(Layout::Wide, None, 0.0), 4000);
    for _ in 0..20 {
        range.ids.rotate_left(300);
        range.boxes.rotate_left(300);
        range.step(300, 0);
    }
    assert_eq!(range.bodies_apart(), 0);
}

#[test]
fn their_subtree_stays_well_shaped_when_few_move_at_a_time() {
    let mut range = Range::under_fire(20_000, 2000);
    let visits = |range: &Range| -> u64 {
        let query = |bounds: &Aabb| {
            range
                .tree
                .query(&Region::Box(*bounds), None, &mut [])
                .unwrap()
        };
        range.boxes[..2000]
            .iter()
            .map(|bounds| query(bounds).visits.nodes)
            .sum()
    };
    let before = visits(&range);
    for _ in 0..100 {
        range.ids[..2000].rotate_left(200);
        range.boxes[..2000].rotate_left(200);
        range.step(200, 0);
        assert!(4 * visits(&range) <= 5 * before);
    }
    assert_eq!(range.bodies_apart(), 2000);
}

#[test]
fn either_side_can_be_emptied() {
    for first in [0, 80] {
        let mut range = Range::under_fire(600, 80);
        while range.ids.len() > 1 {
            range.remove(first.min(range.ids.len() - 1));
            range.check();
        }
    }
}

#[test]
fn they_move_whichever_allocation_fails() {
    let source = Range::under_fire(600, 80);
    for allowed in 0..14 {
        // A copy has no memory to work in.
        let (mut tree, allowance) = tree_with_allowance();
        tree.copy_from(&source.tree).unwrap();
        let (ids, boxes) = (source.ids.clone(), source.boxes.clone());
        let mut range = Range {
            tree,
            ids,
            boxes,
            world: source.world,
            random: Random(7),
        };
        allowance.store(allowed, Relaxed);
        for _ in 0..20 {
            range.fire(80, 200);
            range.tree.clear_moved();
            range.check();
        }
    }
}

/// Returns a digest of each step.
fn play_with_other_edits(
    mut range: Range,
    shots: usize,
    tremblers: usize,
    restores: bool,
) -> Vec<(u32, u32)> {
    let (mut digests, mut steps_apart) = (vec![], 0);
    for step in 0..40 {
        range.fire(shots, tremblers);
        let body = range.random.below(2 * shots);
        let (id, bounds) = (range.ids[body], range.random.unit_box(range.world));
        match step % 8 {
            0 => range
                .tree
                .set_filters(
                    &[id],
                    &[Filter {
                        category: 2,
                        mask: 3,
                    }],
                )
                .unwrap(),
            1 => range.tree.set_static(&[id], &[true]).unwrap(),
            2 | 3 => {
                range.tree.move_body(id, &bounds, None).unwrap();
                range.boxes[body] = bounds;
            }
            4 | 5 => {
                range.tree.remove(id).unwrap();
                (range.ids[body], range.boxes[body]) =
                    (range.tree.insert(&bounds, 0).unwrap(), bounds);
            }
            _ if step == 22 => range.tree.optimize().unwrap(),
            _ => {}
        }
        if restores && step % 3 == 0 {
            range.tree.restore(&bytes_of(&range.tree)).unwrap();
        } else if restores {
            range.tree = range.tree.try_clone().unwrap();
        }
        range.check();
        let searches = digest_of_searches(&range.tree, step);
        range.tree.update_pairs().unwrap();
        digests.push((searches, crc32fast::hash(&bytes_of(&range.tree))));
        steps_apart += usize::from(range.bodies_apart() > shots / 2);
    }
    assert!(steps_apart > 30);
    digests
}

#[test]
fn rollback_and_every_level_repeat_them_exactly() {
    let play = |simd, restores| {
        play_with_other_edits(
            Range::on(new_tree(Layout::Wide, Some(simd), 0.0), 1500),
            150,
            300,
            restores,
        )
    };
    let expected = play(SimdLevel::Scalar, false);
    SimdLevel::available().for_each(|simd| assert_eq!(play(simd, true), expected));
}

#[test]
fn jobs_change_nothing_for_them() {
    let play = |workers| {
        let tree = tree_on(workers, Layout::Wide, 0.0, SimdLevel::best());
        play_with_other_edits(Range::on(tree, 17_000), 700, 7500, false)
    };
    assert_eq!(play(Some(workers(2, true))), play(None));
}
