//! Reading little-endian fields at any address.

use crate::Error;
use crate::clip::ClipError;
use crate::clip::error::require;

#[inline(always)]
pub(in crate::clip) fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> &[u8; N] {
    bytes[at..at + N].try_into().expect("the range has N bytes")
}

#[inline(always)]
pub(in crate::clip) fn floats_at<const N: usize>(bytes: &[u8], at: usize) -> [f32; N] {
    let words = bytes[at..at + 4 * N].as_chunks::<4>().0;
    let mut floats = [0.0; N];
    for index in 0..N {
        floats[index] = f32::from_le_bytes(words[index]);
    }
    floats
}

/// Fails as damaged unless the condition holds.
pub(in crate::clip) fn intact(holds: bool, detail: &'static str) -> Result<(), ClipError> {
    require(holds, Error::Corrupt, detail)
}

/// A position in bytes that have not been checked yet. There are fewer than 4 GiB of them.
pub(in crate::clip) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Reader<'a> {
    /// Steps over `count` items of `size` bytes, and returns where they start.
    pub fn skip(&mut self, count: usize, size: usize) -> Result<u32, ClipError> {
        let length = count.saturating_mul(size);
        intact(
            length <= self.remaining(),
            "a table runs past the end of the stored data",
        )?;
        self.at += length;
        Ok((self.at - length) as u32)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ClipError> {
        let start = self.skip(length, 1)? as usize;
        Ok(&self.bytes[start..self.at])
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ClipError> {
        Ok(*bytes_at(self.take(N)?, 0))
    }

    pub fn u16(&mut self) -> Result<u16, ClipError> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ClipError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, ClipError> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }
}
