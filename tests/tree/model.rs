//! A tree beside a plain list of what it should hold, and random edits to both.

use crate::games::translated;
use crate::scene::{Random, bytes_of, sorted};
use boxbone::{
    Error,
    tree::{Aabb, Filter, Id, NewBodies, Pair, Tree},
};
use std::{array::from_fn, collections::BTreeMap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    pub id: Id,
    pub user_data: u64,
    pub stored: Aabb,
    pub filter: Filter,
    pub is_static: bool,
    pub moved: bool,
}

pub struct Model {
    pub tree: Tree,
    pub bodies: Vec<Expected>,
    pub random: Random,
    /// Edits that add or remove keep the number of bodies near this.
    pub usual_size: usize,
    pub uses_filters: bool,
    kept: Vec<[Id; 2]>,
    /// The user data of the bodies that were removed since the last update.
    removed: BTreeMap<Id, u64>,
}

pub fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (0..3).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}

pub fn see_each_other(a: Filter, b: Filter) -> bool {
    a.category & b.mask != 0 && b.category & a.mask != 0
}

pub fn is_pair(a: &Expected, b: &Expected) -> bool {
    overlap(&a.stored, &b.stored)
        && see_each_other(a.filter, b.filter)
        && !(a.is_static && b.is_static)
}

/// The members in the order of their ids.
pub fn by_id(mut pair: Pair) -> Pair {
    if pair.ids[0] > pair.ids[1] {
        pair.ids.reverse();
        pair.user_data.reverse();
    }
    pair
}

pub fn pair_of(a: &Expected, b: &Expected) -> Pair {
    Pair {
        ids: [a.id, b.id],
        user_data: [a.user_data, b.user_data],
    }
}

fn grown(bounds: &Aabb, by: f32, along: [f32; 3]) -> Aabb {
    Aabb {
        min: from_fn(|axis| bounds.min[axis] - by + along[axis].min(0.0)),
        max: from_fn(|axis| bounds.max[axis] + by + along[axis].max(0.0)),
    }
}

impl Model {
    pub fn new(tree: Tree, seed: u64, usual_size: usize) -> Self {
        Self {
            tree,
            bodies: Vec::new(),
            random: Random(seed),
            usual_size,
            uses_filters: seed % 2 == 1,
            kept: Vec::new(),
            removed: BTreeMap::new(),
        }
    }

    pub fn expected_pairs(&self, moved_only: bool) -> Vec<Pair> {
        let all = self.bodies.iter().enumerate().flat_map(|(at, a)| {
            let partners = self.bodies[..at].iter();
            partners
                .filter(move |b| (!moved_only || a.moved || b.moved) && is_pair(a, b))
                .map(move |b| by_id(pair_of(a, b)))
        });
        sorted(all)
    }

    /// One call on the tree. Returns the number of bodies that it was about.
    pub fn edit(&mut self) -> usize {
        let most = self
            .random
            .pick(&[1, 1, 1, 1, 4, self.usual_size / 25, self.usual_size / 2]);
        let count = 1 + self.random.below(most.max(1));
        match self.random.below(100) {
            0..35 if self.random.below(2 * self.usual_size) >= self.bodies.len() => self.add(count),
            0..35 => self.remove(count),
            35..80 => self.move_some(count),
            80..90 => self.change(count),
            90..96 => self.commit(),
            _ => self.change_everything(),
        }
    }

    fn new_filter(&mut self) -> Filter {
        if self.uses_filters && self.random.one_in(2) {
            self.random.filter()
        } else {
            Filter::DEFAULT
        }
    }

    pub fn add(&mut self, count: usize) -> usize {
        let boxes: Vec<_> = (0..count).map(|_| self.random.grid_box()).collect();
        let user_data: Vec<_> = (0..count).map(|_| self.random.bits()).collect();
        let filters: Vec<_> = (0..count).map(|_| self.new_filter()).collect();
        let is_static: Vec<_> = (0..count).map(|_| self.random.one_in(3)).collect();
        let mut new = NewBodies::new(&boxes);
        (new.user_data, new.filters, new.is_static) = (&user_data, &filters, &is_static);
        let mut ids = vec![Id::default(); count];
        if count == 1 {
            let id = self
                .tree
                .insert_with(&boxes[0], user_data[0], filters[0], is_static[0]);
            ids[0] = id.unwrap();
        } else if self.random.one_in(8) {
            self.tree.build(&new, &mut ids).unwrap();
        } else {
            self.tree.insert_batch(&new, &mut ids).unwrap();
        }
        let margin = self.tree.margin();
        self.bodies.extend((0..count).map(|at| Expected {
            id: ids[at],
            user_data: user_data[at],
            stored: grown(&boxes[at], margin, [0.0; 3]),
            filter: filters[at],
            is_static: is_static[at],
            moved: true,
        }));
        count
    }

    /// Shuffles up to `count` bodies to the front, and returns their ids.
    fn choose(&mut self, count: usize) -> Vec<Id> {
        let len = self.bodies.len();
        let mut choose = |at| {
            self.bodies.swap(at, at + self.random.below(len - at));
            self.bodies[at].id
        };
        (0..count.min(len)).map(&mut choose).collect()
    }

    fn remove(&mut self, count: usize) -> usize {
        let ids = self.choose(count);
        match ids[..] {
            [id] => self.tree.remove(id).unwrap(),
            _ => self.tree.remove_batch(&ids).unwrap(),
        }
        self.forget(ids.len());
        ids.len()
    }

