//! Which bodies stray step after step, and which of those live apart as *fast movers*.
//!
//! Time is counted in *rounds*, from one check to the next.

use super::policy::{self, Round, STRAYS_IN_A_ROW};
use crate::{
    Allocator, Buffer, Error,
    tree::{
        bytes::{Reader, Writer, require},
        copy::copy_fields,
        room::make_room,
    },
};

/// The round of a body's last stray, above the number of rounds in a row that had one.
#[derive(Clone, Copy)]
struct Pace(u32);

impl Pace {
    const NONE: Self = Self(0);
    /// The streak of a fast mover. No other body's gets so long.
    const FAST: u32 = STRAYS_IN_A_ROW;
    const STREAKS: u32 = (Self::FAST + 1).next_power_of_two();

    #[inline(always)]
    fn new(round: u32, streak: u32) -> Self {
        Self(round.wrapping_mul(Self::STREAKS) | streak)
    }

    #[inline(always)]
    fn streak(self) -> u32 {
        self.0 % Self::STREAKS
    }

    #[inline(always)]
    fn age(self, round: u32) -> u32 {
        Self::new(round, Self::STREAKS - 1).0.wrapping_sub(self.0) / Self::STREAKS
    }

    /// Whether it can make a difference in this round or a later one.
    fn matters(self, round: u32) -> bool {
        self.streak() == Self::FAST || self.streak() > 0 && self.age(round) <= 1
    }
}

pub(crate) struct Paces {
    /// By record. Those past the end have not strayed.
    table: Buffer<Pace>,
    fast_movers: u32,
    /// The insertions and removals in their subtree since it was last built.
    wear: u32,
    round: u32,
    /// Whether the last check had no changes.
    was_idle: bool,
    now: Round,
    last: Round,
}

copy_fields!([] Paces, [table], [fast_movers, wear, round, was_idle, now, last]);

