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
    pub fn write(out: &mut Buffer<u8>, markers: &[Marker], duration: f64) -> Result<(), Error> {
        let mut sorted = Buffer::collect(out.allocator(), markers.iter().map(|it| (*it, 0u16)))?;
        sorted.sort_unstable_by_key(|(marker, _)| marker.name);
        let mut names = Buffer::new(out.allocator());
        for (marker, index) in sorted.iter_mut() {
            if names.last() != Some(&marker.name) {
                names.push(marker.name)?;
            }
            (marker.time, *index) = (marker.time.min(duration) + 0.0, names.len() as u16 - 1);
        }
        sorted.sort_unstable_by_key(|(marker, index)| (marker.time.to_bits(), *index));
        for count in [sorted.len(), names.len()] {
            out.extend_from_slice(&(count as u16).to_le_bytes())?;
        }
        for (marker, index) in sorted.iter() {
            out.extend_from_slice(&marker.time.to_le_bytes())?;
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
        let nuls = (1..).zip(self.names).filter(|&(_, &byte)| byte == 0);
        [0.0].into_iter().chain(times).chain([f64::MAX]).is_sorted()
            && (0..self.count()).all(|index| self.name_index(index) < self.name_count())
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
