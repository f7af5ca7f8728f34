//! The measured rate: the first multiple of a take's starting rate at which the blends of its
//! samples follow its curves.
//!
//! The error does not fall steadily as the rate rises, since a corner is met exactly by one rate and
//! missed by the next. So the multiples are tried in turn. Most fail at one of the *witnesses*, the
//! times that were worst at a lower rate, which spares them a pass over the whole take.

use super::clock::Clock;
use super::deviation::{Deviation, Worst, named_between};
use super::sampler::Sampler;
use super::trace::Tracer;
use super::{Animation, ImportError, Options, limits};
use crate::Stepped;
use crate::clip::Promise;
use glam::DVec4;

/// How many of a pass's worst intervals become witnesses.
const WITNESSES: usize = 8;
/// Each time that this many whole passes have failed, one more multiple is stepped over.
const PATIENCE: usize = 4;
/// A named distance may be close to the precision, and so may need this many times the rate.
const NAMED_RATES: f64 = 4.0;
/// Where no rate will do, the fastest is worth its bytes if it leaves at most this share of the error.
const WORTHWHILE: f64 = 0.5;
/// Two quaternions with a dot product this near to 0 are so nearly a half turn apart that rounding
/// them could send their blend the other way round.
const HALF_TURN: f64 = 1e-4;

/// A take at one rate, and how well that follows its curves.
struct Trial {
    animation: Box<Animation>,
    deviation: Deviation,
    /// The worst times, as [`Clock::untrimmed_seconds`].
    witnesses: Vec<f64>,
}

/// What the limits leave for raising one take's rate.
pub(super) struct Room<'r> {
    /// Whether the take may be sampled at these times.
    pub fits: &'r dyn Fn(&Clock) -> bool,
    /// Is told before it is, and fails once the whole file is too much work.
    pub charge: &'r dyn Fn(&Clock) -> Result<(), ImportError>,
}

/// Samples a take.
pub(super) fn sample<'a>(
    sampler: &mut Sampler<'a>,
    start: &Clock<'a>,
    options: &Options,
    room: &Room,
) -> Result<Box<Animation>, ImportError> {
    let mut animation = sampler.animation(start)?;
    if !options.follows_curves() {
        animation.misses_promise = sampler.sheared().is_some();
        return Ok(animation);
    }
    let tracks = (animation.joint_count() + animation.scalar_names.len()) as u64;
    let keys = start.keys_between_samples();
    let is_measurable =
        |samples: usize| (samples + keys) as u64 * tracks <= limits::MAX_MEASURED as u64;
    if !is_measurable(start.count) && !is_exact(sampler, start) {
        let warning = "it has too many keys and tracks to be measured between its samples, so the error bound holds only at those";
        animation.warnings.push(warning.to_owned());
        return Ok(animation);
    }
    let fastest = limits::MAX_RAISED_RATE * options.named_between().map_or(1.0, |_| NAMED_RATES);
    let raised = |factor: f64| {
        let clock = start.clone().multiplied(factor, options).ok()?;
        (clock.rate <= fastest && is_measurable(clock.count) && (room.fits)(&clock))
            .then_some(clock)
    };
    let mut trial = Trial::new(sampler, start, animation, options)?;
    if !trial.passes() {
        trial = search(sampler, trial, &raised, room, options)?;
    }
    Ok(trial.finish(start.rate, options))
}

/// Whether the samples are the curves, so that there is nothing to measure.
fn is_exact(sampler: &Sampler, clock: &Clock) -> bool {
    let is_sampled = |(position, own_time): (f64, Option<_>)| {
        own_time.is_none() && position < clock.count as f64
    };
    sampler.is_straight && sampler.sheared().is_none() && clock.keys().all(is_sampled)
}

