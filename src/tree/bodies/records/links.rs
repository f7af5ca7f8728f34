//! Telling records where their bodies are, from several jobs at once.

use super::table::{Record, Records};
use crate::tree::{
    bodies::{body::Filter, location::Location},
    jobs::Shared,
};

pub(crate) struct Links<'a> {
    table: Shared<'a, Record>,
    filters: &'a [Filter],
}

impl Records {
    pub(crate) fn links(&mut self) -> Links<'_> {
        Links {
            table: Shared::new(&mut self.table),
            filters: &self.filters,
        }
    }
}

impl Links<'_> {
    /// Sets a body's location, and returns its filter.
    ///
    /// # Safety
    /// No other job may link the same body.
    #[inline(always)]
    pub(crate) unsafe fn link(&self, index: u32, location: Location) -> Filter {
        // SAFETY: the caller's contract.
        unsafe { self.table.get_mut(index as usize) }.link = location.0;
        *self.filters.get(index as usize).unwrap_or(&Filter::DEFAULT)
    }
}
