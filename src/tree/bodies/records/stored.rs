//! The records as a snapshot stores them.

use super::table::{List, Record, Records};
use crate::{
    Aabb, Buffer, Error,
    tree::{
        bodies::{
            body::Filter,
            location::{END, Location},
        },
        bytes::{Reader, Writer, require},
    },
};

const BODY_SIZE: usize = 56;
const GROUP_SIZE: usize = 12;
/// Where a stored body's user data starts.
const USER_DATA_AT: usize = 8;

/// With fewer dead records than this, leaving them out would save too little to be worth a section
/// that versions before 1.2 refuse.
const FEWEST_DEAD_TO_LEAVE_OUT: usize = 1024;

/// While loading, the `link` of a record that is on no list. No record has this index.
const UNLISTED: u32 = END - 1;

/// The part of a stored body that the nodes hold, and not its record.
pub(crate) struct StoredBody {
    pub(crate) flags: u32,
    pub(crate) bounds: Aabb,
}

impl Records {
    /// Whether a snapshot holds only the generations of the dead records.
    pub(crate) fn is_mostly_dead(&self) -> bool {
        self.table.len() - self.live >= FEWEST_DEAD_TO_LEAVE_OUT.max(self.live)
    }

    /// The bytes that the `save` methods write together.
    pub(crate) fn saved_size(&self) -> usize {
        let records = if self.is_mostly_dead() {
            self.live * BODY_SIZE
                + self.table.len() * size_of::<u32>()
                + self.retired.len * size_of::<u64>()
        } else {
            self.table.len() * BODY_SIZE
        };
        records + (self.free.len + self.retired.len) * size_of::<u32>() + self.grouped * GROUP_SIZE
    }

    pub(crate) fn save_bodies(&self, out: &mut Writer, body_at: impl Fn(Location) -> StoredBody) {
        let (start, keeps_dead) = (out.len, !self.is_mostly_dead());
        let records = self.table.iter().zip(0..);
        for (record, index) in records.filter(|(record, _)| keeps_dead || record.is_live()) {
            out.u32(record.generation);
            if !record.is_live() {
                out.put([0; BODY_SIZE - size_of::<u32>()]);
                continue;
            }
            let (body, filter) = (body_at(Location(record.link)), self.filter(index));
            out.u32(body.flags);
            out.u64(record.user_data);
            out.u64(filter.category);
            out.u64(filter.mask);
            out.aabb(&body.bounds);
        }
        for index in self.retired().filter(|_| keeps_dead) {
            let at = start + index as usize * BODY_SIZE + USER_DATA_AT;
            out.patch(at, self.table[index as usize].user_data.to_le_bytes());
        }
    }

    /// Every record's generation, and then the user data of the retired ones.
    pub(crate) fn save_generations(&self, out: &mut Writer) {
        self.table
            .iter()
            .for_each(|record| out.u32(record.generation));
        self.retired()
            .for_each(|index| out.u64(self.table[index as usize].user_data));
    }

    pub(crate) fn save_free_list(&self, out: &mut Writer) {
        self.free.iter(&self.table).for_each(|index| out.u32(index));
    }

    pub(crate) fn save_retired_list(&self, out: &mut Writer) {
        self.retired().for_each(|index| out.u32(index));
    }

    pub(crate) fn save_groups(&self, out: &mut Writer) {
        for (&group, index) in self
            .groups
            .iter()
            .zip(0..)
            .filter(|&(&group, _)| group != 0)
        {
            out.u32(index);
            out.u64(group);
        }
    }

    /// Each must be that of a living body, and not 0. Their indices must rise.
    pub(crate) fn load_groups(&mut self, section: Reader) -> Result<(), Error> {
        self.reserve_groups(0)?;
        for stored in section.elements::<GROUP_SIZE>()? {
            let mut reader = Reader(stored);
            let (index, group) = (reader.u32()?, reader.u64()?);
            require(self.is_live(index) && index as usize >= self.groups.len() && group != 0)?;
            self.set_group(index, group);
        }
        Ok(())
    }

