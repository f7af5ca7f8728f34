//! A clip measured against its source: one row of a table, or one JSON object.

use crate::fidelity::{Comparison, Fidelity, Finding};
use crate::length::{Length, rounded, shortest_decimal};
use crate::modes::Named;
use crate::output::{Problems, Table, grouped, printable};
use crate::stored;
use crate::subject::Track;
use anyhow::anyhow;
use boxbone::clip::{Info, Promise, Report};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Of a table of clips, as [`Table::new`] takes them.
pub const HEADINGS: [&str; 11] = [
    "clip",
    ">joints",
    ">samples",
    ">Hz",
    ">bytes",
    ">ratio",
    ">mm at samples",
    ">at keys",
    ">between keys",
    ">of bound",
    "at",
];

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

    pub fn is_any_time(&self) -> bool {
        self.fidelity.promise == Promise::AnyTime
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

    /// Why the clip fails, if it does.
    pub fn fault(&self) -> Option<String> {
        (!self.fidelity.is_within()).then(|| {
            format!(
                "it differs from {} by {} of its bound: {}{}",
                self.source.display(),
                self.share_of_bound(),
                self.describe_worst().unwrap_or_default(),
                self.hint
                    .map(|hint| format!("; {hint}"))
                    .unwrap_or_default(),
            )
        })
    }

    /// A sentence, if the clip was just made at a rate that had to be raised.
    pub fn raised_rate(&self) -> Option<String> {
        let (start, rate) = (self.starting_rate, self.info.sample_rate);
        (self.encoding.is_some() && rate > start).then(|| {
            let (start, rate) = (rounded(start), rounded(rate));
            format!("the rate was raised from {start} to {rate} Hz, to follow the source's curves")
        })
    }

    /// Under [`HEADINGS`].
    pub fn row(&self) -> [String; HEADINGS.len()] {
        let [at_samples, at_keys, between] = self.errors().map(Length::in_millimeters);
        let place = |(at, name): &(Finding, String)| format!("{name}, {} s", rounded(at.time));
        [
            self.clip.display().to_string(),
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

    pub fn json(&self) -> Value {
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
            "clip": self.clip.to_string_lossy(),
            "source": self.source.to_string_lossy(),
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

/// Notes an error for each clip that is outside its bound.
pub fn fail_misses(summaries: &[Summary], problems: &mut Problems) {
    for summary in summaries {
        if let Some(fault) = summary.fault() {
            problems.fail(&summary.clip, &anyhow!(fault));
        }
    }
}

pub fn ratio(raw_bytes: usize, bytes: usize) -> String {
    format!("{:.1}:1", raw_bytes as f64 / bytes as f64)
}

pub fn table(summaries: &[Summary]) -> String {
    if summaries.is_empty() {
        return String::new();
    }
    let (mut table, mut raised) = (Table::new(HEADINGS), String::new());
    for summary in summaries {
        table.push(summary.row());
        if let Some(note) = summary.raised_rate() {
            raised += &format!("{}: {note}\n", printable(&summary.clip.to_string_lossy()));
        }
    }
    format!("{table}{raised}{}\n", totals(summaries))
}

/// One sentence on all the clips.
pub fn totals(summaries: &[Summary]) -> String {
    let bytes = summaries.iter().map(|summary| summary.bytes).sum();
    let raw_bytes = summaries.iter().map(|summary| summary.raw_bytes).sum();
    let count = summaries.len();
    let failed = summaries.iter().filter(|it| !it.fidelity.is_within());
    let verdict = match failed.count() {
        0 if summaries.iter().all(Summary::is_any_time) => {
            "within the bound at any time".to_owned()
        }
        0 => {
            let errors = summaries.iter().flat_map(Summary::errors);
            let most = Length::METER.times(errors.map(|it| it.meters).fold(0.0, f64::max));
            format!("within the precision at every sample; up to {most} off between samples")
        }
        failed => format!("{failed} OUTSIDE the bound"),
    };
    format!(
        "{count} clip{}, {} bytes from {} ({}), {verdict}",
        if count == 1 { "" } else { "s" },
        grouped(bytes),
        grouped(raw_bytes),
        ratio(raw_bytes, bytes),
    )
}
