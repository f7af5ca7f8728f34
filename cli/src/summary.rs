//! A clip measured against its source: one row of a table, or one JSON object.

use crate::fidelity::{Comparison, Fidelity};
use crate::length::{Length, rounded, shortest_decimal};
use crate::output::{Table, grouped};
use crate::stored;
use boxbone::clip::{Info, MeasureReport, Report};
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
    pub error: MeasureReport,
    /// The error against the source's own curves.
    pub fidelity: Fidelity,
    /// The name of the joint with the largest error, if there are joints.
    pub joint: Option<String>,
    /// The encoder's own report, when the clip was just made.
    pub encoding: Option<Report>,
    /// The clip's part of the HTML report, when one was asked for.
    pub page: String,
}

impl Summary {
    pub fn new(path: &Path, comparison: &Comparison, fidelity: Fidelity) -> Self {
        let (clip, animation, error) = (
            comparison.clip,
            comparison.subject.animation,
            *comparison.at_samples,
        );
        Self {
            clip: path.to_owned(),
            source: comparison.source.path.clone(),
            animation: animation.name.clone(),
            info: clip.info(),
            unit: stored::unit(clip),
            bytes: clip.bytes().len(),
            raw_bytes: stored::raw_bytes(clip),
            error,
            fidelity,
            joint: animation.joint_names.get(error.joint).cloned(),
            encoding: None,
            page: String::new(),
        }
    }

    pub fn max_error(&self) -> Length {
        self.unit.times(self.error.max_error)
    }

    /// The largest error at the source's keys, and that between them.
    pub fn curve_errors(&self) -> [Length; 2] {
        [&self.fidelity.at_keys, &self.fidelity.between_keys]
            .map(|worst| self.unit.times(worst.error))
    }

    /// Whether the clip is within its precision both at its samples and at the source's keys.
    pub fn is_true_to_keys(&self) -> bool {
        self.error.within_precision() && self.fidelity.at_keys.is_within()
    }

    /// The largest error as a share of its own track's precision, rounded up.
    pub fn share_of_precision(&self) -> String {
        format!("{:.1}%", (self.error.max_ratio * 1000.0).ceil() / 10.0)
    }

    pub fn json(&self) -> Value {
        let (info, error) = (&self.info, &self.error);
        let (keys, between) = (&self.fidelity.at_keys, &self.fidelity.between_keys);
        json!({
            "clip": self.clip.to_string_lossy(),
            "source": self.source.to_string_lossy(),
            "animation": self.animation,
            "joint_count": info.joint_count,
            "scalar_count": info.scalar_count,
            "sample_count": info.sample_count,
            "sample_rate": info.sample_rate,
            "meters_per_unit": self.unit.meters,
            "bytes": self.bytes,
            "raw_bytes": self.raw_bytes,
            "precision": shortest_decimal(info.precision),
            "shell_distance": shortest_decimal(info.shell_distance),
            "max_error": error.max_error,
            "max_error_joint": self.joint.as_ref().map(|_| error.joint),
            "max_error_joint_name": self.joint,
            "max_error_sample": error.sample,
            "max_scalar_error": error.max_scalar_error,
            "max_ratio": error.max_ratio,
            "starting_ratio": self.encoding.map(|report| report.starting_ratio),
            "evaluations": self.encoding.map(|report| report.evaluations),
            "within_precision": error.within_precision(),
            "keys_within_precision": keys.is_within(),
            "max_ratio_at_keys": keys.ratio,
            "max_error_at_keys": keys.error,
            "max_scalar_error_at_keys": keys.scalar_error,
            "max_error_between_keys": between.error,
            "max_scalar_error_between_keys": between.scalar_error,
        })
    }
}

pub fn ratio(raw_bytes: usize, bytes: usize) -> String {
    format!("{:.1}:1", raw_bytes as f64 / bytes as f64)
}

pub fn table(summaries: &[Summary]) -> String {
    if summaries.is_empty() {
        return String::new();
    }
    let mut table = Table::new([
        "clip",
        ">joints",
        ">samples",
        ">Hz",
        ">bytes",
        ">ratio",
        ">largest error",
        ">of precision",
        "at",
        ">at keys",
        ">between keys",
    ]);
    for summary in summaries {
        let place = |joint| format!("{joint}, sample {}", summary.error.sample);
        let [at_keys, between] = summary.curve_errors();
        table.push([
            summary.clip.display().to_string(),
            summary.info.joint_count.to_string(),
            grouped(summary.info.sample_count),
            rounded(summary.info.sample_rate).to_string(),
            grouped(summary.bytes),
            ratio(summary.raw_bytes, summary.bytes),
            summary.max_error().to_string(),
            summary.share_of_precision(),
            summary.joint.as_ref().map(place).unwrap_or_default(),
            at_keys.to_string(),
            between.to_string(),
        ]);
    }
    format!("{table}{}\n", totals(summaries))
}

/// One sentence on all the clips.
pub fn totals(summaries: &[Summary]) -> String {
    let bytes = summaries.iter().map(|summary| summary.bytes).sum();
    let raw_bytes = summaries.iter().map(|summary| summary.raw_bytes).sum();
    let count = summaries.len();
    let failed = summaries
        .iter()
        .filter(|it| !it.error.within_precision())
        .count();
    let astray = summaries.iter().filter(|it| !it.is_true_to_keys()).count();
    let [at_keys, between] = [0, 1].map(|kind| {
        let errors = summaries.iter().map(|it| it.curve_errors()[kind].meters);
        Length::METER.times(errors.fold(0.0, f64::max))
    });
    let verdict = match (failed, astray) {
        (0, 0) => format!(
            "within the precision at every sample and key; up to {between} off between keys"
        ),
        (0, _) => {
            format!("{astray} OUTSIDE the precision at the source's keys, by up to {at_keys}")
        }
        _ => format!("{failed} OUTSIDE the precision"),
    };
    format!(
        "{count} clip{}, {} bytes from {} ({}), {verdict}",
        if count == 1 { "" } else { "s" },
        grouped(bytes),
        grouped(raw_bytes),
        ratio(raw_bytes, bytes),
    )
}
