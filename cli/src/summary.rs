//! A clip measured against its source, and how that is put into words and JSON.

use crate::fidelity::{Comparison, Fidelity, Finding};
use crate::length::{Length, rounded, shortest_decimal};
use crate::listing::{HEADINGS, Listing, ratio};
use crate::modes::Named;
use crate::output::grouped;
use crate::stored;
use crate::subject::Track;
use boxbone::clip::{Info, Promise, Report};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct Summary {
    pub clip: PathBuf,
    pub source: PathBuf,
    pub animation: String,
    pub info: Info,
    pub unit: Length,
    pub bytes: usize,
    pub raw_bytes: usize,
    /// The rate before it was raised.
    starting_rate: f64,
    /// The error against the source's own curves.
    pub fidelity: Fidelity,
    /// The name of the joint with the largest error at a sample, if there are joints.
    pub joint: Option<String>,
    /// What uses the most of its bound, and the name of its track.
    worst: Option<(Finding, String)>,
    /// What the user can do about a miss.
    pub hint: Option<&'static str>,
    /// The encoder's own report, when the clip was just made.
    pub encoding: Option<Report>,
    /// The clip's part of the HTML report, when one was asked for.
    pub page: String,
}

impl Summary {
    pub fn new(path: &Path, comparison: &Comparison, fidelity: Fidelity) -> Self {
        let Comparison { clip, subject, .. } = comparison;
        let (animation, worst) = (subject.animation, fidelity.promised.finding);
        Self {
            clip: path.to_owned(),
            source: comparison.source.path.clone(),
            animation: animation.name.clone(),
            info: clip.info(),
            unit: stored::unit(clip),
            bytes: clip.bytes().len(),
            raw_bytes: stored::raw_bytes(clip),
            starting_rate: animation.starting_rate,
            joint: animation
                .joint_names
                .get(fidelity.at_samples.joint)
                .cloned(),
            worst: worst.map(|it| (it, subject.name_of(it.track).to_owned())),
            fidelity,
            hint: None,
            encoding: None,
            page: String::new(),
        }
    }

    pub fn into_listing(self) -> Listing {
        let Info {
            joint_count,
            scalar_count,
            ..
        } = self.info;
        let (samples, rate) = (
            grouped(self.info.sample_count),
            rounded(self.info.sample_rate),
        );
        Listing {
            clip: self.clip.display().to_string(),
            source: self.source.display().to_string(),
            cells: self.cells(),
            members: self.members(),
            bytes: self.bytes,
            raw_bytes: self.raw_bytes,
            is_any_time: self.fidelity.promise == Promise::AnyTime,
            largest_error: self.errors().iter().map(|it| it.meters).fold(0.0, f64::max),
            miss: self.miss(),
            raised_rate: self.raised_rate(),
            counts: format!(
                "{joint_count} joints and {scalar_count} scalar tracks, {samples} samples at {rate} Hz"
            ),
            page: self.page,
        }
    }

    /// The largest error at the samples, at the source's keys, and between those.
    pub fn errors(&self) -> [Length; 3] {
        let fidelity = &self.fidelity;
        let (keys, between) = (fidelity.at_keys.error, fidelity.between_keys.error);
        [fidelity.at_samples.max_error, keys, between].map(|error| self.unit.times(error))
    }

    /// The largest error as a share of its own track's bound, rounded up.
    pub fn share_of_bound(&self) -> String {
        let ratio = self
            .fidelity
            .promised
            .ratio
            .max(self.fidelity.at_samples.max_ratio);
        format!("{:.1}%", (ratio * 1000.0).ceil() / 10.0)
    }

    /// That error in words.
    pub fn describe_worst(&self) -> Option<String> {
        let (finding, name) = self.worst.as_ref()?;
        Some(finding.describe(name, self.unit))
    }

    fn miss(&self) -> Option<String> {
        (!self.fidelity.is_within()).then(|| {
            format!(
                "{} of its bound: {}{}",
                self.share_of_bound(),
                self.describe_worst().unwrap_or_default(),
                self.hint
                    .map(|hint| format!("; {hint}"))
                    .unwrap_or_default(),
            )
        })
    }

    fn raised_rate(&self) -> Option<String> {
        let (start, rate) = (self.starting_rate, self.info.sample_rate);
        (self.encoding.is_some() && rate > start).then(|| {
            let (start, rate) = (rounded(start), rounded(rate));
            format!("the rate was raised from {start} to {rate} Hz, to follow the source's curves")
        })
    }

    fn cells(&self) -> [String; HEADINGS.len() - 1] {
        let [at_samples, at_keys, between] = self.errors().map(Length::in_millimeters);
        let place = |(at, name): &(Finding, String)| format!("{name}, {} s", rounded(at.time));
        [
            self.info.joint_count.to_string(),
            grouped(self.info.sample_count),
            rounded(self.info.sample_rate).to_string(),
            grouped(self.bytes),
            ratio(self.raw_bytes, self.bytes),
            at_samples,
            at_keys,
            between,
            self.share_of_bound(),
            self.worst.as_ref().map(place).unwrap_or_default(),
        ]
    }

    fn members(&self) -> Value {
        let (info, error) = (&self.info, &self.fidelity.at_samples);
        let (keys, between) = (&self.fidelity.at_keys, &self.fidelity.between_keys);
        let worst = self.worst.as_ref().map(|(finding, name)| {
            let (kind, index) = match finding.track {
                Track::Joint(joint) => ("joint", joint),
                Track::Scalar(scalar) => ("scalar", scalar),
            };
            json!({
                "kind": kind,
                "index": index,
                "name": name,
                "time": finding.time,
                "error": finding.error,
                "allowed": finding.allowed,
            })
        });
        json!({
            "animation": self.animation,
            "joint_count": info.joint_count,
            "scalar_count": info.scalar_count,
            "sample_count": info.sample_count,
            "sample_rate": info.sample_rate,
            "starting_rate": self.starting_rate,
            "meters_per_unit": self.unit.meters,
            "bytes": self.bytes,
            "raw_bytes": self.raw_bytes,
            "precision": shortest_decimal(info.precision),
            "shell_distance": shortest_decimal(info.shell_distance),
            "promise": info.promise.word(),
            "between": stored::between(info),
            "covers_mesh": info.covers_mesh,
            "max_error": error.max_error,
            "max_error_joint": self.joint.as_ref().map(|_| error.joint),
            "max_error_joint_name": self.joint,
            "max_error_sample": error.sample,
            "max_scalar_error": error.max_scalar_error,
            "max_ratio": error.max_ratio,
            "starting_ratio": self.encoding.map(|report| report.starting_ratio),
            "evaluations": self.encoding.map(|report| report.evaluations),
            "within_precision": self.fidelity.is_within(),
            "worst": worst,
            "keys_within_precision": keys.is_within(),
            "max_ratio_at_keys": keys.ratio,
            "max_error_at_keys": keys.error,
            "max_scalar_error_at_keys": keys.scalar_error,
            "max_error_between_keys": between.error,
            "max_scalar_error_between_keys": between.scalar_error,
        })
    }
}
