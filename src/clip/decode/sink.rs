//! Where a decoded pose goes.

use crate::clip::format::Kind;
use crate::simd::Simd;
use crate::{Error, Transform};

pub(super) trait Sink {
    fn wants(&self, joint: usize) -> bool;
    fn rotation(&mut self, joint: usize, rotation: [f32; 4]);
    /// Sets the translation or the scale, whichever `kind` stores.
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]);

    /// Sets a translation. The fourth value is the joint's present scale on x, so that a sink in
    /// which that comes next can store all four at once.
    #[inline(always)]
    fn translation_and_scale_x(&mut self, joint: usize, [x, y, z, _]: [f32; 4]) {
        self.vector(Kind::TranslationExact, joint, [x, y, z]);
    }

    #[inline(always)]
    fn transform(&mut self, joint: usize, transform: &Transform) {
        self.rotation(joint, transform.rotation);
        self.vector(Kind::TranslationExact, joint, transform.translation);
        self.vector(Kind::ScaleExact, joint, transform.scale);
    }

    /// Sets every joint to its rest pose, or to `neutral` when there is none.
    #[inline(always)]
    fn reset<S: Simd>(
        &mut self,
        _: S,
        joints: usize,
        rest_pose: Option<&[Transform]>,
        neutral: &Transform,
    ) {
        for joint in 0..joints {
            self.transform(joint, rest_pose.map_or(neutral, |pose| &pose[joint]));
        }
    }
}

/// One transform for each joint, in order, as floats so that a store can span two fields.
pub(super) struct Packed<'a>(&'a mut [[f32; 10]]);

impl<'a> Packed<'a> {
    #[inline(always)]
    pub fn new(pose: &'a mut [Transform]) -> Self {
        // SAFETY: a `Transform` is `repr(C)` and ten floats, and the borrow moves to the result.
        Self(unsafe { std::slice::from_raw_parts_mut(pose.as_mut_ptr().cast(), pose.len()) })
    }
}

impl Sink for Packed<'_> {
    #[inline(always)]
    fn wants(&self, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn rotation(&mut self, joint: usize, rotation: [f32; 4]) {
        self.0[joint][..4].copy_from_slice(&rotation);
    }

    #[inline(always)]
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]) {
        self.0[joint][1 + 3 * kind.part()..][..3].copy_from_slice(&vector);
    }

    #[inline(always)]
    fn translation_and_scale_x(&mut self, joint: usize, values: [f32; 4]) {
        self.0[joint][4..8].copy_from_slice(&values);
    }

    #[inline(always)]
    fn reset<S: Simd>(
        &mut self,
        simd: S,
        _: usize,
        rest_pose: Option<&[Transform]>,
        neutral: &Transform,
    ) {
        if let Some(pose) = rest_pose {
            self.0
                .iter_mut()
                .zip(pose)
                .for_each(|(floats, transform)| *floats = transform.to_array());
            return;
        }
        // Two transforms are five whole registers.
        let scale = simd.splat4(neutral.scale[0]);
        let registers = [
            simd.load4(&[0.0, 0.0, 0.0, 1.0]),
            simd.load4(&[0.0, 0.0, 0.0, 1.0]) * scale,
            simd.load4(&[1.0, 1.0, 0.0, 0.0]) * scale,
            simd.load4(&[0.0, 1.0, 0.0, 0.0]),
            simd.load4(&[0.0, 1.0, 1.0, 1.0]) * scale,
        ];
        let (pairs, last) = self.0.as_chunks_mut::<2>();
        for pair in pairs {
            for (floats, register) in pair
                .as_flattened_mut()
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(registers)
            {
                *floats = register.to_array();
            }
        }
        last.fill(neutral.to_array());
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
