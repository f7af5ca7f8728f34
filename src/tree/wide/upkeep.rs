//! What a wide tree remembers for its upkeep.

use super::accounts::Accounts;
use crate::{
    Aabb, Allocator, Error,
    tree::{
        bytes::{Reader, Writer},
        copy::copy_fields,
        nodes::LayoutState,
    },
};

/// The edits since a step last ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) insertions: u32,
    pub(super) moves_and_removals: u32,
}

pub(crate) struct Upkeep {
    accounts: Accounts,
    changes: Changes,
    /// Picks the changes whose wear is charged.
    sampler: u32,
    /// Whether the caller commits steps.
    is_stepped: bool,
}

impl Upkeep {
    pub(crate) fn new(allocator: Allocator) -> Self {
        Self {
            accounts: Accounts::new(allocator),
            changes: Changes::default(),
            sampler: 0,
            is_stepped: false,
        }
    }

    #[inline(always)]
    pub(super) fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    #[inline(always)]
    pub(super) fn accounts_mut(&mut self) -> &mut Accounts {
        &mut self.accounts
    }

    /// An emptied tree forgets its wear, so that filling it again behaves as a new tree does.
    pub(super) fn forget(&mut self, root: u32) {
        self.accounts.close(root);
        (self.changes, self.sampler) = (Changes::default(), 0);
    }

    /// True for `chances` calls in `out_of`. Steps of the golden ratio spread those evenly, and
    /// cannot fall in with a period of the caller's, such as a removal before each insertion.
    #[inline(always)]
    pub(super) fn draw(&mut self, chances: u32, out_of: u32) -> bool {
        self.sampler = self.sampler.wrapping_add(0x9e37_79b9);
        self.sampler < u32::MAX / out_of * chances
    }

    #[inline(always)]
    pub(super) fn count_insertion(&mut self) {
        self.changes.insertions = self.changes.insertions.saturating_add(1);
    }

    #[inline(always)]
    pub(super) fn count_move_or_removal(&mut self) {
        self.count_moves(1);
    }

    #[inline(always)]
    pub(super) fn count_moves(&mut self, moves: u32) {
        self.changes.moves_and_removals = self.changes.moves_and_removals.saturating_add(moves);
    }

    #[inline(always)]
    pub(super) fn changes(&self) -> Changes {
        self.changes
    }

    pub(super) fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    #[inline(always)]
    pub(super) fn is_stepped(&self) -> bool {
        self.is_stepped
    }

    pub(super) fn note_commit(&mut self) {
        self.is_stepped = true;
    }
}

copy_fields!([] Upkeep, [accounts], [changes, sampler, is_stepped]);

impl LayoutState for Upkeep {
    fn allocated_bytes(&self) -> usize {
        self.accounts.allocated_bytes()
    }

    #[inline(always)]
    fn reserve_nodes(&mut self, total: usize) -> Result<(), Error> {
        self.accounts.reserve(total)
    }

    fn note_shifted(&mut self, index: u32, bounds: &Aabb) {
        self.accounts.set_home_around(index, bounds);
    }

    fn save(&self, out: &mut Writer) {
        out.u32(self.changes.insertions);
        out.u32(self.changes.moves_and_removals);
        out.u32(self.sampler);
        out.u32(self.is_stepped.into());
    }

    fn load(&mut self, reader: &mut Reader) -> Result<(), Error> {
        self.changes.insertions = reader.u32()?;
        self.changes.moves_and_removals = reader.u32()?;
        self.sampler = reader.u32()?;
        self.is_stepped = reader.flag()?;
        Ok(())
    }

    const SAVED_NODE_SIZE: usize = Accounts::SAVED_SIZE;

    fn save_node(&self, index: u32, out: &mut Writer) {
        self.accounts.save(index, out);
    }

    fn load_node(&mut self, index: u32, reader: &mut Reader) -> Result<(), Error> {
        self.accounts.load(index, reader)
    }
}
