//! Mixing the layers' scalar tracks.

use super::layer::{Layer, LayerMode};
use super::layers::Layers;
use super::scalar_table::ScalarTable;
use super::scratch::ScalarRoom;
use crate::memory::Output;
use std::iter::repeat;

/// Mixes checked layers into `values`. A layer that has no scalar tracks takes no part, and a
/// track that no blend layer gives weight starts at rest.
pub(super) fn mix<'a>(
    table: &ScalarTable,
    layers: &impl Layers<'a>,
    values: &mut Output<f32>,
    room: &mut ScalarRoom,
) {
    let values = values.fill(table.rest.iter().copied().chain(repeat(0.0)));
    let is_masked = (0..layers.count()).any(|index| layers.again(index).mask.is_some());
    // Unless masks tell the tracks apart, one weight does for them all.
    let (mut total, mut weight) = ([0.0], [[0.0; 2]]);
    let (joints, (totals, weights)) = match is_masked && table.count() > 0 {
        true => (
            &*table.joints,
            (
                room.totals.fill(repeat(0.0)),
                room.weights.fill(repeat([0.0; 2])),
            ),
        ),
        false => (&[-1][..], (&mut total[..], &mut weight[..])),
    };
    let mut mixer = TrackMixer {
        joints,
        totals,
        weights,
        values,
    };
    for index in layers.blends() {
        mixer.add(&layers.again(index));
    }
    let others = (0..layers.count()).filter_map(|index| layers.after_blend(index));
    others.for_each(|layer| mixer.add(&layer));
}

/// The first three have an entry for each track, or one for all.
struct TrackMixer<'a> {
    joints: &'a [i32],
    /// The weight of the blend layers so far.
    totals: &'a mut [f64],
    weights: &'a mut [[f32; 2]],
    values: &'a mut [f32],
}

impl TrackMixer<'_> {
    fn add(&mut self, layer: &Layer) {
        let Some(clip) = layer.clip().filter(|clip| clip.header().scalars > 0) else {
            return;
        };
        let tracks = self.joints.iter().zip(&mut *self.totals);
        for ((&joint, total), weights) in tracks.zip(&mut *self.weights) {
            let weight = (layer.weight_at(usize::try_from(joint).ok())).unwrap_or_default();
            *weights = match layer.mode {
                _ if weight == 0.0 => [1.0, 0.0],
                // A running average.
                LayerMode::Blend => {
                    *total += weight;
                    [(1.0 - weight / *total) as f32, (weight / *total) as f32]
                }
                LayerMode::Override | LayerMode::OverrideObject => {
                    [1.0 - weight as f32, weight as f32]
                }
                LayerMode::Additive => [1.0, weight as f32],
            };
        }
        clip.mix_scalars(layer.position(clip), self.weights, self.values);
    }
}
