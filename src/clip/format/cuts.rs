//! The samples at which a track that otherwise blends holds, and then jumps to the next.

use super::reader::{Reader, intact};
use crate::clip::ClipError;

/// A count, that many rising sample indices, and a row for each. A row replaces both stepped
/// bitmaps for its sample: that of the animated tracks, and then that of the scalar tracks.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip) struct Cuts {
    count: u32,
    samples: u32,
    /// The bytes of a row, and of its first bitmap.
    row: u32,
    pub joint_bytes: u32,
}

impl Cuts {
    pub fn read(
        reader: &mut Reader,
        samples: u32,
        tracks: usize,
        scalars: usize,
    ) -> Result<Self, ClipError> {
        let count = reader.u32()?;
        let start = reader.skip(count as usize, 4)?;
        let listed = reader.bytes[start as usize..reader.at].as_chunks().0.iter();
        let listed = listed.map(|&sample| u32::from_le_bytes(sample));
        intact(
            listed.chain([samples]).is_sorted_by(|a, b| a < b),
            "the clip's cuts are out of order",
        )?;
        let row = tracks.div_ceil(8) + scalars.div_ceil(8);
        reader.skip(count as usize, row)?;
        Ok(Self {
            count,
            samples: start,
            row: row as u32,
            joint_bytes: tracks.div_ceil(8) as u32,
        })
    }

    /// Where the row of `sample` starts, if it has one.
    #[inline(always)]
    pub fn row_of(&self, bytes: &[u8], sample: usize) -> Option<u32> {
        if self.count == 0 {
            return None;
        }
        self.search(bytes, sample as u32)
    }

    #[inline(never)]
    fn search(&self, bytes: &[u8], sample: u32) -> Option<u32> {
        let listed = &bytes[self.samples as usize..].as_chunks().0[..self.count as usize];
        let index = listed.binary_search_by_key(&sample, |&it| u32::from_le_bytes(it));
        Some(self.samples + 4 * self.count + index.ok()? as u32 * self.row)
    }
}
