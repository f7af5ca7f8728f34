//! Moving a pose toward a layer's.

use super::input::{Input, Reader, Weighted, read_with};
use super::source::Read;
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::eight::load_rows;
use crate::clip::group::Group;
use crate::simd::{Backend, F8, Simd};

/// Moves each joint by its weight. Unless the layer `turns`, rotations are only normalised.
#[inline(never)]
pub(in crate::clip) fn move_toward(
    backend: Backend,
    pose: &mut [Group],
    input: &Input,
    turns: bool,
) {
    read_with!(backend, input, |simd, layer| {
        for (index, group) in layer.fit(pose).iter_mut().enumerate() {
            let Some((weight, weighted)) = layer.weights(index) else {
                continue;
            };
            if turns {
                let from = Quat(load_rows(simd, &group.rotation));
                let rotation = from.mix(simd.splat(1.0) - weight, layer.rotations(index), weight);
                weighted.store(rotation.0, &mut group.rotation);
            }
            move_vectors(simd, (index, group), layer, weight, weighted);
        }
        layer.normalize(pose);
    });
}

/// Moves a group's translations and scales `share` of the way. Equal values stay exact.
#[inline(always)]
pub(super) fn move_vectors<S: Simd>(
    simd: S,
    (index, group): (usize, &mut Group),
    layer: &Reader<S, impl Read>,
    share: F8<S>,
    weighted: Weighted<S>,
) {
    let from = Vec3(load_rows(simd, &group.translation));
    let translation = from.lerp(layer.translations(index), share);
    weighted.store(translation.0, &mut group.translation);
    if layer.input.scaled {
        let scale = Vec3(load_rows(simd, &group.scale)).lerp(layer.scales(index), share);
        weighted.store(scale.0, &mut group.scale);
    }
}
