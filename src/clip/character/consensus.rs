//! The blend of rotations that lie so far apart that they disagree on the shorter way round.
//!
//! `q` and `−q` are one rotation, so a sum must choose a side for each layer. Among three that span
//! over 180°, no choice suits every pair, and a rule that picks one flips the joint where it
//! changes its mind. So each layer *proposes* the sum in which all take its side. The longest
//! proposal is the one whose layer is nearest to the others, and it counts most. The result is the
//! direction of the largest eigenvalue of `Σ uᵢ sᵢ sᵢᵀ`, over the proposals `s` and what they count
//! for, `u`. That has no sides to choose, and it is the plain sum when all the proposals agree.

use super::layers::Layers;
use crate::Error;
use crate::clip::lanes::group::{Group, Roster};
use crate::clip::math::algebra::{Quat, Real};

/// Only so many of the heaviest layers propose. All of them are summed.
const MOST_PROPOSALS: usize = 16;
/// A proposal counts for its layer's weight, times its length over the longest to the power 2⁵. A
/// higher power swings faster from one to the next, and a lower leaves a step where a plain sum
/// takes over.
const SHARPENINGS: usize = 4;
/// Each squaring of the matrix squares the ratio of its two largest eigenvalues.
const SQUARINGS: usize = 12;

#[derive(Clone, Copy)]
struct Proposal {
    rotation: Quat<f64>,
    weight: f64,
    sum: Quat<f64>,
}

/// Blends again each joint of `pose` that has its bit set in `far_apart`.
#[inline(never)]
pub(super) fn settle<'a>(
    layers: &impl Layers<'a>,
    rosters: &[Roster],
    far_apart: &[u8],
    pose: &mut [Group],
) -> Result<(), Error> {
    for ((group, roster), far_apart) in pose.iter_mut().zip(rosters).zip(far_apart) {
        for lane in (0..8).filter(|lane| (far_apart & roster.lanes()) >> lane & 1 == 1) {
            if let Some(rotation) = rotation_at(layers, 8 * roster.group() + lane)? {
                group.set_rotation(lane, rotation);
            }
        }
    }
    Ok(())
}

/// The blend layers' rotation at `joint`, or nothing if they agree on their sides after all.
fn rotation_at<'a>(layers: &impl Layers<'a>, joint: usize) -> Result<Option<Quat<f32>>, Error> {
    let mut proposals = Proposals::default();
    for index in layers.blends() {
        let layer = layers.again(index);
        if let Some(weight) = layer.weight_at(Some(joint)).filter(|&weight| weight > 0.0) {
            let rotation = Quat(layer.joint(joint)?.rotation.map(f64::from));
            proposals.add(rotation.normalized(), weight);
        }
    }
    Ok(proposals.disagree.then(|| proposals.blend()))
}

struct Proposals {
    list: [Proposal; MOST_PROPOSALS],
    count: usize,
    disagree: bool,
}

impl Default for Proposals {
    fn default() -> Self {
        let none = Proposal {
            rotation: Quat([0.0; 4]),
            weight: 0.0,
            sum: Quat([0.0; 4]),
        };
        Self {
            list: [none; MOST_PROPOSALS],
            count: 0,
            disagree: false,
        }
    }
}

impl Proposals {
    fn add(&mut self, rotation: Quat<f64>, weight: f64) {
        let rotation = rotation.scaled(1.0.flip_by(self.list[0].rotation.dot(rotation)));
        let mut sum = rotation.scaled(weight);
        for other in &mut self.list[..self.count] {
            let nearness = other.rotation.dot(rotation);
            self.disagree |= nearness < 0.0;
            other.sum = other.sum + rotation.scaled(weight.flip_by(nearness));
            sum = sum + other.rotation.scaled(other.weight.flip_by(nearness));
        }
        if let Some(own) = self.list.get_mut(self.count) {
            (own.rotation, own.weight, own.sum) = (rotation, weight, sum);
            self.count += 1;
        }
    }

    fn blend(&self) -> Quat<f32> {
        let proposals = &self.list[..self.count];
        let longest = (proposals.iter().map(|it| it.sum.dot(it.sum))).fold(0.0, f64::max);
        let mut matrix = [Quat([0.0; 4]); 4];
        for Proposal { weight, sum, .. } in proposals {
            let share = (0..SHARPENINGS).fold(sum.dot(*sum) / longest, |share, _| share * share);
            let sum = sum.normalized();
            for (row, part) in matrix.iter_mut().zip(sum.0) {
                *row = *row + sum.scaled(part * weight * share);
            }
        }
        for _ in 0..SQUARINGS {
            let trace: f64 = (0..4).map(|at| matrix[at].0[at]).sum();
            let rows = matrix.map(|row| row.scaled(1.0 / trace));
            matrix = rows.map(|row| Quat(rows.map(|column| row.dot(column))));
        }
        // Every row is now a multiple of that direction.
        let largest = (0..4).max_by(|&a, &b| matrix[a].0[a].total_cmp(&matrix[b].0[b]));
        let result = matrix[largest.unwrap_or_default()].normalized();
        let side = 1.0.flip_by(result.dot(proposals[0].rotation));
        Quat(result.scaled(side).0.map(|part| part as f32))
    }
}
