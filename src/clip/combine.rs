//! Two poses combined in place, eight joints at a time, with the bits of one joint alone.

use super::Additive;
use super::algebra::{Local, Quat, Vec3, lerp};
use super::eight::{Eight, floats, floats_mut, four, separate, to_rows};
use crate::Transform;
use crate::simd::{F4, F8, Simd};
use std::{hint::black_box, ops::Mul};

/// Runs `combine` on each eight joints, and then on the rest, with the group's number. It is inlined
/// twice, so that the compiler knows the length of a whole group.
#[inline(always)]
fn by_groups(
    pose: &mut [Transform],
    other: &[Transform],
    mut combine: impl FnMut(usize, &mut [Transform], &[Transform]),
) {
    let ((groups, rest), (others, other_rest)) =
        (pose.as_chunks_mut::<8>(), other.as_chunks::<8>());
    for (index, (group, other)) in groups.iter_mut().zip(others).enumerate() {
        combine(index, group, other);
    }
    if !rest.is_empty() {
        combine(groups.len(), rest, &other_rest[..rest.len()]);
    }
}

/// Combines the last eight floats of each two transforms. Translations and scales need no lanes of
/// their own, and the two floats of the rotation that this spoils are written afterwards.
#[inline(always)]
fn by_floats<S: Simd>(
    simd: S,
    pose: &mut [Transform],
    other: &[Transform],
    combine: impl Fn(F8<S>, F8<S>) -> F8<S>,
) {
    for lane in 0..8 {
        if lane < pose.len() {
            let other = floats(&other[lane..=lane])
                .last_chunk()
                .expect("ten floats");
            let own = floats_mut(&mut pose[lane..=lane])
                .last_chunk_mut()
                .expect("ten floats");
            *own = combine(simd.load(own), simd.load(other)).to_array();
        }
    }
}

#[inline(always)]
pub(super) fn blend<S: Simd>(simd: S, pose: &mut [Transform], other: &[Transform], weight: f32) {
    /// The groups whose rotations are normalised together. In short loops, their square roots and
    /// divisions overlap.
    const BLOCK: usize = 12;
    let (rest, weight) = (simd.splat(1.0 - weight), simd.splat(weight));
    for (pose, other) in pose.chunks_mut(8 * BLOCK).zip(other.chunks(8 * BLOCK)) {
        let mut sums = [Quat([weight; 4]); BLOCK];
        by_groups(
            pose,
            other,
            #[inline(always)]
            |group, pose, other| {
                let from = Eight::first_of(pose).rotations(simd).normalized();
                let to = Eight::first_of(other).rotations(simd).normalized();
                sums[group] = from.mix(rest, to, weight);
            },
        );
        by_groups(
            pose,
            other,
            #[inline(always)]
            |group, pose, other| {
                let rotations = sums[group].normalized();
                by_floats(
                    simd,
                    pose,
                    other,
                    #[inline(always)]
                    |from, to| lerp(from, to, weight),
                );
                set_rotations::<S>(pose, separate(simd, rotations.0));
            },
        );
    }
}

#[inline(always)]
fn set_rotations<S: Simd>(pose: &mut [Transform], rotations: [F4<S>; 8]) {
    for (lane, rotation) in rotations.iter().enumerate() {
        if let Some(transform) = pose.get_mut(lane) {
            transform.rotation = rotation.to_array();
        }
    }
}

/// Gives the result of `f64` arithmetic, rounded, as when an additive clip's error is measured.
/// Rotations are normalised, so that a result which is added to in every frame does not drift.
/// A value that is one sum or one product has the same bits in `f32`, and is worked out there.
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, pose: &mut [Transform], other: &[Transform], mode: Additive) {
    if mode == Additive::Relative {
        return add_relative(simd, pose, other);
    }
    in_f64(
        simd,
        pose,
        other,
        #[inline(always)]
        |base, additive| {
            let ([a, b, c, d], [e, f, g, h]) = (base.rotations(simd).0, additive.rotations(simd).0);
            [a, b, c, d, e, f, g, h]
        },
        #[inline(always)]
        |[a, b, c, d, e, f, g, h]| (Quat([a, b, c, d]) * Quat([e, f, g, h])).normalized().0,
        #[inline(always)]
        |rotations, pose, other| {
            if mode == Additive::MultipliedScale {
                /// Among a transform's last eight floats.
                const SCALE_LANES: u32 = 0b1110_0000;
                by_floats(
                    simd,
                    pose,
                    other,
                    #[inline(always)]
                    |a, b| simd.mask(SCALE_LANES).select(a * b, a + b),
                );
            } else {
                set_vectors(
                    simd,
                    pose,
                    other,
                    |_, a, b| a + b,
                    #[inline(always)]
                    |a, b| times_one_plus(simd, a, b),
                );
            }
            set_rotations::<S>(pose, separate(simd, rotations));
        },
    );
}

