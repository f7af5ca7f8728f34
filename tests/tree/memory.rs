//! Memory that has long gone unused comes back, and no result depends on that.

use crate::games::translated;
use crate::{
    determinism::digest_of_searches,
    scene::{LAYOUTS, Random, build, bytes_of, cube, new_tree},
};
use boxbone::tree::{Aabb, Filter, Id, Layout, Strided, Tree};

const LONG: usize = 1000;

struct Level {
    tree: Tree,
    ids: Vec<Id>,
    boxes: Vec<Aabb>,
}

impl Level {
    fn new(layout: Layout, bodies: usize) -> Self {
        let (mut random, mut tree) = (Random(1), new_tree(layout, None, 0.0));
        let world = 2.5 * libm::cbrtf(bodies as f32);
        let boxes: Vec<Aabb> = (0..bodies).map(|_| random.unit_box(world)).collect();
        let ids = build(&mut tree, &boxes);
        tree.update_pairs().unwrap();
        Self { tree, ids, boxes }
    }

    fn bytes(&self) -> usize {
        self.tree.stats().bytes
    }

    fn move_first(&mut self, boxes: &[Aabb]) {
        let ids = &self.ids[..boxes.len()];
        self.tree
            .move_batch(ids, boxes.into(), Strided::default())
            .unwrap();
    }

    /// In each step, a hundred bodies sway.
    fn play(&mut self, steps: usize, end_step: fn(&mut Tree)) {
        for step in 0..steps {
            let by = [(step % 8) as f32 / 4.0, 0.0, 0.0];
            let boxes: Vec<Aabb> = self.boxes[..100]
                .iter()
                .map(|bounds| translated(bounds, by))
                .collect();
            self.move_first(&boxes);
            end_step(&mut self.tree);
        }
        self.tree.validate().unwrap();
    }

    /// One step with so many bodies on a spawn point, and one with them back.
    fn pile_up(&mut self, bodies: usize) {
        for boxes in [vec![cube(0.0, 1.0); bodies], self.boxes[..bodies].to_vec()] {
            self.move_first(&boxes);
            keep_pairs(&mut self.tree);
        }
    }

    /// Keeps a hundred bodies from all over the table, the last among them.
    fn remove_most(&mut self) {
        let stride = self.ids.len() / 100;
        for (at, &id) in self.ids.iter().enumerate() {
            if (at + 1) % stride != 0 {
                self.tree.remove(id).unwrap();
            }
        }
        self.ids = self.ids.chunks(stride).map(|ids| ids[stride - 1]).collect();
        self.boxes = self
            .ids
            .iter()
            .map(|&id| self.tree.get(id).unwrap().bounds)
            .collect();
    }
}

fn keep_pairs(tree: &mut Tree) {
    tree.update_pairs().unwrap();
}

#[test]
fn a_pile_up_is_not_kept_for_good() {
    let mut level = Level::new(Layout::Wide, 10_000);
    level.play(10, keep_pairs);
    let before = level.bytes();
    level.pile_up(1000);
    let mut for_rollback = level.tree.try_clone().unwrap();
    assert!(level.bytes() > 20 * before && for_rollback.stats().bytes > 4 * before);
    level.play(LONG, keep_pairs);
    assert!(level.bytes() <= 2 * before, "{before} {}", level.bytes());
    (0..LONG).for_each(|_| for_rollback.copy_from(&level.tree).unwrap());
    assert!(for_rollback.stats().bytes <= 2 * before);
}

#[test]
fn removed_bodies_give_back_their_memory_however_steps_end() {
    let endings: [fn(&mut Tree); 3] = [keep_pairs, Tree::clear_moved, |_| {}];
    for layout in [Layout::Wide, Layout::BinaryVolume] {
        for end_step in endings {
            let mut level = Level::new(layout, 40_000);
            let (bytes, snapshot) = (level.bytes(), level.tree.snapshot_size());
            level.remove_most();
            keep_pairs(&mut level.tree);
            keep_pairs(&mut level.tree);
            level.play(LONG, end_step);
            assert!(
                4 * level.bytes() <= bytes,
                "{layout:?} {bytes} {}",
                level.bytes()
            );
            assert!(4 * level.tree.snapshot_size() <= snapshot);
        }
    }
}

#[test]
fn reserved_room_stays() {
    for layout in LAYOUTS {
        let mut empty = new_tree(layout, None, 0.0);
        empty.reserve(5000).unwrap();
        let mut level = Level::new(layout, 40_000);
        level.tree.reserve(5000).unwrap();
        let before = level.bytes();
        level.remove_most();
        level.play(LONG, Tree::clear_moved);
        let after = level.bytes();
        assert!(2 * after < before && after >= empty.stats().bytes);
        let (mut random, filter) = (
            Random(2),
            Filter {
                category: 2,
                mask: 1,
            },
        );
        keep_pairs(&mut level.tree);
        let after = level.bytes();
        for _ in 100..5000 {
            level
                .tree
                .insert_with(&random.unit_box(50.0), 0, filter, false)
                .unwrap();
        }
        assert_eq!(level.bytes(), after, "{layout:?}");
    }
}

#[test]
fn a_need_that_recurs_keeps_its_memory() {
    let mut level = Level::new(Layout::Wide, 2000);
    let mut sizes = vec![];
    for _ in 0..8 {
        level.pile_up(200);
        level.play(300, keep_pairs);
        sizes.push(level.bytes());
    }
    assert!(sizes.is_sorted() && sizes[4] == sizes[7], "{sizes:?}");
}

#[test]
fn giving_back_changes_no_result() {
    for layout in LAYOUTS {
        let [mut thrifty, mut roomy] = [(); 2].map(|()| Level::new(layout, 20_000));
        roomy.tree.reserve(20_000).unwrap();
        for level in [&mut thrifty, &mut roomy] {
            let filter = Filter {
                category: 3,
                mask: 1,
            };
            level
                .tree
                .set_filters(&level.ids[..5000], &[filter; 5000])
                .unwrap();
            level
                .tree
                .set_groups(&level.ids[..9000], &[7; 9000])
                .unwrap();
            level.remove_most();
            level.play(LONG, keep_pairs);
            let mut random = Random(3);
            for _ in 0..500 {
                level.tree.insert(&random.unit_box(8.0), 0).unwrap();
            }
            level.play(20, keep_pairs);
        }
        assert!(2 * thrifty.bytes() < roomy.bytes());
        assert!(bytes_of(&thrifty.tree) == bytes_of(&roomy.tree));
        assert_eq!(
            digest_of_searches(&thrifty.tree, 1),
            digest_of_searches(&roomy.tree, 1)
        );
    }
}

#[test]
fn a_snapshot_of_mostly_dead_records_restores_them_all() {
    for layout in LAYOUTS {
        let mut level = Level::new(layout, 4000);
        let user_data: Vec<u64> = (1..=4000).collect();
        level.tree.set_user_data(&level.ids, &user_data).unwrap();
        // Half of the removed bodies are free, and half still wait for their end events.
        level.tree.remove_batch(&level.ids[100..2000]).unwrap();
        keep_pairs(&mut level.tree);
        level.tree.remove_batch(&level.ids[2000..3900]).unwrap();
        let mut restored = new_tree(layout, None, 0.0);
        restored.restore(&bytes_of(&level.tree)).unwrap();
        let [first, second] = [&mut level.tree, &mut restored].map(|tree| {
            keep_pairs(tree);
            (
                tree.ended_pairs().to_vec(),
                build(tree, &level.boxes),
                bytes_of(tree),
            )
        });
        assert!(first.0.len() > 100 && first == second);
    }
}
