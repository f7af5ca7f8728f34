//! Plays a game on a tree, in each of the ways that engines drive one.

use crate::{
    games::{Change, Game, translated},
    scene::{Random, build, new_tree},
};
use boxbone::tree::{Aabb, Id, Layout, Region, Strided, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calls {
    Single,
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    UpdatePairs,
    ClearMoved,
    /// Once after loading, and never again.
    OnlyAtLoad,
    Nothing,
}

pub struct Player {
    pub game: Game,
    pub tree: Tree,
    ids: Vec<Id>,
    calls: Calls,
    ending: Ending,
    /// Where the tree has its origin, in the game's coordinates.
    origin: [f32; 3],
}

impl Player {
    pub fn new(game: Game, layout: Layout, calls: Calls, ending: Ending) -> Self {
        Self::on(new_tree(layout, None, 0.0), game, calls, ending)
    }

    pub fn on(mut tree: Tree, game: Game, calls: Calls, ending: Ending) -> Self {
        let present: Vec<Aabb> = game.boxes.iter().flatten().copied().collect();
        let loaded: Vec<Id> = match calls {
            Calls::Batch => build(&mut tree, &present),
            Calls::Single => {
                let backward = present
                    .iter()
                    .rev()
                    .map(|bounds| tree.insert(bounds, 0).unwrap());
                backward.collect::<Vec<_>>().into_iter().rev().collect()
            }
        };
        let mut loaded = loaded.into_iter();
        let id_of = |bounds: &Option<Aabb>| bounds.and_then(|_| loaded.next()).unwrap_or_default();
        let ids = game.boxes.iter().map(id_of).collect();
        if ending == Ending::OnlyAtLoad {
            tree.clear_moved();
        }
        let mut player = Self {
            game,
            tree,
            ids,
            calls,
            ending,
            origin: [0.0; 3],
        };
        player.end_step();
        player
    }

    pub fn end_step(&mut self) {
        match self.ending {
            Ending::UpdatePairs => self.tree.update_pairs().unwrap(),
            Ending::ClearMoved => self.tree.clear_moved(),
            Ending::OnlyAtLoad | Ending::Nothing => {}
        }
    }

    pub fn shift_origin(&mut self, by: [f32; 3]) {
        self.tree.shift_origin(by.map(f64::from)).unwrap();
        self.origin = std::array::from_fn(|axis| self.origin[axis] + by[axis]);
    }

    /// Returns the bodies that have new boxes.
    pub fn play_frame(&mut self, frame: usize) -> Vec<Id> {
        let (mut changed, mut batch_ids, mut batch) = (vec![], vec![], vec![]);
        let local = |bounds| translated(&bounds, self.origin.map(|at| -at));
        for (body, change) in (self.game.rule)(frame, &self.game.boxes) {
            let (id, place) = (&mut self.ids[body], &mut self.game.boxes[body]);
            if place.take().is_some() && !matches!(change, Change::Move(_)) {
                self.tree.remove(*id).unwrap();
            }
            match change {
                Change::Move(to) if self.calls == Calls::Batch => {
                    batch_ids.push(*id);
                    batch.push(local(to));
                }
                Change::Move(to) => self.tree.move_body(*id, &local(to), None).unwrap(),
                Change::Replace(to) => *id = self.tree.insert(&local(to), 0).unwrap(),
                Change::Remove => {}
            }
            if let Change::Move(to) | Change::Replace(to) = change {
                *place = Some(to);
                changed.push(*id);
            }
        }
        self.tree
            .move_batch(&batch_ids, (&batch).into(), Strided::default())
            .unwrap();
        self.end_step();
        changed
    }

    /// The nodes that queries visit in the tree, over those that they visit in one just built from
    /// the same boxes. Half of the queries are at bodies that just changed. It has no noise.
    pub fn shape(&self, changed: &[Id]) -> f64 {
        let present: Vec<Aabb> = self.tree.bodies().map(|body| body.bounds).collect();
        let mut fresh = new_tree(self.tree.layout(), None, 0.0);
        build(&mut fresh, &present);
        let (mut random, mut visits) = (Random(1), [0, 0]);
        for query in 0..400 {
            let region = Region::Box(if query % 2 == 0 || changed.is_empty() {
                random.pick(&present)
            } else {
                self.tree.get(random.pick(changed)).unwrap().bounds
            });
            let found =
                [&self.tree, &fresh].map(|tree| tree.query(&region, None, &mut []).unwrap());
            assert_eq!(found[0].count, found[1].count, "{}", self.game.name);
            visits = [0, 1].map(|side| visits[side] + found[side].visits.nodes);
        }
        visits[0] as f64 / visits[1] as f64
    }
}
