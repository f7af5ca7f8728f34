//! A skeleton, as a pack's head stores it.

use crate::clip::format::{
    NO_PARENT, Reader, floats_at, holds_names, intact, next_section, write_names, write_section,
};
use crate::clip::math::matrix::Matrix;
use crate::clip::{Axes, ClipError, Names, OpenOptions, Skeleton, SkeletonOptions, Skin};
use crate::{Allocator, Buffer, Error, Transform};
use std::{ffi::CStr, ops::Range};

/// The tags of the optional sections.
const JOINT_NAMES: u16 = 1;
const AXES: u16 = 2;
const SCALARS: u16 = 3;
const SCALAR_NAMES: u16 = 4;
const SKINS: u16 = 5;

const DAMAGED: &str = "an optional section is damaged";
/// In [`SCALARS`]: a rest value and a joint.
const SCALAR_BYTES: usize = 6;

/// The parents, the rest pose, and the joints and inverse binds of the skinning output.
pub(super) fn write_tables(out: &mut Buffer<u8>, skeleton: &Skeleton) -> Result<(), Error> {
    let parents = skeleton.parents().iter();
    let rest_pose = skeleton.rest_pose().iter().flat_map(|rest| rest.to_array());
    append(out, parents.map(|&parent| (parent as u16).to_le_bytes()))?;
    append(out, rest_pose.map(f32::to_le_bytes))?;
    write_matrices(out, skeleton.skin_joints(), skeleton.inverse_binds())
}

/// The names and the axes are the skeleton's, or else those of its clips.
pub(super) fn write_sections<'a>(
    out: &mut Buffer<u8>,
    skeleton: &'a Skeleton,
    joint_names: Option<Names<'a>>,
    axes: Option<Axes>,
) -> Result<(), Error> {
    for (tag, names) in [
        (JOINT_NAMES, joint_names),
        (SCALAR_NAMES, skeleton.scalar_names()),
    ] {
        if let Some(names) = names {
            write_section(out, tag, |out| write_names(out, names))?;
        }
    }
    if let Some(axes) = axes {
        write_section(out, AXES, |out| out.extend_from_slice(&axes.to_bytes()))?;
    }
    if skeleton.scalar_count() > 0 {
        let mut tracks = skeleton.rest_scalars().iter().zip(skeleton.scalar_joints());
        write_section(out, SCALARS, |out| {
            tracks.try_for_each(|(rest, &joint)| {
                out.extend_from_slice(&rest.to_le_bytes())?;
                out.extend_from_slice(&(joint as u16).to_le_bytes())
            })
        })?;
    }
    if skeleton.skins().len() > 0 {
        let mut skins = skeleton.skins();
        write_section(out, SKINS, |out| {
            skins.try_for_each(|skin| write_skin(out, skin, skeleton))
        })?;
    }
    Ok(())
}

pub(super) fn append<const N: usize>(
    out: &mut Buffer<u8>,
    mut values: impl Iterator<Item = [u8; N]>,
) -> Result<(), Error> {
    values.try_for_each(|value| out.extend_from_slice(&value))
}

fn write_matrices(out: &mut Buffer<u8>, joints: &[u32], binds: &[Matrix]) -> Result<(), Error> {
    let columns = binds.iter().flat_map(|bind| bind.to_columns());
    append(
        out,
        joints.iter().map(|&joint| (joint as u16).to_le_bytes()),
    )?;
    append(out, columns.flatten().map(f32::to_le_bytes))
}

/// A skin whose matrices are those of the skinning output does not store them again.
fn write_skin(out: &mut Buffer<u8>, skin: Skin, skeleton: &Skeleton) -> Result<(), Error> {
    let has_own =
        (skin.joints, skin.inverse_binds) != (skeleton.skin_joints(), skeleton.inverse_binds());
    write_names(out, [skin.name])?;
    out.push(has_own.into())?;
    if has_own {
        out.extend_from_slice(&(skin.joints.len() as u16).to_le_bytes())?;
        write_matrices(out, skin.joints, skin.inverse_binds)?;
    }
    Ok(())
}

/// Where the sections that this version knows are in the pack.
pub(super) struct Sections([Option<Range<usize>>; SKINS as usize + 1]);

impl Sections {
    /// Steps over all that is left of the head.
    pub fn read(reader: &mut Reader, joints: usize) -> Result<Self, ClipError> {
        let mut sections = Self(Default::default());
        while let Some((tag, body)) = next_section(reader)? {
            intact(tag != JOINT_NAMES || holds_names(body, joints), DAMAGED)?;
            if let Some(place) = sections.0.get_mut(usize::from(tag)) {
                place.get_or_insert(reader.at - body.len()..reader.at);
            }
        }
        intact(reader.remaining() == 0, DAMAGED)?;
        Ok(sections)
    }

    /// Empty when there are none.
    pub fn joint_names(&self) -> Range<usize> {
        self.0[usize::from(JOINT_NAMES)].clone().unwrap_or_default()
    }

    fn body<'a>(&self, tag: u16, bytes: &'a [u8]) -> Option<&'a [u8]> {
        self.0[usize::from(tag)].clone().map(|range| &bytes[range])
    }
}

