//! What a physics engine's adapter needs: copies, groups, margins, indices and bad rows.

use crate::{
    determinism::digest_of_searches,
    model::Model,
    scene::{LAYOUTS, Random, build, bytes_of, cube, every_tree, new_tree, pairs},
};
use boxbone::{
    Error,
    tree::{CastHit, CastMode, Id, Layout, Moves, NewBodies, PairSearch, Ray},
};

#[test]
fn a_copy_over_any_tree_behaves_as_its_source_does() {
    for (from, onto) in LAYOUTS
        .into_iter()
        .flat_map(|from| LAYOUTS.map(|onto| (from, onto)))
    {
        let [mut source, mut twin] =
            [(); 2].map(|()| Model::new(new_tree(from, None, 0.25), 1, 80));
        let mut other = Model::new(new_tree(onto, None, 0.0), 2, 200);
        for _ in 0..60 {
            [&mut source, &mut twin, &mut other]
                .into_iter()
                .for_each(|model| _ = model.edit());
        }
        other.tree.copy_from(&source.tree).unwrap();
        twin.tree = other.tree;
        for _ in 0..60 {
            assert_eq!(bytes_of(&twin.tree), bytes_of(&source.tree));
            assert_eq!(
                digest_of_searches(&twin.tree, 0),
                digest_of_searches(&source.tree, 0)
            );
            [&mut source, &mut twin]
                .into_iter()
                .for_each(|model| _ = model.edit());
        }
        twin.check_bodies();
    }
}

#[test]
fn bodies_of_one_group_never_pair() {
    for mut tree in every_tree(0.0) {
        let mut random = Random(3);
        let boxes: Vec<_> = (0..300).map(|_| random.unit_box(6.0)).collect();
        let groups: Vec<u64> = (0..300)
            .map(|_| random.pick(&[0, 0, 1, 2, 1 << 63]))
            .collect();
        let (mut bodies, mut ids) = (NewBodies::new(&boxes), vec![Id::default(); 300]);
        bodies.groups = &groups;
        tree.insert_batch(&bodies, &mut ids).unwrap();
        let is_pair = |a: usize, b: usize| {
            boxes[a].overlaps(&boxes[b]) && (groups[a] == 0 || groups[a] != groups[b])
        };
        let expected: Vec<[Id; 2]> = (0..300)
            .flat_map(|a| (a + 1..300).map(move |b| (a, b)))
            .filter_map(|(a, b)| is_pair(a, b).then_some([ids[a], ids[b]]))
            .collect();
        tree.restore(&bytes_of(&tree)).unwrap();
        tree.update_pairs().unwrap();
        assert!(
            tree.began_pairs()
                .iter()
                .map(|pair| pair.ids)
                .eq(expected.iter().copied())
        );

        // Across two trees, each body without a group also meets its own copy.
        let across = tree.find_pairs_with(&tree.try_clone().unwrap(), PairSearch::ALL, &mut []);
        let ungrouped = groups.iter().filter(|&&group| group == 0).count();
        assert_eq!(across.unwrap().count, 2 * expected.len() + ungrouped);
    }
}

#[test]
fn a_change_of_group_begins_or_ends_a_pair_and_dies_with_its_body() {
    for mut tree in every_tree(0.0) {
        let ids = build(&mut tree, &[cube(0.0, 1.0); 2]);
        for (groups, events) in [
            ([0, 0], [1, 0]),
            ([5, 5], [0, 1]),
            ([5, 6], [1, 0]),
            ([6, 6], [0, 1]),
        ] {
            tree.set_groups(&ids, &groups).unwrap();
            tree.update_pairs().unwrap();
            assert_eq!([tree.began_pairs().len(), tree.ended_pairs().len()], events);
        }
        tree.remove(ids[0]).unwrap();
        tree.update_pairs().unwrap();
        let next = tree.insert(&cube(0.0, 1.0), 0).unwrap();
        assert_eq!(
            (next.index(), tree.get(next).unwrap().group),
            (ids[0].index(), 0)
        );
        assert_eq!(pairs(&tree, PairSearch::ALL).len(), 1);
    }
}

