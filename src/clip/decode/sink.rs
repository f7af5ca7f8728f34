//! Where a decoded pose goes.

use crate::clip::format::Kind;
use crate::{Error, Transform};

pub(super) trait Sink {
    fn wants(&self, joint: usize) -> bool;
    fn rotation(&mut self, joint: usize, rotation: [f32; 4]);
    /// Sets the translation or the scale, whichever `kind` stores.
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]);

    #[inline(always)]
    fn transform(&mut self, joint: usize, transform: &Transform) {
        self.rotation(joint, transform.rotation);
        self.vector(Kind::TranslationExact, joint, transform.translation);
        self.vector(Kind::ScaleExact, joint, transform.scale);
    }

    /// Sets every joint to its rest pose, or to `neutral` when there is none.
    #[inline(always)]
    fn reset(&mut self, joints: usize, rest_pose: Option<&[Transform]>, neutral: Transform) {
        for joint in 0..joints {
            self.transform(joint, rest_pose.map_or(&neutral, |pose| &pose[joint]));
        }
    }
}

/// One transform for each joint, in order.
pub(super) struct Packed<'a>(pub &'a mut [Transform]);

impl Sink for Packed<'_> {
    #[inline(always)]
    fn wants(&self, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn rotation(&mut self, joint: usize, rotation: [f32; 4]) {
        self.0[joint].rotation = rotation;
    }

    #[inline(always)]
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]) {
        match kind.part() {
            1 => self.0[joint].translation = vector,
            _ => self.0[joint].scale = vector,
        }
    }

    #[inline(always)]
    fn reset(&mut self, _: usize, rest_pose: Option<&[Transform]>, neutral: Transform) {
        match rest_pose {
            Some(pose) => self.0.copy_from_slice(pose),
            None => self.0.fill(neutral),
        }
    }
}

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

pub(super) struct Strided<'a> {
    layout: PoseLayout<'a>,
    output: &'a mut [u8],
}

impl<'a> Strided<'a> {
    /// Checks that every write will fit. Also returns how many joints are wanted.
    pub fn new(
        layout: &PoseLayout<'a>,
        joints: usize,
        output: &'a mut [u8],
    ) -> Result<(Self, usize), Error> {
        let fields = [
            (layout.rotation, 16),
            (layout.translation, 12),
            (layout.scale, 12),
        ];
        let fields = fields
            .into_iter()
            .filter_map(|(offset, size)| Some((offset?, size)));
        if !crate::clip::raw::is_optional(layout.slots, joints)
            || fields.clone().any(|(_, size)| size > layout.stride)
        {
            return Err(Error::InvalidArgument);
        }
        let (mut elements, mut wanted) = (joints, joints);
        if !layout.slots.is_empty() {
            elements = layout
                .slots
                .iter()
                .fold(0, |most, slot| slot.wrapping_add(1).max(most))
                as usize;
            wanted = layout
                .slots
                .iter()
                .filter(|&&slot| slot != PoseLayout::SKIP)
                .count();
        }
        let reach = fields
            .map(|(offset, size)| offset.saturating_add(size))
            .max();
        if let (Some(last), Some(reach)) = (elements.checked_sub(1), reach)
            && last.saturating_mul(layout.stride).saturating_add(reach) > output.len()
        {
            return Err(Error::BufferTooSmall);
        }
        Ok((
            Self {
                layout: *layout,
                output,
            },
            wanted,
        ))
    }

    #[inline(always)]
    fn slot(&self, joint: usize) -> u32 {
        self.layout
            .slots
            .get(joint)
            .copied()
            .unwrap_or(joint as u32)
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, joint: usize, offset: Option<usize>, values: [f32; N]) {
        let slot = self.slot(joint);
        if let (Some(offset), true) = (offset, slot != PoseLayout::SKIP) {
            let at = slot as usize * self.layout.stride + offset;
            self.output[at..at + 4 * N]
                .copy_from_slice(values.map(f32::to_ne_bytes).as_flattened());
        }
    }
}

impl Sink for Strided<'_> {
    #[inline(always)]
    fn wants(&self, joint: usize) -> bool {
        self.slot(joint) != PoseLayout::SKIP
    }

    #[inline(always)]
    fn rotation(&mut self, joint: usize, [x, y, z, w]: [f32; 4]) {
        match self.layout.w_first {
            true => self.write(joint, self.layout.rotation, [w, x, y, z]),
            false => self.write(joint, self.layout.rotation, [x, y, z, w]),
        }
    }

    #[inline(always)]
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]) {
        self.write(
            joint,
            if kind.part() == 1 {
                self.layout.translation
            } else {
                self.layout.scale
            },
            vector,
        );
    }
}
