//! Which way a character heads, from the rotations of the joint that carries it.
//!
//! A joint whose tilt never changes is an authored root, and its twist is the heading. Any other is
//! a body: hips sway by several degrees in each stride, and have no twist at all when upside down.
//! But the twist of a *step* between two samples is always defined, so those are summed:
//!
//! 1. The net turn is the twist from the first sample to the last, plus the whole turns that the
//!    sum shows. So a roll ends with the heading that it began with.
//! 2. The heading is that turn at a steady rate, plus the sum's departure from its own straight
//!    line, smoothed. Smoothing the twist itself would lose most of a quick turn.
//! 3. In a loop, a small departure is what smoothing has left of the sway, and is dropped. So a
//!    straight gait never turns at all, and no blend of such gaits can veer.
//!
//! Whatever the heading leaves out stays in the pose.

use crate::clip::math::algebra::{Quat, Vec3};
use crate::{Allocator, Buffer, Error};
use std::f64::consts::TAU;

/// The standard deviation of the smoothing, in seconds. It leaves 2% of the sway of a stride that
/// takes a second.
const SMOOTHING: f64 = 0.4;
/// So many moving averages, one after another, are close to a Gaussian.
const PASSES: u8 = 4;
/// A loop whose smoothed departure spans fewer radians than this, which is 15°, only sways.
const SWAY: f64 = 0.26;
/// `cos²` of half the tilt past which a twist says more about the tilt than about a turn: 120°.
const UPRIGHT: f64 = 0.25;

/// A joint at one sample.
#[derive(Clone, Copy)]
pub(super) struct Attitude {
    /// In object space.
    pub rotation: Quat<f64>,
    /// Whether it jumps to the next sample. The heading then jumps with it.
    pub is_cut: bool,
}

/// How the last of the attitudes relates to the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The clip does not loop.
    Open,
    /// It starts the next loop, and its turn is the source's, free of compression's error.
    Exact,
    /// It starts the next loop, and was decoded.
    Decoded,
    /// It starts the next loop, and was worked out from the steps beside it.
    Guessed,
}

pub(super) struct Settings {
    /// The index of the axis that is up.
    pub up: usize,
    pub rate: f64,
    /// How far compression may have turned the joint, in radians.
    pub error: f64,
    pub ending: Ending,
}

pub(super) struct Headings {
    /// In radians, for each attitude. The first is 0.
    pub angles: Buffer<f64>,
    /// How far the character's heading is from the joint's own at the start, for its sway.
    pub lead: f64,
}

/// The angle of `rotation` about an axis, from -π to π.
pub(super) fn twist(rotation: Quat<f64>, up: usize) -> f64 {
    let w = rotation.w();
    2.0 * libm::atan2(rotation.0[up] * w.signum(), w.abs())
}

/// The same, unless `rotation` turns that axis nearly over.
pub(super) fn upright_twist(rotation: Quat<f64>, up: usize) -> Option<f64> {
    let (along, w) = (rotation.0[up], rotation.w());
    (along * along + w * w > UPRIGHT).then(|| twist(rotation, up))
}

/// There must be at least two attitudes.
pub(super) fn find(
    attitudes: &[Attitude],
    settings: &Settings,
    allocator: Allocator,
) -> Result<Headings, Error> {
    let steps = (attitudes.windows(2))
        .map(|pair| twist(pair[1].rotation * pair[0].rotation.conjugate(), settings.up));
    let steps = Buffer::collect(allocator, steps)?;
    let is_body = tilts(attitudes, settings);
    let net = net_turn(attitudes, &steps, is_body, settings);

    let strides =
        (steps.iter().zip(attitudes)).map(|(&step, at)| if at.is_cut { 0.0 } else { step });
    let count = steps.len() as f64;
    let mean = strides.clone().sum::<f64>() / count;
    let mut departures = Buffer::collect(allocator, sums(strides.clone().map(|it| it - mean)))?;
    if is_body {
        smooth(&mut departures, settings)?;
        if settings.ending != Ending::Open {
            drop_sway(&mut departures);
        }
    }
    let jumps = sums(
        steps
            .iter()
            .zip(strides)
            .map(|(step, stride)| step - stride),
    );
    let steady = (net - jumps.clone().last().unwrap_or_default()) / count;
    let angles = (departures.iter().zip(jumps).enumerate())
        .map(|(at, (departure, jumped))| at as f64 * steady + (departure - departures[0]) + jumped);
    Ok(Headings {
        angles: Buffer::collect(allocator, angles)?,
        lead: departures[0],
    })
}