#[test]
fn a_move_has_its_own_margin_and_says_whether_it_replaced_the_box() {
    for mut tree in every_tree(0.25) {
        let boxes = [cube(0.0, 1.0); 2];
        let (mut bodies, mut ids) = (NewBodies::new(&boxes), [Id::default(); 2]);
        bodies.margins = &[2.0, 0.0];
        tree.insert_batch(&bodies, &mut ids).unwrap();
        assert_eq!(
            ids.map(|id| tree.get(id).unwrap().bounds),
            [cube(-2.0, 3.0), cube(0.0, 1.0)]
        );
        tree.clear_moved();

        let (boxes, mut replaced) = ([cube(1.0, 2.0); 2], [true, false]);
        let mut moves = Moves::new(&ids, &boxes);
        moves.margins = &[2.0, 0.5];
        tree.move_batch_with(&moves, &mut replaced).unwrap();
        assert_eq!(
            [replaced, ids.map(|id| tree.get(id).unwrap().moved)],
            [[false, true]; 2]
        );
        assert_eq!(tree.get(ids[1]).unwrap().bounds, cube(0.5, 2.5));

        assert_eq!(
            tree.move_body_with(ids[1], &cube(1.25, 2.0), None, None),
            Ok(false)
        );
        assert_eq!(
            tree.move_body_with(ids[1], &cube(1.25, 2.0), None, Some(0.0)),
            Ok(true)
        );
        assert_eq!(tree.get(ids[1]).unwrap().bounds, cube(1.25, 2.0));
        assert_eq!(
            tree.move_body_with(ids[1], &boxes[0], None, Some(-1.0)),
            Err(Error::InvalidArgument)
        );
    }
}

#[test]
fn indices_stay_below_the_most_bodies_that_lived_at_once() {
    let (mut tree, mut random) = (new_tree(Layout::Wide, None, 0.0), Random(4));
    let mut ids = build(&mut tree, &[cube(0.0, 1.0); 50]);
    for _ in 0..500 {
        let at = random.below(50);
        tree.remove(ids[at]).unwrap();
        ids[at] = tree.insert(&cube(0.0, 1.0), 0).unwrap();
    }
    assert!(
        crate::scene::sorted(ids.iter().map(|id| id.index()))
            .into_iter()
            .eq(0..50)
    );
}

#[test]
fn each_kind_of_batch_names_its_bad_row() {
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let (good, bad) = (
        [cube(0.0, 1.0); 3],
        [cube(0.0, 1.0), cube(0.0, 1.0), cube(1.0, f32::NAN)],
    );
    let ids = build(&mut tree, &good);
    let stale = [ids[0], Id(0), ids[2]];
    let mut rays = [Ray::new([0.0; 3], [1.0; 3], 1.0); 3];
    rays[1].direction[0] = f32::NAN;
    let mut negative = Moves::new(&ids, &good);
    negative.margins = &[-1.0, 0.0, 0.0];
    macro_rules! assert_refused {
        ($call:expr, $row:expr) => {
            assert!($call.is_err());
            assert_eq!(tree.bad_row(), $row);
        };
    }
    assert_refused!(
        tree.insert_batch(&NewBodies::new(&bad), &mut [Id(0); 3]),
        Some(2)
    );
    assert_refused!(
        tree.move_batch_with(&Moves::new(&stale, &good), &mut []),
        Some(1)
    );
    assert_refused!(tree.move_batch_with(&negative, &mut []), Some(0));
    assert_refused!(tree.remove_batch(&[ids[0], ids[1], ids[0]]), Some(2));
    assert_refused!(tree.set_groups(&stale, &[1; 3]), Some(1));
    assert_refused!(tree.set_groups(&ids, &[1; 2]), None);
    assert_refused!(
        tree.query_batch((&bad).into(), None, &mut [], &mut [0; 4]),
        Some(2)
    );
    assert_refused!(
        tree.cast_batch::<Ray>(
            (&rays).into(),
            CastMode::Any,
            None,
            &mut [CastHit::default(); 3],
            &mut [0; 4]
        ),
        Some(1)
    );
    tree.touch(&ids).unwrap();
    assert_eq!(tree.bad_row(), None);
}
