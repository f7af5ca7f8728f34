//! Checking stored bytes.

use super::Clip;
use super::held::Held;
use crate::clip::algebra::Quat;
use crate::clip::error::require;
use crate::clip::format::{Header, Kind, Layout, Section, floats_at, rest_pose_hash};
use crate::clip::pose::neutral;
use crate::clip::{Axes, ClipError, Looping};
use crate::simd::Backend;
use crate::{Allocator, Buffer, Error, SimdLevel, Transform};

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
        let mut rest = rest_pose.unwrap_or_default().iter();
        let exact = &bytes[layout.table(Kind::RotationExact).values as usize..];
        let mut exact =
            (0..layout.count(Kind::RotationExact)).map(|track| floats_at(exact, 16 * track));
        let stores = |kind| layout.header.kinds.contains(kind);
        let scales = [Kind::ScaleExact, Kind::ScaleMoving, Kind::ScaleRaw];
        let neutral = neutral(layout.header.additive);
        let sections = &bytes[layout.sections as usize..layout.padding as usize];
        Ok(Self {
            has_no_scale: !scales.into_iter().any(stores)
                && rest.clone().all(|rest| rest.scale == neutral.scale),
            has_unit_rotations: !stores(Kind::RotationRaw)
                && exact.all(is_unit)
                && rest.all(|rest| is_unit(rest.rotation)),
            parents_hash: Section::Parents.find(sections).map(crc32fast::hash),
            scalar_names_hash: Section::ScalarNames.find(sections).map(crc32fast::hash),
            packed_scalar_names: None,
            axes: (Section::Axes.find(sections))
                .filter(|_| Section::Axes.is_in(layout.header.version))
                .and_then(Axes::from_bytes),
            bytes: Held::Borrowed(bytes),
            rest_pose: rest_pose.map(Held::Borrowed),
            backend,
            looping: options.looping.unwrap_or(layout.header.looping),
            layout,
            allocator: options.allocator,
        })
    }
}

/// Whether the length is 1, to within the rounding that a decoded rotation has too.
fn is_unit(rotation: [f32; 4]) -> bool {
    (Quat(rotation).dot(Quat(rotation)) - 1.0).abs() <= 4.0 * f32::EPSILON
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
            has_no_scale,
            has_unit_rotations,
            parents_hash,
            scalar_names_hash,
            axes,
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
            has_no_scale,
            has_unit_rotations,
            parents_hash,
            scalar_names_hash,
            packed_scalar_names: None,
            axes,
            backend,
            looping,
            layout,
            allocator,
        })
    }
}
