//! Giving back memory that has long gone unused.
//!
//! It is no part of a tree's state: no result depends on it, and no copy or snapshot holds it.

/// Needs are compared over spans of this many steps, about seven seconds. Memory comes back after
/// one or two spans, and a need that recurs within one never allocates again.
const STEPS_PER_SPAN: u32 = 400;
/// Where no step is ended, one is taken to pass with an edit for each body, or with this many.
const FEWEST_EDITS_PER_STEP: usize = 16;
/// Less than this is not worth an allocation.
const SMALLEST_GAIN: u64 = 64 << 10;

/// What a tree's memory is for.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    pub(super) bodies: usize,
    pub(super) pairs: usize,
    pub(super) events: usize,
}

impl Need {
    fn raise(&mut self, other: Self) {
        self.bodies = self.bodies.max(other.bodies);
        self.pairs = self.pairs.max(other.pairs);
        self.events = self.events.max(other.events);
    }

    /// Roughly, with the room to work in.
    fn bytes(self) -> u64 {
        200 * self.bodies as u64 + 50 * self.pairs as u64 + 70 * self.events as u64
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// The most bodies that the caller has reserved room for.
    pub(super) reserved: usize,
    /// The greatest need of this span.
    lately: Need,
    /// The greatest need of earlier spans, since memory was last given back.
    held: Need,
    steps: u32,
    edits: usize,
}

impl Usage {
    pub(super) fn note_need(&mut self, need: Need) {
        self.lately.raise(need);
    }

    /// Counts edits that left so many bodies. It returns whether they make a step.
    #[inline(always)]
    pub(super) fn note_edits(&mut self, count: usize, bodies: usize) -> bool {
        self.lately.bodies = self.lately.bodies.max(bodies);
        self.edits += count;
        self.edits >= bodies.max(FEWEST_EDITS_PER_STEP)
    }

    /// Counts a step. Once a whole span has needed less than half of what is held, it returns that
    /// span's need.
    pub(super) fn end_step(&mut self) -> Option<Need> {
        (self.steps, self.edits) = (self.steps + 1, 0);
        if self.steps < STEPS_PER_SPAN {
            return None;
        }
        let mut need = std::mem::take(&mut self.lately);
        need.bodies = need.bodies.max(self.reserved);
        self.steps = 0;
        self.held.raise(need);
        let has_spare = self.held.bytes() > 2 * need.bytes() + SMALLEST_GAIN;
        has_spare.then(|| {
            self.held = need;
            need
        })
    }
}
