//! Any sequence of calls leaves a valid tree that agrees with a plain list of its bodies.

use super::input::Input;
use super::tree_model::*;
use super::tree_queries;
use boxbone::tree::{Aabb, Filter, Id, Layout, NewBodies, Options, Pair, Tree};
use boxbone::{Allocator, Error};

/// Enough for three levels of wide nodes, and few enough to try every pair.
const MOST_BODIES: usize = 160;

pub fn run(bytes: &mut [u8]) -> bool {
    let input = &mut Input(bytes);
    let mut run = Run::start(input);
    run.make_calls(input);
    !run.tree.is_empty()
}

pub struct Run {
    pub tree: Tree,
    bodies: Vec<Expected>,
    /// Ids that have to be refused.
    stale: Vec<Id>,
    /// The pairs at the last update. A foreign snapshot's are not known.
    kept: Option<Vec<[Id; 2]>>,
}

impl Run {
    pub fn start(input: &mut Input) -> Self {
        let mut options = Options::default();
        options.layout = input.pick(&[Layout::Wide, Layout::BinaryVolume, Layout::BinaryHeight]);
        options.margin = input.pick(&[0.0, 0.0, 0.0, 0.1, 0.25, 0.25, 1e-40, 1e18]);
        options.simd = Some(input.simd());
        Self {
            kept: Some(Vec::new()),
            ..Self::resume(Tree::new(&options).unwrap())
        }
    }

    pub fn resume(tree: Tree) -> Self {
        let run = Self {
            bodies: tree.bodies().map(Expected::from).collect(),
            stale: vec![Id(0), Id(u64::MAX)],
            kept: None,
            tree,
        };
        run.check();
        run
    }

    /// Makes calls until the input runs out.
    pub fn make_calls(&mut self, input: &mut Input) {
        while !input.is_empty() {
            match input.below(32) {
                0..6 => self.insert(input),
                6..11 => self.move_bodies(input),
                11..14 => self.remove(input),
                14 | 15 => self.change(input),
                16..19 => self.update_pairs(),
                19 => self.shift_origin(input),
                20 => self.copy(input),
                21 => self.maintain(input),
                _ => {
                    tree_queries::check_one(&self.tree, &self.bodies, input);
                    continue;
                }
            }
            self.check();
        }
    }

    fn check(&self) {
        self.tree.validate().unwrap();
        assert_eq!(self.tree.len(), self.bodies.len());
        for body in &self.bodies {
            assert_eq!(self.tree.get(body.id).map(Expected::from), Ok(*body));
        }
    }

    /// Mostly distinct live ids. The flag says whether the tree has to accept them.
    fn read_ids(&self, input: &mut Input) -> (Vec<Id>, bool) {
        let count = input.pick(&[1, 1, 1, 2, 3, 9, 40, MOST_BODIES]);
        let first = input.below(256) % self.bodies.len().max(1);
        let (before, after) = self.bodies.split_at(first);
        let bodies = after.iter().chain(before).take(count);
        let mut ids: Vec<Id> = bodies.map(|body| body.id).collect();
        match input.below(16) {
            14 if !ids.is_empty() => ids.push(ids[0]),
            15 => ids.push(input.pick(&self.stale)),
            _ => return (ids, true),
        }
        (ids, false)
    }

    fn body(&mut self, id: Id) -> &mut Expected {
        self.bodies.iter_mut().find(|body| body.id == id).unwrap()
    }

    /// The stored box, which has to hold the given one, and to equal it where nothing grows it.
    fn stored(&self, id: Id, given: &Aabb, is_stretched: bool) -> Aabb {
        let stored = self.tree.get(id).unwrap().bounds;
        let may_grow = is_stretched || self.tree.margin() > 0.0;
        assert!(stored.contains(given) && (may_grow || stored == *given));
        stored
    }

