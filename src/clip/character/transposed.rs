//! From eight poses with joints in the lanes to joints with characters in the lanes.

use super::scratch::CROWD;
use super::seating::Link;
use crate::clip::lanes::eight::gather;
use crate::clip::lanes::group::Group;
use crate::clip::lanes::group_set::GroupSet;
use crate::simd::{F8, Simd};

/// The joints that one transposition yields.
const JOINTS: usize = 4;

/// Holds a few neighbouring joints, which stay in the cache while the outputs pass through it. In a
/// skeleton whose parents come first, each is transposed once.
pub(super) struct Transposed<'a> {
    poses: &'a [&'a [Group]; CROWD],
    scaled: GroupSet,
    /// The first seat that is held, over [`JOINTS`].
    held: usize,
    joints: [Group; JOINTS],
    /// For each, the slow part of making its matrix. These overlap, where a chain would wait.
    factors: [[f32; 8]; JOINTS],
}

impl<'a> Transposed<'a> {
    /// Scales are left out where the poses are not `scaled`.
    #[inline(always)]
    pub fn new(poses: &'a [&'a [Group]; CROWD], scaled: GroupSet) -> Self {
        Self {
            poses,
            scaled,
            held: usize::MAX,
            joints: Default::default(),
            factors: Default::default(),
        }
    }

    /// One joint of all the characters, and its rotations' `matrix_factor`.
    #[inline(always)]
    pub fn joint<S: Simd>(&mut self, simd: S, link: &Link) -> (&Group, F8<S>) {
        let seat = usize::from(link.seat);
        if seat / JOINTS != self.held {
            self.held = seat / JOINTS;
            self.transpose(simd, self.scaled.has(usize::from(link.joint) / 8));
        }
        (
            &self.joints[seat % JOINTS],
            simd.load(&self.factors[seat % JOINTS]),
        )
    }

    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S, scaled: bool) {
        let (group, lane) = (self.held / 2, self.held % 2 * JOINTS);
        let mut floats: [&[f32]; CROWD] = [&[]; CROWD];
        for (floats, pose) in floats.iter_mut().zip(self.poses) {
            *floats = &pose[group].rows().as_flattened()[lane..][..76];
        }
        self.transpose_rows(simd, &floats, 0..4);
        for (factor, joint) in self.factors.iter_mut().zip(&self.joints) {
            *factor = joint.local(simd, false).rotation.matrix_factor().to_array();
        }
        self.transpose_rows(simd, &floats, 4..7);
        if scaled {
            self.transpose_rows(simd, &floats, 7..10);
        }
    }

    #[inline(always)]
    fn transpose_rows<S: Simd>(
        &mut self,
        simd: S,
        floats: &[&[f32]; CROWD],
        rows: std::ops::Range<usize>,
    ) {
        for row in rows {
            let lanes = gather(simd, floats, 8 * row);
            for (joint, lanes) in self.joints.iter_mut().zip(&lanes) {
                joint.rows_mut()[row] = lanes.to_array();
            }
        }
    }
}
