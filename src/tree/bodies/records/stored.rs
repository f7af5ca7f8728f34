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

/// While loading, the `link` of a record that is on no list. No record has this index.
const UNLISTED: u32 = END - 1;

/// The part of a stored body that the nodes hold, and not its record.
pub(crate) struct StoredBody {
    pub(crate) flags: u32,
    pub(crate) bounds: Aabb,
}

impl Records {
    /// The bytes that the `save` methods write together.
    pub(crate) fn saved_size(&self) -> usize {
        self.table.len() * BODY_SIZE
            + (self.free.len + self.retired.len) * size_of::<u32>()
            + self.grouped * GROUP_SIZE
    }

    pub(crate) fn save_bodies(&self, out: &mut Writer, body_at: impl Fn(Location) -> StoredBody) {
        let start = out.len;
        for (record, index) in self.table.iter().zip(0..) {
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
        for index in self.retired() {
            let at = start + index as usize * BODY_SIZE + USER_DATA_AT;
            out.patch(at, self.table[index as usize].user_data.to_le_bytes());
        }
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

    /// Fills an empty table. It returns what `convert` makes of each record's index and the rest
    /// of its body, which a dead record lacks.
    pub(crate) fn load_bodies<T: Copy>(
        &mut self,
        section: Reader,
        convert: impl Fn(u32, Option<StoredBody>) -> Result<T, Error>,
    ) -> Result<Buffer<T>, Error> {
        let bodies = section.elements::<BODY_SIZE>()?;
        self.reserve(bodies.len())?;
        let mut converted = Buffer::with_capacity(self.table.allocator(), bodies.len())?;
        for (body, index) in bodies.iter().zip(0..) {
            let mut reader = Reader(body);
            let (generation, flags, user_data) = (reader.u32()?, reader.u32()?, reader.u64()?);
            let record = Record {
                user_data,
                generation,
                link: UNLISTED,
            };
            self.table.push_reserved(record);
            let rest = if record.is_live() {
                self.live += 1;
                let (category, mask) = (reader.u64()?, reader.u64()?);
                self.set_filter(index, Filter { category, mask });
                let bounds = reader.aabb()?;
                require(bounds.check().is_ok())?;
                Some(StoredBody { flags, bounds })
            } else {
                require(flags == 0 && reader.0.iter().all(|&byte| byte == 0))?;
                None
            };
            converted.push_reserved(convert(index, rest)?);
        }
        Ok(converted)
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
