//! What one check leaves for the next.

use super::policy::{self, Counts};
use crate::{
    Aabb, Error,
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
    this_step: Counts,
    /// How many edits the caller has lately made in one step, or 0 once a check was overdue.
    pub(super) usual_step: u32,
    /// The most bodies at any check since the root was made.
    most_bodies: u32,
    /// The girth of the root's box when it was made.
    first_girth: f32,
}

impl History {
    /// Takes in the edits since the last check. It returns whether a load has just ended.
    pub(super) fn note_check(&mut self, edits: Counts, bodies: usize, occasion: Occasion) -> bool {
        self.credit = policy::credit_after(self.credit, edits.total());
        self.most_bodies = self.most_bodies.max(bodies as u32);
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

    pub(super) fn note_new_root(&mut self, bounds: &Aabb, bodies: usize) {
        // Adding zero leaves one of the two zeros.
        (self.most_bodies, self.first_girth) = (bodies as u32, bounds.girth() + 0.0);
    }

    /// For a load that is in the new nodes already.
    pub(super) fn forget_insertions(&mut self) {
        self.this_step.insertions = 0;
    }

    pub(super) fn has_shrunk(&self, bounds: &Aabb, bodies: usize) -> bool {
        policy::has_shrunk(
            [bodies, self.most_bodies as usize],
            [bounds.girth(), self.first_girth],
        )
    }

    pub(super) fn save(&self, out: &mut Writer) {
        out.u32(self.credit.cast_unsigned());
        out.u32(self.this_step.insertions);
        out.u32(self.this_step.moves_and_removals);
        out.u32(self.usual_step);
        out.u32(self.most_bodies);
        out.u32(self.first_girth.to_bits());
    }

    pub(super) fn load(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            credit: reader.u32()?.cast_signed(),
            this_step: Counts {
                insertions: reader.u32()?,
                moves_and_removals: reader.u32()?,
            },
            usual_step: reader.u32()?,
            most_bodies: reader.u32()?,
            first_girth: f32::from_bits(reader.u32()?),
        })
    }
}
