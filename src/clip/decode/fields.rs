//! Writing a pose into an engine's own structs.

use super::pose;
use super::sink::Sink;
use super::some::{self, JointSet, is_worth_picking};
use super::tracks::{Tracking, Tracks};
use crate::clip::format::{Kind, Part};
use crate::clip::lanes::group::{Group, Roster};
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::raw::is_optional;
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};
use crate::{Error, Transform};
use std::{marker::PhantomData, ptr::NonNull};

/// Describes an engine's own array of transforms. The default describes `[Transform]`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PoseLayout<'a> {
    /// Bytes from one element to the next.
    pub stride: usize,
    /// The byte offset of the rotation's four floats, or `None` to leave rotations out. An offset
    /// may exceed the stride, for separate arrays of rotations, translations and scales.
    pub rotation: Option<usize>,
    /// The byte offset of the translation's three floats.
    pub translation: Option<usize>,
    /// The byte offset of the scale's three floats.
    pub scale: Option<usize>,
    /// Writes rotations as w, x, y, z.
    pub w_first: bool,
    /// Each joint's element, or [`Self::SKIP`] to leave it out. Empty for the clip's own order.
    pub slots: &'a [u32],
}

impl PoseLayout<'_> {
    /// The slot of a joint that is not wanted.
    pub const SKIP: u32 = u32::MAX;
}

impl Default for PoseLayout<'_> {
    fn default() -> Self {
        Self {
            stride: 40,
            rotation: Some(0),
            translation: Some(16),
            scale: Some(28),
            w_first: false,
            slots: &[],
        }
    }
}

/// The bytes of a rotation, a translation and a scale.
const SIZES: [usize; 3] = [16, 12, 12];

/// The fields that a [`PoseLayout`] names. No other byte of the output is touched.
///
/// As a [`Sink`], it needs slots. Without `SLOTS`, the layout is known to have none.
pub(in crate::clip) struct CallerLayout<'a, const SLOTS: bool = true> {
    /// Each part's field in the first element. It fits the output in every joint's element.
    fields: [Option<NonNull<u8>>; 3],
    stride: usize,
    w_first: bool,
    /// Empty, or one for each joint.
    slots: &'a [u32],
    joints: usize,
    /// A uniform scale to write with each rotation. A whole pose gives every joint one rotation,
    /// before any stored scale, so this saves a pass over the joints.
    default_scale: Option<f32>,
    output: PhantomData<Output<'a, u8>>,
}

impl<'a> CallerLayout<'a> {
    /// Checks that every write will fit. Also returns how many joints are wanted.
    #[inline(always)]
    pub fn new(
        layout: &PoseLayout<'a>,
        joints: usize,
        mut output: Output<'a, u8>,
    ) -> Result<(Self, usize), Error> {
        let offsets = [layout.rotation, layout.translation, layout.scale];
        let mut reach = 0;
        for (offset, size) in offsets.into_iter().zip(SIZES) {
            match offset {
                Some(_) if size > layout.stride => return Err(Error::InvalidArgument),
                Some(offset) => reach = offset.saturating_add(size).max(reach),
                None => {}
            }
        }
        if !is_optional(layout.slots, joints) {
            return Err(Error::InvalidArgument);
        }
        let (mut most, mut skipped) = (0, 0);
        for &slot in layout.slots {
            most = slot.wrapping_add(1).max(most);
            skipped += u32::from(slot == PoseLayout::SKIP);
        }
        let elements = if layout.slots.is_empty() {
            joints
        } else {
            most as usize
        };
        if let (Some(last), 1..) = (elements.checked_sub(1), reach)
            && last.saturating_mul(layout.stride).saturating_add(reach) > output.len()
        {
            return Err(Error::BufferTooSmall);
        }
        let start = output.as_mut_ptr();
        let fields = Self {
            fields: offsets.map(|offset| NonNull::new(start.wrapping_add(offset?))),
            stride: layout.stride,
            w_first: layout.w_first,
            slots: layout.slots,
            joints,
            default_scale: None,
            output: PhantomData,
        };
        Ok((fields, joints - skipped as usize))
    }

    /// The same writer, without the cost of looking for slots. The layout must have none.
    #[inline(always)]
    fn in_order(&mut self) -> CallerLayout<'_, false> {
        assert!(self.slots.is_empty());
        CallerLayout {
            fields: self.fields,
            stride: self.stride,
            w_first: self.w_first,
            slots: &[],
            joints: self.joints,
            default_scale: None,
            output: PhantomData,
        }
    }

    /// Empty, or one for each joint.
    #[inline(always)]
    pub fn slots(&self) -> &'a [u32] {
        self.slots
    }

    /// Writes the joints of each roster from its group, unless they are skipped.
    #[inline(never)]
    pub fn write_groups(
        &mut self,
        backend: Backend,
        rosters: &[Roster],
        groups: &[Group],
        scaled: GroupSet,
    ) {
        dispatch!(
            backend,
            |simd| for (roster, group) in rosters.iter().zip(groups) {
                roster.write(
                    simd,
                    &group.local(simd, scaled.has(roster.group())),
                    #[inline(always)]
                    |joint, own| match self.slots {
                        [] => self.in_order().transform(joint, &own),
                        _ => self.transform(joint, &own),
                    },
                );
            }
        );
    }
}

/// The offset of a joint's element, in bytes.
#[derive(Clone, Copy)]
struct Element(usize);

