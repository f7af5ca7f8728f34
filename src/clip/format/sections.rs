//! The tagged sections that decoding does not need, and that an older reader skips.

use super::names::holds_names;
use super::reader::{Reader, intact};
use super::{Header, Markers, Travel, is_tolerance};
use crate::clip::{Axes, ClipError};
use crate::{Buffer, Error};

/// A root's entry in [`Section::Parents`].
pub(in crate::clip) const NO_PARENT: u16 = u16::MAX;
/// A tag and a length.
const HEAD_BYTES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::clip) enum Section {
    Parents = 1,
    ClipName = 2,
    JointNames = 3,
    ScalarNames = 4,
    /// Each joint's precision and shell distance, when they are not all the header's.
    Tolerances = 5,
    /// A bitmap of the joints whose shell was named, when the others have the source's.
    NamedShells = 6,
    Axes = 7,
    /// Present when the pose at which the next loop starts is known.
    Travel = 8,
    Markers = 9,
}

impl Section {
    const ALL: [Self; 9] = [
        Self::Parents,
        Self::ClipName,
        Self::JointNames,
        Self::ScalarNames,
        Self::Tolerances,
        Self::NamedShells,
        Self::Axes,
        Self::Travel,
        Self::Markers,
    ];

    /// Whether clips of this version have such a section. To the others its tag is unknown.
    #[inline]
    pub fn is_in(self, version: u16) -> bool {
        version > 1
            || !matches!(
                self,
                Self::NamedShells | Self::Axes | Self::Travel | Self::Markers
            )
    }

    /// Appends the section whose body `write_body` appends.
    pub fn write(
        self,
        out: &mut Buffer<u8>,
        write_body: impl FnOnce(&mut Buffer<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        write_section(out, self as u16, write_body)
    }

    /// The body of the first such section among `sections`, which [`check`] accepted.
    pub fn find(self, sections: &[u8]) -> Option<&[u8]> {
        let mut reader = Reader {
            bytes: sections,
            at: 0,
        };
        std::iter::from_fn(|| next_section(&mut reader).ok().flatten())
            .find(|&(tag, _)| tag == self as u16)
            .map(|(_, body)| body)
    }

    fn is_valid(self, body: &[u8], header: &Header) -> bool {
        let joints = usize::from(header.joints);
        match self {
            Self::Parents => {
                let mut parents = body
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&parent| u16::from_le_bytes(parent));
                body.len() == 2 * joints
                    && parents.all(|parent| parent == NO_PARENT || parent < header.joints)
            }
            Self::NamedShells => body.len() == joints.div_ceil(8),
            Self::Axes => Axes::from_bytes(body).is_some(),
            Self::Travel => Travel(body).is_valid(header.joints),
            Self::Markers => Markers::read(body).is_some_and(|markers| markers.is_valid()),
            Self::ClipName => holds_names(body, 1),
            Self::JointNames => holds_names(body, joints),
            Self::ScalarNames => holds_names(body, header.scalars.into()),
            Self::Tolerances => {
                let mut values = body
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&value| f32::from_le_bytes(value));
                body.len() == 8 * joints && values.all(is_tolerance)
            }
        }
    }
}

/// [`Section::write`] for any tag.
pub(in crate::clip) fn write_section(
    out: &mut Buffer<u8>,
    tag: u16,
    write_body: impl FnOnce(&mut Buffer<u8>) -> Result<(), Error>,
) -> Result<(), Error> {
    out.extend_from_slice(&tag.to_le_bytes())?;
    out.extend_from_slice(&[0; 4])?;
    let start = out.len();
    write_body(out)?;
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
    Ok(())
}

/// The next tag and body. Padding, which reads as tag 0 or is too short for a tag, ends them.
pub(in crate::clip) fn next_section<'a>(
    reader: &mut Reader<'a>,
) -> Result<Option<(u16, &'a [u8])>, ClipError> {
    if reader.remaining() < HEAD_BYTES || reader.bytes[reader.at..].starts_with(&[0, 0]) {
        return Ok(None);
    }
    let (tag, length) = (reader.u16()?, reader.u32()?);
    Ok(Some((tag, reader.take(length as usize)?)))
}

/// Steps over the sections, checking those that this version knows.
pub(super) fn check(reader: &mut Reader, header: &Header) -> Result<(), ClipError> {
    while let Some((tag, body)) = next_section(reader)? {
        let known = Section::ALL
            .into_iter()
            .find(|&section| section as u16 == tag && section.is_in(header.version));
        intact(
            known.is_none_or(|section| section.is_valid(body, header)),
            "an optional section is damaged",
        )?;
    }
    Ok(())
}
