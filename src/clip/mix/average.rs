//! The weighted average of several layers, which must come from the heaviest to the lightest.
//!
//! Only the ratios of the weights at each joint matter, so each counts as a share of the heaviest
//! there, and no sum can overflow. Rotations are summed; translations and scales are running
//! averages.

use super::input::{Input, Reader, Weighted, read_with};
use super::source::Read;
use super::toward::move_vectors;
use crate::clip::algebra::Quat;
use crate::clip::eight::{load_rows, select, to_rows};
use crate::clip::group::Group;
use crate::simd::{Backend, F8, Simd, dispatch};

/// A layer lies far from a sum when their dot product is below this share of the sum's weight. That
/// is a turn of about 120°.
const FAR_APART: f32 = 0.5;

/// The weights so far at each joint of a group, where masks tell the joints apart.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(in crate::clip) struct Tally {
    heaviest: [f32; 8],
    total: [f32; 8],
}

/// The weights of the layers so far.
pub(in crate::clip) enum Shares<'a> {
    /// With no masks, after the first layer has replaced the pose. The total then starts at 1.
    Even { heaviest: f32, total: f32 },
    /// One for each group. They and the pose start as zeros.
    ByJoint(&'a mut [Tally]),
}

/// Makes the pose that of the layer, whatever its weight and its mask.
#[inline(never)]
pub(in crate::clip) fn replace(backend: Backend, pose: &mut [Group], input: &Input) {
    read_with!(backend, input, |simd, layer| replace_with(
        simd, pose, layer
    ));
}

#[inline(always)]
fn replace_with<S: Simd>(_: S, pose: &mut [Group], layer: &Reader<S, impl Read>) {
    for (index, group) in layer.fit(pose).iter_mut().enumerate() {
        group.rotation = to_rows::<S, 4>(layer.rotations(index).0);
        group.translation = to_rows::<S, 3>(layer.translations(index).0);
        if layer.input.scaled {
            group.scale = to_rows::<S, 3>(layer.scales(index).0);
        }
    }
}

/// Adds a layer, each rotation on the side nearer to the sum. Sets a bit of `far_apart` for each
/// joint at which the two lie far apart.
#[inline(never)]
pub(in crate::clip) fn accumulate(
    backend: Backend,
    pose: &mut [Group],
    input: &Input,
    shares: &mut Shares,
    far_apart: &mut [u8],
) {
    read_with!(backend, input, |simd, layer| {
        let (pose, far_apart) = (layer.fit(pose), layer.fit(far_apart));
        match shares {
            Shares::Even { heaviest, total } => {
                let weight = input.weight / *heaviest;
                let before = std::mem::replace(total, *total + weight);
                let share = simd.splat(weight / *total);
                let weights = [simd.splat(weight), share, simd.splat(before * FAR_APART)];
                for (index, group) in pose.iter_mut().enumerate() {
                    far_apart[index] |=
                        join(simd, (index, group), layer, weights, Weighted::all(simd));
                }
            }
            Shares::ByJoint(tallies) => {
                let (own, tallies) = (simd.splat(input.weight), layer.fit(tallies));
                for (index, group) in pose.iter_mut().enumerate() {
                    let factors = layer.factors(index).unwrap_or(simd.splat(1.0));
                    let Some(reached) = Weighted::new(simd, factors) else {
                        continue;
                    };
                    let tally = &mut tallies[index];
                    let heaviest = simd.load(&tally.heaviest).max(own & reached.lanes);
                    let weight = (factors * (own / heaviest)) & reached.lanes;
                    let before = simd.load(&tally.total);
                    let total = before + weight;
                    (tally.heaviest, tally.total) = (heaviest.to_array(), total.to_array());
                    let share = weight / total.max(simd.splat(f32::MIN_POSITIVE));
                    let weights = [weight, share, before * FAR_APART];
                    far_apart[index] |= join(simd, (index, group), layer, weights, reached);
                }
            }
        }
    });
}

/// Adds one group of a layer, with a `weight` that is `share` of the new total. Returns the lanes
/// whose dot product with the sum is below `limit`.
#[inline(always)]
fn join<S: Simd>(
    simd: S,
    (index, group): (usize, &mut Group),
    layer: &Reader<S, impl Read>,
    [weight, share, limit]: [F8<S>; 3],
    weighted: Weighted<S>,
) -> u8 {
    let sum = Quat(load_rows(simd, &group.rotation));
    let rotation = layer.rotations(index);
    let nearness = sum.dot(rotation);
    let sum = sum + rotation.scaled(weight.flip_by(nearness));
    weighted.store(sum.0, &mut group.rotation);
    move_vectors(simd, (index, group), layer, share, weighted);
    (nearness.abs().lt(limit) & weighted.lanes).bits() as u8
}

/// Normalises the sums of rotations. A joint with no weight takes its place in `rest`.
#[inline(never)]
pub(in crate::clip) fn finish_average(
    backend: Backend,
    pose: &mut [Group],
    shares: &Shares,
    rest: &[Group],
) {
    dispatch!(backend, |simd| {
        if let Shares::ByJoint(tallies) = shares {
            for index in 0..pose.len() {
                fill_in(simd, &mut pose[index], &tallies[index], &rest[index]);
            }
        }
        normalize(simd, pose);
    });
}

#[inline(always)]
fn fill_in<S: Simd>(simd: S, group: &mut Group, tally: &Tally, rest: &Group) {
    let (total, least) = (simd.load(&tally.total), simd.splat(f32::MIN_POSITIVE));
    let (weighted, own, rest) = (
        least.le(total),
        group.local(simd, true),
        rest.local(simd, true),
    );
    // The square of a sum of tiny or huge weights would be out of range.
    let rotation = own.rotation.scaled(simd.splat(1.0) / total.max(least));
    group.rotation = to_rows::<S, 4>(select::<S, 4>(weighted, rotation.0, rest.rotation.0));
    group.translation = to_rows::<S, 3>(select::<S, 3>(
        weighted,
        own.translation.0,
        rest.translation.0,
    ));
    group.scale = to_rows::<S, 3>(select::<S, 3>(weighted, own.scale.0, rest.scale.0));
}

#[inline(always)]
fn normalize<S: Simd>(simd: S, pose: &mut [Group]) {
    for group in pose {
        group.rotation = to_rows::<S, 4>(Quat(load_rows(simd, &group.rotation)).normalized().0);
    }
}
