//! A job system changes no result, however many workers it has and in whatever order they go.

use crate::games::translated;
use crate::{
    determinism::digest_of_searches,
    scene::{Random, bytes_of, cube, pairs, sorted},
};
use boxbone::{
    Error, SimdLevel,
    tree::{Aabb, Id, JobSystem, Layout, Moves, NewBodies, Options, PairSearch, ParallelFor, Tree},
};
use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

/// Above the size from which a tree shares its work.
const BODIES: usize = 20_000;

pub struct Workers {
    count: usize,
    is_reversed: bool,
    calls: AtomicUsize,
}

// SAFETY: the counter gives out each index once, and the scope waits for its threads.
unsafe impl ParallelFor for Workers {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.calls.fetch_add(1, Relaxed);
        let next = AtomicUsize::new(0);
        let work = || {
            while let turn = next.fetch_add(1, Relaxed)
                && turn < count
            {
                job(if self.is_reversed {
                    count - 1 - turn
                } else {
                    turn
                });
            }
        };
        thread::scope(|scope| {
            (1..self.count).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    }
}

pub fn workers(count: usize, is_reversed: bool) -> &'static Workers {
    Box::leak(Box::new(Workers {
        count,
        is_reversed,
        calls: AtomicUsize::new(0),
    }))
}

pub fn tree_on(
    workers: Option<&'static Workers>,
    layout: Layout,
    margin: f32,
    simd: SimdLevel,
) -> Tree {
    let mut options = Options::default();
    (options.layout, options.margin, options.simd) = (layout, margin, Some(simd));
    options.job_system = workers.map(JobSystem::new).unwrap_or_default();
    Tree::new(&options).unwrap()
}

/// A tree under random edits, most of which are large enough to be shared.
struct Scene {
    tree: Tree,
    random: Random,
    world: f32,
    ids: Vec<Id>,
    boxes: Vec<Aabb>,
    replaced: Vec<bool>,
}

impl Scene {
    fn new(tree: Tree, seed: u64, world: f32) -> Self {
        let (ids, boxes, replaced) = Default::default();
        let mut scene = Self {
            tree,
            random: Random(seed),
            world,
            ids,
            boxes,
            replaced,
        };
        scene.insert(BODIES);
        scene
    }

    fn insert(&mut self, count: usize) {
        let random = &mut self.random;
        let mut boxes: Vec<Aabb> = (0..count).map(|_| random.unit_box(self.world)).collect();
        // Giants and far outliers make the first cuts of a build lopsided.
        boxes[0] = cube(0.0, self.world / 4.0);
        for (bounds, power) in boxes[1..].iter_mut().zip(0..random.pick(&[0, 12])) {
            *bounds = translated(bounds, [4f32.powi(power + 4), 0.0, 0.0]);
        }
        let is_static: Vec<bool> = (0..count).map(|_| random.one_in(9)).collect();
        let groups: Vec<u64> = (0..count).map(|_| random.pick(&[0, 0, 0, 1, 2])).collect();
        let filters: Vec<_> = (0..count * random.below(2))
            .map(|_| random.filter())
            .collect();
        let mut bodies = NewBodies::new(&boxes);
        (bodies.is_static, bodies.groups, bodies.filters) = (&is_static, &groups, &filters);
        let mut ids = vec![Id::default(); count];
        self.tree.insert_batch(&bodies, &mut ids).unwrap();
        self.ids.extend(ids);
        self.boxes.extend(boxes);
    }

    /// Moves the first bodies by up to `reach`, and one in `jumpers` to anywhere.
    fn move_first(&mut self, count: usize, reach: f32, jumpers: usize) {
        for bounds in &mut self.boxes[..count] {
            *bounds = match self.random.one_in(jumpers) {
                true => self.random.unit_box(self.world),
                false => translated(bounds, self.random.point(-reach, reach)),
            };
        }
        let margins = vec![0.3; count * self.random.pick(&[0, 0, 1])];
        let mut moves = Moves::new(&self.ids[..count], &self.boxes[..count]);
        moves.margins = &margins;
        self.replaced = vec![false; count * self.random.below(2)];
        self.tree
            .move_batch_with(&moves, &mut self.replaced)
            .unwrap();
    }

    fn step(&mut self) {
        for at in 0..self.ids.len() {
            let other = self.random.below(at + 1);
            self.ids.swap(at, other);
            self.boxes.swap(at, other);
        }
        let all = self.ids.len();
        match self.random.below(10) {
            0 => {
                let gone = self.random.pick(&[100, all / 2]);
                self.tree
                    .remove_batch(&self.ids.split_off(all - gone))
                    .unwrap();
                self.boxes.truncate(all - gone);
                self.insert(gone);
            }
            1 => self.tree.optimize().unwrap(),
            _ => {
                let count = self.random.pick(&[all, all, all * 3 / 4, all * 9 / 20, 50]);
                let reach = self.random.pick(&[0.05, 0.3, 1.0]);
                let jumpers = self.random.pick(&[usize::MAX, 200, 8, 2]);
                self.move_first(count, reach, jumpers);
            }
        }
        match self.random.below(6) {
            0 => self.tree.clear_moved(),
            1 => {}
            _ => self.tree.update_pairs().unwrap(),
        }
    }

