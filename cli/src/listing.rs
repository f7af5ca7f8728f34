//! What a command says about a clip, in a form that can be kept for a later run.

use crate::length::Length;
use crate::output::{Problems, Table, grouped, printable};
use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{array, path::Path};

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

/// Only `clip` and `source` name a path, so a clip that has moved needs only those set again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub clip: String,
    pub source: String,
    /// Under the [`HEADINGS`] after the first.
    pub cells: [String; HEADINGS.len() - 1],
    /// The other members of its JSON object.
    pub members: Value,
    pub bytes: usize,
    pub raw_bytes: usize,
    pub is_any_time: bool,
    /// At any time, in metres.
    pub largest_error: f64,
    /// How far it is outside its bound, if it is.
    pub miss: Option<String>,
    /// A sentence, if it was made at a rate that had to be raised.
    pub raised_rate: Option<String>,
    /// Its tracks and samples in words.
    pub counts: String,
    /// Its part of the HTML report, if one was asked for.
    pub page: String,
}

impl Listing {
    pub fn placed(self, clip: &Path, source: &Path) -> Self {
        Self {
            clip: clip.display().to_string(),
            source: source.display().to_string(),
            ..self
        }
    }

    pub fn has_page(&self) -> bool {
        !self.page.is_empty()
    }

    /// Why the clip fails, if it does.
    pub fn fault(&self) -> Option<String> {
        let miss = self.miss.as_ref()?;
        Some(format!("it differs from {} by {miss}", self.source))
    }

    /// Under [`HEADINGS`].
    pub fn row(&self) -> [String; HEADINGS.len()] {
        array::from_fn(|at| {
            at.checked_sub(1)
                .map_or(&self.clip, |at| &self.cells[at])
                .clone()
        })
    }

    pub fn json(&self) -> Value {
        let mut object = self.members.clone();
        object["clip"] = self.clip.as_str().into();
        object["source"] = self.source.as_str().into();
        object
    }
}

/// Notes an error for each clip that is outside its bound.
pub fn fail_misses<'a>(listings: impl IntoIterator<Item = &'a Listing>, problems: &mut Problems) {
    for listing in listings {
        if let Some(fault) = listing.fault() {
            problems.fail(Path::new(&listing.clip), &anyhow!(fault));
        }
    }
}

pub fn ratio(raw_bytes: usize, bytes: usize) -> String {
    format!("{:.1}:1", raw_bytes as f64 / bytes as f64)
}

pub fn table(listings: &[Listing]) -> String {
    if listings.is_empty() {
        return String::new();
    }
    let (mut table, mut raised) = (Table::new(HEADINGS), String::new());
    for listing in listings {
        table.push(listing.row());
        if let Some(note) = &listing.raised_rate {
            raised += &format!("{}: {note}\n", printable(&listing.clip));
        }
    }
    format!("{table}{raised}{}\n", totals(listings))
}

/// One sentence on all the clips.
pub fn totals(listings: &[Listing]) -> String {
    let bytes = listings.iter().map(|listing| listing.bytes).sum();
    let raw_bytes = listings.iter().map(|listing| listing.raw_bytes).sum();
    let count = listings.len();
    let verdict = match listings.iter().filter(|it| it.miss.is_some()).count() {
        0 if listings.iter().all(|it| it.is_any_time) => "within the bound at any time".to_owned(),
        0 => {
            let errors = listings.iter().map(|it| it.largest_error);
            let most = Length::METER.times(errors.fold(0.0, f64::max));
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
