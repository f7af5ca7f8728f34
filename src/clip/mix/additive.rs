//! Putting an additive layer on top of a pose.

use super::angle::with_angle_scaled;
use super::input::{Input, Reader, read_with};
use super::source::Read;
use crate::clip::Additive;
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::eight::load_rows;
use crate::clip::group::Group;
use crate::clip::modes::neutral;
use crate::simd::{Backend, F8, Simd};

/// Scales the layer from neutral by each joint's weight, and applies it in `mode`.
#[inline(never)]
pub(in crate::clip) fn add(backend: Backend, pose: &mut [Group], input: &Input, mode: Additive) {
    read_with!(backend, input, |simd, layer| {
        // A relative translation is turned by the rotation from before.
        add_vectors(simd, pose, layer, mode);
        add_rotations(simd, pose, layer);
        layer.normalize(pose);
    });
}

#[inline(always)]
fn add_vectors<S: Simd>(simd: S, pose: &mut [Group], layer: &Reader<S, impl Read>, mode: Additive) {
    let (neutral, scaled) = (
        Local::constant(simd.splat(0.0), &neutral(Some(mode))),
        layer.input.scaled,
    );
    for (index, group) in layer.fit(pose).iter_mut().enumerate() {
        let Some((weight, weighted)) = layer.weights(index) else {
            continue;
        };
        let (base, offset) = (group.local(simd, scaled), layer.translations(index));
        if let Some(moved) = weighted.and(is_not_zero(simd, offset)) {
            moved.store(
                base.moved_by(offset.scaled(weight), mode).0,
                &mut group.translation,
            );
        }
        if scaled {
            let scale = neutral.scale.lerp(layer.scales(index), weight);
            weighted.store(base.scaled_by(scale, mode).0, &mut group.scale);
        }
    }
}

#[inline(always)]
fn add_rotations<S: Simd>(simd: S, pose: &mut [Group], layer: &Reader<S, impl Read>) {
    for (index, group) in layer.fit(pose).iter_mut().enumerate() {
        let Some((weight, weighted)) = layer.weights(index) else {
            continue;
        };
        let turn = layer.rotations(index);
        if let Some(turned) = weighted.and(is_not_zero(simd, turn.vector())) {
            let base = Quat(load_rows(simd, &group.rotation));
            turned.store(
                (base * with_angle_scaled(simd, turn, weight)).0,
                &mut group.rotation,
            );
        }
    }
}

/// Most joints of an additive clip are neutral, so whole groups can often be left alone.
#[inline(always)]
fn is_not_zero<S: Simd>(simd: S, Vec3([x, y, z]): Vec3<F8<S>>) -> F8<S> {
    simd.splat_int(0).int_lt((x | y | z).abs())
}