/// Here the additive translation is turned and scaled by the base.
#[inline(always)]
fn add_relative<S: Simd>(simd: S, pose: &mut [Transform], other: &[Transform]) {
    in_f64(
        simd,
        pose,
        other,
        #[inline(always)]
        |base, additive| {
            let ([a, b, c, d], [e, f, g, h]) = (base.rotations(simd).0, additive.rotations(simd).0);
            let ([x, y, z], [sx, sy, sz]) = (base.translations(simd).0, base.scales(simd).0);
            let [ax, ay, az] = additive.translations(simd).0;
            [a, b, c, d, e, f, g, h, x, y, z, sx, sy, sz, ax, ay, az]
        },
        #[inline(always)]
        |[a, b, c, d, e, f, g, h, x, y, z, sx, sy, sz, ax, ay, az]| {
            let base = Local {
                rotation: Quat([a, b, c, d]),
                translation: Vec3([x, y, z]),
                scale: Vec3([sx, sy, sz]),
            };
            let [x, y, z] = (base.translation + base.turn_and_scale(Vec3([ax, ay, az]))).0;
            let [a, b, c, d] = (base.rotation * Quat([e, f, g, h])).normalized().0;
            [a, b, c, d, x, y, z]
        },
        #[inline(always)]
        |[a, b, c, d, x, y, z], pose, other| {
            let moved = separate(simd, [x, x, y, z]);
            set_vectors(simd, pose, other, |lane, _, _| moved[lane], Mul::mul);
            set_rotations::<S>(pose, separate(simd, [a, b, c, d]));
        },
    );
}

/// Sets each translation and scale from those of both poses. Each is the last three of four
/// floats, so this spoils the rotation's w, which is written afterwards.
#[inline(always)]
fn set_vectors<S: Simd>(
    simd: S,
    pose: &mut [Transform],
    other: &[Transform],
    translation: impl Fn(usize, F4<S>, F4<S>) -> F4<S>,
    scale: impl Fn(F4<S>, F4<S>) -> F4<S>,
) {
    for lane in 0..8 {
        if lane < pose.len() {
            let own = floats_mut(&mut pose[lane..=lane]);
            let other = floats(&other[lane..=lane]);
            let translation = translation(lane, four(simd, own, 3), four(simd, other, 3));
            let scale = scale(four(simd, own, 6), four(simd, other, 6));
            own[6..].copy_from_slice(&scale.to_array());
            own[3..7].copy_from_slice(&translation.to_array());
        }
    }
}

/// `a * (1 + b)` in `f64`.
#[inline(always)]
fn times_one_plus<S: Simd>(simd: S, a: F4<S>, b: F4<S>) -> F4<S> {
    let (mut a, b) = (a.to_array(), b.to_array());
    for lane in 0..4 {
        a[lane] = (f64::from(a[lane]) * (f64::from(b[lane]) + 1.0)) as f32;
    }
    simd.load4(&a)
}

/// For each group of joints, `read`s some values, applies `formula` to each lane of them in `f64`,
/// and has `write` take the rounded results. A few groups go through each step together, so that
/// their waits overlap.
///
/// There are no `f64` lanes, so this is a plain loop that the compiler turns into the level's own
/// instructions. It only does so while the values are in memory, which `black_box` sees to.
#[inline(always)]
fn in_f64<S: Simd, const IN: usize, const OUT: usize>(
    simd: S,
    pose: &mut [Transform],
    other: &[Transform],
    read: impl Fn(Eight, Eight) -> [F8<S>; IN],
    formula: impl Fn([f64; IN]) -> [f64; OUT],
    write: impl Fn([F8<S>; OUT], &mut [Transform], &[Transform]),
) {
    const BLOCK: usize = 3;
    #[repr(align(32))]
    struct Aligned<T>(T);
    let Aligned(block) = &mut Aligned([([[0.0; 8]; IN], [[0.0; 8]; OUT]); BLOCK]);
    for (pose, other) in pose.chunks_mut(8 * BLOCK).zip(other.chunks(8 * BLOCK)) {
        by_groups(
            pose,
            other,
            #[inline(always)]
            |group, pose, other| {
                block[group].0 =
                    to_rows::<S, IN>(read(Eight::first_of(pose), Eight::first_of(other)));
            },
        );
        for rows in &mut block[..pose.len().div_ceil(8)] {
            black_box(&mut *rows);
            for lane in 0..8 {
                let mut values = [0.0; IN];
                for (value, row) in values.iter_mut().zip(&rows.0) {
                    *value = row[lane].into();
                }
                for (row, result) in rows.1.iter_mut().zip(formula(values)) {
                    row[lane] = result as f32;
                }
            }
            black_box(&mut *rows);
        }
        by_groups(
            pose,
            other,
            #[inline(always)]
            |group, pose, other| {
                // These were stored four at a time, and a load that spans two recent stores stalls.
                let (rows, same) = (&block[group].1, black_box(&block[group].1));
                let mut results = [simd.splat(0.0); OUT];
                for (index, result) in results.iter_mut().enumerate() {
                    *result = simd.join(four(simd, &rows[index], 0), four(simd, &same[index], 4));
                }
                write(results, pose, other);
            },
        );
    }
}
