//! Records: making, finding and recycling them.

use crate::{
    Allocator, Buffer, Error,
    simd::prefetch,
    tree::{
        bad_row::{Refusal, check_rows},
        bodies::{
            body::{Filter, Hit, Id},
            location::{END, Location},
        },
        copy::copy_fields,
        room::{give_back, make_room},
    },
};

/// The most bodies in one tree, counting removed ones whose end events are still to come.
pub const MAX_BODIES: usize = 1 << 24;

/// Set in `link` while a batch checks for repeated ids. No location is this large.
const CLAIMED: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(super) user_data: u64,
    /// Odd while the body lives. A record whose count wraps to 0 is never used again.
    pub(super) generation: u32,
    /// A living body's location, or else the next record of the free or the retired list.
    pub(crate) link: u32,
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

/// The filters by record. Those past the end are the default.
#[derive(Clone, Copy)]
pub(crate) struct Filters<'a>(&'a [Filter]);

impl Filters<'_> {
    #[inline(always)]
    pub(crate) fn of(self, index: u32) -> Filter {
        *self.0.get(index as usize).unwrap_or(&Filter::DEFAULT)
    }
}

pub(crate) struct Records {
    pub(super) table: Buffer<Record>,
    /// Ends after the last filter that was not the default, so a tree that uses none reads none.
    pub(super) filters: Buffer<Filter>,
    /// Ends after the last group that was not 0.
    pub(super) groups: Buffer<u64>,
    /// The bodies whose group is not 0.
    pub(super) grouped: usize,
    pub(super) free: List,
    /// Removed bodies that the kept pairs may name. Their ids and user data wait for the events.
    pub(super) retired: List,
    pub(super) live: usize,
}

copy_fields!([] Records, [table, filters, groups], [free, retired, live, grouped]);

