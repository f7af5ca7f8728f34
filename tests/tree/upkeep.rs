//! What upkeep may cost, measured in nodes and bytes and never in time.

use crate::{
    games::{Game, Games, translated},
    player::{Calls, Ending, Player},
    scene::{Random, build, bytes_of, new_tree},
};
use boxbone::tree::{Aabb, Id, Layout, Tree};
use std::{collections::HashSet, ops::ControlFlow};

fn game(name: &str, scale: f32) -> Game {
    let mut games = Games {
        random: Random(1),
        scale,
    };
    let mut all = games.usual().into_iter().chain(games.awkward());
    all.find(|game| game.name == name).unwrap()
}

pub fn node_boxes(tree: &Tree) -> HashSet<[[u32; 3]; 2]> {
    let mut boxes = HashSet::new();
    tree.walk(|node| {
        if node.body.is_none() {
            boxes.insert([node.bounds.min, node.bounds.max].map(|corner| corner.map(f32::to_bits)));
        }
        ControlFlow::Continue(())
    });
    boxes
}

/// How many nodes with new boxes an edit leaves.
fn new_nodes(tree: &mut Tree, edit: impl FnOnce(&mut Tree)) -> usize {
    let before = node_boxes(tree);
    edit(tree);
    node_boxes(tree).difference(&before).count()
}

#[test]
fn a_caller_who_ends_steps_of_a_usual_size_sees_no_single_edit_rebuild() {
    let mut random = Random(2);
    let boxes: Vec<Aabb> = (0..600).map(|_| random.unit_box(14.0)).collect();
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let mut ids = build(&mut tree, &boxes);
    for (id, bounds) in ids.iter().zip(&boxes) {
        tree.move_body(*id, bounds, None).unwrap();
    }
    tree.clear_moved();
    let mut most_at_an_end = 0;
    for edit in 0..12_000 {
        let body = random.below(ids.len());
        let to = translated(
            &tree.get(ids[body]).unwrap().bounds,
            random.point(-1.0, 1.0),
        );
        let changed = new_nodes(&mut tree, |tree| {
            if edit % 2 == 0 {
                tree.move_body(ids[body], &to, None).unwrap();
            } else {
                tree.remove(ids[body]).unwrap();
                ids[body] = tree.insert(&to, 0).unwrap();
            }
        });
        // The old path shrinks, and each node of the new one may split.
        assert!(
            changed <= 3 * tree.stats().height,
            "{changed} at edit {edit}"
        );
        if edit % 400 == 399 {
            most_at_an_end = most_at_an_end.max(new_nodes(&mut tree, Tree::clear_moved));
        }
    }
    // The rebuilds that those edits called for waited for the ends of the steps.
    assert!(most_at_an_end > 50);
}

#[test]
fn a_step_with_few_changes_rebuilds_a_small_part_of_a_large_tree() {
    let mut player = Player::new(
        game("stroll", 1.0),
        Layout::Wide,
        Calls::Single,
        Ending::Nothing,
    );
    player.tree.clear_moved();
    // The whole tree gets worse in this time, but a step of 20 moves may rebuild only 2,048 entries.
    let rebuilt = (0..2000).map(|frame| {
        player.play_frame(frame);
        new_nodes(&mut player.tree, Tree::clear_moved)
    });
    let most = rebuilt.max().unwrap();
    assert!((100..=2048 / 4).contains(&most), "{most}");
    assert!(player.tree.stats().nodes > 3 * 2048 / 4);
}

#[test]
fn rollback_repeats_upkeep_exactly() {
    for name in ["arena", "swarm", "streaming", "giants", "teleporting"] {
        for (calls, ending) in [
            (Calls::Batch, Ending::UpdatePairs),
            (Calls::Single, Ending::Nothing),
        ] {
            let [mut straight, mut restored] =
                [(); 2].map(|()| Player::new(game(name, 0.1), Layout::Wide, calls, ending));
            for frame in 0..straight.game.frames.min(100) {
                straight.play_frame(frame);
                restored.play_frame(frame);
                if frame % 7 == 0 {
                    restored.tree.restore(&bytes_of(&restored.tree)).unwrap();
                }
            }
            assert!(
                bytes_of(&straight.tree) == bytes_of(&restored.tree),
                "{name}"
            );
        }
    }
}

#[test]
fn shifting_the_origin_makes_no_body_a_stray() {
    let mut random = Random(3);
    let boxes: Vec<Aabb> = (0..500).map(|_| random.unit_box(14.0)).collect();
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    build(&mut tree, &boxes);
    tree.shift_origin([100.0, 0.0, 0.0]).unwrap();
    tree.clear_moved();
    let stand_still = |tree: &mut Tree| {
        for body in tree.bodies().collect::<Vec<_>>() {
            tree.move_body(body.id, &body.bounds, None).unwrap();
        }
    };
    assert_eq!(new_nodes(&mut tree, stand_still), 0);
}

