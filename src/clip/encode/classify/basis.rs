//! The axes along which a rotation track is cheapest to store.

use crate::clip::encode::log2::log2;
use crate::clip::math::algebra::{Mat3, Quat, Vec3};
use crate::simd::{F8, Simd};

/// A spline removes slow motion, so what costs bits is acceleration, plus this much of velocity.
const VELOCITY_WEIGHT: f32 = 0.1;
/// Passes over the three axis pairs. Convergence is quadratic, and five leave only rounding.
const JACOBI_PASSES: usize = 5;

pub(super) struct PrincipalAxes {
    /// Takes x to the axis with the most motion.
    pub rotation: Quat<f32>,
    pub bits_saved: f32,
}

/// `planes` hold each axis's parameters and eight spare values. Motion under `finest` is free.
pub(super) fn principal_axes<S: Simd>(
    simd: S,
    planes: [&[f32]; 3],
    samples: usize,
    finest: f32,
) -> PrincipalAxes {
    let differences = samples.saturating_sub(2).max(1);
    simd.enter(
        #[inline(always)]
        || {
            // Each sample counts by its size, not its square, so that a glitch cannot decide the
            // axes.
            let mut moments = [Vec3([simd.splat(0.0); 3]); 3];
            for block in 0..differences.div_ceil(8) {
                let motion = motion(simd, planes, block, differences);
                let weighted = motion.scaled(simd.splat(1.0) / (motion.length() + finest));
                for (axis, moment) in moments.iter_mut().enumerate() {
                    *moment = *moment + weighted.scaled(motion.0[axis]);
                }
            }
            let mut sums = [Vec3([0.0; 3]); 3];
            for index in 0..9 {
                sums[index / 3].0[index % 3] = simd.sum(moments[index / 3].0[index % 3]);
            }
            let rotation = eigenvectors(Mat3(sums));

            let axes = rotation.to_matrix();
            let mut bits_saved = 0.0;
            for block in 0..differences.div_ceil(8) {
                let motion = motion(simd, planes, block, differences);
                let (mut before, mut after) = (1.0, 1.0);
                for axis in 0..3 {
                    let along = motion.dot(Vec3::constant(motion.0[0], axes.0[axis].0));
                    before *= (simd.largest(motion.0[axis].abs()) / finest).max(2.0);
                    after *= (simd.largest(along.abs()) / finest).max(2.0);
                }
                bits_saved +=
                    (log2(before) - log2(after)) * (differences - 8 * block).min(8) as f32;
            }
            PrincipalAxes {
                rotation,
                bits_saved,
            }
        },
    )
}

/// What costs bits at eight samples: acceleration plus some velocity. Zero from `differences` on.
#[inline(always)]
fn motion<S: Simd>(simd: S, planes: [&[f32]; 3], block: usize, differences: usize) -> Vec3<F8<S>> {
    let live = simd.mask((1 << (differences - 8 * block).min(8)) - 1);
    let mut motion = [live; 3];
    for (motion, plane) in motion.iter_mut().zip(planes) {
        let mut neighbours = [live; 3];
        for (offset, lanes) in neighbours.iter_mut().enumerate() {
            *lanes = simd.load(
                plane[8 * block + offset..]
                    .first_chunk()
                    .expect("the plane has spare values"),
            );
        }
        let [before, here, after] = neighbours;
        *motion = ((after - here) - (here - before) + (after - before) * VELOCITY_WEIGHT) & live;
    }
    Vec3(motion)
}

/// The rotation whose columns are the eigenvectors of a symmetric matrix, the largest first.
fn eigenvectors(matrix: Mat3<f32>) -> Quat<f32> {
    let form = |a: Vec3<f32>, b: Vec3<f32>| f64::from(a.dot(matrix.apply(b)));
    let mut rotation = Quat([0.0, 0.0, 0.0, 1.0]);
    for about in (0..3).cycle().take(3 * JACOBI_PASSES) {
        let axes = rotation.to_matrix().0;
        let (a, b) = (axes[(about + 1) % 3], axes[(about + 2) % 3]);
        let (sine, cosine) = (2.0 * form(a, b), form(a, a) - form(b, b));
        if sine != 0.0 {
            // A Jacobi step: turning by θ makes `form(a, b)` zero, where tan 2θ = sine / cosine.
            // The half-angle formula gives tan θ, and then the tan(θ / 2) that a quaternion holds.
            let tangent = sine / (cosine + (sine * sine + cosine * cosine).sqrt().copysign(cosine));
            let mut turn = [0.0, 0.0, 0.0, 1.0];
            turn[about] = (tangent / (1.0 + (1.0 + tangent * tangent).sqrt())) as f32;
            rotation = (rotation * Quat(turn)).normalized();
        }
    }
    let cycle_axes = Quat([0.5; 4]);
    let candidates = [
        rotation,
        rotation * cycle_axes,
        rotation * cycle_axes.conjugate(),
    ];
    let strength =
        |rotation: &Quat<f32>| form(rotation.to_matrix().0[0], rotation.to_matrix().0[0]);
    candidates
        .into_iter()
        .reduce(|best, next| {
            if strength(&next) > strength(&best) {
                next
            } else {
                best
            }
        })
        .unwrap_or(rotation)
}