    /// The snapshot holds the ids, the shape, the kept pairs and the events.
    fn digest(&self) -> (u32, u32, Vec<bool>) {
        self.tree.validate().unwrap();
        (
            crc32fast::hash(&bytes_of(&self.tree)),
            digest_of_searches(&self.tree, 0),
            self.replaced.clone(),
        )
    }
}

fn assert_same_with_any_workers(layout: Layout, margin: f32, world: f32, steps: usize) {
    let systems = [
        workers(1, false),
        workers(1, true),
        workers(2, false),
        workers(7, true),
    ];
    let new_scene =
        |workers, simd| Scene::new(tree_on(workers, layout, margin, simd), steps as u64, world);
    let mut alone = new_scene(None, SimdLevel::best());
    let levels: Vec<SimdLevel> = SimdLevel::available().collect();
    let levels = levels.into_iter().rev().cycle();
    let mut shared: Vec<Scene> = systems
        .into_iter()
        .zip(levels)
        .map(|(workers, simd)| new_scene(Some(workers), simd))
        .collect();
    for step in 0..steps {
        alone.step();
        let expected = alone.digest();
        for (system, scene) in shared.iter_mut().enumerate() {
            scene.step();
            assert!(scene.digest() == expected, "step {step}, system {system}");
        }
    }
    assert!(
        systems
            .iter()
            .all(|workers| workers.calls.load(Relaxed) > steps)
    );
}

#[test]
fn random_edits_give_the_same_bits_with_any_workers() {
    assert_same_with_any_workers(Layout::Wide, 0.0, 40.0, 30);
}

#[test]
fn so_do_edits_with_a_margin_among_many_pairs() {
    assert_same_with_any_workers(Layout::Wide, 0.1, 22.0, 16);
}

#[test]
fn so_do_edits_of_a_binary_tree() {
    assert_same_with_any_workers(Layout::BinaryVolume, 0.1, 40.0, 3);
}

/// Runs only the jobs whose bits are set, as a loop does that is cancelled on the way.
struct Cancelled(u64);

// SAFETY: every job that it runs is done on return.
unsafe impl ParallelFor for Cancelled {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count)
            .filter(|index| self.0 >> index & 1 == 1)
            .for_each(job);
    }
}

#[test]
fn jobs_that_the_parallel_for_skips_still_run() {
    let systems = [
        &Cancelled(0),
        &Cancelled(0b111),
        &Cancelled(0xaaaa_aaaa_aaaa),
    ]
    .map(JobSystem::new);
    let digests = |job_system| {
        let mut options = Options::default();
        options.job_system = job_system;
        let mut scene = Scene::new(Tree::new(&options).unwrap(), 5, 40.0);
        [(); 8].map(|()| {
            scene.step();
            scene.digest()
        })
    };
    let expected = digests(JobSystem::default());
    assert!(
        systems
            .into_iter()
            .all(|system| digests(system) == expected)
    );
}

#[test]
fn jobs_that_find_more_pairs_than_they_had_room_for_lose_none() {
    let mut tree = tree_on(
        Some(workers(2, false)),
        Layout::Wide,
        0.0,
        SimdLevel::best(),
    );
    let mut random = Random(2);
    let boxes: Vec<Aabb> = (0..BODIES).map(|_| random.unit_box(20.0)).collect();
    crate::scene::build(&mut tree, &boxes);
    tree.update_pairs().unwrap();
    assert!(tree.began_pairs().len() > 2 * BODIES);
    assert!(tree.began_pairs() == sorted(pairs(&tree, PairSearch::ALL)));
}

#[test]
fn a_small_scene_makes_no_call() {
    let workers = workers(2, false);
    let mut tree = tree_on(Some(workers), Layout::Wide, 0.0, SimdLevel::best());
    let mut random = Random(3);
    let mut scatter = || -> Vec<Aabb> { (0..1000).map(|_| random.unit_box(15.0)).collect() };
    let ids = crate::scene::build(&mut tree, &scatter());
    for _ in 0..3 {
        tree.move_batch_with(&Moves::new(&ids, &scatter()), &mut [])
            .unwrap();
        tree.update_pairs().unwrap();
    }
    assert_eq!(workers.calls.load(Relaxed), 0);
}

#[test]
fn a_shared_batch_with_a_bad_row_names_it_and_changes_nothing() {
    let tree = tree_on(
        Some(workers(2, false)),
        Layout::Wide,
        0.0,
        SimdLevel::best(),
    );
    let Scene {
        mut tree,
        ids,
        boxes,
        ..
    } = Scene::new(tree, 4, 40.0);
    let before = bytes_of(&tree);
    let row = BODIES - 7;
    for (id, bounds, error) in [
        (ids[5], boxes[row], Error::DuplicateId),
        (Id(ids[row].0 + (2 << 32)), boxes[row], Error::StaleId),
        (Id(u64::MAX), boxes[row], Error::StaleId),
        (ids[row], cube(1.0, 0.0), Error::InvalidBox),
    ] {
        let mut ids = ids.clone();
        let mut boxes: Vec<Aabb> = boxes.iter().map(|old| translated(old, [1.0; 3])).collect();
        (ids[row], boxes[row]) = (id, bounds);
        assert_eq!(
            tree.move_batch_with(&Moves::new(&ids, &boxes), &mut []),
            Err(error)
        );
        assert_eq!(tree.bad_row(), Some(row));
        assert!(bytes_of(&tree) == before);
    }
}
