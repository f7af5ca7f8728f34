//! Adding one layer to a pose that is in lanes.

use super::angle::with_angle_scaled;
use super::consensus::FAR_APART;
use super::group::Group;
use super::scratch::Sampled;
use crate::clip::Additive;
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::eight::{Eight, load_rows, select, to_rows};
use crate::clip::pose::neutral;
use crate::simd::{F8, Simd};

/// A layer that is ready to mix.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub pose: Sampled<'a>,
    pub weight: f32,
    pub mask: Option<&'a [f32]>,
    /// Whether its rotations are known to have unit length.
    pub unit: bool,
    /// Whether the pose that it joins keeps scales. If not, all are neutral, here too.
    pub scaled: bool,
    /// Its scale on every axis of every joint, if that is known.
    pub scale: Option<f32>,
}

impl Input<'_> {
    /// The mask's values for a group, none of them negative.
    #[inline(always)]
    fn factors<S: Simd>(&self, simd: S, index: usize, joints: &[u16; 8]) -> F8<S> {
        let Some(mask) = self.mask else {
            return simd.splat(1.0);
        };
        if index < self.pose.groups_in_order() {
            return simd.load(&mask.as_chunks().0[index]).max(simd.splat(0.0));
        }
        let mut factors = [0.0; 8];
        for lane in 0..8 {
            factors[lane] = mask[usize::from(joints[lane])];
        }
        simd.load(&factors).max(simd.splat(0.0))
    }

    #[inline(always)]
    fn rotations<S: Simd>(&self, simd: S, eight: &Eight) -> Quat<F8<S>> {
        let rotations = eight.rotations(simd);
        if self.unit {
            rotations
        } else {
            rotations.normalized()
        }
    }

    #[inline(always)]
    fn scales<S: Simd>(&self, simd: S, eight: &Eight) -> Vec3<F8<S>> {
        match self.scale {
            Some(scale) => Vec3([simd.splat(scale); 3]),
            None => eight.scales(simd),
        }
    }

    /// Stores `values` in the lanes that have weight. The others may hold anything, NaN included.
    #[inline(always)]
    fn store<S: Simd, const N: usize>(
        &self,
        simd: S,
        weighted: F8<S>,
        values: [F8<S>; N],
        rows: &mut [[f32; 8]; N],
    ) {
        *rows = to_rows::<S, N>(match weighted.bits() {
            0xff => values,
            _ => select::<S, N>(weighted, values, load_rows(simd, rows)),
        });
    }
}

/// Makes the pose that of a lone blend layer, which has no mask.
#[inline(always)]
pub(super) fn replace<S: Simd>(simd: S, groups: &mut [Group], input: Input) {
    for (index, group) in groups.iter_mut().enumerate() {
        let eight = input.pose.group(index);
        group.rotation = to_rows::<S, 4>(input.rotations(simd, &eight).0);
        group.translation = to_rows::<S, 3>(eight.translations(simd).0);
        if input.scaled {
            group.scale = to_rows::<S, 3>(input.scales(simd, &eight).0);
        }
    }
}

/// Adds a blend layer to the sums, which start at zero. The heaviest layers must come first.
#[inline(always)]
pub(super) fn accumulate<S: Simd>(simd: S, groups: &mut [Group], input: Input) {
    for (index, (group, joints)) in groups.iter_mut().zip(input.pose.joints()).enumerate() {
        let (factors, own) = (input.factors(simd, index, joints), simd.splat(input.weight));
        let weighted = simd.splat(0.0).lt(factors);
        if weighted.bits() == 0 {
            continue;
        }
        // Only the ratios at each joint matter, and these cannot overflow a sum.
        let heaviest = simd.load(&group.heaviest).max(own & weighted);
        let (weight, total) = (
            (factors * (own / heaviest)) & weighted,
            simd.load(&group.weight),
        );
        let eight = input.pose.group(index);
        let (sum, rotation) = (
            Quat(load_rows(simd, &group.rotation)),
            input.rotations(simd, &eight),
        );
        let nearness = sum.dot(rotation);
        group.far_apart |= (nearness.abs().lt(total * FAR_APART) & weighted).bits();
        let sum = sum + rotation.scaled(weight.flip_by(nearness));
        input.store(simd, weighted, sum.0, &mut group.rotation);
        let sum =
            Vec3(load_rows(simd, &group.translation)) + eight.translations(simd).scaled(weight);
        input.store(simd, weighted, sum.0, &mut group.translation);
        if input.scaled {
            let sum =
                Vec3(load_rows(simd, &group.scale)) + input.scales(simd, &eight).scaled(weight);
            input.store(simd, weighted, sum.0, &mut group.scale);
        }
        (group.weight, group.heaviest) = ((total + weight).to_array(), heaviest.to_array());
    }
}

