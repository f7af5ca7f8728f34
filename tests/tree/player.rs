//! Plays a game on a tree, in each of the ways that engines drive one.

use crate::{
    games::{Change, Game},
    scene::{build, new_tree},
};
use boxbone::tree::{Aabb, Id, Layout, Strided, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calls {
    Single,
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    UpdatePairs,
    ClearMoved,
    Nothing,
}

pub struct Player {
    pub game: Game,
    pub tree: Tree,
    ids: Vec<Id>,
    calls: Calls,
    ending: Ending,
}

impl Player {
    pub fn new(game: Game, layout: Layout, calls: Calls, ending: Ending) -> Self {
        let mut tree = new_tree(layout, None, 0.0);
        let present: Vec<Aabb> = game.boxes.iter().flatten().copied().collect();
        let mut ids = match calls {
            Calls::Batch => build(&mut tree, &present),
            Calls::Single => {
                let backward = present
                    .iter()
                    .rev()
                    .map(|bounds| tree.insert(bounds, 0).unwrap());
                backward.collect::<Vec<_>>().into_iter().rev().collect()
            }
        };
        ids.resize(game.boxes.len(), Id(0));
        let mut player = Self {
            game,
            tree,
            ids,
            calls,
            ending,
        };
        player.end_step();
        player
    }

    pub fn end_step(&mut self) {
        match self.ending {
            Ending::UpdatePairs => self.tree.update_pairs().unwrap(),
            Ending::ClearMoved => self.tree.clear_moved(),
            Ending::Nothing => {}
        }
    }

    /// Returns the new boxes.
    pub fn play_frame(&mut self, frame: usize) -> Vec<Aabb> {
        let (mut changed, mut batch_ids, mut batch) = (vec![], vec![], vec![]);
        for (body, change) in (self.game.rule)(frame, &self.game.boxes) {
            let (id, place) = (&mut self.ids[body], &mut self.game.boxes[body]);
            if place.take().is_some() && !matches!(change, Change::Move(_)) {
                self.tree.remove(*id).unwrap();
            }
            match change {
                Change::Move(to) if self.calls == Calls::Batch => {
                    batch_ids.push(*id);
                    batch.push(to);
                }
                Change::Move(to) => self.tree.move_body(*id, &to, None).unwrap(),
                Change::Replace(to) => *id = self.tree.insert(&to, 0).unwrap(),
                Change::Remove => {}
            }
            if let Change::Move(to) | Change::Replace(to) = change {
                changed.push(*place.insert(to));
            }
        }
        self.tree
            .move_batch(&batch_ids, (&batch).into(), Strided::default())
            .unwrap();
        self.end_step();
        changed
    }
}
