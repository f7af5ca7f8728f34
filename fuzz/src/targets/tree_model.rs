//! What a tree should hold, as a plain list, and the arguments of its calls, read from bytes.

use super::input::Input;
use boxbone::tree::{Aabb, Body, Filter, Id, MAX_COORDINATE};
use std::array::from_fn;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    pub id: Id,
    pub user_data: u64,
    pub filter: Filter,
    pub group: u64,
    pub bounds: Aabb,
    pub is_static: bool,
    pub moved: bool,
}

impl From<Body> for Expected {
    fn from(body: Body) -> Self {
        Self {
            id: body.id,
            user_data: body.user_data,
            filter: body.filter,
            group: body.group,
            bounds: body.bounds,
            is_static: body.is_static,
            moved: body.moved,
        }
    }
}

impl Expected {
    pub fn pairs_with(&self, other: &Self) -> bool {
        self.bounds.overlaps(&other.bounds)
            && self.filter.matches(other.filter)
            && (self.group == 0 || self.group != other.group)
            && !(self.is_static && other.is_static)
    }
}

pub fn in_order([a, b]: [Id; 2]) -> [Id; 2] {
    [a.min(b), a.max(b)]
}

pub fn sorted<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort_unstable();
    values
}

/// Every pair, or those with a moved member, sorted.
pub fn pairs(bodies: &[Expected], moved_only: bool) -> Vec<[Id; 2]> {
    let mut pairs = Vec::new();
    for (index, a) in bodies.iter().enumerate() {
        let wanted = |b: &&Expected| (!moved_only || a.moved || b.moved) && a.pairs_with(b);
        let partners = bodies[..index].iter().filter(wanted);
        pairs.extend(partners.map(|b| in_order([a.id, b.id])));
    }
    sorted(pairs)
}

pub fn in_range(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() <= MAX_COORDINATE)
}

pub fn is_valid(bounds: &Aabb) -> bool {
    let is_ordered = (0..3).all(|axis| bounds.min[axis] <= bounds.max[axis]);
    is_ordered && in_range(&bounds.min) && in_range(&bounds.max)
}

/// Mostly on a coarse grid, where boxes touch and rays graze.
pub fn read_point(input: &mut Input) -> [f32; 3] {
    let mut point = from_fn(|_| (8.0 * input.signed()).floor());
    match input.below(16) {
        13 => point = point.map(|value| value * 0.7 + 0.1),
        14 => point[input.below(3)] = input.wild(),
        15 => {
            let scale = input.wild();
            point = point.map(|value| value / 8.0 * scale);
        }
        _ => {}
    }
    point
}

pub fn read_length(input: &mut Input) -> f32 {
    match input.below(16) {
        15 => input.wild(),
        length => length as f32 * 0.5,
    }
}

pub fn read_box(input: &mut Input) -> Aabb {
    let (min, size) = (read_point(input), read_length(input));
    let shape = input.pick(&[[1.0; 3], [1.0, 0.0, 2.0], [0.3, 4.0, 0.3]]);
    Aabb::new(min, from_fn(|axis| min[axis] + size * shape[axis]))
}

pub fn read_filter(input: &mut Input) -> Filter {
    Filter {
        category: input.pick(&[1, 1, 1, 2, 3, 1 << 63, 0]),
        mask: input.pick(&[!0, !0, !0, 1, 2, 1 << 63, 0]),
    }
}
