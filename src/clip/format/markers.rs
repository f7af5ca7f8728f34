//! Named times, as [`super::Section::Markers`] stores them.

use super::names::{holds_names, write_names};
use super::reader::{Reader, bytes_at};
use crate::{Buffer, Error};

/// A time, and the index of a name.
const ENTRY_BYTES: usize = 8 + 2;

/// A named time in a clip, such as a footstep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker<'a> {
    /// Several markers may have one name. In a clip, a NUL follows it.
    pub name: &'a str,
    /// In seconds.
    pub time: f64,
}

/// A clip's markers in the order of their times, and each of their names once.
#[derive(Clone, Copy, Default)]
pub(in crate::clip) struct Markers<'a> {
    entries: &'a [[u8; ENTRY_BYTES]],
    /// Where each name ends, after its NUL.
    ends: &'a [[u8; 4]],
    names: &'a [u8],
}

impl<'a> Markers<'a> {
    /// `markers` are at most 65,535, in any order. None is stored with a time after `duration`.
    pub fn write(out: &mut Buffer<u8>, markers: &[Marker<'a>], duration: f64) -> Result<(), Error> {
        let allocator = out.allocator();
        let within = |it: &Marker<'a>| (it.time.min(duration) + 0.0, it.name);
        let mut sorted = Buffer::collect(allocator, markers.iter().map(within))?;
        sorted.sort_unstable_by_key(|&(time, name)| (time.to_bits(), name));
        // The first entry for each name gets its index when it is first used.
        let mut known = Buffer::collect(allocator, markers.iter().map(|it| (it.name, None)))?;
        known.sort_unstable();
        let (mut names, mut indices) = (Buffer::new(allocator), Buffer::new(allocator));
        for &(_, name) in sorted.iter() {
            let at = known.partition_point(|&(other, _)| other < name);
            let index = *known[at].1.get_or_insert(names.len() as u16);
            if usize::from(index) == names.len() {
                names.push(name)?;
            }
            indices.push(index)?;
        }
        for count in [sorted.len(), names.len()] {
            out.extend_from_slice(&(count as u16).to_le_bytes())?;
        }
        for ((time, _), index) in sorted.iter().zip(indices.iter()) {
            out.extend_from_slice(&time.to_le_bytes())?;
            out.extend_from_slice(&index.to_le_bytes())?;
        }
        let mut end = 0;
        for name in names.iter() {
            end += name.len() + 1;
            out.extend_from_slice(&(end as u32).to_le_bytes())?;
        }
        write_names(out, names.iter().copied())
    }

    /// Finds the tables. The other methods may panic unless they are also [`Self::is_valid`].
    #[inline]
    pub fn read(body: &'a [u8]) -> Option<Self> {
        let reader = &mut Reader { bytes: body, at: 0 };
        let [count, names] = [reader.u16().ok()?, reader.u16().ok()?].map(usize::from);
        Some(Self {
            entries: reader.take(count * ENTRY_BYTES).ok()?.as_chunks().0,
            ends: reader.take(names * 4).ok()?.as_chunks().0,
            names: &body[reader.at..],
        })
    }

    pub fn is_valid(&self) -> bool {
        let times = (0..self.count()).map(|index| self.time(index));
        // Names are in the order of their first use, so each marker has an earlier one or the next.
        let names_in_use = (0..self.count()).try_fold(0, |used: usize, index| {
            (self.name_index(index) <= used).then(|| used.max(self.name_index(index) + 1))
        });
        let nuls = (1..).zip(self.names).filter(|&(_, &byte)| byte == 0);
        [0.0].into_iter().chain(times).chain([f64::MAX]).is_sorted()
            && names_in_use == Some(self.name_count())
            && holds_names(self.names, self.name_count())
            && (0..self.name_count())
                .map(|name| self.end(name))
                .eq(nuls.map(|(end, _)| end))
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn time(&self, index: usize) -> f64 {
        f64::from_le_bytes(*bytes_at(&self.entries[index], 0))
    }

    /// How many markers, from the first on, have a time that `is_before` accepts.
    #[inline]
    pub fn count_before(&self, is_before: impl Fn(f64) -> bool) -> usize {
        (self.entries).partition_point(|entry| is_before(f64::from_le_bytes(*bytes_at(entry, 0))))
    }

    /// Which of the names a marker has.
    #[inline]
    pub fn name_index(&self, index: usize) -> usize {
        u16::from_le_bytes(*bytes_at(&self.entries[index], 8)).into()
    }

    #[inline]
    pub fn name_count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn name(&self, name_index: usize) -> &'a [u8] {
        let start = name_index.checked_sub(1).map_or(0, |it| self.end(it));
        &self.names[start..self.end(name_index) - 1]
    }

    pub fn get(&self, index: usize) -> Marker<'a> {
        Marker {
            name: str::from_utf8(self.name(self.name_index(index))).unwrap_or_default(),
            time: self.time(index),
        }
    }

    #[inline]
    fn end(&self, name_index: usize) -> usize {
        u32::from_le_bytes(self.ends[name_index]) as usize
    }
}