impl Records {
    pub(crate) fn new(allocator: Allocator) -> Self {
        Self {
            table: Buffer::new(allocator),
            filters: Buffer::new(allocator),
            groups: Buffer::new(allocator),
            grouped: 0,
            free: List::EMPTY,
            retired: List::EMPTY,
            live: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    /// The number of records, living or not. Every index is below it.
    #[inline(always)]
    pub(crate) fn extent(&self) -> u32 {
        self.table.len() as u32
    }

    #[inline(always)]
    pub(crate) fn is_live(&self, index: u32) -> bool {
        self.table.get(index as usize).is_some_and(Record::is_live)
    }

    pub(crate) fn retired(&self) -> impl Iterator<Item = u32> {
        self.retired.iter(&self.table)
    }

    pub(crate) fn retired_count(&self) -> usize {
        self.retired.len
    }

    /// The index need not be that of a record.
    #[inline(always)]
    pub(crate) fn prefetch(&self, index: u32) {
        prefetch(self.table.as_ptr().wrapping_add(index as usize));
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.table.allocated_bytes()
            + self.filters.allocated_bytes()
            + self.groups.allocated_bytes()
    }

    /// After this, `create` can be called `count` times.
    #[inline]
    pub(crate) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        let fresh = count.saturating_sub(self.free.len);
        if fresh > MAX_BODIES - self.table.len() {
            return Err(Error::LimitExceeded);
        }
        let total = self.table.len() + fresh;
        make_room(&mut self.table, total)
    }

    /// After this, `set_filter` can be called for any record, and for `spare` more.
    pub(crate) fn reserve_filters(&mut self, spare: usize) -> Result<(), Error> {
        make_room(
            &mut self.filters,
            self.table.len() + spare.saturating_sub(self.free.len),
        )
    }

    /// Gives back spare room, and that for filters and groups which no body has, unless the caller
    /// `reserved` any. The records stay, since a record's generation must never be lost.
    pub(crate) fn shrink(&mut self, reserved: usize) {
        let has_filter =
            |index: &u32| self.is_live(*index) && self.filter(*index) != Filter::DEFAULT;
        let filters = (0..self.filters.len() as u32).rfind(has_filter);
        self.filters
            .truncate(filters.map_or(0, |last| last as usize + 1));
        let groups = self.groups.iter().rposition(|&group| group != 0);
        self.groups.truncate(groups.map_or(0, |last| last + 1));
        if reserved == 0 {
            self.table.shrink_to(0);
            give_back(&mut self.filters, 0);
            give_back(&mut self.groups, 0);
        }
    }

    /// A new body, which has no location yet.
    #[inline(always)]
    pub(crate) fn create(&mut self, user_data: u64, filter: Filter) -> Id {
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
    pub(crate) fn destroy(&mut self, index: u32, retire: bool) {
        self.set_group(index, 0);
        let record = &mut self.table[index as usize];
        record.generation = record.generation.wrapping_add(1);
        self.live -= 1;
        if retire {
            self.retired.push(&mut self.table, index);
        } else {
            self.recycle(index);
        }
    }

    pub(crate) fn free_retired(&mut self) {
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
    pub(crate) fn locate(&self, id: Id) -> Result<Location, Error> {
        match self.table.get(id.index() as usize) {
            Some(record) if record.generation == id.generation() && record.is_live() => {
                Ok(Location(record.link))
            }
            _ => Err(Error::StaleId),
        }
    }

    #[inline(always)]
    pub(crate) fn location(&self, index: u32) -> Location {
        Location(self.table[index as usize].link)
    }

    #[inline(always)]
    pub(crate) fn set_location(&mut self, index: u32, location: Location) {
        self.table[index as usize].link = location.0;
    }

    /// For jobs that set locations.
    pub(crate) fn table_and_filters(&mut self) -> (&mut [Record], Filters<'_>) {
        (&mut self.table, Filters(&self.filters))
    }

    pub(crate) fn set_user_data(&mut self, index: u32, user_data: u64) {
        self.table[index as usize].user_data = user_data;
    }

    /// Checks that every id lives and that none is repeated.
    pub(crate) fn check_batch(&mut self, ids: &[Id]) -> Result<(), Refusal> {
        let mut claimed = 0;
        let checked = check_rows(ids, |&id| {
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
    pub(crate) fn hit(&self, index: u32) -> Hit {
        let record = &self.table[index as usize];
        Hit {
            id: Id::new(index, record.generation),
            user_data: record.user_data,
        }
    }

    /// A living body, or a retired one as it was before its removal.
    #[inline(always)]
    pub(crate) fn last_life(&self, index: u32) -> Hit {
        let record = &self.table[index as usize];
        let generation = record.generation.wrapping_sub(u32::from(!record.is_live()));
        Hit {
            id: Id::new(index, generation),
            user_data: record.user_data,
        }
    }

    /// False only when every body has the default filter.
    #[inline(always)]
    pub(crate) fn has_filters(&self) -> bool {
        !self.filters.is_empty()
    }

    #[inline(always)]
    pub(crate) fn filter(&self, index: u32) -> Filter {
        Filters(&self.filters).of(index)
    }

    #[inline(always)]
    pub(crate) fn set_filter(&mut self, index: u32, filter: Filter) {
        if filter != self.filter(index) {
            while self.filters.len() <= index as usize {
                self.filters.push_reserved(Filter::DEFAULT);
            }
            self.filters[index as usize] = filter;
        }
    }

    #[inline(always)]
    pub(crate) fn has_groups(&self) -> bool {
        self.grouped > 0
    }

    #[inline(always)]
    pub(crate) fn group(&self, index: u32) -> u64 {
        self.groups.get(index as usize).copied().unwrap_or(0)
    }

    /// After this, `set_group` can be called for any record, and for `spare` more.
    pub(crate) fn reserve_groups(&mut self, spare: usize) -> Result<(), Error> {
        make_room(&mut self.groups, self.table.len() + spare)
    }

    #[inline(always)]
    pub(crate) fn set_group(&mut self, index: u32, group: u64) {
        let old = self.group(index);
        if group != old {
            while self.groups.len() <= index as usize {
                self.groups.push_reserved(0);
            }
            self.groups[index as usize] = group;
            self.grouped = self.grouped + usize::from(group != 0) - usize::from(old != 0);
        }
    }

    /// Whether the filters and the groups of two bodies let them pair.
    #[inline(always)]
    pub(crate) fn may_pair(&self, first: u32, second: u32) -> bool {
        let group = self.group(first);
        self.filter(first).matches(self.filter(second))
            & ((group == 0) | (group != self.group(second)))
    }

    /// Whether each record lives, is on one of the two lists, or has used up its generations.
    pub(crate) fn is_consistent(&self) -> bool {
        let table = &self.table[..];
        let count_dead = |list: List, spent: bool| {
            let listed = list.iter(table).map(|index| &table[index as usize]);
            let dead = listed.filter(|record| !record.is_live());
            dead.filter(|record| (record.generation == 0) == spent)
                .count()
        };
        let live = table.iter().filter(|record| record.is_live()).count();
        let spent = table.iter().filter(|record| record.generation == 0).count();
        let retired = count_dead(self.retired, false);
        live == self.live
            && count_dead(self.free, false) == self.free.len
            && retired + count_dead(self.retired, true) == self.retired.len
            && live + spent + self.free.len + retired == table.len()
    }
}
