//! Begin and end events: their order, and their truth as the share of moving bodies changes.

use crate::games::translated;
use crate::scene::{Random, build, bytes_of, new_tree, pairs};
use boxbone::tree::{Aabb, Layout, Pair, PairSearch, Tree};
use std::collections::BTreeSet;

const BODIES: usize = 3000;
const WORLD: f32 = 16.0;

/// From quiet steps, which follow each body's list of pairs, to busy ones, which drop the lists.
const MOVERS: [usize; 12] = [5, 40, 200, 3000, 10, 3000, 1500, 200, 1, 0, 60, 3000];

#[test]
fn events_are_the_sorted_difference_between_steps() {
    let mut random = Random(3);
    let mut boxes: Vec<Aabb> = (0..BODIES).map(|_| random.unit_box(WORLD)).collect();
    // A floor has a long list of pairs, and is the first member of each.
    boxes[0] = Aabb::new([0.0; 3], [WORLD, 2.0, WORLD]);
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let mut ids = build(&mut tree, &boxes);
    let mut before = BTreeSet::new();
    for (step, movers) in MOVERS.into_iter().cycle().take(30).enumerate() {
        let first = random.below(BODIES);
        for body in (first..first + movers).map(|body| body % BODIES) {
            boxes[body] = translated(&boxes[body], random.point(-0.5, 0.5));
            if random.one_in(10) {
                tree.remove(ids[body]).unwrap();
                ids[body] = tree.insert(&boxes[body], step as u64).unwrap();
            } else {
                tree.move_body(ids[body], &boxes[body], None).unwrap();
            }
        }
        tree.update_pairs().unwrap();
        tree.validate().unwrap();
        let now: BTreeSet<Pair> = pairs(&tree, PairSearch::ALL).into_iter().collect();
        assert!(
            tree.began_pairs().iter().eq(now.difference(&before)),
            "step {step}"
        );
        assert!(
            tree.ended_pairs().iter().eq(before.difference(&now)),
            "step {step}"
        );
        before = now;
    }
}

#[test]
fn events_do_not_depend_on_the_order_of_moves() {
    let mut random = Random(4);
    let mut boxes: Vec<Aabb> = (0..BODIES).map(|_| random.unit_box(WORLD)).collect();
    let [mut forward, mut backward] = [(); 2].map(|()| new_tree(Layout::Wide, None, 0.0));
    let ids = build(&mut forward, &boxes);
    assert_eq!(build(&mut backward, &boxes), ids);
    let events = |tree: &Tree| [tree.began_pairs().to_vec(), tree.ended_pairs().to_vec()];
    for movers in MOVERS {
        for bounds in &mut boxes[..movers] {
            *bounds = translated(bounds, random.point(-1.0, 1.0));
        }
        for (body, other) in (0..movers).zip((0..movers).rev()) {
            forward.move_body(ids[body], &boxes[body], None).unwrap();
            backward.move_body(ids[other], &boxes[other], None).unwrap();
        }
        forward.update_pairs().unwrap();
        backward.update_pairs().unwrap();
        assert_eq!(events(&forward), events(&backward));
    }
    assert!(forward.ended_pairs().len() > 1000 && bytes_of(&forward) != bytes_of(&backward));
}