    /// Fills an empty table with records that are still without their bodies.
    pub(crate) fn load_generations(
        &mut self,
        mut section: Reader,
        retired: Reader,
    ) -> Result<(), Error> {
        let retired = retired.elements::<4>()?;
        let len = section
            .0
            .len()
            .checked_sub(retired.len() * size_of::<u64>())
            .ok_or(Error::Corrupt)?;
        let generations = section.split_off(len as u64)?.elements::<4>()?;
        require(!generations.is_empty())?;
        self.reserve(generations.len())?;
        for &generation in generations {
            self.table.push_reserved(Record {
                user_data: 0,
                generation: u32::from_le_bytes(generation),
                link: UNLISTED,
            });
        }
        for &index in retired {
            let record = self.table.get_mut(u32::from_le_bytes(index) as usize);
            record.ok_or(Error::Corrupt)?.user_data = section.u64()?;
        }
        Ok(())
    }

    /// Reads the living records of a table that has its generations, or all records of an empty
    /// one. It returns what `convert` makes of each record's index and the rest of its body, which
    /// a dead record lacks.
    pub(crate) fn load_bodies<T: Copy>(
        &mut self,
        section: Reader,
        convert: impl Fn(u32, Option<StoredBody>) -> Result<T, Error>,
    ) -> Result<Buffer<T>, Error> {
        let mut bodies = section.elements::<BODY_SIZE>()?.iter();
        let has_generations = !self.table.is_empty();
        let count = if has_generations {
            self.table.len()
        } else {
            bodies.len()
        };
        self.reserve(count - self.table.len())?;
        let mut converted = Buffer::with_capacity(self.table.allocator(), count)?;
        for index in 0..count as u32 {
            let mut rest = None;
            if !has_generations || self.is_live(index) {
                rest = self.load_body(index, Reader(bodies.next().ok_or(Error::Corrupt)?))?;
            }
            converted.push_reserved(convert(index, rest)?);
        }
        require(bodies.next().is_none()).map(|()| converted)
    }

    #[inline(always)]
    fn load_body(&mut self, index: u32, mut reader: Reader) -> Result<Option<StoredBody>, Error> {
        let (generation, flags, user_data) = (reader.u32()?, reader.u32()?, reader.u64()?);
        let record = Record {
            user_data,
            generation,
            link: UNLISTED,
        };
        match self.table.get_mut(index as usize) {
            Some(known) => require(std::mem::replace(known, record).generation == generation)?,
            None => self.table.push_reserved(record),
        }
        if !record.is_live() {
            return require(flags == 0 && reader.0.iter().all(|&byte| byte == 0)).map(|()| None);
        }
        self.live += 1;
        let filter = Filter {
            category: reader.u64()?,
            mask: reader.u64()?,
        };
        if filter != Filter::DEFAULT {
            self.reserve_filters(self.table.capacity() - self.table.len())?;
            self.set_filter(index, filter);
        }
        let bounds = reader.aabb()?;
        require(bounds.check().is_ok()).map(|()| Some(StoredBody { flags, bounds }))
    }

    pub(crate) fn load_free_list(&mut self, section: Reader) -> Result<(), Error> {
        load_list(&mut self.free, &mut self.table, section)
    }

    pub(crate) fn load_retired_list(&mut self, section: Reader) -> Result<(), Error> {
        load_list(&mut self.retired, &mut self.table, section)
    }
}

/// Links dead records that are on no list yet.
fn load_list(list: &mut List, table: &mut [Record], section: Reader) -> Result<(), Error> {
    for index in section
        .elements::<4>()?
        .iter()
        .rev()
        .map(|&index| u32::from_le_bytes(index))
    {
        let record = table.get(index as usize).ok_or(Error::Corrupt)?;
        require(!record.is_live() && record.link == UNLISTED)?;
        list.push(table, index);
    }
    Ok(())
}
