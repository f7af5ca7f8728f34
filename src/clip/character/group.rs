//! Eight joints of a pose, a lane each.

use crate::Transform;
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::eight::load_rows;
use crate::simd::{F8, Simd};

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Group {
    pub rotation: [[f32; 8]; 4],
    pub translation: [[f32; 8]; 3],
    /// Meaningless in a pose that is known to have no scale.
    pub scale: [[f32; 8]; 3],
    /// While blend layers are summed, each joint's total weight. After that, the latest layer's.
    pub weight: [f32; 8],
    /// The weight of the heaviest blend layer that reaches each joint. The sums count in this.
    pub heaviest: [f32; 8],
    /// A bit for each joint at which a blend layer lay far from the sum before it.
    pub far_apart: u32,
}

impl Group {
    /// Normalises the rotations.
    pub fn new(transforms: [&Transform; 8]) -> Self {
        let rotations = transforms.map(|transform| Quat(transform.rotation).normalized().0);
        Self {
            rotation: std::array::from_fn(|part| rotations.map(|rotation| rotation[part])),
            translation: std::array::from_fn(|axis| transforms.map(|one| one.translation[axis])),
            scale: std::array::from_fn(|axis| transforms.map(|one| one.scale[axis])),
            weight: [0.0; 8],
            heaviest: [0.0; 8],
            far_apart: 0,
        }
    }

    #[inline(always)]
    pub fn rotation_of(&self, lane: usize) -> Quat<f32> {
        Quat(self.rotation.each_ref().map(|row| row[lane]))
    }

    #[inline(always)]
    pub fn set_rotation(&mut self, lane: usize, rotation: Quat<f32>) {
        for (row, value) in self.rotation.iter_mut().zip(rotation.0) {
            row[lane] = value;
        }
    }

    #[inline(always)]
    pub fn local<S: Simd>(&self, simd: S, scaled: bool) -> Local<F8<S>> {
        Local {
            rotation: Quat(load_rows(simd, &self.rotation)),
            translation: Vec3(load_rows(simd, &self.translation)),
            scale: Vec3(match scaled {
                true => load_rows(simd, &self.scale),
                false => [simd.splat(1.0); 3],
            }),
        }
    }
}
