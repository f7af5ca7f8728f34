//! Little-endian numbers, in and out of byte slices.

use crate::Error;

/// Counts what is written, and stores it if it fits. Writing to nothing therefore measures.
pub(super) struct Writer<'a> {
    pub(super) bytes: &'a mut [u8],
    pub(super) len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn put<const N: usize>(&mut self, value: [u8; N]) {
        self.patch(self.len, value);
        self.len += N;
    }

    #[inline(always)]
    pub(super) fn patch<const N: usize>(&mut self, at: usize, value: [u8; N]) {
        if let Some(place) = self.bytes.get_mut(at..at + N) {
            place.copy_from_slice(&value);
        }
    }

    #[inline(always)]
    pub(super) fn u32(&mut self, value: u32) {
        self.put(value.to_le_bytes());
    }

    #[inline(always)]
    pub(super) fn u64(&mut self, value: u64) {
        self.put(value.to_le_bytes());
    }
}

/// The bytes that are still to be read. Running out is [`Error::Corrupt`].
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

pub(super) fn require(holds: bool) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Corrupt) }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (value, rest) = self.0.split_first_chunk().ok_or(Error::Corrupt)?;
        self.0 = rest;
        Ok(*value)
    }

    #[inline(always)]
    pub(super) fn u32(&mut self) -> Result<u32, Error> {
        self.take().map(u32::from_le_bytes)
    }

    #[inline(always)]
    pub(super) fn u64(&mut self) -> Result<u64, Error> {
        self.take().map(u64::from_le_bytes)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Error> {
        let value = self.u32()?;
        require(value <= 1).map(|()| value == 1)
    }

    pub(super) fn split_off(&mut self, len: u64) -> Result<Self, Error> {
        let len = usize::try_from(len).map_err(|_| Error::Corrupt)?;
        let (front, rest) = self.0.split_at_checked(len).ok_or(Error::Corrupt)?;
        self.0 = rest;
        Ok(Self(front))
    }

    /// All the rest, as elements of `N` bytes.
    pub(super) fn elements<const N: usize>(self) -> Result<&'a [[u8; N]], Error> {
        let (elements, rest) = self.0.as_chunks();
        require(rest.is_empty()).map(|()| elements)
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        require(self.0.is_empty())
    }
}
