//! What a wide tree remembers for its upkeep.

use super::{accounts::Accounts, changes::Changes, history::History, paces::Paces, policy};
use crate::{
    Allocator, Error,
    tree::{
        bytes::{Reader, Writer},
        copy::copy_fields,
        nodes::LayoutState,
    },
};

pub(crate) struct Upkeep {
    pub(in crate::tree::wide) accounts: Accounts,
    pub(in crate::tree::wide) changes: Changes,
    pub(in crate::tree::wide) paces: Paces,
    pub(super) history: History,
}

copy_fields!([] Upkeep, [accounts, paces], [changes, history]);

impl Upkeep {
    pub(crate) fn new(allocator: Allocator) -> Self {
        Self {
            accounts: Accounts::new(allocator),
            changes: Changes::NONE,
            paces: Paces::new(allocator),
            history: History::default(),
        }
    }

    /// Whether a check cannot wait for the end of the step.
    #[inline(always)]
    pub(crate) fn is_overdue(&self, bodies: usize) -> bool {
        policy::is_check_overdue(self.changes.counts, self.history.usual_step, bodies)
    }

    /// Whether a home must make room for each body that joins its node.
    #[inline(always)]
    pub(crate) fn keeps_homes(&self, bodies: usize) -> bool {
        policy::keeps_homes(self.changes.counts, bodies)
    }

    /// An emptied tree forgets its past, so that filling it again behaves as a new tree does.
    pub(crate) fn forget(&mut self, root: u32) {
        self.accounts.close(root);
        self.paces.forget();
        (self.changes, self.history) = (Changes::NONE, History::default());
    }
}

impl LayoutState for Upkeep {
    fn allocated_bytes(&self) -> usize {
        self.accounts.allocated_bytes() + self.paces.allocated_bytes()
    }

    #[inline(always)]
    fn has_two_tops(&self) -> bool {
        self.paces.fast_movers() > 1
    }

    #[inline(always)]
    fn reserve_nodes(&mut self, total: usize) -> Result<(), Error> {
        self.accounts.reserve(total)
    }

    fn shrink_to(&mut self, count: usize, total: usize) {
        self.accounts.shrink_to(count, total);
        self.paces.shrink();
    }

    fn copy_node(&mut self, from: u32, to: u32) {
        self.accounts.copy(from, to);
    }

    #[inline(always)]
    fn prefetch(&self, index: u32) {
        self.accounts.prefetch(index);
    }

    fn shift(&mut self, origin: [f64; 3]) {
        self.accounts.shift(origin);
    }

    fn save(&self, out: &mut Writer) {
        self.history.save(out);
        self.changes.save(out);
        self.paces.save(out);
    }

    fn load(&mut self, reader: &mut Reader, records: u32) -> Result<(), Error> {
        self.history = History::load(reader)?;
        self.changes = Changes::load(reader)?;
        self.paces.load(reader, records)
    }

    const SAVED_NODE_SIZE: usize = Accounts::SAVED_SIZE;

    fn save_node(&self, index: u32, out: &mut Writer) {
        self.accounts.save(index, out);
    }

    fn load_node(&mut self, index: u32, reader: &mut Reader) -> Result<(), Error> {
        self.accounts.load(index, reader)
    }
}