impl<const SLOTS: bool> CallerLayout<'_, SLOTS> {
    /// Where a joint's element starts, unless it is skipped.
    #[inline(always)]
    fn element(&self, joint: usize) -> Option<Element> {
        let slot = if SLOTS {
            match self.slots[joint] {
                PoseLayout::SKIP => return None,
                slot => slot as usize,
            }
        } else {
            assert!(joint < self.joints);
            joint
        };
        Some(Element(slot.wrapping_mul(self.stride)))
    }

    /// Writes one part of an element, if the layout has it.
    #[inline(always)]
    fn write<const N: usize>(&mut self, element: Element, part: Part, values: [f32; N]) {
        assert!(size_of_val(&values) == SIZES[part as usize]);
        if let Some(field) = self.fields[part as usize] {
            // SAFETY: `new` checked that this field fits in the element of every joint.
            unsafe { field.add(element.0).cast().write_unaligned(values) };
        }
    }
}

impl<const SLOTS: bool> Sink for CallerLayout<'_, SLOTS> {
    #[inline(always)]
    fn arrange<T>(&self, [x, y, z, w]: [T; 4]) -> [T; 4] {
        if self.w_first {
            [w, x, y, z]
        } else {
            [x, y, z, w]
        }
    }

    #[inline(always)]
    fn arranged_rotation(&mut self, joint: usize, rotation: [f32; 4]) {
        if let Some(element) = self.element(joint) {
            self.write(element, Part::Rotation, rotation);
            if let Some(scale) = self.default_scale {
                self.write(element, Part::Scale, [scale; 3]);
            }
        }
    }

    #[inline(always)]
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]) {
        if let Some(element) = self.element(joint) {
            match kind.part() {
                Part::Translation => self.write(element, Part::Translation, vector),
                _ => self.write(element, Part::Scale, vector),
            }
        }
    }

    #[inline(always)]
    fn transform(&mut self, joint: usize, transform: &Transform) {
        if let Some(element) = self.element(joint) {
            self.write(element, Part::Rotation, self.arrange(transform.rotation));
            self.write(element, Part::Translation, transform.translation);
            self.write(element, Part::Scale, transform.scale);
        }
    }

    /// Each field is a store or two of its own, so it pays to pass over those that are stored.
    #[inline(always)]
    fn reset<S: Simd>(&mut self, _: S, tracks: &Tracks) {
        let neutral = tracks.neutral();
        self.default_scale = tracks.rest_pose.is_none().then_some(neutral.scale[0]);
        let default = |joint: usize| tracks.rest_pose.map_or(&neutral, |pose| &pose[joint]);
        tracks.for_each_default(Part::Rotation, |joint| {
            self.rotation(joint, default(joint).rotation);
        });
        tracks.for_each_default(Part::Translation, |joint| {
            self.vector(Kind::TranslationExact, joint, default(joint).translation);
        });
        for (joint, rest) in tracks.rest_pose.unwrap_or_default().iter().enumerate() {
            self.vector(Kind::ScaleExact, joint, rest.scale);
        }
    }
}

/// Decodes a pose into a layout that has no slots.
#[inline(always)]
pub(super) fn decode_in_order<S: Simd>(
    simd: S,
    tracks: &Tracks,
    layout: &PoseLayout,
    output: Output<u8>,
) -> Result<(), Error> {
    let (mut fields, _) = CallerLayout::new(layout, tracks.layout.header.joints.into(), output)?;
    pose::decode(simd, tracks, Tracking::All, fields.in_order());
    Ok(())
}

/// Decodes the joints that have a slot. The layout must have slots.
#[inline(always)]
pub(super) fn decode_to_slots<S: Simd>(
    simd: S,
    tracks: &Tracks,
    layout: &PoseLayout,
    output: Output<u8>,
) -> Result<(), Error> {
    let joints = tracks.layout.header.joints.into();
    let (mut fields, count) = CallerLayout::new(layout, joints, output)?;
    if !is_worth_picking(count, joints) {
        pose::decode(simd, tracks, Tracking::All, fields);
        return Ok(());
    }
    // The set of wanted joints is made in parts, to keep it small on the stack.
    const WORDS: usize = 16;
    for (part, slots) in layout.slots.chunks(64 * WORDS).enumerate() {
        let mut words = [0; WORDS];
        for (word, slots) in words.iter_mut().zip(slots.chunks(64)) {
            *word = wanted(simd, slots);
        }
        let set = JointSet {
            first_word: part * WORDS,
            words: &words[..slots.len().div_ceil(64)],
        };
        some::reset(tracks, set, &mut fields);
        some::constants(simd, tracks, set, &mut fields);
        some::animated(simd, tracks, set, &mut fields);
    }
    Ok(())
}

/// A bit for each of up to 64 slots, set unless it is skipped.
#[inline(always)]
fn wanted<S: Simd>(simd: S, slots: &[u32]) -> u64 {
    let (groups, rest) = slots.as_chunks::<8>();
    let mut word = 0;
    for &slot in rest.iter().rev() {
        word = word << 1 | u64::from(slot != PoseLayout::SKIP);
    }
    for group in groups.iter().rev() {
        let skipped = simd
            .load_ints(group)
            .int_eq(simd.splat_int(PoseLayout::SKIP));
        word = word << 8 | u64::from(skipped.bits() ^ 0xff);
    }
    word
}
