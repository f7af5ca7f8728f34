//! Putting a pack's bytes together.

use super::head::{LENGTHS_AT, MAGIC, PACK_FORMAT_VERSION};
use super::rig::{self, append};
use crate::clip::error::require;
use crate::clip::format::{CHECKSUM_BYTES, Section, rest_pose_hash, with_sections, write_names};
use crate::clip::{Axes, Clip, ClipError, Names, Skeleton};
use crate::{Buffer, Error};

/// What the pack holds for its clips. The last goes only when the skeleton names its scalar tracks.
const SHARED_SECTIONS: [(Section, Option<&[u8]>); 5] = [
    (Section::Parents, None),
    (Section::ClipName, None),
    (Section::JointNames, None),
    (Section::Axes, None),
    (Section::ScalarNames, None),
];

/// What the skeleton or a clip has stated, and every later clip must agree with.
struct Common<'a> {
    skeleton: &'a Skeleton,
    rest_pose_hash: u32,
    joint_names: Option<Names<'a>>,
    unit: Option<f32>,
    axes: Option<Axes>,
}

impl<'a> Common<'a> {
    fn admit(&mut self, name: &str, clip: &'a Clip) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            !name.is_empty() && !name.contains('\0'),
            "the clip's name is empty, or holds a NUL character",
        )?;
        self.skeleton.check_fit(clip)?;
        let needed = clip.header().rest_pose;
        require(
            needed.is_none_or(|hash| hash == self.rest_pose_hash),
            Error::RestPose,
            "the clip was compressed with another rest pose than the skeleton's",
        )?;
        if let Some(names) = clip.joint_names() {
            let known = self.joint_names.get_or_insert(names.clone());
            valid(
                known.clone().eq(names),
                "the clip's joints have other names than the skeleton's",
            )?;
        }
        valid(
            (clip.axes).is_none_or(|axes| *self.axes.get_or_insert(axes) == axes),
            "the clip has other axes than those before it; import all onto one skeleton",
        )?;
        let unit = clip.info().meters_per_unit;
        valid(
            unit.is_none_or(|unit| *self.unit.get_or_insert(unit) == unit),
            "the clip has another unit than those before it",
        )
    }
}

pub(super) fn write(skeleton: &Skeleton, clips: &[(&str, &Clip)]) -> Result<Buffer<u8>, ClipError> {
    let allocator = skeleton.allocator();
    let mut common = Common {
        skeleton,
        rest_pose_hash: rest_pose_hash(skeleton.rest_pose()),
        joint_names: skeleton.joint_names(),
        unit: None,
        axes: skeleton.axes(),
    };
    let shared = SHARED_SECTIONS.len() - usize::from(skeleton.scalar_names().is_none());
    let (mut body, mut names) = (Buffer::new(allocator), Buffer::new(allocator));
    let (mut clip_ends, mut name_ends) = (Buffer::new(allocator), Buffer::new(allocator));
    for (index, &(name, clip)) in clips.iter().enumerate() {
        let admitted = common.admit(name, clip);
        let bare = admitted
            .and_then(|()| with_sections(clip.bytes(), &SHARED_SECTIONS[..shared], allocator));
        body.extend_from_slice(&bare.map_err(|error| error.at_clip(index))?)?;
        write_names(&mut names, [name])?;
        clip_ends.push(body.len())?;
        name_ends.push(names.len())?;
    }
    let mut by_name = Buffer::collect(allocator, 0..clips.len())?;
    by_name.sort_unstable_by_key(|&index| (clips[index].0, index));
    let is_repeat = |pair: &&[usize]| clips[pair[0]].0 == clips[pair[1]].0;
    if let Some(pair) = by_name.windows(2).find(is_repeat) {
        let error = ClipError::new(Error::InvalidArgument, "an earlier clip has the same name");
        return Err(error.at_clip(pair[1]));
    }

    // A number that does not fit belongs to a pack that `seal` refuses.
    let mut out = Buffer::new(allocator);
    let fields: [&[u8]; 8] = [
        &MAGIC,
        &PACK_FORMAT_VERSION.to_le_bytes(),
        &[0; 10],
        &(clips.len() as u32).to_le_bytes(),
        &(names.len() as u32).to_le_bytes(),
        &(skeleton.joint_count() as u16).to_le_bytes(),
        &(skeleton.skin_joints().len() as u16).to_le_bytes(),
        &common.unit.unwrap_or(0.0).to_le_bytes(),
    ];
    for field in fields {
        out.extend_from_slice(field)?;
    }
    rig::write_tables(&mut out, skeleton)?;
    let words = clip_ends.iter().chain(&*name_ends).chain(&*by_name);
    append(&mut out, words.map(|&word| (word as u32).to_le_bytes()))?;
    out.extend_from_slice(&names)?;
    rig::write_sections(&mut out, skeleton, common.joint_names, common.axes)?;
    seal(out, &body)
}

/// Fills in the lengths, and appends the checksum and the clips.
fn seal(mut head: Buffer<u8>, clips: &[u8]) -> Result<Buffer<u8>, ClipError> {
    let head_length = head.len() + CHECKSUM_BYTES;
    let length = u32::try_from(head_length + clips.len())
        .map_err(|_| ClipError::new(Error::LimitExceeded, "the pack would take 4 GiB or more"))?;
    let lengths = [length, head_length as u32].map(u32::to_le_bytes);
    head[LENGTHS_AT..][..8].copy_from_slice(lengths.as_flattened());
    head.reserve_exact(CHECKSUM_BYTES + clips.len())?;
    head.extend_from_slice(&crc32fast::hash(&head).to_le_bytes())?;
    head.extend_from_slice(clips)?;
    Ok(head)
}
