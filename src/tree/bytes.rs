//! Little-endian numbers, in and out of byte slices.

use crate::{Aabb, Error};

/// Counts what is written, and stores it if it fits. Writing to nothing therefore measures.
pub(crate) struct Writer<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub(crate) fn put<const N: usize>(&mut self, value: [u8; N]) {
        self.patch(self.len, value);
        self.len += N;
    }

    #[inline(always)]
    pub(crate) fn patch<const N: usize>(&mut self, at: usize, value: [u8; N]) {
        if let Some(place) = self.bytes.get_mut(at..at + N) {
            place.copy_from_slice(&value);
        }
    }

    #[inline(always)]
    pub(crate) fn u32(&mut self, value: u32) {
        self.put(value.to_le_bytes());
    }

    #[inline(always)]
    pub(crate) fn u64(&mut self, value: u64) {
        self.put(value.to_le_bytes());
    }

    #[inline(always)]
    pub(crate) fn aabb(&mut self, bounds: &Aabb) {
        for value in [bounds.min, bounds.max].as_flattened() {
            self.u32(value.to_bits());
        }
    }
}

/// The bytes that are still to be read. Running out is [`Error::Corrupt`].
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

pub(crate) fn require(holds: bool) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Corrupt) }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(crate) fn take<const N: usize>(&mut self) -> Result<&'a [u8; N], Error> {
        let (value, rest) = self.0.split_first_chunk().ok_or(Error::Corrupt)?;
        self.0 = rest;
        Ok(value)
    }

    #[inline(always)]
    pub(crate) fn u32(&mut self) -> Result<u32, Error> {
        self.take().map(|&bytes| u32::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) fn u64(&mut self) -> Result<u64, Error> {
        self.take().map(|&bytes| u64::from_le_bytes(bytes))
    }

    /// Any six floats, which need not be a valid box.
    #[inline(always)]
    pub(crate) fn aabb(&mut self) -> Result<Aabb, Error> {
        let (values, _) = self.take::<24>()?.as_chunks();
        let corner =
            |first: usize| std::array::from_fn(|axis| f32::from_le_bytes(values[first + axis]));
        Ok(Aabb {
            min: corner(0),
            max: corner(3),
        })
    }

    pub(crate) fn flag(&mut self) -> Result<bool, Error> {
        let value = self.u32()?;
        require(value <= 1).map(|()| value == 1)
    }

    pub(crate) fn split_off(&mut self, len: u64) -> Result<Self, Error> {
        let len = usize::try_from(len).map_err(|_| Error::Corrupt)?;
        let (front, rest) = self.0.split_at_checked(len).ok_or(Error::Corrupt)?;
        self.0 = rest;
        Ok(Self(front))
    }

    /// All the rest, as elements of `N` bytes.
    pub(crate) fn elements<const N: usize>(self) -> Result<&'a [[u8; N]], Error> {
        let (elements, rest) = self.0.as_chunks();
        require(rest.is_empty()).map(|()| elements)
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        require(self.0.is_empty())
    }
}
