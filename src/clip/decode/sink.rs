//! Where a decoded pose goes.

use super::tracks::Tracks;
use crate::Transform;
use crate::clip::format::{Kind, Part};
use crate::clip::lanes::eight::load_rows;
use crate::memory::Output;
use crate::simd::Simd;
use std::mem::MaybeUninit;

/// Takes a pose one track at a time, in any order of joints. After a [`Self::reset`], all the
/// rotations must come before any scale.
pub(super) trait Sink {
    /// Puts the parts of a rotation in the order in which they are written.
    fn arrange<T>(&self, rotation: [T; 4]) -> [T; 4];
    fn arranged_rotation(&mut self, joint: usize, rotation: [f32; 4]);
    /// Gives every track that is not stored its value: the rest pose's, or else the neutral one.
    fn reset<S: Simd>(&mut self, simd: S, tracks: &Tracks);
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

    #[inline(always)]
    fn rotation(&mut self, joint: usize, rotation: [f32; 4]) {
        self.arranged_rotation(joint, self.arrange(rotation));
    }
}

/// One transform for each joint, in order, as floats so that a store can span two fields.
pub(super) struct Packed<'a>(&'a mut [[MaybeUninit<f32>; 10]]);

impl<'a> Packed<'a> {
    #[inline(always)]
    pub fn new(mut pose: Output<'a, Transform>) -> Self {
        // SAFETY: a `Transform` is `repr(C)` and ten floats, and the borrow moves to the result.
        // Decoding writes every one of them, and writes only floats.
        Self(unsafe { std::slice::from_raw_parts_mut(pose.as_mut_ptr().cast(), pose.len()) })
    }
}

impl Sink for Packed<'_> {
    #[inline(always)]
    fn arrange<T>(&self, rotation: [T; 4]) -> [T; 4] {
        rotation
    }

    #[inline(always)]
    fn transform(&mut self, joint: usize, transform: &Transform) {
        self.0[joint].write_copy_of_slice(&transform.to_array());
    }

    #[inline(always)]
    fn arranged_rotation(&mut self, joint: usize, rotation: [f32; 4]) {
        self.0[joint][..4].write_copy_of_slice(&rotation);
    }

    #[inline(always)]
    fn vector(&mut self, kind: Kind, joint: usize, vector: [f32; 3]) {
        self.0[joint][if kind.part() == Part::Translation {
            4
        } else {
            7
        }..][..3]
            .write_copy_of_slice(&vector);
    }

    #[inline(always)]
    fn translation_and_scale_x(&mut self, joint: usize, values: [f32; 4]) {
        self.0[joint][4..8].write_copy_of_slice(&values);
    }

    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, tracks: &Tracks) {
        let neutral = tracks.neutral();
        if let Some(pose) = tracks.rest_pose {
            self.0.iter_mut().zip(pose).for_each(|(floats, transform)| {
                floats.write_copy_of_slice(&transform.to_array());
            });
            return;
        }
        // Four transforms are five whole registers.
        let neutrals = match neutral.scale[0] {
            1.0 => &[[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]; 4],
            _ => &[[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]; 4],
        };
        let neutral_rows = neutrals
            .as_flattened()
            .as_chunks()
            .0
            .first_chunk()
            .expect("five");
        let registers = load_rows::<S, 5>(simd, neutral_rows);
        let (fours, last) = self.0.as_chunks_mut::<4>();
        for four in fours {
            let (eights, _) = four.as_flattened_mut().as_chunks_mut::<8>();
            // An iterator over the registers would be copied through the stack each time round.
            for index in 0..5 {
                eights[index].write_copy_of_slice(&registers[index].to_array());
            }
        }
        for floats in last {
            floats.write_copy_of_slice(&neutrals[0]);
        }
    }
}
