//! Checking stored bytes.

use super::Clip;
use super::held::Held;
use crate::clip::error::require;
use crate::clip::format::{Header, Kind, Layout, Part, Section, floats_at, rest_pose_hash};
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::math::algebra::Quat;
use crate::clip::modes::neutral;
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
        let rest = rest_pose.unwrap_or_default().iter().enumerate();
        let neutral = neutral(layout.header.additive);
        let groups_of = |kind| {
            let mut joints = layout.joints(bytes, kind).members();
            GroupSet::of((0..layout.count(kind)).map(|_| joints.pop()))
        };
        let mut animated = [GroupSet::default(); 3];
        for kind in Kind::ANIMATED {
            animated[kind.part() as usize] |= groups_of(kind);
        }
        let rest_scales = (rest.clone())
            .filter_map(|(joint, rest)| (rest.scale != neutral.scale).then_some(joint));
        let exact = &bytes[layout.table(Kind::RotationExact).values as usize..];
        let mut exact_joints = layout.joints(bytes, Kind::RotationExact).members();
        let not_unit = (0..layout.count(Kind::RotationExact))
            .map(|track| (exact_joints.pop(), floats_at(exact, 16 * track)))
            .chain(rest.map(|(joint, rest)| (joint, rest.rotation)))
            .filter_map(|(joint, rotation)| (!Quat(rotation).is_unit()).then_some(joint));
        let sections = &bytes[layout.sections as usize..layout.padding as usize];
        Ok(Self {
            scaled: animated[Part::Scale as usize]
                | groups_of(Kind::ScaleExact)
                | GroupSet::of(rest_scales),
            animated,
            unnormalized: groups_of(Kind::RotationRaw) | GroupSet::of(not_unit),
            parents_hash: Section::Parents.find(sections).map(crc32fast::hash),
            scalar_names_hash: Section::ScalarNames.find(sections).map(crc32fast::hash),
            packed_scalar_names: None,
            axes: (Section::Axes.find(sections))
                .filter(|_| Section::Axes.is_in(layout.header.version))
                .and_then(Axes::from_bytes),
            checksum: u32::from_le_bytes(*bytes.last_chunk().expect("a clip ends in its checksum")),
            bytes: Held::Borrowed(bytes),
            rest_pose: rest_pose.map(Held::Borrowed),
            backend,
            looping: options.looping.unwrap_or(layout.header.looping),
            layout,
            allocator: options.allocator,
            unpacked: None,
        })
    }
}

impl Clip<'static> {
    /// Checks a clip and keeps its own copy of the bytes and of the rest pose.
    pub fn open_copy(bytes: &[u8], options: &OpenOptions) -> Result<Self, ClipError> {
        Ok(Clip::open(bytes, options)?.copy(options.allocator)?)
    }

    /// Keeps the bytes that the encoder returned, and its own copy of the rest pose.
    pub fn open_owned(bytes: Buffer<u8>, options: &OpenOptions) -> Result<Self, ClipError> {
        let clip = Clip::open(&bytes, options)?.without_bytes(options.allocator)?;
        Ok(Self {
            bytes: Held::Owned(bytes),
            ..clip
        })
    }
}

impl Clip<'_> {
    /// The stored clip, with nothing borrowed.
    pub(super) fn copy(&self, allocator: Allocator) -> Result<Clip<'static>, Error> {
        Ok(Clip {
            bytes: self.bytes.copy(allocator)?,
            ..self.without_bytes(allocator)?
        })
    }

    /// The same, but the caller must put the bytes back.
    fn without_bytes(&self, allocator: Allocator) -> Result<Clip<'static>, Error> {
        let (rest_pose, names) = (self.rest_pose.as_ref(), self.packed_scalar_names.as_ref());
        Ok(Clip {
            bytes: Held::Borrowed(&[]),
            rest_pose: rest_pose.map(|pose| pose.copy(allocator)).transpose()?,
            scaled: self.scaled,
            animated: self.animated,
            unnormalized: self.unnormalized,
            parents_hash: self.parents_hash,
            scalar_names_hash: self.scalar_names_hash,
            packed_scalar_names: names.map(|names| names.copy(allocator)).transpose()?,
            axes: self.axes,
            checksum: self.checksum,
            backend: self.backend,
            looping: self.looping,
            layout: self.layout,
            allocator,
            unpacked: None,
        })
    }
}
