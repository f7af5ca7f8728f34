//! What one check leaves for the next.

use super::policy::{self, Counts, Scene};
use crate::{
    Error,
    tree::{
        bytes::{Reader, Writer},
        nodes::Occasion,
    },
};

#[derive(Clone, Copy, Default)]
pub(super) struct History {
    /// The entries that may still be rebuilt. It is negative after a rebuild on credit.
    pub(super) credit: i32,
    /// The edits that checks have seen since the caller ended a step.
    pub(super) this_step: Counts,
    /// How many edits the caller has lately made in one step, or 0 once a check was overdue.
    pub(super) usual_step: u32,
    /// The scene when the root was made, with the most bodies at any check since.
    scene: Scene,
    /// The edits since the root was made.
    age: u32,
}

impl History {
    /// Takes in the edits since the last check. It returns whether a load has just ended.
    pub(super) fn note_check(&mut self, edits: Counts, bodies: usize, occasion: Occasion) -> bool {
        self.credit = policy::credit_after(self.credit, edits.total());
        self.scene.bodies = self.scene.bodies.max(bodies as u32);
        self.age = self.age.saturating_add(edits.total());
        self.this_step = self.this_step.plus(edits);
        if occasion == Occasion::AfterEdit {
            self.usual_step = 0;
            return policy::is_load(edits, bodies);
        }
        let step = std::mem::take(&mut self.this_step);
        let is_load = policy::is_load(step, bodies);
        if !is_load {
            self.usual_step = policy::usual_step_after(self.usual_step, step.total(), bodies);
        }
        is_load
    }

    pub(super) fn note_new_root(&mut self, scene: Scene) {
        (self.scene, self.age) = (scene, 0);
    }

    pub(super) fn is_par_stale(&self, now: Scene) -> bool {
        policy::is_par_stale(self.scene, now, self.age)
    }

    pub(super) fn waits_for_removals(&self, now: Scene) -> bool {
        policy::waits_for_removals(self.scene, now)
    }

    pub(super) fn save(&self, out: &mut Writer) {
        out.u32(self.credit.cast_unsigned());
        out.u32(self.this_step.insertions);
        out.u32(self.this_step.moves_and_removals);
        out.u32(self.usual_step);
        out.u32(self.scene.bodies);
        // Adding zero leaves one of the two zeros. Which a node's box has depends on its history.
        out.u32((self.scene.girth + 0.0).to_bits());
        out.u32(self.scene.height);
        out.u32(self.age);
    }

    pub(super) fn load(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            credit: reader.u32()?.cast_signed(),
            this_step: Counts {
                insertions: reader.u32()?,
                moves_and_removals: reader.u32()?,
            },
            usual_step: reader.u32()?,
            scene: Scene {
                bodies: reader.u32()?,
                girth: f32::from_bits(reader.u32()?),
                height: reader.u32()?,
            },
            age: reader.u32()?,
        })
    }
}
