//! The scalar tracks that a skeleton's clips share.

use crate::clip::error::require;
use crate::clip::format::write_names;
use crate::clip::raw::is_optional;
use crate::clip::{Clip, ClipError, check_counts};
use crate::{Allocator, Buffer, Error};

/// Empty, unless the skeleton was given one.
#[derive(Debug)]
pub(in crate::clip) struct ScalarTable {
    /// A NUL follows each. They may be left out.
    pub names: Buffer<u8>,
    pub rest: Buffer<f32>,
    /// The joint whose mask applies to each track, or -1.
    pub joints: Buffer<i32>,
    /// The checksum of the names, as a clip would store them.
    pub names_hash: Option<u32>,
}

impl ScalarTable {
    /// Each list may be empty. The skeleton has `joint_count` joints.
    pub(super) fn new(
        names: &[&str],
        rest: &[f32],
        joints: &[i32],
        joint_count: usize,
        allocator: Allocator,
    ) -> Result<Self, ClipError> {
        let count = names.len().max(rest.len()).max(joints.len());
        check_counts(0, count, 0)?;
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            is_optional(names, count) && is_optional(rest, count) && is_optional(joints, count),
            "the scalar tracks' names, rest values and joints, when given, must be equally many",
        )?;
        valid(
            names.iter().all(|name| !name.contains('\0')),
            "a name holds a NUL character",
        )?;
        if let Some(track) = rest.iter().position(|value| !value.is_finite()) {
            let error = ClipError::new(Error::NotFinite, "its rest value is NaN or infinite");
            return Err(error.at_scalar(track));
        }
        if let Some(track) = joints
            .iter()
            .position(|it| !(-1..joint_count as i32).contains(it))
        {
            let error = ClipError::new(Error::OutOfRange, "its joint is not in the skeleton");
            return Err(error.at_scalar(track));
        }
        let mut table = Self {
            names: Buffer::new(allocator),
            rest: Buffer::from_slice(allocator, rest)?,
            joints: Buffer::from_slice(allocator, joints)?,
            names_hash: None,
        };
        write_names(&mut table.names, names.iter().copied())?;
        table.rest.resize(count, 0.0)?;
        table.joints.resize(count, -1)?;
        table.names_hash = (!names.is_empty()).then(|| crc32fast::hash(&table.names));
        Ok(table)
    }

    pub(super) fn copy(&self, allocator: Allocator) -> Result<Self, Error> {
        Ok(Self {
            names: Buffer::from_slice(allocator, &self.names)?,
            rest: Buffer::from_slice(allocator, &self.rest)?,
            joints: Buffer::from_slice(allocator, &self.joints)?,
            names_hash: self.names_hash,
        })
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.rest.len()
    }

    /// Fails if there is a table, and `clip` has other tracks. It may have none.
    #[inline]
    pub(super) fn check(&self, clip: &Clip) -> Result<(), ClipError> {
        let (tracks, hashes) = (
            usize::from(clip.header().scalars),
            self.names_hash.zip(clip.scalar_names_hash),
        );
        require(
            self.count() == 0
                || tracks == 0
                || (tracks == self.count() && hashes.is_none_or(|(ours, theirs)| ours == theirs)),
            Error::InvalidArgument,
            "the clip's scalar tracks are not the skeleton's; import it onto the skeleton",
        )
    }
}
