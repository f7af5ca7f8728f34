//! How far a clip is from its source's own curves, and whether that keeps its promise.

use crate::between::Between;
use crate::length::{Length, rounded};
use crate::source::Source;
use crate::stored;
use crate::subject::{Subject, Track};
use anyhow::Result;
use boxbone::Transform;
use boxbone::clip::{self, Clip, Gauge, Info, Looping, MeasureReport, Promise, Rounding};
use boxbone::import::{Moment, Options};

/// One track's error at one time. A joint's is in the clip's unit.
#[derive(Clone, Copy)]
pub struct Finding {
    pub track: Track,
    pub time: f64,
    pub error: f64,
    pub allowed: f64,
}

/// The largest errors at some set of times.
#[derive(Clone, Default)]
pub struct Worst {
    pub error: f64,
    pub scalar_error: f64,
    /// The largest share of what is allowed, and where that is.
    pub ratio: f64,
    pub finding: Option<Finding>,
}

#[derive(Clone, Default)]
pub struct Fidelity {
    /// The one that is checked.
    pub promise: Promise,
    /// With any shear that the samples lost.
    pub at_samples: MeasureReport,
    /// Each track is allowed its precision.
    pub at_keys: Worst,
    pub between_keys: Worst,
    /// The verdict. Each track is allowed its precision at samples, and its bound between them.
    pub promised: Worst,
    /// Against a repeated last sample that the clip leaves out, which no promise covers.
    dropped_end: Worst,
}

impl Fidelity {
    pub fn is_within(&self) -> bool {
        self.at_samples.within_precision() && self.promised.is_within()
    }
}

impl Worst {
    fn note(&mut self, finding: Finding) {
        let largest = match finding.track {
            Track::Joint(_) => &mut self.error,
            Track::Scalar(_) => &mut self.scalar_error,
        };
        *largest = largest.max(finding.error);
        let ratio = finding.error / finding.allowed;
        if ratio > self.ratio || self.finding.is_none() {
            (self.ratio, self.finding) = (ratio, Some(finding));
        }
    }

    pub fn is_within(&self) -> bool {
        self.ratio <= 1.0
    }

    /// The finding, if it is over what it is allowed.
    pub fn miss(&self) -> Option<Finding> {
        self.finding.filter(|_| !self.is_within())
    }
}

impl Finding {
    /// As in `joint "Hand" is 5 mm off at 0.2 s, where 1 mm is allowed`.
    pub fn describe(&self, name: &str, unit: Length) -> String {
        let [error, allowed] = [self.error, self.allowed].map(|amount| match self.track {
            Track::Joint(_) => unit.times(amount).to_string(),
            Track::Scalar(_) => rounded(amount).to_string(),
        });
        let kind = match self.track {
            Track::Joint(_) => "joint",
            Track::Scalar(_) => "scalar track",
        };
        let time = rounded(self.time);
        format!("{kind} {name:?} is {error} off at {time} s, where {allowed} is allowed")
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
}

/// A comparison under way.
struct Meter<'a> {
    comparison: &'a Comparison<'a>,
    info: Info,
    /// The last sample that the source and the clip both have. A loop's seam follows it.
    last: usize,
    gauge: Gauge,
    /// For each joint and then each scalar track: its precision, and its bound between samples.
    limits: Vec<(Track, f64, f64)>,
    /// Each joint's error at each sample, as the library measures it.
    sample_errors: Vec<f32>,
    /// The errors at one time, in the order of `limits`.
    errors: Vec<f64>,
    pose: Vec<Transform>,
    scalars: Vec<f32>,
    fidelity: Fidelity,
}

impl Comparison<'_> {
    /// `between` replaces the clip's own bound between samples.
    pub fn measure(&self, between: Option<Between>) -> Result<Fidelity> {
        let mut options = self.options.clone();
        options.between = Some(f64::INFINITY);
        options.min_sample_rate = Some(self.subject.animation.sample_rate);
        let (_, traced) = self.source.file.timing(self.index, &options)?;
        let (mut meter, mut outcome) = (Meter::new(self, between, traced)?, Ok(()));
        self.source.file.trace(self.index, &options, |moment| {
            if outcome.is_ok() {
                outcome = meter.include(&moment);
            }
        })?;
        outcome.map(|()| meter.fidelity)
    }

    /// A warning for each kind of key that is missed, though the clip does not promise to meet it.
    pub fn missed_keys(&self, fidelity: &Fidelity, remedy: &str) -> Vec<String> {
        let info = self.clip.info();
        let ending = "the last sample is not quite the first, which takes its place in a loop";
        let unbounded =
            (fidelity.promise == Promise::Samples).then_some((&fidelity.at_keys, remedy));
        let kinds = unbounded
            .into_iter()
            .chain([(&fidelity.dropped_end, ending)]);
        let warnings = kinds.filter_map(|(worst, remedy)| {
            let miss = worst.miss().filter(|_| fidelity.is_within())?;
            let miss = miss.describe(self.subject.name_of(miss.track), stored::unit(self.clip));
            let rate = rounded(info.sample_rate);
            Some(format!(
                "at {rate} Hz the clip misses the source's keys: {miss}; {remedy}"
            ))
        });
        warnings.collect()
    }
}