    fn forget(&mut self, count: usize) {
        for body in self.bodies.drain(..count) {
            assert_eq!(self.tree.get(body.id), Err(Error::StaleId));
            assert!(self.removed.insert(body.id, body.user_data).is_none());
        }
    }

    fn move_some(&mut self, count: usize) -> usize {
        let ids = self.choose(count);
        let (margin, random) = (self.tree.margin(), &mut self.random);
        let stretch = random.one_in(3);
        let (mut boxes, mut displacements) = (Vec::new(), Vec::new());
        for body in &mut self.bodies[..ids.len()] {
            let step = from_fn(|_| random.pick(&[-0.25, 0.0, 0.0, 0.25]));
            let mut bounds = translated(&grown(&body.stored, -margin, [0.0; 3]), step);
            if random.one_in(4) {
                bounds = random.grid_box();
            } else if random.one_in(8) {
                bounds.max = bounds.min;
            }
            let along = from_fn(|_| if stretch { random.quarters(-1, 1) } else { 0.0 });
            let fresh = grown(&bounds, margin, along);
            let largest = grown(&fresh, 4.0 * margin, [0.0; 3]);
            if margin == 0.0 || !body.stored.contains(&bounds) || !largest.contains(&body.stored) {
                (body.stored, body.moved) = (fresh, true);
            }
            boxes.push(bounds);
            displacements.extend(stretch.then_some(along));
        }
        match ids[..] {
            [id] => self.tree.move_body(id, &boxes[0], displacements.first()),
            _ => self
                .tree
                .move_batch(&ids, (&boxes).into(), (&displacements).into()),
        }
        .unwrap();
        ids.len()
    }

    fn change(&mut self, count: usize) -> usize {
        let ids = self.choose(count);
        let filters: Vec<_> = ids.iter().map(|_| self.new_filter()).collect();
        let numbers: Vec<_> = ids.iter().map(|_| self.random.bits()).collect();
        let flags: Vec<_> = numbers.iter().map(|number| number % 3 == 0).collect();
        let kind = self.random.below(4);
        for (at, body) in self.bodies[..ids.len()].iter_mut().enumerate() {
            match kind {
                0 => body.user_data = numbers[at],
                1 => (body.filter, body.moved) = (filters[at], true),
                2 => (body.is_static, body.moved) = (flags[at], true),
                _ => body.moved = true,
            }
        }
        match kind {
            0 => self.tree.set_user_data(&ids, &numbers),
            1 => self.tree.set_filters(&ids, &filters),
            2 => self.tree.set_static(&ids, &flags),
            _ => self.tree.touch(&ids),
        }
        .unwrap();
        ids.len()
    }

    fn commit(&mut self) -> usize {
        if self.random.one_in(4) {
            self.tree.clear_moved();
        } else {
            self.update_pairs();
        }
        self.bodies.iter_mut().for_each(|body| body.moved = false);
        0
    }

    fn update_pairs(&mut self) {
        self.tree.update_pairs().unwrap();
        let now = self.expected_pairs(false);
        let now_ids: Vec<_> = now.iter().map(|pair| pair.ids).collect();
        let mut user_data = std::mem::take(&mut self.removed);
        user_data.extend(self.bodies.iter().map(|body| (body.id, body.user_data)));

        let began = now
            .into_iter()
            .filter(|pair| self.kept.binary_search(&pair.ids).is_err());
        let ended = self
            .kept
            .iter()
            .filter(|ids| now_ids.binary_search(ids).is_err());
        let ended = ended.map(|&ids| Pair {
            ids,
            user_data: ids.map(|id| user_data[&id]),
        });
        let events = |pairs: &[Pair]| sorted(pairs.iter().copied().map(by_id));
        assert_eq!(events(self.tree.began_pairs()), sorted(began));
        assert_eq!(events(self.tree.ended_pairs()), sorted(ended));
        assert_eq!(self.tree.stats().kept_pairs, now_ids.len());
        self.kept = now_ids;
    }

    fn change_everything(&mut self) -> usize {
        match self.random.below(16) {
            0 => {
                self.tree.clear();
                self.forget(self.bodies.len());
            }
            1..4 => self.tree.optimize().unwrap(),
            4..7 => self.tree = self.tree.try_clone().unwrap(),
            7..10 => self.tree.restore(&bytes_of(&self.tree)).unwrap(),
            10..13 => self.tree.reserve(self.usual_size).unwrap(),
            _ => {
                let by: [f32; 3] = from_fn(|_| self.random.quarters(-1, 1));
                self.tree
                    .shift_origin(by.map(|value| -f64::from(value)))
                    .unwrap();
                self.bodies
                    .iter_mut()
                    .for_each(|body| body.stored = translated(&body.stored, by));
            }
        }
        0
    }

    pub fn check_bodies(&self) {
        self.tree.validate().unwrap();
        assert_eq!(self.tree.len(), self.bodies.len());
        for expected in &self.bodies {
            let body = self.tree.get(expected.id).unwrap();
            let actual = Expected {
                id: body.id,
                user_data: body.user_data,
                stored: body.bounds,
                filter: body.filter,
                is_static: body.is_static,
                moved: body.moved,
            };
            assert_eq!(actual, *expected);
        }
        let listed = self.tree.bodies().map(|body| body.id);
        assert_eq!(
            sorted(listed),
            sorted(self.bodies.iter().map(|body| body.id))
        );
        let union = self
            .bodies
            .iter()
            .map(|body| body.stored)
            .reduce(|a, b| a.union(&b));
        assert_eq!(self.tree.bounds(), union);
    }
}
