//! Putting an additive layer on top of a pose.

use super::angle::with_angle_scaled;
use super::input::{Input, Side};
use crate::clip::Additive;
use crate::clip::lanes::eight::load_rows;
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::{Quat, Vec3};
use crate::clip::modes::neutral;
use crate::simd::{Backend, F8, Simd, dispatch};

/// Scales the layer from neutral by each joint's weight, and applies it in `mode`.
#[inline(never)]
pub(in crate::clip) fn add(backend: Backend, pose: &mut [Group], input: &Input, mode: Additive) {
    dispatch!(backend, |simd| {
        input.for_each(
            simd,
            pose,
            input.weight,
            #[inline(always)]
            move |group, side| add_group(simd, group, side, mode),
        );
    });
}

#[inline(always)]
pub(super) fn add_group<S: Simd>(simd: S, group: &mut Group, side: Side<S>, mode: Additive) {
    // A relative translation is turned by the rotation from before.
    add_vectors(simd, group, side, mode);
    let turn = Quat(load_rows(simd, &side.own.rotation));
    if let Some(turned) = side.weighted.and(is_not_zero(simd, turn.vector())) {
        let turn = with_angle_scaled(simd, turn, side.weight, turned.bits);
        turned.store(
            (Quat(load_rows(simd, &group.rotation)) * turn).0,
            &mut group.rotation,
        );
    }
}

#[inline(always)]
fn add_vectors<S: Simd>(simd: S, group: &mut Group, side: Side<S>, mode: Additive) {
    let Side {
        own,
        weight,
        weighted,
        scaled,
        ..
    } = side;
    let offset = Vec3(load_rows(simd, &own.translation));
    if let Some(moved) = weighted.and(is_not_zero(simd, offset)) {
        let translation = group
            .local(simd, scaled)
            .moved_by(offset.scaled(weight), mode);
        moved.store(translation.0, &mut group.translation);
    }
    if scaled {
        let neutral = Vec3([simd.splat(neutral(Some(mode)).scale[0]); 3]);
        let scale = Vec3(load_rows(simd, &own.scale));
        if let Some(changed) = weighted.and(is_not_zero(simd, scale - neutral)) {
            let scale = group
                .local(simd, true)
                .scaled_by(neutral.lerp(scale, weight), mode);
            changed.store(scale.0, &mut group.scale);
        }
    }
}

/// Most joints of an additive clip are neutral, so whole groups can often be left alone.
#[inline(always)]
fn is_not_zero<S: Simd>(simd: S, Vec3([x, y, z]): Vec3<F8<S>>) -> F8<S> {
    simd.splat_int(0).int_lt((x | y | z).abs())
}
