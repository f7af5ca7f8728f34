//! Replacing the optional sections of a finished clip.

use super::reader::Reader;
use super::sections::{Section, next_section, write_section};
use super::{CHECKSUM_BYTES, Header, Layout, OVERREAD};
use crate::clip::ClipError;
use crate::{Allocator, Buffer};

/// The same clip, with a new body for each of `changes`, or without a section that has none.
pub(in crate::clip) fn with_sections(
    clip: &[u8],
    changes: &[(Section, Option<&[u8]>)],
    allocator: Allocator,
) -> Result<Buffer<u8>, ClipError> {
    // A new checksum must not vouch for bytes that the old one does not.
    let layout = Layout::read(Header::delimit(clip, true)?)?;
    let mut out = Buffer::from_slice(allocator, &clip[..layout.sections as usize])?;
    let mut append = |tag, body| write_section(&mut out, tag, |out| out.extend_from_slice(body));
    for &(section, body) in changes {
        body.map_or(Ok(()), |body| append(section as u16, body))?;
    }
    let reader = &mut Reader {
        bytes: &clip[..layout.padding as usize],
        at: layout.sections as usize,
    };
    while let Some((tag, body)) = next_section(reader)? {
        if changes.iter().all(|&(section, _)| section as u16 != tag) {
            append(tag, body)?;
        }
    }
    let padded = layout.scalars.stream.end as usize + OVERREAD - CHECKSUM_BYTES;
    out.resize(out.len().max(padded), 0)?;
    Header::seal(&mut out).map_err(Header::explain)?;
    Ok(out)
}
