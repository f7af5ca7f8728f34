//! What upkeep may cost, measured in nodes and bytes and never in time.

use crate::{
    games::{Game, Games},
    player::{Calls, Ending, Player},
    scene::{Random, build, bytes_of, new_tree},
};
use boxbone::tree::{Aabb, Layout, Tree};
use std::{collections::HashSet, ops::ControlFlow};

fn game(name: &str, scale: f32) -> Game {
    let mut games = Games {
        random: Random(1),
        scale,
    };
    let mut all = games.usual().into_iter().chain(games.awkward());
    all.find(|game| game.name == name).unwrap()
}

fn node_boxes(tree: &Tree) -> HashSet<[[u32; 3]; 2]> {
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
fn once_steps_are_committed_no_single_edit_rebuilds() {
    let mut random = Random(2);
    let boxes: Vec<Aabb> = (0..600).map(|_| random.unit_box(14.0)).collect();
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let mut ids = build(&mut tree, &boxes);
    tree.clear_moved();
    for edit in 0..2000 {
        let (body, to) = (random.below(ids.len()), random.unit_box(14.0));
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
    }
    // The rebuild that those edits made due was waiting for the commit.
    assert!(new_nodes(&mut tree, Tree::clear_moved) > 50);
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
    // Every node falls due in this time, but a step of 20 moves may rebuild only 2,048 entries.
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
