//! Appending bit fields, bitmaps and floats.

use crate::{Buffer, Error};

/// Appends fields, each a value and its width, lowest bit first and padded to a whole byte.
pub(super) fn write_row(
    out: &mut Buffer<u8>,
    fields: impl Iterator<Item = (u32, u8)>,
) -> Result<(), Error> {
    let (mut pending, mut bits) = (0u64, 0);
    for (value, width) in fields {
        pending |= u64::from(value) << bits;
        bits += usize::from(width);
        if bits >= 32 {
            out.extend_from_slice(&(pending as u32).to_le_bytes())?;
            (pending, bits) = (pending >> 32, bits - 32);
        }
    }
    out.extend_from_slice(&pending.to_le_bytes()[..bits.div_ceil(8)])
}

pub(in crate::clip::encode) fn write_bitmap(
    out: &mut Buffer<u8>,
    members: impl Iterator<Item = bool>,
) -> Result<(), Error> {
    write_row(out, members.map(|member| (member.into(), 1)))
}

pub(in crate::clip::encode) fn write_floats(
    out: &mut Buffer<u8>,
    values: &[f32],
) -> Result<(), Error> {
    values
        .iter()
        .try_for_each(|value| out.extend_from_slice(&value.to_le_bytes()))
}