    fn insert(&mut self, input: &mut Input) {
        let room = MOST_BODIES.saturating_sub(self.bodies.len());
        let count = input.pick(&[1, 1, 1, 1, 0, 3, 9, 70]).min(room);
        let boxes = read_boxes(input, count);
        let (filter, is_static) = (read_filter(input), input.one_in(4));
        let user_data: Vec<u64> = (0..count as u64).map(|at| at << 40 | room as u64).collect();
        let (filters, statics) = (vec![filter; count], vec![is_static; count]);
        let mut new = NewBodies::new(&boxes);
        (new.user_data, new.filters, new.is_static) = (&user_data, &filters, &statics);
        let mut ids = vec![Id(0); count];
        let outcome = match input.below(4) {
            3 => self.tree.build(&new, &mut ids),
            0 | 1 if count == 1 => self
                .tree
                .insert_with(&boxes[0], user_data[0], filter, is_static)
                .map(|id| ids[0] = id),
            _ => self.tree.insert_batch(&new, &mut ids),
        };
        if !accepted(outcome, boxes.iter().all(is_valid)) {
            return;
        }
        for (at, id) in ids.into_iter().enumerate() {
            assert!(!self.stale.contains(&id), "{id:?} was given out twice");
            self.bodies.push(Expected {
                id,
                user_data: user_data[at],
                filter,
                group: 0,
                bounds: self.stored(id, &boxes[at], false),
                is_static,
                moved: true,
            });
        }
    }

    fn move_bodies(&mut self, input: &mut Input) {
        let (ids, are_live) = self.read_ids(input);
        let mut boxes = read_boxes(input, ids.len());
        if are_live && input.one_in(2) {
            let drift = input.signed();
            for (&id, bounds) in ids.iter().zip(&mut boxes) {
                *bounds = self.body(id).bounds;
                bounds.min[0] += drift;
                bounds.max[0] += drift;
            }
        }
        let stretch = input.one_in(3).then(|| read_point(input));
        let stretches = stretch.map_or(Vec::new(), |stretch| vec![stretch; ids.len()]);
        let outcome = match ids[..] {
            [id] if input.one_in(2) => self.tree.move_body(id, &boxes[0], stretch.as_ref()),
            _ => self
                .tree
                .move_batch(&ids, (&boxes).into(), (&stretches).into()),
        };
        let valid = are_live && boxes.iter().all(is_valid) && in_range(stretches.as_flattened());
        if !accepted(outcome, valid) {
            return;
        }
        for (&id, given) in ids.iter().zip(&boxes) {
            let stored = self.stored(id, given, stretch.is_some());
            self.adopt(id, stored);
        }
    }

    /// Takes over a stored box. A mark stays, and a new box needs one.
    fn adopt(&mut self, id: Id, stored: Aabb) {
        let is_marked = self.tree.get(id).unwrap().moved;
        let body = self.body(id);
        body.moved |= is_marked || body.bounds != stored;
        body.bounds = stored;
    }

    fn remove(&mut self, input: &mut Input) {
        let (ids, are_live) = self.read_ids(input);
        let outcome = match ids[..] {
            [id] if input.one_in(2) => self.tree.remove(id),
            _ => self.tree.remove_batch(&ids),
        };
        if accepted(outcome, are_live) {
            self.bodies.retain(|body| !ids.contains(&body.id));
            self.stale.extend(ids);
        }
    }

    fn change(&mut self, input: &mut Input) {
        let (ids, are_live) = self.read_ids(input);
        let (call, user_data) = (input.below(5), u64::from(input.byte()));
        let (filter, is_static): (Filter, _) = (read_filter(input), input.one_in(2));
        let outcome = match call {
            0 => self.tree.set_user_data(&ids, &vec![user_data; ids.len()]),
            1 => self.tree.set_filters(&ids, &vec![filter; ids.len()]),
            2 => self.tree.set_static(&ids, &vec![is_static; ids.len()]),
            3 => self.tree.set_groups(&ids, &vec![user_data % 3; ids.len()]),
            _ => self.tree.touch(&ids),
        };
        if !accepted(outcome, are_live) {
            return;
        }
        for id in ids {
            let body = self.body(id);
            body.moved |= call != 0;
            match call {
                0 => body.user_data = user_data,
                1 => body.filter = filter,
                2 => body.is_static = is_static,
                3 => body.group = user_data % 3,
                _ => {}
            }
        }
    }