/// A level with a crowd of 1,000 high above it, and the crowd's ids.
fn level_with_a_crowd(random: &mut Random) -> (Tree, Vec<Id>) {
    let mut boxes: Vec<Aabb> = (0..1000)
        .map(|_| translated(&random.unit_box(20.0), [0.0, 500.0, 0.0]))
        .collect();
    boxes.extend((0..70_000).map(|_| random.unit_box(130.0)));
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let mut ids = build(&mut tree, &boxes);
    // The level settles a little, so that a rebuild there would give other nodes.
    boxes
        .iter_mut()
        .for_each(|bounds| *bounds = translated(bounds, random.point(-0.05, 0.05)));
    tree.move_batch(&ids, (&boxes).into(), Default::default())
        .unwrap();
    ids.truncate(1000);
    tree.clear_moved();
    (tree, ids)
}

fn is_in_level([_, max]: &[[u32; 3]; 2]) -> bool {
    f32::from_bits(max[1]) < 200.0
}

/// Moves each body, and returns the boxes of the nodes that the end of the step made.
fn rebuilt_by_step(
    tree: &mut Tree,
    ids: &[Id],
    mut by: impl FnMut() -> [f32; 3],
) -> Vec<[[u32; 3]; 2]> {
    let boxes: Vec<Aabb> = ids
        .iter()
        .map(|&id| translated(&tree.get(id).unwrap().bounds, by()))
        .collect();
    tree.move_batch(ids, (&boxes).into(), Default::default())
        .unwrap();
    let before = node_boxes(tree);
    tree.clear_moved();
    node_boxes(tree).difference(&before).copied().collect()
}

#[test]
fn only_the_branch_that_got_worse_is_rebuilt() {
    let mut random = Random(4);
    let (mut tree, crowd) = level_with_a_crowd(&mut random);
    let (mut rebuilds, mut in_the_level) = (0, 0);
    for _ in 0..200 {
        let rebuilt = rebuilt_by_step(&mut tree, &crowd, || random.point(-0.6, 0.6));
        rebuilds += usize::from(!rebuilt.is_empty());
        in_the_level += rebuilt.iter().filter(|bounds| is_in_level(bounds)).count();
    }
    // The root's first par is for the level. Learning the crowd's may take its upper nodes once.
    assert!(
        rebuilds >= 10 && 5 * in_the_level < tree.stats().nodes,
        "{rebuilds} {in_the_level}"
    );
}

#[test]
fn a_tree_that_gets_no_worse_is_left_alone_however_much_it_moves() {
    let (mut tree, crowd) = level_with_a_crowd(&mut Random(5));
    let rebuilt = (0..200).map(|step| {
        let by = [if step % 2 == 0 { 0.01 } else { -0.01 }; 3];
        rebuilt_by_step(&mut tree, &crowd, || by)
            .iter()
            .filter(|bounds| !is_in_level(bounds))
            .count()
    });
    // A par is a mean of random probes, so there can be false alarms. The crowd has about 200 nodes.
    let nodes: usize = rebuilt.sum();
    assert!(nodes < 1000, "{nodes}");
}

#[test]
fn a_shift_by_nothing_changes_nothing() {
    let [mut still, mut shifted] = [(); 2].map(|()| {
        Player::new(
            game("arena", 0.1),
            Layout::Wide,
            Calls::Batch,
            Ending::ClearMoved,
        )
    });
    for frame in 0..100 {
        still.play_frame(frame);
        shifted.shift_origin([0.0; 3]);
        shifted.play_frame(frame);
    }
    assert!(bytes_of(&still.tree) == bytes_of(&shifted.tree));
}

#[test]
fn depth_gives_the_bodies_of_a_flat_game_no_more_slack() {
    let mut random = Random(6);
    let mut deep = || {
        let Aabb { min, max } = random.unit_box(100.0);
        Aabb::new([min[0], min[1], -1000.0], [max[0], max[1], 1000.0])
    };
    let boxes: Vec<Aabb> = (0..2000).map(|_| deep()).collect();
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let ids = build(&mut tree, &boxes);
    let fresh = tree.stats().internal_area;
    // Too few moves for a check, so only inserting them again can keep the nodes small.
    for &id in &ids[..100] {
        tree.move_body(id, &deep(), None).unwrap();
    }
    assert!(tree.stats().internal_area < 1.1 * fresh);
}
