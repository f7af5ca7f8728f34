//! glTF 2.0: every animation of a file, as curves over one skeleton.

mod accessor;
mod buffers;
mod channel;
mod container;
mod document;
mod extensions;
mod meshes;
mod meshopt;
#[cfg(feature = "meshopt")]
mod meshopt_codec;
mod morphs;
mod node_transform;
mod pointers;
mod sample;
mod skeleton;
mod skins;
mod target;
mod vertices;

pub(super) use buffers::BinaryChunk;
pub(super) use container::{BINARY_MAGIC, Container, JSON_START, json_length};

use super::contents::Contents;
use super::error::Warnings;
use super::jumps::KEY_SLACK;
use super::keys::Keys;
use super::scalar_tracks::ScalarTracks;
use super::take::{Place, Rig, Take};
use super::{ImportError, Options, limits, rate, text};
use crate::Error;
use crate::clip::{Axes, Axis};
use buffers::Buffers;
use channel::{Interpolation, Timeline};
use document::Document;
use morphs::Morphs;
use skeleton::Skeleton;
use std::path::{Path, PathBuf};
use target::Target;

/// The external buffers that exist, and that may be read.
pub(super) fn named_files(
    json: &str,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<PathBuf>, ImportError> {
    let document = Document::parse(json)?;
    let buffers = Buffers::new(&document, None, folder, options.allow_outside_buffers);
    Ok(buffers.files().collect())
}

pub(super) fn read(
    json: &str,
    binary: Option<BinaryChunk>,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Contents, ImportError> {
    let document = Document::parse(json)?;
    if document.animations.is_empty() && !options.skeleton_only {
        return Err(Error::NoAnimation.into());
    }
    let buffers = Buffers::new(&document, binary, folder, options.allow_outside_buffers);
    let mut warnings = Warnings::default();
    buffers.required.warn(&mut warnings);
    let timelines = channel::read_timelines(&document, &buffers)?;
    let skeleton = Skeleton::new(&document, &timelines, options, &mut warnings)?;
    let mut scalars = ScalarTracks::default();
    let morphs = Morphs::new(
        &document,
        &timelines,
        &skeleton,
        options.skeleton_only,
        &mut scalars,
    )?;
    let numbers = pointers::add_tracks((&document, json), &timelines, &skeleton, &mut scalars)?;
    if !options.skeleton_only && timelines.iter().all(|it| it.channels.is_empty()) {
        let message = "the file holds no animation of a node, a morph weight, a camera or a light";
        return Err(ImportError::new(Error::NoAnimation, message));
    }

    // Meshes come last, so that their buffers cannot use up the limit for the others.
    let skins = skins::read(&document, &buffers, &skeleton, options, &mut warnings)?;
    let carried = meshes::read(
        &document,
        &buffers,
        &skeleton,
        &skins,
        &timelines,
        (&morphs, &mut scalars.joints),
        &mut warnings,
    );
    let mut takes = limits::with_room(timelines.len())?;
    let place = |target: &Target| match *target {
        Target::Rotation(node) | Target::Translation(node) | Target::Scale(node) => {
            skeleton.joint_of(node)
        }
        Target::Weights(node, only) => {
            morphs.tracks_of(node).unwrap_or_default().start + only.unwrap_or(0)
        }
        Target::Number(ref number) => numbers[number],
    };
    // An animation with no keys at all is left out.
    for timeline in timelines
        .into_iter()
        .filter(|it| it.all_times().next().is_some())
    {
        takes.push(to_take(timeline, &skeleton, &place)?);
    }
    let rig = Rig {
        skins,
        carried,
        joint_names: skeleton.names,
        parents: skeleton.parents,
        rest_pose: skeleton.rest_pose,
        bones: Vec::new(),
        scalars,
        meters_per_unit: Some(1.0),
        axes: axes(&document),
    };
    Ok(Contents::new(rig, takes, warnings.sentences()))
}

/// An avatar of VRM 0 faces the other way than glTF has it.
fn axes(document: &Document) -> Option<Axes> {
    let is_vrm_0 = document.extensions.by_name().contains_key("VRM");
    Axes::new(
        Axis::Y,
        if is_vrm_0 { Axis::NegativeZ } else { Axis::Z },
        false,
    )
}

/// `place` gives the joint, or the first scalar track, of a target.
fn to_take(
    mut timeline: Timeline,
    skeleton: &Skeleton,
    place: &dyn Fn(&Target) -> usize,
) -> Result<Take, ImportError> {
    let mut keys = Keys::default();
    for channel in &timeline.channels {
        keys.add(channel.times.iter())?;
        channel.jumps().try_for_each(|time| keys.add_jump(time))?;
    }
    let keys = keys.finish();
    let early = keys
        .times
        .first()
        .copied()
        .filter(|&time| time < -KEY_SLACK);
    if let Some(time) = early {
        let cause = || format!("its first key is at {} s", time as f32);
        timeline
            .warnings
            .add(cause, "the animation is moved to start there");
    }
    let start = early.unwrap_or(0.0);
    let ends = timeline
        .all_times()
        .map(|times| times.get(times.count() - 1));
    let end = ends.fold(start, f64::max);
    let mut kinds = timeline
        .channels
        .iter()
        .map(|channel| channel.interpolation);
    let is_curved = kinds.any(|kind| kind == Interpolation::CubicSpline);

    let channels = timeline.channels.into_iter().map(|channel| {
        let at = place(&channel.target);
        (channel, at)
    });
    Ok(Take {
        name: text::name(&timeline.name),
        place: Place::Animation(timeline.index),
        start,
        end,
        keys,
        stated_rate: timeline.stated_rate,
        fallback_rate: None,
        // Samples on the keys alone would flatten what lies between them.
        least_rate: if is_curved { rate::DEFAULT } else { 0.0 },
        never_overshoots: false,
        warnings: timeline.warnings.sentences(),
        curves: Box::new(sample::Channels {
            driven: channels.collect(),
            sheared: skeleton.sheared.clone(),
        }),
    })
}
