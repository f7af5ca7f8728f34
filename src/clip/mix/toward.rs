//! Moving a pose toward a layer's.

use super::input::{Input, Side, Weighted};
use crate::clip::lanes::eight::load_rows;
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::{Quat, Vec3};
use crate::simd::{Backend, F8, Simd, dispatch};

/// Moves each joint by its weight. Unless the layer `turns`, rotations are only normalised.
#[inline(never)]
pub(in crate::clip) fn move_toward(
    backend: Backend,
    pose: &mut [Group],
    input: &Input,
    turns: bool,
) {
    dispatch!(backend, |simd| {
        input.for_each(
            simd,
            pose,
            input.weight,
            #[inline(always)]
            move |group, side| {
                let rotation = Quat(load_rows(simd, &group.rotation));
                let rotation = match turns {
                    true => turned(
                        simd,
                        rotation,
                        Quat(load_rows(simd, &side.own.rotation)),
                        side.weight,
                    ),
                    false => rotation.normalized(),
                };
                // The vectors fill the wait for the square root and the division.
                move_vectors(simd, group, &side, side.weight);
                side.weighted.store(rotation.0, &mut group.rotation);
            },
        );
    });
}

#[inline(always)]
pub(super) fn turned<S: Simd>(
    simd: S,
    from: Quat<F8<S>>,
    to: Quat<F8<S>>,
    share: F8<S>,
) -> Quat<F8<S>> {
    from.mix(simd.splat(1.0) - share, to, share).normalized()
}

/// Moves a group's translations and scales `share` of the way. Equal values stay exact.
#[inline(always)]
pub(super) fn move_vectors<S: Simd>(simd: S, group: &mut Group, side: &Side<S>, share: F8<S>) {
    move_rows(
        simd,
        &mut group.translation,
        &side.own.translation,
        share,
        side.weighted,
    );
    if side.scaled {
        move_rows(
            simd,
            &mut group.scale,
            &side.own.scale,
            share,
            side.weighted,
        );
    }
}

#[inline(always)]
fn move_rows<S: Simd>(
    simd: S,
    from: &mut [[f32; 8]; 3],
    to: &[[f32; 8]; 3],
    share: F8<S>,
    weighted: Weighted<S>,
) {
    let moved = Vec3(load_rows(simd, from)).lerp(Vec3(load_rows(simd, to)), share);
    weighted.store(moved.0, from);
}
