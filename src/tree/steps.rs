//! What follows each edit and each step: upkeep, and giving back memory.

use super::{
    handle::{Tree, on_layout},
    nodes::{Edits, Occasion},
    usage::Need,
};

impl Tree {
    /// For a call that inserted, moved or removed so many bodies.
    #[inline(always)]
    pub(super) fn after_edits(&mut self, count: usize) {
        let bodies = on_layout!(&mut self.bvh, |bvh| {
            bvh.keep_up(Occasion::AfterEdit);
            bvh.records.live()
        });
        if self.usage.note_edits(count, bodies) {
            self.count_step();
        }
    }

    pub(super) fn after_step(&mut self) {
        on_layout!(&mut self.bvh, |bvh| bvh.keep_up(Occasion::EndOfStep));
        self.count_step();
    }

    /// Gives back memory, if it is time to.
    #[inline(never)]
    pub(super) fn count_step(&mut self) {
        self.note_need();
        if let Some(need) = self.usage.end_step() {
            on_layout!(&mut self.bvh, |bvh| bvh
                .shrink_to(need.bodies, self.usage.reserved));
            self.kept.shrink_to(need.pairs, need.events);
        }
    }

    pub(super) fn note_need(&mut self) {
        self.usage.note_need(Need {
            bodies: self.len(),
            pairs: self.kept.pairs().len(),
            events: self.kept.event_count(),
        });
    }
}