impl Paces {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            table: Buffer::new(allocator),
            fast_movers: 0,
            wear: 0,
            round: 0,
            was_idle: false,
            now: Round::default(),
            last: Round::default(),
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.table.allocated_bytes()
    }

    /// Becomes as new, but keeps its memory.
    pub(super) fn forget(&mut self) {
        let new = Self::new(self.table.allocator());
        self.table = std::mem::replace(self, new).table;
        self.table.clear();
    }

    pub(super) fn shrink(&mut self) {
        let last = self.table.iter().rposition(|pace| pace.matters(self.round));
        self.table.truncate(last.map_or(0, |last| last + 1));
        self.table.shrink_to(0);
    }

    #[inline(always)]
    pub(crate) fn fast_movers(&self) -> usize {
        self.fast_movers as usize
    }

    #[inline(always)]
    pub(crate) fn is_fast(&self, body: u32) -> bool {
        self.fast_movers > 0 && self.pace(body).streak() == Pace::FAST
    }

    #[inline(always)]
    fn pace(&self, body: u32) -> Pace {
        *self.table.get(body as usize).unwrap_or(&Pace::NONE)
    }

    /// Makes room to follow so many records, if the last round calls for that.
    #[inline(always)]
    fn is_following(&mut self, records: u32) -> bool {
        policy::follows_paces(self.last.strays, self.fast_movers) && self.cover(records).is_ok()
    }

    #[inline(always)]
    fn cover(&mut self, records: u32) -> Result<(), Error> {
        make_room(&mut self.table, records as usize)?;
        self.table.resize(records as usize, Pace::NONE)
    }

    /// Counts a stray among so many `records` and living `bodies`. It returns whether that body
    /// belongs with the fast movers, of which it is not one before [`Self::join`].
    #[inline(always)]
    pub(crate) fn note_stray(&mut self, body: u32, records: u32, bodies: usize) -> bool {
        self.now.strays = self.now.strays.saturating_add(1);
        if !self.is_following(records) {
            return false;
        }
        let pace = &mut self.table[body as usize];
        let streak = match (pace.streak(), pace.age(self.round)) {
            (Pace::FAST, _) => Pace::FAST,
            (streak, 0) => streak.max(1),
            (streak, 1) => streak + 1,
            _ => 1,
        };
        let (was_fast, is_fast) = (pace.streak() == Pace::FAST, streak == Pace::FAST);
        *pace = Pace::new(self.round, streak - u32::from(is_fast & !was_fast));
        self.now.fast_strays = self.now.fast_strays.saturating_add(is_fast.into());
        was_fast || is_fast && policy::admits_fast_movers(self.last, self.fast_movers, bodies)
    }

    /// For a body whose stray was just counted.
    pub(crate) fn join(&mut self, body: u32) {
        self.table[body as usize] = Pace::new(self.round, Pace::FAST);
        self.fast_movers += 1;
        self.wear = self.wear.saturating_add(1);
    }

    /// For a fast mover that has been taken out of the subtree.
    pub(crate) fn leave(&mut self, body: u32) {
        self.table[body as usize] = Pace::NONE;
        self.fast_movers -= 1;
        self.wear = self.wear.saturating_add(1);
    }

    /// For fast movers that have no subtree any more. Each joins a new one if it strays next round.
    pub(crate) fn disband(&mut self) {
        if self.fast_movers > 0 {
            for pace in self
                .table
                .iter_mut()
                .filter(|pace| pace.streak() == Pace::FAST)
            {
                *pace = Pace::new(self.round, Pace::FAST - 1);
            }
        }
        (self.fast_movers, self.wear) = (0, 0);
    }

    pub(crate) fn is_worn(&self) -> bool {
        policy::are_fast_movers_worn(self.wear, self.fast_movers)
    }

    pub(crate) fn note_rebuilt(&mut self) {
        self.wear = 0;
    }

    /// Takes in a check of so many changes. It returns whether it is time to look for fast movers
    /// that have settled. A caller may end each step twice, so a lone idle check is not a round.
    pub(super) fn end_round(&mut self, changes: u32) -> bool {
        let was_idle = std::mem::replace(&mut self.was_idle, changes == 0);
        if changes == 0 && !was_idle {
            return false;
        }
        self.last = Round {
            changes,
            ..std::mem::take(&mut self.now)
        };
        self.round = self.round.wrapping_add(1);
        self.fast_movers > 0 && self.round.is_multiple_of(policy::ROUNDS_PER_REVIEW)
    }

    /// Whether a fast mover should go back among the other bodies.
    pub(crate) fn has_settled(&self, body: u32) -> bool {
        policy::has_settled(
            self.pace(body).age(self.round),
            self.last.changes,
            self.fast_movers,
        )
    }

    pub(super) fn save(&self, out: &mut Writer) {
        let counts = [self.wear, self.round, self.was_idle.into()];
        let rounds = [
            self.now.strays,
            self.now.fast_strays,
            self.last.changes,
            self.last.strays,
            self.last.fast_strays,
        ];
        counts.iter().chain(&rounds).for_each(|&word| out.u32(word));
        let paces = || {
            (0..)
                .zip(self.table.iter())
                .filter(|(_, pace)| pace.matters(self.round))
        };
        out.u32(paces().count() as u32);
        for (body, pace) in paces() {
            out.u32(body);
            out.u32(pace.0);
        }
    }

    /// The tree must check that the fast movers are the bodies of their subtree.
    pub(super) fn load(&mut self, reader: &mut Reader, records: u32) -> Result<(), Error> {
        (self.wear, self.round, self.was_idle) = (reader.u32()?, reader.u32()?, reader.flag()?);
        (self.now.strays, self.now.fast_strays) = (reader.u32()?, reader.u32()?);
        self.last = Round {
            changes: reader.u32()?,
            strays: reader.u32()?,
            fast_strays: reader.u32()?,
        };
        let mut next = 0;
        for _ in 0..reader.u32()? {
            let (body, pace) = (reader.u32()?, Pace(reader.u32()?));
            require((next..records).contains(&body) && pace.matters(self.round))?;
            self.cover(records)?;
            (self.table[body as usize], next) = (pace, body + 1);
            self.fast_movers += u32::from(pace.streak() == Pace::FAST);
        }
        Ok(())
    }
}
