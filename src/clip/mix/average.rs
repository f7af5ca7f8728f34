//! The weighted average of several layers, which must come from the heaviest to the lightest.
//!
//! Only the ratios of the weights at each joint matter, so each counts as a share of the heaviest
//! there, and no sum can overflow. Rotations are summed; translations and scales are running
//! averages.

use super::input::{Input, Side};
use super::toward::move_vectors;
use crate::clip::lanes::eight::{load_rows, select, to_rows};
use crate::clip::lanes::group::{Group, normalize};
use crate::clip::math::algebra::Quat;
use crate::simd::{Backend, F8, Simd, dispatch};

/// A layer lies far from a sum when their dot product is below this share of the sum's weight. That
/// is a turn of about 120°.
const FAR_APART: f32 = 0.5;

/// The weights so far at each joint of a group, where masks tell the joints apart.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(in crate::clip) struct Totals {
    heaviest: [f32; 8],
    total: [f32; 8],
}

/// The weights of the layers so far.
pub(in crate::clip) enum Shares<'a> {
    /// With no masks, where the pose starts as the first layer. The total then starts at 1.
    Even { heaviest: f32, total: f32 },
    /// One for each group. They and the pose start as zeros.
    ByJoint(&'a mut [Totals]),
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
    dispatch!(backend, |simd| {
        let (own, far_apart) = (input.weight, &mut far_apart[..pose.len()]);
        match shares {
            Shares::Even { heaviest, total } => {
                let weight = own / *heaviest;
                let before = std::mem::replace(total, *total + weight);
                let share = simd.splat(weight / *total);
                let weights = [simd.splat(weight), share, simd.splat(before * FAR_APART)];
                let input = Input {
                    mask: None,
                    ..*input
                };
                input.for_each(
                    simd,
                    pose,
                    1.0,
                    #[inline(always)]
                    |group, side| {
                        far_apart[side.index] |= join(simd, group, &side, weights);
                    },
                );
            }
            Shares::ByJoint(totals) => input.for_each(
                simd,
                pose,
                1.0,
                #[inline(always)]
                |group, side| {
                    let reached = simd.mask(side.weighted.bits);
                    let weights = totals[side.index].add(simd, own, side.weight, reached);
                    far_apart[side.index] |= join(simd, group, &side, weights);
                },
            ),
        }
    });
}

impl Totals {
    /// Counts a layer in the lanes that it has `reached`, and returns what [`join`] needs.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, own: f32, factors: F8<S>, reached: F8<S>) -> [F8<S>; 3] {
        let (own, before) = (simd.splat(own), simd.load(&self.total));
        let heaviest = simd.load(&self.heaviest).max(own & reached);
        let weight = (factors * (own / heaviest)) & reached;
        let total = before + weight;
        (self.heaviest, self.total) = (heaviest.to_array(), total.to_array());
        [
            weight,
            weight / total.max(simd.splat(f32::MIN_POSITIVE)),
            before * FAR_APART,
        ]
    }
}

/// Adds one group of a layer, with a `weight` that is `share` of the new total. Returns the lanes
/// whose dot product with the sum is below `limit`.
#[inline(always)]
fn join<S: Simd>(
    simd: S,
    group: &mut Group,
    side: &Side<S>,
    [weight, share, limit]: [F8<S>; 3],
) -> u8 {
    let sum = Quat(load_rows(simd, &group.rotation));
    let rotation = Quat(load_rows(simd, &side.own.rotation));
    let nearness = sum.dot(rotation);
    let sum = sum + rotation.scaled(weight.flip_by(nearness));
    side.weighted.store(sum.0, &mut group.rotation);
    move_vectors(simd, group, side, share);
    (nearness.abs().lt(limit).bits() & side.weighted.bits) as u8
}

/// Normalises the sums of rotations. A joint with no weight takes its place in `rest`.
#[inline(never)]
pub(in crate::clip) fn finish_average(
    backend: Backend,
    pose: &mut [Group],
    shares: &Shares,
    rest: &[Group],
) {
    if let Shares::ByJoint(totals) = shares {
        dispatch!(backend, |simd| for index in 0..pose.len() {
            fill_in(simd, &mut pose[index], &totals[index], &rest[index]);
        });
    }
    normalize(backend, pose);
}

#[inline(always)]
fn fill_in<S: Simd>(simd: S, group: &mut Group, totals: &Totals, rest: &Group) {
    let (total, least) = (simd.load(&totals.total), simd.splat(f32::MIN_POSITIVE));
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
