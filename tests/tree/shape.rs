//! Trees stay well shaped in every scene, however they are driven, with no upkeep calls.

use crate::{
    games::Games,
    player::{Calls, Ending, Player},
    scene::Random,
};
use boxbone::tree::Layout;

const CHECKS: usize = 10;

impl Player {
    /// The mean and the worst shape.
    fn play(mut self) -> (f64, f64) {
        let (frames, mut shapes) = (self.game.frames, vec![]);
        for frame in 0..frames {
            let changed = self.play_frame(frame);
            if (frame + 1) % (frames / CHECKS) == 0 {
                shapes.push(self.shape(&changed));
            }
        }
        self.tree.validate().unwrap();
        let mean = shapes.iter().sum::<f64>() / shapes.len() as f64;
        (mean, shapes.into_iter().fold(0.0, f64::max))
    }
}

/// Plays every scene, and checks the worst shape and the geometric mean of the mean shapes.
fn check(seed: u64, scale: f32, layout: Layout, calls: Calls, ending: Ending) {
    let (worst_allowed, mean_allowed) = if layout == Layout::Wide {
        (2.0, 1.35)
    } else {
        (4.0, 2.0)
    };
    let mut games = Games {
        random: Random(seed),
        scale,
    };
    let (mut logs, mut report, mut worst_of_all) = (vec![], String::new(), 0.0);
    for game in games.usual().into_iter().chain(games.awkward()) {
        let name = game.name;
        let (mean, worst) = Player::new(game, layout, calls, ending).play();
        report += &format!("{name} {mean:.2} {worst:.2}, ");
        logs.push(mean.ln());
        worst_of_all = worst.max(worst_of_all);
    }
    let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    println!(
        "{layout:?} {calls:?} {ending:?}, seed {seed}, scale {scale}: {report}all {mean:.2} {worst_of_all:.2}"
    );
    assert!(worst_of_all <= worst_allowed && mean <= mean_allowed);
}

#[test]
fn batches_that_end_with_clear_moved() {
    check(1, 0.2, Layout::Wide, Calls::Batch, Ending::ClearMoved);
}

#[test]
fn single_calls_that_end_with_update_pairs() {
    check(2, 0.15, Layout::Wide, Calls::Single, Ending::UpdatePairs);
}

#[test]
fn batches_with_no_end() {
    check(3, 0.2, Layout::Wide, Calls::Batch, Ending::Nothing);
}

#[test]
fn single_calls_with_no_end() {
    check(4, 0.2, Layout::Wide, Calls::Single, Ending::Nothing);
}

#[test]
fn single_calls_with_one_end_at_load() {
    check(9, 0.2, Layout::Wide, Calls::Single, Ending::OnlyAtLoad);
}

#[test]
fn binary_trees_by_volume() {
    check(
        5,
        0.05,
        Layout::BinaryVolume,
        Calls::Single,
        Ending::ClearMoved,
    );
}

#[test]
fn binary_trees_by_height() {
    check(
        6,
        0.05,
        Layout::BinaryHeight,
        Calls::Single,
        Ending::ClearMoved,
    );
}

#[test]
#[ignore = "takes minutes"]
fn full_sized_scenes_driven_in_every_way() {
    let ways = [Ending::ClearMoved, Ending::Nothing]
        .map(|ending| [(Calls::Batch, ending), (Calls::Single, ending)]);
    for (seed, scale) in [(7, 1.0), (8, 2.5)] {
        for (calls, ending) in ways.concat() {
            check(seed, scale, Layout::Wide, calls, ending);
        }
    }
}
