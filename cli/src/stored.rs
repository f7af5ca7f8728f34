//! Clip and pack files, and what they say about themselves.

use crate::discover::{PACK_ENDINGS, has_ending};
use crate::length::Length;
use anyhow::{Context, Result, anyhow, ensure};
use boxbone::Transform;
use boxbone::clip::{Clip, ClipError, Info, OpenOptions, Pack, Promise};
use boxbone::import::{Animation, Options};
use std::{fs, path::Path, path::PathBuf, sync::Arc};

/// A clip or a pack states its length in 32 bits, so a larger file is not read.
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

pub fn is_pack(path: &Path) -> bool {
    has_ending(path, PACK_ENDINGS)
}

pub fn read_pack(path: &Path) -> Result<Pack<'static>> {
    Ok(Pack::open_copy(&read(path)?, &OpenOptions::default())?)
}

/// What results and messages call a clip in a pack. It is no file.
pub fn path_in(pack: &Path, name: &str) -> PathBuf {
    let mut path = pack.as_os_str().to_owned();
    path.push(format!("/{name}"));
    path.into()
}

/// Puts a clip's name in an error, in place of its index.
pub fn name_clip(pack: &Pack, mut error: ClipError) -> anyhow::Error {
    match error.clip.take().and_then(|index| pack.name(index)) {
        Some(name) => anyhow!("clip {name:?}: {error}"),
        None => error.into(),
    }
}

/// A clip's bytes, from a file of its own or from a pack.
pub struct Stored<'a> {
    pub path: PathBuf,
    bytes: Vec<u8>,
    pub pack: Option<&'a Pack<'a>>,
    /// What a pack's sources are brought to, where that is known.
    pub skeleton: Option<Arc<Animation>>,
}

impl<'a> Stored<'a> {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            bytes: read(path)?,
            pack: None,
            skeleton: None,
        })
    }

    /// `path` is the pack's.
    pub fn extract(pack: &'a Pack, path: &Path, index: usize) -> Result<Self> {
        let clip = pack
            .extract(index)
            .map_err(|error| name_clip(pack, error))?;
        Ok(Self {
            path: path_in(path, clip.name().unwrap_or_default()),
            bytes: clip.bytes().to_vec(),
            pack: Some(pack),
            skeleton: named_skeleton(pack).map(Arc::new),
        })
    }

    /// The rest pose is the pack's, or else that of the clip's `source`.
    pub fn open<'b>(&'b self, source: Option<&'b Animation>) -> Result<Clip<'b>> {
        let of_pack = self.pack.map(|pack| pack.skeleton().rest_pose());
        open(&self.bytes, of_pack.or(source.map(|it| &it.rest_pose[..])))
    }

    /// Has a source read onto the pack's joints, so that `--skeleton` need not be given again.
    pub fn map_sources(&self, mut options: Options) -> Options {
        options.skeleton = self.skeleton.clone().or(options.skeleton);
        options
    }
}

/// The pack's skeleton as import takes it, unless it has no names to match. It has no mesh.
pub fn named_skeleton(pack: &Pack) -> Option<Animation> {
    let skeleton = pack.skeleton();
    if skeleton.joint_names().is_none() && skeleton.scalar_names().is_none() {
        return None;
    }
    let mut joints = Animation::from(skeleton);
    joints.meters_per_unit = pack
        .meters_per_unit()
        .map(|it| Length::from_stored(it).meters);
    Some(joints)
}

/// A clip that does not state its unit is in metres, as the library's defaults assume.
pub fn unit(clip: &Clip) -> Length {
    clip.info()
        .meters_per_unit
        .map_or(Length::METER, Length::from_stored)
}

/// The bound between samples of the joints with the tightest precision, if the clip has one.
pub fn between(info: &Info) -> Option<f64> {
    let bound = info.joint_bound_between(info.precision);
    // Further digits are those of the precision's rounding to `f32`.
    let bound = format!("{bound:.6e}").parse().unwrap_or(bound);
    (info.promise == Promise::AnyTime).then_some(bound)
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