/// Turns the sums into averages. A joint with no weight takes the rest pose.
#[inline(always)]
pub(super) fn average<S: Simd>(simd: S, groups: &mut [Group], rest: &[Group], scaled: bool) {
    for (group, rest) in groups.iter_mut().zip(rest) {
        let total = simd.load(&group.weight);
        let weighted = simd.splat(f32::MIN_POSITIVE).le(total);
        let total = total.max(simd.splat(f32::MIN_POSITIVE));
        let (sum, rest) = (group.local(simd, scaled), rest.local(simd, scaled));
        let share = simd.splat(1.0) / total;
        let rotation = select::<S, 4>(weighted, sum.rotation.scaled(share).0, rest.rotation.0);
        group.rotation = to_rows::<S, 4>(Quat(rotation).normalized().0);
        let translation = sum.translation.scaled(share).0;
        group.translation =
            to_rows::<S, 3>(select::<S, 3>(weighted, translation, rest.translation.0));
        if scaled {
            // Dividing keeps a scale of 1 exact.
            let [x, y, z] = sum.scale.0;
            let scale = [x / total, y / total, z / total];
            group.scale = to_rows::<S, 3>(select::<S, 3>(weighted, scale, rest.scale.0));
        }
    }
}

/// Moves the pose toward an override layer's. Unless it `turns`, rotations are only normalised.
#[inline(always)]
pub(super) fn move_toward<S: Simd>(simd: S, groups: &mut [Group], input: Input, turns: bool) {
    for (index, (group, joints)) in groups.iter_mut().zip(input.pose.joints()).enumerate() {
        let weight = input.factors(simd, index, joints) * input.weight;
        let weighted = simd.splat(0.0).lt(weight);
        group.weight = weight.to_array();
        if weighted.bits() == 0 {
            continue;
        }
        let eight = input.pose.group(index);
        let from = group.local(simd, input.scaled);
        if turns {
            let to = input.rotations(simd, &eight);
            let rotation = from.rotation.mix(simd.splat(1.0) - weight, to, weight);
            input.store(simd, weighted, rotation.0, &mut group.rotation);
        }
        let translation = from.translation.lerp(eight.translations(simd), weight);
        input.store(simd, weighted, translation.0, &mut group.translation);
        if input.scaled {
            let scale = from.scale.lerp(input.scales(simd, &eight), weight);
            input.store(simd, weighted, scale.0, &mut group.scale);
        }
    }
    normalize(simd, groups);
}

/// Scales an additive layer from neutral by its weight, and puts it on top of the pose.
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, groups: &mut [Group], input: Input, mode: Additive) {
    let neutral = Local::constant(simd.splat(0.0), &neutral(Some(mode)));
    for (index, (group, joints)) in groups.iter_mut().zip(input.pose.joints()).enumerate() {
        let weight = input.factors(simd, index, joints) * input.weight;
        let weighted = simd.splat(0.0).lt(weight.abs());
        group.weight = weight.abs().to_array();
        if weighted.bits() == 0 {
            continue;
        }
        let eight = input.pose.group(index);
        let additive = Local {
            rotation: with_angle_scaled(simd, input.rotations(simd, &eight), weight),
            translation: eight.translations(simd).scaled(weight),
            scale: match input.scaled {
                true => neutral.scale.lerp(input.scales(simd, &eight), weight),
                false => neutral.scale,
            },
        };
        let sum = group
            .local(simd, input.scaled)
            .with_additive(&additive, mode);
        input.store(simd, weighted, sum.rotation.0, &mut group.rotation);
        input.store(simd, weighted, sum.translation.0, &mut group.translation);
        if input.scaled {
            input.store(simd, weighted, sum.scale.0, &mut group.scale);
        }
    }
    normalize(simd, groups);
}

/// Normalises the rotations that have weight. In a short loop of their own, the square roots and
/// divisions of several groups overlap.
#[inline(always)]
fn normalize<S: Simd>(simd: S, groups: &mut [Group]) {
    for group in groups {
        let (rotation, one) = (Quat(load_rows(simd, &group.rotation)), simd.splat(1.0));
        let weighted = simd.splat(0.0).lt(simd.load(&group.weight));
        let factor = weighted.select(one / rotation.dot(rotation).sqrt(), one);
        group.rotation = to_rows::<S, 4>(rotation.scaled(factor).0);
    }
}