/// `raised` gives the clock at a multiple of the rate, within the limits.
fn search<'a>(
    sampler: &mut Sampler<'a>,
    mut first: Trial,
    raised: &dyn Fn(f64) -> Option<Clock<'a>>,
    room: &Room,
    options: &Options,
) -> Result<Trial, ImportError> {
    /// However slow the start, the multiples that are tried stay about this many to each doubling.
    const FINEST: f64 = 64.0;
    let mut probe = Deviation::new(&first.animation, options)?;
    let (mut factor, mut failures, mut fastest) = (2.0, 0, None);
    while let Some(clock) = raised(factor) {
        probe.worst = Worst::default();
        let mut tracer = Tracer::new(sampler, &clock);
        for &witness in &first.witnesses {
            let sample = clock.interval_at(witness);
            tracer.visit(sample, &mut |interval, moment| {
                probe.include(interval, &moment, clock.rate)
            })?;
        }
        if probe.worst.ratio <= 1.0 {
            let trial = Trial::at(sampler, &clock, room, options)?;
            if trial.passes() {
                return Ok(trial);
            }
            first.witnesses.extend(trial.witnesses);
            (probe.worst, failures) = (trial.deviation.worst, failures + 1);
        }
        fastest = Some((clock, probe.worst.ratio));
        factor += (1 + failures / PATIENCE) as f64 + (factor / FINEST).floor();
    }
    match fastest {
        Some((clock, ratio)) if ratio < WORTHWHILE * first.deviation.worst.ratio => {
            Trial::at(sampler, &clock, room, options)
        }
        _ => Ok(first),
    }
}

impl Trial {
    fn at<'a>(
        sampler: &mut Sampler<'a>,
        clock: &Clock<'a>,
        room: &Room,
        options: &Options,
    ) -> Result<Self, ImportError> {
        (room.charge)(clock)?;
        let animation = sampler.animation(clock)?;
        Self::new(sampler, clock, animation, options)
    }

    fn new<'a>(
        sampler: &mut Sampler<'a>,
        clock: &Clock<'a>,
        animation: Box<Animation>,
        options: &Options,
    ) -> Result<Self, ImportError> {
        let mut deviation = Deviation::new(&animation, options)?;
        let mut missed = Vec::new();
        if !is_exact(sampler, clock) {
            let mut tracer = Tracer::new(sampler, clock);
            for sample in 0..clock.count {
                deviation.worst = Worst::default();
                tracer.visit(sample, &mut |interval, moment| {
                    deviation.include(interval, &moment, clock.rate)
                })?;
                missed.extend(Some(deviation.worst).filter(|worst| worst.ratio > 1.0));
            }
        }
        missed.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
        deviation.worst = missed.first().copied().unwrap_or_default();
        let worst = missed.iter().take(WITNESSES);
        Ok(Self {
            witnesses: worst
                .map(|it| clock.untrimmed_seconds(it.time * clock.rate))
                .collect(),
            animation,
            deviation,
        })
    }

    fn passes(&self) -> bool {
        self.deviation.worst.ratio <= 1.0 && !self.has_half_turn()
    }

    fn has_half_turn(&self) -> bool {
        let (raw, joints) = (self.animation.raw_clip(), self.animation.joint_count());
        let mut pairs = raw.poses.iter().zip(&raw.poses[joints..]).enumerate();
        pairs.any(|(at, (from, to))| {
            let [from, to] = [from, to].map(|it| DVec4::from(it.rotation.map(f64::from)));
            from.dot(to).abs() < HALF_TURN
                && !raw
                    .held(at / joints, at % joints)
                    .contains(Stepped::ROTATION)
        })
    }

    fn finish(self, starting_rate: f64, options: &Options) -> Box<Animation> {
        let Self {
            mut animation,
            deviation,
            ..
        } = self;
        (animation.promise, animation.between) = (Promise::AnyTime, named_between(options));
        animation.starting_rate = starting_rate;
        animation.sampling_errors = deviation.sampling_errors();
        let (worst, shear, rate) = (
            deviation.worst,
            deviation.shear,
            animation.sample_rate as f32,
        );
        if shear.ratio > 0.0 {
            let miss = shear.describe(&animation);
            // The sampler's last warning is that of the shear.
            if let Some(warning) = animation.warnings.last_mut() {
                *warning += &format!("; {miss}");
            }
        }
        if worst.ratio > 1.0 {
            let miss = worst.describe(&animation);
            animation.warnings.push(format!(
                "no rate within the limits follows its curves: at {rate} Hz, {miss}"
            ));
        }
        animation.misses_promise = worst.ratio > 1.0 || shear.ratio > 0.0;
        animation
    }
}
