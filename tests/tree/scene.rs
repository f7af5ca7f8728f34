//! Seeded boxes and trees, and searches that return vectors.

#[path = "../support/random.rs"]
mod random;

pub use random::Random;

use boxbone::{
    SimdLevel,
    tree::{
        Aabb, CastHit, CastMode, Filter, Found, Hit, Id, Layout, NewBodies, Options, Pair,
        PairSearch, Region, Sweep, Tree,
    },
};
use std::array::from_fn;

pub const LAYOUTS: [Layout; 3] = [Layout::Wide, Layout::BinaryVolume, Layout::BinaryHeight];

impl Random {
    /// A box of about unit size in a world of this width.
    pub fn unit_box(&mut self, world: f32) -> Aabb {
        let min = self.point(0.0, world);
        Aabb::new(min, min.map(|value| value + self.between(0.5, 1.0)))
    }

    /// A multiple of a quarter. Such numbers add and multiply exactly, and often tie.
    pub fn quarters(&mut self, low: i32, high: i32) -> f32 {
        (4 * low + self.below(4 * (high - low) as usize + 1) as i32) as f32 / 4.0
    }

    pub fn grid_point(&mut self) -> [f32; 3] {
        from_fn(|_| self.quarters(-6, 6))
    }

    /// Mostly small, sometimes flat or large.
    pub fn grid_box(&mut self) -> Aabb {
        let (min, reach) = (self.grid_point(), self.pick(&[1, 2, 2, 2, 2, 2, 2, 12]));
        Aabb::new(min, min.map(|value| value + self.quarters(0, reach)))
    }

    pub fn filter(&mut self) -> Filter {
        let groups = [0, 1, 1, 2, 3, 1 << 63, u64::MAX, u64::MAX];
        Filter {
            category: self.pick(&groups),
            mask: self.pick(&groups),
        }
    }
}

pub fn cube(min: f32, max: f32) -> Aabb {
    Aabb::new([min; 3], [max; 3])
}

pub fn new_tree(layout: Layout, simd: Option<SimdLevel>, margin: f32) -> Tree {
    let mut options = Options::default();
    (options.layout, options.simd, options.margin) = (layout, simd, margin);
    Tree::new(&options).unwrap()
}

/// An empty tree of each layout at each SIMD level.
pub fn every_tree(margin: f32) -> impl Iterator<Item = Tree> {
    LAYOUTS.into_iter().flat_map(move |layout| {
        SimdLevel::available().map(move |simd| new_tree(layout, Some(simd), margin))
    })
}

pub fn build(tree: &mut Tree, boxes: &[Aabb]) -> Vec<Id> {
    let mut ids = vec![Id::default(); boxes.len()];
    tree.build(&NewBodies::new(boxes), &mut ids).unwrap();
    ids
}

/// Asks for the size with a buffer that is usually too small, and then for the results.
pub fn gather<T: Clone + Default>(search: impl Fn(&mut [T]) -> Found) -> Vec<T> {
    let mut results = vec![T::default(); 2];
    let count = search(&mut results).count;
    results.resize(count, T::default());
    assert_eq!(search(&mut results).count, count);
    results
}

pub fn hits(tree: &Tree, region: Region, filter: Option<&Filter>) -> Vec<Hit> {
    gather(|hits| tree.query(&region, filter, hits).unwrap())
}

pub fn ids_in(tree: &Tree, bounds: Aabb) -> Vec<Id> {
    sorted(
        hits(tree, Region::Box(bounds), None)
            .iter()
            .map(|hit| hit.id),
    )
}

pub fn cast(
    tree: &Tree,
    path: impl Into<Sweep> + Copy,
    mode: CastMode,
    filter: Option<&Filter>,
) -> Vec<CastHit> {
    gather(|hits| tree.cast(path, mode, filter, hits).unwrap())
}

pub fn pairs(tree: &Tree, search: PairSearch) -> Vec<Pair> {
    gather(|pairs| tree.find_pairs(search, pairs).unwrap())
}

pub fn sorted<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort();
    values
}

pub fn bytes_of(tree: &Tree) -> Vec<u8> {
    tree.snapshot().unwrap().to_vec()
}
