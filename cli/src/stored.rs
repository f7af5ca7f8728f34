//! Clip files, and what they say about themselves.

use crate::length::Length;
use anyhow::{Context, Result, ensure};
use boxbone::Transform;
use boxbone::clip::{Clip, OpenOptions};
use std::{fs, path::Path};

/// A clip states its length in 32 bits, so a larger file is not read.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).context("cannot be read")?;
    ensure!(metadata.is_file(), "not a regular file");
    ensure!(metadata.len() <= u32::MAX.into(), "too large to be a clip");
    fs::read(path).context("cannot be read")
}

pub fn open<'a>(bytes: &'a [u8], rest_pose: Option<&'a [Transform]>) -> Result<Clip<'a>> {
    let mut options = OpenOptions::default();
    options.rest_pose = rest_pose;
    Ok(Clip::open(bytes, &options)?)
}

/// A clip that does not state its unit is in metres, as the library's defaults assume.
pub fn unit(clip: &Clip) -> Length {
    clip.info()
        .meters_per_unit
        .map_or(Length::METER, Length::from_stored)
}

/// A part of a clip's bytes.
pub struct Section {
    /// Its name in JSON.
    pub key: &'static str,
    /// Its name for people.
    pub label: &'static str,
    pub bytes: usize,
}

pub fn sections(clip: &Clip) -> Vec<Section> {
    let counts = clip.byte_counts();
    let sections = [
        ("header", "header and checksum", counts.header),
        ("constants", "constant tracks", counts.constants),
        ("track_setup", "track set-up", counts.track_setup),
        ("knots", "spline knots", counts.knots),
        ("segment_tables", "segment tables", counts.segment_tables),
        ("residuals", "residuals", counts.residuals),
        ("raw", "full-precision tracks", counts.raw),
        ("scalars", "scalar tracks", counts.scalars),
        ("metadata", "names and other metadata", counts.metadata),
    ];
    sections
        .map(|(key, label, bytes)| Section { key, label, bytes })
        .into()
}

/// The size of the samples as plain floats.
pub fn raw_bytes(clip: &Clip) -> usize {
    let info = clip.info();
    let row = info.joint_count * size_of::<Transform>() + info.scalar_count * size_of::<f32>();
    info.sample_count.saturating_mul(row)
}