/// The four tables are those of [`write_tables`], and `bytes` is the whole pack.
pub(super) fn read(
    [parents, rest_pose, skin, binds]: [&[u8]; 4],
    sections: &Sections,
    bytes: &[u8],
    options: &OpenOptions,
) -> Result<Skeleton, ClipError> {
    let allocator = options.allocator;
    let body = |tag| sections.body(tag, bytes).unwrap_or_default();
    let names = |tag| Buffer::collect(allocator, Names::new(body(tag)));
    let axes = sections.body(AXES, bytes).map(Axes::from_bytes);
    let (scalars, spare) = body(SCALARS).as_chunks::<SCALAR_BYTES>();
    let scalar_names = sections.body(SCALAR_NAMES, bytes);
    intact(
        axes != Some(None)
            && spare.is_empty()
            && scalar_names.is_none_or(|names| holds_names(names, scalars.len())),
        DAMAGED,
    )?;
    let rest_pose = rest_pose.chunks(size_of::<Transform>());
    let rest_pose = rest_pose.map(|bytes| Transform {
        rotation: floats_at(bytes, 0),
        translation: floats_at(bytes, 16),
        scale: floats_at(bytes, 28),
    });
    let rest_scalars = scalars.iter().map(|track| floats_at::<1>(track, 0)[0]);
    let scalar_joints = scalars
        .iter()
        .map(|&[.., low, high]| joint_or_none([low, high]));
    let parents = parents.as_chunks().0.iter().copied().map(joint_or_none);

    let mut matrices = Matrices::new(allocator);
    let skinning = matrices.add(skin, binds)?;
    let skins = read_skins(body(SKINS), skinning, &mut matrices)?;
    let skins = skins
        .iter()
        .map(|&(name, range)| matrices.skin(name, range));
    let skeleton = Skeleton::new(
        &Buffer::collect(allocator, parents)?,
        &SkeletonOptions {
            rest_pose: &Buffer::collect(allocator, rest_pose)?,
            joint_names: &names(JOINT_NAMES)?,
            skin_joints: matrices.skin("", skinning).joints,
            inverse_binds: matrices.skin("", skinning).inverse_binds,
            skins: &Buffer::collect(allocator, skins)?,
            scalar_names: &names(SCALAR_NAMES)?,
            rest_scalars: &Buffer::collect(allocator, rest_scalars)?,
            scalar_joints: &Buffer::collect(allocator, scalar_joints)?,
            axes: axes.flatten(),
            simd: options.simd,
            allocator,
        },
    );
    skeleton.map_err(|error| match error.kind {
        Error::OutOfMemory | Error::UnsupportedSimd => error,
        _ => ClipError::new(Error::Corrupt, "the pack's skeleton is damaged"),
    })
}

fn joint_or_none(bytes: [u8; 2]) -> i32 {
    match u16::from_le_bytes(bytes) {
        NO_PARENT => -1,
        joint => joint.into(),
    }
}

/// The joints and inverse binds that have been read so far.
struct Matrices(Buffer<u32>, Buffer<Matrix>);

/// Where one skin's start and end among those.
type Span = [usize; 2];

impl Matrices {
    fn new(allocator: Allocator) -> Self {
        Self(Buffer::new(allocator), Buffer::new(allocator))
    }

    fn add(&mut self, joints: &[u8], binds: &[u8]) -> Result<Span, Error> {
        let first = self.0.len();
        for (&joint, bind) in joints
            .as_chunks()
            .0
            .iter()
            .zip(binds.chunks(size_of::<Matrix>()))
        {
            self.0.push(u16::from_le_bytes(joint).into())?;
            self.1.push(Matrix {
                axes: [0, 12, 24].map(|at| floats_at(bind, at)),
                translation: floats_at(bind, 36),
            })?;
        }
        Ok([first, self.0.len()])
    }

    fn skin<'a>(&'a self, name: &'a str, [first, end]: Span) -> Skin<'a> {
        Skin {
            name,
            joints: &self.0[first..end],
            inverse_binds: &self.1[first..end],
        }
    }
}

fn read_skins<'a>(
    bytes: &'a [u8],
    skinning: Span,
    matrices: &mut Matrices,
) -> Result<Buffer<(&'a str, Span)>, ClipError> {
    let (mut reader, mut skins) = (Reader { bytes, at: 0 }, Buffer::new(matrices.0.allocator()));
    let damaged = ClipError::new(Error::Corrupt, DAMAGED);
    while reader.remaining() > 0 {
        let name = CStr::from_bytes_until_nul(&bytes[reader.at..]).map_err(|_| damaged)?;
        reader.skip(name.count_bytes() + 1, 1)?;
        let span = match reader.array()? {
            [0] => skinning,
            [1] => {
                let count = usize::from(reader.u16()?);
                matrices.add(
                    reader.take(2 * count)?,
                    reader.take(size_of::<Matrix>() * count)?,
                )?
            }
            _ => return Err(damaged),
        };
        skins.push((name.to_str().map_err(|_| damaged)?, span))?;
    }
    Ok(skins)
}
