//! Telling records where their bodies are, from several jobs at once.

use super::shared::Shared;
use crate::tree::bodies::{Location, Record};
use std::sync::atomic::{AtomicU32, Ordering};

/// The right to set any record's location, and to do nothing else with it.
pub(crate) struct Links<'a>(Shared<'a, Record>);

impl<'a> Links<'a> {
    pub(crate) fn new(table: &'a mut [Record]) -> Self {
        Self(Shared::new(table))
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, location: Location) {
        let record = self.0.element(index as usize);
        // SAFETY: the record is inside the table, which is borrowed exclusively, so these atomic
        // stores are the only accesses to it.
        let link = unsafe { AtomicU32::from_ptr(&raw mut (*record).link) };
        link.store(location.0, Ordering::Relaxed);
    }
}
