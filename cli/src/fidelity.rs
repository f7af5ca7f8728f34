//! How far a clip is from its source's own curves: at their keys, and between them.
//!
//! The encoder's bound is on the samples. This is what sampling has added to it.

use crate::length::{Length, rounded};
use crate::source::Source;
use crate::stored;
use crate::subject::{Subject, object_matrices, shell_error};
use anyhow::Result;
use boxbone::Transform;
use boxbone::clip::{Clip, MeasureReport, Rounding};
use boxbone::import::{Moment, Options};

/// The largest errors at some set of times.
#[derive(Clone, Default)]
pub struct Worst {
    /// In the clip's unit.
    pub error: f64,
    pub scalar_error: f64,
    /// The largest share of what is allowed, which track has it, when, and its error there.
    pub ratio: f64,
    track: Option<Track>,
    time: f64,
    track_error: f64,
}

#[derive(Clone, Copy)]
enum Track {
    Joint(usize),
    Scalar(usize),
}

#[derive(Clone, Default)]
pub struct Fidelity {
    /// Each joint and scalar track is allowed its precision.
    pub at_keys: Worst,
    /// Everywhere else. Each joint is allowed the `between` that was asked for, or its precision
    /// if that is more. Scalar tracks have no limit.
    pub between_keys: Worst,
    /// The joints' largest share of that allowance, at keys too.
    pub anywhere: Worst,
    /// The time of a repeated last sample that the clip leaves out.
    dropped_end: Option<f64>,
}

impl Worst {
    fn note(&mut self, track: Track, time: f64, error: f64, ratio: f64) {
        let largest = match track {
            Track::Joint(_) => &mut self.error,
            Track::Scalar(_) => &mut self.scalar_error,
        };
        *largest = largest.max(error);
        if ratio > self.ratio {
            (self.ratio, self.track, self.time, self.track_error) =
                (ratio, Some(track), time, error);
        }
    }

    pub fn is_within(&self) -> bool {
        self.ratio <= 1.0
    }

    /// As in `joint "Hand" is 5 mm off at 0.2 s`.
    pub fn describe(&self, subject: &Subject, unit: Length) -> String {
        let (animation, error) = (subject.animation, self.track_error);
        let what = match self.track {
            Some(Track::Joint(joint)) => format!(
                "joint {:?} is {}",
                animation.joint_names[joint],
                unit.times(error)
            ),
            Some(Track::Scalar(track)) => {
                format!("{:?} is {}", animation.scalar_names[track], rounded(error))
            }
            None => "nothing is".to_owned(),
        };
        format!("{what} off at {} s", rounded(self.time))
    }
}

/// A clip, and the animation that it holds.
pub struct Comparison<'a> {
    pub source: &'a Source,
    pub index: usize,
    /// What `subject` was sampled with.
    pub options: &'a Options,
    pub subject: &'a Subject<'a>,
    pub clip: &'a Clip<'a>,
    /// The error at the samples.
    pub at_samples: &'a MeasureReport,
}

impl Comparison<'_> {
    pub fn measure(&self, between: Option<Length>) -> Result<Fidelity> {
        let between = between.map_or(f64::INFINITY, |length| length.over(stored::unit(self.clip)));
        let (mut fidelity, mut outcome) = (Fidelity::default(), Ok(()));
        self.source.file.trace(self.index, self.options, |moment| {
            if outcome.is_ok() {
                outcome = self.compare(&moment, between, &mut fidelity);
            }
        })?;
        outcome.map(|()| fidelity)
    }

    fn compare(&self, moment: &Moment, between: f64, fidelity: &mut Fidelity) -> Result<()> {
        let (clip, time, info) = (self.clip, moment.time, self.clip.info());
        let mut decoded = vec![Transform::IDENTITY; info.joint_count];
        clip.decode(time, Rounding::Interpolate, &mut decoded)?;
        let decoded = self.subject.complete(time * info.sample_rate, decoded)?;
        let mut scalars = vec![0.0; info.scalar_count];
        clip.decode_scalars(time, Rounding::Interpolate, &mut scalars)?;

        let is_kept = (time * info.sample_rate).round() < info.sample_count as f64;
        if moment.is_sample && !is_kept {
            fidelity.dropped_end = Some(time);
        }
        // At a sample the library has given its verdict, which rounding here must not overturn.
        let most = if moment.is_sample && is_kept {
            self.at_samples.max_ratio
        } else {
            f64::INFINITY
        };
        let worst = if moment.is_key {
            &mut fidelity.at_keys
        } else {
            &mut fidelity.between_keys
        };
        let [wanted, found] = [moment.pose, &decoded].map(|pose| {
            object_matrices(
                pose,
                &self.subject.animation.parents,
                info.scale_composition,
            )
        });
        for (joint, (precision, shell)) in clip.joint_tolerances().enumerate() {
            let error = shell_error(&wanted[joint], &found[joint], shell.into());
            let share = |allowed: f64| (error / allowed).min(most);
            let loosely = share(between.max(precision.into()));
            let ratio = if moment.is_key {
                share(precision.into())
            } else {
                loosely
            };
            worst.note(Track::Joint(joint), time, error, ratio);
            fidelity
                .anywhere
                .note(Track::Joint(joint), time, error, loosely);
        }
        for (track, precision) in clip.scalar_precisions().enumerate() {
            let error = (f64::from(scalars[track]) - f64::from(moment.scalars[track])).abs();
            let ratio = if moment.is_key {
                (error / f64::from(precision)).min(most)
            } else {
                0.0
            };
            worst.note(Track::Scalar(track), time, error, ratio);
        }
        Ok(())
    }
}

impl Fidelity {
    /// A warning, if the clip misses a key. `remedy` ends it.
    pub fn missed_keys(&self, subject: &Subject, unit: Length, remedy: &str) -> Option<String> {
        let remedy = match self.dropped_end == Some(self.at_keys.time) {
            true => "the last sample is not quite the first, so leave out --drop-repeated-end",
            false => remedy,
        };
        (!self.at_keys.is_within()).then(|| {
            format!(
                "at {} Hz the clip misses the source's keys: {}, which is {} times its precision; \
                 {remedy}",
                rounded(subject.animation.sample_rate),
                self.at_keys.describe(subject, unit),
                rounded(self.at_keys.ratio),
            )
        })
    }
}
