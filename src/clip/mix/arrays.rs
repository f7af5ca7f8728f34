//! Mixing one array of transforms into another, for the calls on single poses.

use super::additive::add_group;
use super::input::{Side, Weighted};
use super::toward::turned;
use crate::Transform;
use crate::clip::Additive;
use crate::clip::lanes::eight::{
    Eight, Separated, each_lane, floats, floats_mut, separate, to_rows,
};
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::{Quat, lerp};
use crate::simd::{Backend, F8, Simd, dispatch};

/// The groups that are normalised in one short loop, so that their square roots and divisions
/// overlap.
const BLOCK: usize = 6;

/// As [`super::move_toward`]. The arrays have the same length.
pub(in crate::clip) fn move_array_toward(
    backend: Backend,
    pose: &mut [Transform],
    other: &[Transform],
    weight: f32,
) {
    dispatch!(backend, |simd| {
        let weight = simd.splat(weight);
        with_rotations(
            simd,
            pose,
            other,
            #[inline(always)]
            |pose, other, [from, to]| {
                let rotations = separate(simd, turned(simd, from, to, weight).0);
                // With one weight for all, translations and scales need no lanes of their own. They
                // end a transform's last eight floats.
                each_lane(
                    #[inline(always)]
                    |lane| {
                        if lane < pose.len() {
                            let to = floats(&other[lane..=lane])
                                .last_chunk()
                                .expect("ten floats");
                            let own = floats_mut(&mut pose[lane..=lane])
                                .last_chunk_mut()
                                .expect("ten floats");
                            *own = lerp(simd.load(own), simd.load(to), weight).to_array();
                            pose[lane].rotation = rotations[lane].to_array();
                        }
                    },
                );
            },
        );
    });
}

/// As [`super::add`]. The arrays have the same length.
pub(in crate::clip) fn add_array(
    backend: Backend,
    pose: &mut [Transform],
    other: &[Transform],
    mode: Additive,
) {
    dispatch!(backend, |simd| {
        with_rotations(
            simd,
            pose,
            other,
            #[inline(always)]
            |pose, other, [base, turn]| {
                let mut group = in_lanes(simd, pose, base);
                let side = Side {
                    index: 0,
                    own: &in_lanes(simd, other, turn),
                    weight: simd.splat(1.0),
                    weighted: Weighted::all(simd),
                    scaled: true,
                };
                add_group(simd, &mut group, side, mode);
                let transforms = Separated::new(simd, &group.local(simd, true));
                each_lane(
                    #[inline(always)]
                    |lane| {
                        if let Some(transform) = pose.get_mut(lane) {
                            *transform = transforms.get(lane);
                        }
                    },
                );
            },
        );
    });
}

/// Visits up to eight joints of both arrays at a time, with their rotations normalised and in
/// lanes.
#[inline(always)]
fn with_rotations<S: Simd>(
    simd: S,
    pose: &mut [Transform],
    other: &[Transform],
    visit: impl Fn(&mut [Transform], &[Transform], [Quat<F8<S>>; 2]),
) {
    let mut rotations = [[Quat([simd.splat(0.0); 4]); 2]; BLOCK];
    for (pose, other) in pose.chunks_mut(8 * BLOCK).zip(other.chunks(8 * BLOCK)) {
        by_eights(
            pose,
            other,
            #[inline(always)]
            |index, pose, other| {
                rotations[index] = [
                    Eight::first_of(pose).rotations(simd).normalized(),
                    Eight::first_of(other).rotations(simd).normalized(),
                ];
            },
        );
        by_eights(
            pose,
            other,
            #[inline(always)]
            |index, pose, other| visit(pose, other, rotations[index]),
        );
    }
}

/// Visits each eight joints, and then the rest. `visit` is inlined twice, so that the compiler
/// knows the length of a whole group.
#[inline(always)]
fn by_eights(
    pose: &mut [Transform],
    other: &[Transform],
    mut visit: impl FnMut(usize, &mut [Transform], &[Transform]),
) {
    let ((eights, rest), (others, other_rest)) =
        (pose.as_chunks_mut::<8>(), other.as_chunks::<8>());
    for (index, (eight, other)) in eights.iter_mut().zip(others).enumerate() {
        visit(index, eight, other);
    }
    if !rest.is_empty() {
        visit(eights.len(), rest, &other_rest[..rest.len()]);
    }
}

#[inline(always)]
fn in_lanes<S: Simd>(simd: S, transforms: &[Transform], rotations: Quat<F8<S>>) -> Group {
    let eight = Eight::first_of(transforms);
    Group {
        rotation: to_rows::<S, 4>(rotations.0),
        translation: to_rows::<S, 3>(eight.translations(simd).0),
        scale: to_rows::<S, 3>(eight.scales(simd).0),
    }
}
