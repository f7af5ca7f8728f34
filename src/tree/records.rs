//! The table from ids to bodies.

use super::{Filter, Hit, Id, node::Location};
use crate::{Allocator, Buffer, Error};

/// The most bodies in one tree, counting removed ones whose end events are still to come.
pub const MAX_BODIES: usize = 1 << 24;

/// Ends a list of records or nodes.
pub(super) const END: u32 = u32::MAX;
/// Set in `link` while a batch checks for repeated ids. No location is this large.
const CLAIMED: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) user_data: u64,
    /// Odd while the body lives. A record whose count wraps to 0 is never used again.
    pub(super) generation: u32,
    /// A living body's location, or else the next record of the free or the retired list.
    pub(super) link: u32,
}

impl Record {
    #[inline(always)]
    pub(super) fn is_live(&self) -> bool {
        self.generation & 1 == 1
    }
}

/// Records that are linked through `link`.
#[derive(Clone, Copy)]
pub(super) struct List {
    first: u32,
    pub(super) len: usize,
}

impl List {
    const EMPTY: Self = Self { first: END, len: 0 };

    #[inline(always)]
    pub(super) fn push(&mut self, table: &mut [Record], index: u32) {
        table[index as usize].link = self.first;
        self.first = index;
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self, table: &[Record]) -> Option<u32> {
        let index = self.first;
        self.first = table.get(index as usize)?.link;
        self.len -= 1;
        Some(index)
    }

    pub(super) fn iter(mut self, table: &[Record]) -> impl Iterator<Item = u32> {
        (0..self.len).map_while(move |_| self.pop(table))
    }
}

pub(super) struct Records {
    pub(super) table: Buffer<Record>,
    /// Has room for every record, but ends after the last filter that was not the default, so a
    /// tree that uses no filters never reads one.
    filters: Buffer<Filter>,
    pub(super) free: List,
    /// Removed bodies that the kept pairs may name. Their ids and user data wait for the events.
    pub(super) retired: List,
    pub(super) live: usize,
}

/// Makes room for `total` elements. Growing by a quarter keeps a large tree's slack small.
#[inline]
pub(super) fn make_room<T: Copy>(buffer: &mut Buffer<T>, total: usize) -> Result<(), Error> {
    let capacity = buffer.capacity();
    if total <= capacity {
        return Ok(());
    }
    buffer.reserve_exact(total.max(capacity + capacity / 4 + 4) - buffer.len())
}

impl Records {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            table: Buffer::new(allocator),
            filters: Buffer::new(allocator),
            free: List::EMPTY,
            retired: List::EMPTY,
            live: 0,
        }
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        let allocator = self.table.allocator();
        let mut filters = Buffer::with_capacity(allocator, self.table.len())?;
        filters.extend_from_slice(&self.filters)?;
        Ok(Self {
            table: Buffer::from_slice(allocator, &self.table)?,
            filters,
            ..*self
        })
    }

    #[inline(always)]
    pub(super) fn live(&self) -> usize {
        self.live
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.table.allocated_bytes() + self.filters.allocated_bytes()
    }

    /// After this, `create` can be called `count` times.
    #[inline]
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        let fresh = count.saturating_sub(self.free.len);
        if fresh > MAX_BODIES - self.table.len() {
            return Err(Error::LimitExceeded);
        }
        let total = self.table.len() + fresh;
        make_room(&mut self.table, total)?;
        make_room(&mut self.filters, total)
    }

    /// A new body, which has no location yet.
    #[inline(always)]
    pub(super) fn create(&mut self, user_data: u64, filter: Filter) -> Id {
        let mut record = Record {
            user_data,
            generation: 1,
            link: 0,
        };
        let index = if let Some(index) = self.free.pop(&self.table) {
            record.generation += self.table[index as usize].generation;
            self.table[index as usize] = record;
            index
        } else {
            self.table.push_reserved(record);
            self.table.len() as u32 - 1
        };
        self.set_filter(index, filter);
        self.live += 1;
        Id::new(index, record.generation)
    }

    /// Ends a body's life. With `retire`, its record is not reused before `free_retired`.
    #[inline(always)]
    pub(super) fn destroy(&mut self, index: u32, retire: bool) {
        let record = &mut self.table[index as usize];
        record.generation = record.generation.wrapping_add(1);
        self.live -= 1;
        if retire {
            self.retired.push(&mut self.table, index);
        } else {
            self.recycle(index);
        }
    }

    pub(super) fn free_retired(&mut self) {
        while let Some(index) = self.retired.pop(&self.table) {
            self.recycle(index);
        }
    }

    #[inline(always)]
    fn recycle(&mut self, index: u32) {
        if self.table[index as usize].generation != 0 {
            self.free.push(&mut self.table, index);
        }
    }

    #[inline(always)]
    pub(super) fn locate(&self, id: Id) -> Result<Location, Error> {
        match self.table.get(id.index() as usize) {
            Some(record) if record.generation == id.generation() && record.is_live() => {
                Ok(Location(record.link))
            }
            _ => Err(Error::StaleId),
        }
    }

    #[inline(always)]
    pub(super) fn location(&self, index: u32) -> Location {
        Location(self.table[index as usize].link)
    }

    /// Checks that every id lives and that none is repeated.
    pub(super) fn check_batch(&mut self, ids: &[Id]) -> Result<(), Error> {
        let mut claimed = 0;
        let checked = ids.iter().try_for_each(|&id| {
            if self.locate(id)?.0 & CLAIMED != 0 {
                return Err(Error::DuplicateId);
            }
            self.table[id.index() as usize].link |= CLAIMED;
            claimed += 1;
            Ok(())
        });
        for id in &ids[..claimed] {
            self.table[id.index() as usize].link &= !CLAIMED;
        }
        checked
    }

    /// A living body's id and user data.
    #[inline(always)]
    pub(super) fn hit(&self, index: u32) -> Hit {
        let record = &self.table[index as usize];
        Hit {
            id: Id::new(index, record.generation),
            user_data: record.user_data,
        }
    }

    /// False only when every body has the default filter.
    #[inline(always)]
    pub(super) fn has_filters(&self) -> bool {
        !self.filters.is_empty()
    }

    #[inline(always)]
    pub(super) fn filter(&self, index: u32) -> Filter {
        *self.filters.get(index as usize).unwrap_or(&Filter::DEFAULT)
    }

    #[inline(always)]
    pub(super) fn set_filter(&mut self, index: u32, filter: Filter) {
        if filter != self.filter(index) {
            while self.filters.len() <= index as usize {
                self.filters.push_reserved(Filter::DEFAULT);
            }
            self.filters[index as usize] = filter;
        }
    }
}
