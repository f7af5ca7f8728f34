//! A layer that is ready to mix, and the joints at which it has weight.

use crate::clip::lanes::eight::{load_rows, select, to_rows};
use crate::clip::lanes::group::{Group, Roster};
use crate::clip::lanes::group_set::GroupSet;
use crate::simd::{F8, Simd};
use std::convert::identity;

/// It and the pose that it joins have a group for each of its rosters.
pub(in crate::clip) struct Input<'a> {
    pub rosters: &'a [Roster],
    /// The rotations have unit length.
    pub groups: &'a [Group],
    pub weight: f32,
    /// One value for each joint.
    pub mask: Option<&'a [f32]>,
    /// Where it and the pose keep scales. Elsewhere, all are neutral.
    pub scaled: GroupSet,
}

/// What a layer brings to one group of the pose.
#[derive(Clone, Copy)]
pub(super) struct Side<'a, S: Simd> {
    /// That of the group's roster.
    pub index: usize,
    pub own: &'a Group,
    pub weight: F8<S>,
    pub weighted: Weighted<S>,
    pub scaled: bool,
}

impl Input<'_> {
    /// Visits each group of `pose` in which the mask leaves any joint. `visit` gets the layer's
    /// side of it too, in which the weights are the mask's values times `factor`.
    #[inline(always)]
    pub(super) fn for_each<S: Simd>(
        &self,
        simd: S,
        pose: &mut [Group],
        factor: f32,
        mut visit: impl FnMut(&mut Group, Side<S>),
    ) {
        let (groups, rosters) = (&self.groups[..pose.len()], &self.rosters[..pose.len()]);
        let (zero, factor, scaled) = (simd.splat(0.0), simd.splat(factor), self.scaled);
        let side = identity(
            #[inline(always)]
            |index: usize, weight, weighted| Side {
                index,
                own: &groups[index],
                weight,
                weighted,
                scaled: scaled.has(rosters[index].group()),
            },
        );
        let Some(mask) = self.mask else {
            for (index, group) in pose.iter_mut().enumerate() {
                visit(group, side(index, factor, Weighted::all(simd)));
            }
            return;
        };
        for (index, group) in pose.iter_mut().enumerate() {
            let weight = load_mask(simd, mask, rosters[index].group()).max(zero) * factor;
            let wanted = Weighted {
                simd,
                bits: rosters[index].lanes().into(),
            };
            if let Some(weighted) = wanted.and(zero.lt(weight.abs())) {
                visit(group, side(index, weight, weighted));
            }
        }
    }
}

/// Lanes past the last joint are meaningless.
#[inline(always)]
fn load_mask<S: Simd>(simd: S, mask: &[f32], group: usize) -> F8<S> {
    let own = &mask[8 * group..];
    match (own.first_chunk(), mask.last_chunk()) {
        (Some(eight), _) => simd.load(eight),
        (None, Some(last)) => {
            let lanes = simd.load_ints(&[8, 9, 10, 11, 12, 13, 14, 15]);
            simd.pick(
                simd.load(last),
                lanes.int_sub(simd.splat_int(own.len() as u32)),
            )
        }
        (None, None) => {
            let mut padded = [0.0; 8];
            for (value, &given) in padded.iter_mut().zip(own) {
                *value = given;
            }
            simd.load(&padded)
        }
    }
}

/// The lanes of a group that have weight. In the others, a layer may hold anything, NaN included.
#[derive(Clone, Copy)]
pub(super) struct Weighted<S: Simd> {
    simd: S,
    pub bits: u32,
}

impl<S: Simd> Weighted<S> {
    #[inline(always)]
    pub fn all(simd: S) -> Self {
        Self { simd, bits: 0xff }
    }

    /// Those of them that are set in `lanes`, if there are any.
    #[inline(always)]
    pub fn and(self, lanes: F8<S>) -> Option<Self> {
        match self.bits & lanes.bits() {
            0 => None,
            bits => Some(Self { bits, ..self }),
        }
    }

    /// Stores `values` in these lanes.
    #[inline(always)]
    pub fn store<const N: usize>(&self, values: [F8<S>; N], rows: &mut [[f32; 8]; N]) {
        let simd = self.simd;
        *rows = to_rows::<S, N>(match self.bits {
            0xff => values,
            bits => select::<S, N>(simd.mask(bits), values, load_rows(simd, rows)),
        });
    }
}