    fn update_pairs(&mut self) {
        self.tree.update_pairs().unwrap();
        self.bodies.iter_mut().for_each(|body| body.moved = false);
        let Some(before) = &mut self.kept else { return };
        let now = pairs(&self.bodies, false);
        let ids = |events: &[Pair]| sorted(events.iter().map(|pair| in_order(pair.ids)));
        let without = |all: &[[Id; 2]], others: &[[Id; 2]]| {
            sorted(
                all.iter()
                    .copied()
                    .filter(|pair| others.binary_search(pair).is_err()),
            )
        };
        assert_eq!(ids(self.tree.began_pairs()), without(&now, before));
        assert_eq!(ids(self.tree.ended_pairs()), without(before, &now));
        assert_eq!(self.tree.stats().kept_pairs, now.len());
        *before = now;
    }

    fn shift_origin(&mut self, input: &mut Input) {
        let origin = read_point(input).map(f64::from);
        if self.tree.shift_origin(origin).is_err() {
            return;
        }
        for body in &mut self.bodies {
            let shifted = self.tree.get(body.id).unwrap();
            for (axis, origin) in origin.into_iter().enumerate() {
                let exact = |corner: [f32; 3]| f64::from(corner[axis]) - origin;
                let (min, max) = (shifted.bounds.min[axis], shifted.bounds.max[axis]);
                let (low, high) = (exact(body.bounds.min), exact(body.bounds.max));
                assert!((f64::from(min)..=min.next_up().into()).contains(&low));
                assert!((f64::from(max.next_down())..=max.into()).contains(&high));
            }
            body.bounds = shifted.bounds;
            body.moved |= shifted.moved;
        }
    }

    /// Goes on with a copy, which has to save as the original does.
    fn copy(&mut self, input: &mut Input) {
        let snapshot = self.tree.snapshot().unwrap();
        let level = Some(input.simd());
        match input.below(4) {
            3 => {
                let mut other = Self::start(input);
                other.insert(input);
                other.tree.copy_from(&self.tree).unwrap();
                self.tree = other.tree;
            }
            0 => self.tree = Tree::from_snapshot(&snapshot, level, Allocator::default()).unwrap(),
            1 => self.tree.restore(&snapshot).unwrap(),
            _ => self.tree = self.tree.try_clone().unwrap(),
        }
        assert!(self.tree.snapshot().unwrap()[..] == snapshot[..]);
    }

    fn maintain(&mut self, input: &mut Input) {
        match input.below(6) {
            0 | 1 => self.tree.optimize().unwrap(),
            2 => self.tree.reserve(input.below(256)).unwrap(),
            3 | 4 => {
                self.tree.clear_moved();
                self.bodies.iter_mut().for_each(|body| body.moved = false);
            }
            _ => {
                self.tree.clear();
                self.stale.extend(self.bodies.drain(..).map(|body| body.id));
            }
        }
    }
}

fn accepted(outcome: Result<(), Error>, is_valid: bool) -> bool {
    assert_eq!(outcome.is_ok(), is_valid, "{outcome:?}");
    is_valid
}

/// The first box comes from the input and may be invalid. The rest are valid and come from a seed.
fn read_boxes(input: &mut Input, count: usize) -> Vec<Aabb> {
    let first = read_box(input);
    if count <= 1 {
        return vec![first; count];
    }
    let bytes = input.random().bytes(8 * count);
    let bulk = &mut Input(&bytes);
    let others = std::iter::repeat_with(|| read_box(bulk)).filter(is_valid);
    [first].into_iter().chain(others).take(count).collect()
}
