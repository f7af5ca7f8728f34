//! Checking stored bytes.

use super::Clip;
use crate::clip::error::require;
use crate::clip::format::{Header, Layout, rest_pose_hash};
use crate::clip::{ClipError, Looping};
use crate::simd::Backend;
use crate::{Allocator, Buffer, Error, SimdLevel, Transform};
use std::ops::Deref;

/// How to open a clip.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions<'a> {
    /// The rest pose that the clip was compressed with, bit for bit. A clip that needs one opens
    /// without it, but its joints do not decode. A clip that does not need one ignores it.
    pub rest_pose: Option<&'a [Transform]>,
    /// Replaces the stored way of looping.
    pub looping: Option<Looping>,
    /// Skips the checksum, for bytes that were checked before. The structure is always checked.
    pub skip_checksum: bool,
    /// The level to decode with; the best by default.
    pub simd: Option<SimdLevel>,
    /// For the copy that [`Clip::open_copy`] makes, and for measuring the clip.
    pub allocator: Allocator,
}

#[derive(Debug)]
pub(super) enum Held<'a, T: Copy> {
    Borrowed(&'a [T]),
    Owned(Buffer<T>),
}

impl<T: Copy> Deref for Held<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed(values) => values,
            Self::Owned(values) => values,
        }
    }
}

impl<'a> Clip<'a> {
    /// Checks a clip and borrows its bytes, which may be at any address. Bytes past the clip's
    /// stated length are ignored. This does not allocate.
    pub fn open(bytes: &'a [u8], options: &OpenOptions<'a>) -> Result<Self, ClipError> {
        let backend = Backend::new(options.simd)?;
        let bytes = Header::delimit(bytes, !options.skip_checksum)?;
        let layout = Layout::read(bytes)?;
        let rest_pose = options
            .rest_pose
            .filter(|_| layout.header.rest_pose.is_some());
        require(
            rest_pose.is_none_or(|pose| {
                pose.len() == usize::from(layout.header.joints)
                    && Some(rest_pose_hash(pose)) == layout.header.rest_pose
            }),
            Error::RestPose,
            "this is not the rest pose that the clip was compressed with",
        )?;
        Ok(Self {
            bytes: Held::Borrowed(bytes),
            rest_pose: rest_pose.map(Held::Borrowed),
            backend,
            looping: options.looping.unwrap_or(layout.header.looping),
            layout,
            allocator: options.allocator,
        })
    }
}

impl Clip<'static> {
    /// Checks a clip and keeps its own copy of the bytes and of the rest pose.
    pub fn open_copy(bytes: &[u8], options: &OpenOptions) -> Result<Self, ClipError> {
        let clip = Clip::open(bytes, options)?;
        let bytes = Buffer::from_slice(clip.allocator, &clip.bytes)?;
        Ok(Self {
            bytes: Held::Owned(bytes),
            ..clip.without_bytes()?
        })
    }

    /// Keeps the bytes that the encoder returned, and its own copy of the rest pose.
    pub fn open_owned(bytes: Buffer<u8>, options: &OpenOptions) -> Result<Self, ClipError> {
        let clip = Clip::open(&bytes, options)?.without_bytes()?;
        Ok(Self {
            bytes: Held::Owned(bytes),
            ..clip
        })
    }
}

impl Clip<'_> {
    /// A clip that borrows nothing. The caller must put the same bytes back.
    fn without_bytes(self) -> Result<Clip<'static>, Error> {
        let Self {
            rest_pose,
            backend,
            looping,
            layout,
            allocator,
            ..
        } = self;
        let rest_pose = rest_pose
            .map(|pose| Buffer::from_slice(allocator, &pose))
            .transpose()?
            .map(Held::Owned);
        Ok(Clip {
            bytes: Held::Borrowed(&[]),
            rest_pose,
            backend,
            looping,
            layout,
            allocator,
        })
    }
}
