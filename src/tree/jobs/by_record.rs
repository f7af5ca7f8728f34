//! Writing to arrays that have an element for each record, from several jobs at once.

use super::shared::Shared;
use crate::{
    Aabb,
    tree::bodies::{Location, Record},
};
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

/// The right to set any box of an array, and not to read one.
pub(crate) struct Boxes<'a>(Shared<'a, Aabb>);

impl<'a> Boxes<'a> {
    pub(crate) fn new(boxes: &'a mut [Aabb]) -> Self {
        Self(Shared::new(boxes))
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, Aabb { min, max }: &Aabb) {
        // SAFETY: a box is six floats, each laid out as an atomic is. It is inside the array, which
        // is borrowed exclusively, so these atomic stores are the only accesses to it.
        let words = unsafe { &*self.0.element(index as usize).cast::<[AtomicU32; 6]>() };
        for axis in 0..3 {
            words[axis].store(min[axis].to_bits(), Ordering::Relaxed);
            words[axis + 3].store(max[axis].to_bits(), Ordering::Relaxed);
        }
    }
}