impl<'a> Meter<'a> {
    /// The source has `traced` samples.
    fn new(comparison: &'a Comparison, between: Option<Between>, traced: usize) -> Result<Self> {
        let (clip, raw) = (comparison.clip, comparison.subject.raw());
        let (info, named) = (clip.info(), between.map(|it| it.over(stored::unit(clip))));
        let joints = clip.joint_tolerances().enumerate();
        let joints = joints.map(|(joint, (precision, _))| {
            let bound = named.unwrap_or_else(|| info.joint_bound_between(precision));
            (
                Track::Joint(joint),
                precision.into(),
                bound.max(precision.into()),
            )
        });
        let scalars = clip.scalar_precisions().enumerate();
        let scalars = scalars.map(|(scalar, precision)| {
            let bound = match between {
                Some(Between::Off) => f64::INFINITY,
                _ => info.scalar_bound_between(precision),
            };
            (Track::Scalar(scalar), precision.into(), bound)
        });
        let mut sample_errors = vec![0.0; raw.poses.len()];
        let at_samples = clip::measure_error(clip, &raw, Some(&mut sample_errors))?;
        Ok(Self {
            comparison,
            info,
            last: traced.min(info.sample_count) - 1,
            gauge: Gauge::new(clip, &raw)?,
            limits: joints.chain(scalars).collect(),
            sample_errors,
            errors: Vec::new(),
            pose: vec![Transform::IDENTITY; info.joint_count],
            scalars: vec![0.0; info.scalar_count],
            fidelity: Fidelity {
                promise: match between {
                    None => info.promise,
                    Some(Between::Off) => Promise::Samples,
                    Some(Between::Within(_)) => Promise::AnyTime,
                },
                at_samples,
                ..Fidelity::default()
            },
        })
    }

    fn include(&mut self, moment: &Moment) -> Result<()> {
        let (position, last) = (moment.time * self.info.sample_rate, self.last);
        let sample = moment.is_sample.then(|| position.round() as usize);
        let is_past_end = sample.map_or(position > last as f64, |sample| sample > last);
        let is_in_seam = is_past_end && self.info.looping == Looping::Wrap;
        if is_in_seam && sample.is_none() {
            return Ok(());
        }
        let kept = sample.filter(|_| !is_in_seam);
        self.find_errors(moment, kept, is_in_seam)?;

        let fidelity = &mut self.fidelity;
        for (&(track, precision, bound), &error) in self.limits.iter().zip(&self.errors) {
            let against = |allowed| Finding {
                track,
                time: moment.time,
                error,
                allowed,
            };
            if is_in_seam {
                fidelity.dropped_end.note(against(precision));
                continue;
            }
            let allowed = if moment.is_sample { precision } else { bound };
            fidelity.promised.note(against(allowed));
            match moment.is_key {
                true => fidelity.at_keys.note(against(precision)),
                false => fidelity.between_keys.note(against(precision)),
            }
            if let (Some(sample), Track::Joint(joint), true) =
                (kept, track, moment.has_lost_shear())
            {
                let report = &mut fidelity.at_samples;
                report.max_ratio = report.max_ratio.max(error / precision);
                if error > report.max_error {
                    (report.max_error, report.joint, report.sample) = (error, joint, sample);
                }
            }
        }
        Ok(())
    }

    /// `sample` is the clip's, if one is at this moment. At a dropped end, the next loop starts.
    fn find_errors(
        &mut self,
        moment: &Moment,
        sample: Option<usize>,
        is_dropped_end: bool,
    ) -> Result<()> {
        let Comparison { clip, subject, .. } = self.comparison;
        let (time, joints) = (moment.time, self.info.joint_count);
        self.errors.clear();
        match sample.filter(|_| !moment.has_lost_shear()) {
            // The library has given its verdict here, which other rounding must not overturn.
            Some(sample) => {
                let errors = &self.sample_errors[sample * joints..][..joints];
                self.errors.extend(errors.iter().copied().map(f64::from));
            }
            None => {
                clip.decode(time, Rounding::Interpolate, &mut self.pose)?;
                if is_dropped_end {
                    clip.add_loop_travel(&mut self.pose);
                }
                subject.complete(time * self.info.sample_rate, &mut self.pose)?;
                self.errors
                    .extend(moment.errors(&mut self.gauge, &self.pose)?);
            }
        }
        clip.decode_scalars(time, Rounding::Interpolate, &mut self.scalars)?;
        subject.complete_scalars(time * self.info.sample_rate, &mut self.scalars);
        let pairs = self.scalars.iter().zip(moment.scalars);
        self.errors
            .extend(pairs.map(|(&found, &wanted)| (f64::from(found) - f64::from(wanted)).abs()));
        Ok(())
    }
}
