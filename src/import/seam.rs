//! Where a wrapped clip's last sample leads back to its first.

use super::{Animation, Options, error::quoted, matrix, pose::Exact};
use crate::clip::Looping;
use glam::{DVec3, DVec4};

/// The last sample repeats the first when the step across the seam is at most this share of the
/// steps beside it. A share needs no unit, and allows for an exporter's rounding.
const STILL: f64 = 0.1;
/// A difference that is only the rounding of floats, as a share of the values' size.
const NOISE: f64 = 1e-5;
/// A root travels when the seam is this many times its longest step from sample to sample.
const LEAP: f64 = 1.5;

/// Drops a repeated end and warns of the seam, as the options ask. A raised rate does not make a
/// loop shorter.
pub(super) fn close(animation: &mut Animation, options: &Options) {
    let (wraps, drops) = (options.looping == Looping::Wrap, options.drop_repeated_end);
    let repeats = (wraps || drops) && end_repeats(animation);
    if repeats && drops {
        drop_end(animation);
    }
    if wraps {
        let warnings = warnings(animation, repeats && !drops);
        animation.warnings.extend(warnings);
    }
    if wraps && !repeats {
        animation.lengthen_seam(factor(animation));
    }
}

/// What the rate was multiplied by, to follow the curves.
fn factor(animation: &Animation) -> usize {
    (animation.sample_rate / animation.starting_rate).round() as usize
}

/// Whether the animation moves, but would stand still from its last sample to its first.
fn end_repeats(animation: &Animation) -> bool {
    let last = animation.sample_count - 1;
    if last < 2 {
        return false;
    }
    let lengths = animation.pose(0).iter().flat_map(|joint| joint.translation);
    let size = f64::from(lengths.fold(0.0, |size, length| length.abs().max(size)));
    let noise = DVec4::new(1.0, size, 1.0, 1.0) * NOISE;
    let step = |from, to| difference(animation, from, to);
    // A raised rate makes the steps shorter, but not an exporter's rounding.
    let stride = factor(animation).clamp(1, last / 2);
    let beside = step(0, stride).min(step(last - stride, last));
    step(last, 0).cmple(beside * STILL + noise).all()
        && (1..last).any(|sample| step(0, sample).cmpgt(noise).any())
}

fn drop_end(animation: &mut Animation) {
    animation.sample_count -= 1;
    let count = animation.sample_count;
    animation.poses.truncate(count * animation.joint_count());
    animation
        .scalars
        .truncate(count * animation.scalar_names.len());
    animation.cuts.truncate(animation.poses.len());
    animation.scalar_cuts.truncate(animation.scalars.len());
}

/// What would look wrong if the animation were wrapped.
fn warnings(animation: &Animation, keeps_repeat: bool) -> Vec<String> {
    let freeze = keeps_repeat.then(|| {
        "the last sample repeats the first, so the wrapped clip freezes for one sample in each \
         cycle; the drop-repeated-end option removes it"
            .to_owned()
    });
    let travel = travelling_root(animation).map(|joint| {
        let [first, last] = [0, animation.sample_count - 1].map(|sample| {
            matrix::objects(animation.pose(sample), &animation.parents)[joint].translation
        });
        let distance = match (first.distance(last), animation.meters_per_unit) {
            (distance, Some(unit)) => format!("{:.3} m", distance * unit),
            (distance, None) => format!("{distance:.3} units"),
        };
        format!(
            "the root {} travels {distance}, so the wrapped clip slides all the way back after \
             its last sample; keep it clamped, or take the travel out as root motion",
            quoted(&animation.joint_names[joint])
        )
    });
    freeze.into_iter().chain(travel).collect()
}

/// The largest difference between two samples in a rotation, a translation, a scale and a scalar.
fn difference(animation: &Animation, from: usize, to: usize) -> DVec4 {
    let joints = animation.pose(from).iter().zip(animation.pose(to));
    let joints = joints.map(|(from, to)| {
        let (from, to) = (Exact::from(from), Exact::from(to));
        let turns = [from.rotation - to.rotation, from.rotation + to.rotation];
        DVec4::new(
            turns[0].length().min(turns[1].length()),
            from.translation.distance(to.translation),
            from.scale.distance(to.scale),
            0.0,
        )
    });
    let scalars = animation
        .scalars_at(from)
        .iter()
        .zip(animation.scalars_at(to));
    let scalars = scalars.map(|(from, to)| DVec4::W * f64::from((from - to).abs()));
    joints.chain(scalars).fold(DVec4::ZERO, DVec4::max)
}

/// A joint that ends far from where it starts, and is the first to move on its way from a root.
fn travelling_root(animation: &Animation) -> Option<usize> {
    let mut is_carried = vec![false; animation.joint_count()];
    (0..animation.joint_count()).find(|&joint| {
        let parent = usize::try_from(animation.parents[joint]);
        is_carried[joint] = parent.is_ok_and(|parent| is_carried[parent]);
        if is_carried[joint] {
            return false;
        }
        let at = |sample| DVec3::from(animation.pose(sample)[joint].translation.map(f64::from));
        let steps = (1..animation.sample_count).map(|sample| at(sample).distance(at(sample - 1)));
        let (longest, noise) = (steps.fold(0.0, f64::max), NOISE * at(0).length());
        is_carried[joint] = longest > noise;
        at(0).distance(at(animation.sample_count - 1)) > LEAP * longest + 100.0 * noise
    })
}