/// The sum of no values, of the first, of the first two, and so on.
fn sums(values: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f64> + Clone {
    std::iter::once(0.0).chain(values).scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    })
}

fn tilts(attitudes: &[Attitude], settings: &Settings) -> bool {
    let up = Vec3([0, 1, 2].map(|axis| f64::from(axis == settings.up)));
    let seen = |attitude: &Attitude| attitude.rotation.conjugate().turn(up);
    let first = seen(&attitudes[0]);
    (attitudes.iter()).any(|attitude| (seen(attitude) - first).length() > settings.error)
}

fn net_turn(attitudes: &[Attitude], steps: &[f64], is_body: bool, settings: &Settings) -> f64 {
    let whole_turns = |angle: f64| TAU * libm::round(angle / TAU);
    let sum = steps.iter().sum::<f64>();
    let overall = attitudes[steps.len()].rotation * attitudes[0].rotation.conjugate();
    let net = upright_twist(overall, settings.up).map_or(sum, |it| it + whole_turns(sum - it));
    // An error of a thousandth of a radian in each loop takes a runner 5 m aside in a minute. So a
    // loop that may be straight is taken to be straight.
    let doubt = match settings.ending {
        Ending::Open => return net,
        Ending::Exact if !is_body => return net,
        Ending::Exact | Ending::Decoded => settings.error,
        Ending::Guessed => {
            let pairs = steps.windows(2).zip(attitudes.windows(2));
            let smooth = pairs.filter(|(_, at)| !at[0].is_cut && !at[1].is_cut);
            let changes = smooth.map(|(pair, _)| (pair[1] - pair[0]).abs());
            settings.error + changes.fold(0.0, f64::max)
        }
    };
    match (net - whole_turns(net)).abs() <= doubt {
        true => whole_turns(net),
        false => net,
    }
}

/// Smooths values that start and end at 0: round the seam of a loop, or else with both ends held.
fn smooth(values: &mut Buffer<f64>, settings: &Settings) -> Result<(), Error> {
    let (allocator, count) = (values.allocator(), values.len() - 1);
    // Followed by their own mirror image, upside down, they are a loop whose ends do not move.
    let mirrored = values[1..].iter().rev().map(|value| -value);
    let mirrored = mirrored.take(usize::from(settings.ending == Ending::Open) * count);
    let mut ring = Buffer::collect(allocator, values[..count].iter().copied().chain(mirrored))?;
    let mut totals = Buffer::filled(allocator, ring.len() + 1, 0.0)?;
    // A moving average of width w has the variance w² / 12.
    let width = (SMOOTHING * settings.rate * (12.0 / f64::from(PASSES)).sqrt()).max(1.0);
    for _ in 0..PASSES {
        let summed = sums(ring.iter().copied());
        totals
            .iter_mut()
            .zip(summed)
            .for_each(|(at, sum)| *at = sum);
        for (index, value) in ring.iter_mut().enumerate() {
            let [from, to] = [-0.5, 0.5].map(|side| index as f64 + 0.5 + side * width);
            *value = (total_before(&totals, to) - total_before(&totals, from)) / width;
        }
    }
    for (value, smoothed) in values.iter_mut().zip(ring.iter().cycle()) {
        *value = *smoothed;
    }
    Ok(())
}

fn drop_sway(departures: &mut [f64]) {
    let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
    let [low, high] = departures.iter().fold([departures[0]; 2], widen);
    if high - low < SWAY {
        departures.fill(low.midpoint(high));
    }
}

/// The sum of a repeating list up to any place, from its running `totals`.
fn total_before(totals: &[f64], place: f64) -> f64 {
    let count = totals.len() - 1;
    let rounds = libm::floor(place / count as f64);
    let within = place - rounds * count as f64;
    let index = (within as usize).min(count - 1);
    let part = (within - index as f64) * (totals[index + 1] - totals[index]);
    rounds * totals[count] + totals[index] + part
}
