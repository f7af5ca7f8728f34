//! Moving a pose toward a layer's.

use super::input::{Input, Weighted};
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::eight::load_rows;
use crate::clip::group::Group;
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
        let (scaled, turns) = (input.scaled, turns);
        input.for_each(
            simd,
            pose,
            input.weight,
            #[inline(always)]
            |_, group, own, weight, weighted| {
                let mut rotation = Quat(load_rows(simd, &group.rotation));
                if turns {
                    rotation = rotation.mix(
                        simd.splat(1.0) - weight,
                        Quat(load_rows(simd, &own.rotation)),
                        weight,
                    );
                }
                let rotation = rotation.normalized();
                move_vectors(simd, group, own, (weight, weighted), scaled);
                weighted.store(rotation.0, &mut group.rotation);
            },
        );
    });
}

/// Moves a group's translations and scales `share` of the way to `own`. Equal values stay exact.
#[inline(always)]
pub(super) fn move_vectors<S: Simd>(
    simd: S,
    group: &mut Group,
    own: &Group,
    (share, weighted): (F8<S>, Weighted<S>),
    scaled: bool,
) {
    move_rows(
        simd,
        &mut group.translation,
        &own.translation,
        share,
        weighted,
    );
    if scaled {
        move_rows(simd, &mut group.scale, &own.scale, share, weighted);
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
