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
mod sample;
mod skeleton;
mod skins;
mod vertices;

pub(super) use container::{BINARY_MAGIC, Container, JSON_START, json_length};

use super::error::Warnings;
use super::jumps::KEY_SLACK;
use super::keys::Keys;
use super::take::{Contents, Place, Rig, Take};
use super::{ImportError, Options, limits, rate, text};
use crate::Error;
use buffers::{BinaryChunk, Buffers};
use channel::{Interpolation, Property, Timeline};
use document::Document;
use morphs::Morphs;
use skeleton::Skeleton;
use std::path::Path;

pub(super) fn read_binary(
    container: &Container,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Contents, ImportError> {
    let (json, data) = container.chunks()?;
    let binary = data.map(|range| BinaryChunk { container, range });
    read_json(&text::decode(json)?, binary, folder, options)
}

pub(super) fn read_json(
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
    let morphs = Morphs::new(&document, &timelines)?;
    if !options.skeleton_only && timelines.iter().all(|it| it.channels.is_empty()) {
        let message = "the file holds no animation of a node or a morph weight";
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
        &mut warnings,
    );
    let mut takes = limits::with_room(timelines.len())?;
    for timeline in timelines {
        takes.push(to_take(timeline, &skeleton, &morphs)?);
    }
    let rig = Rig {
        skins,
        carried,
        joint_names: skeleton.names,
        parents: skeleton.parents,
        rest_pose: skeleton.rest_pose,
        scalar_names: morphs.names,
        rest_scalars: morphs.defaults,
        meters_per_unit: Some(1.0),
    };
    Ok(Contents {
        rig,
        takes,
        warnings: warnings.sentences(),
    })
}

fn to_take(
    mut timeline: Timeline,

    skeleton: &Skeleton,
    morphs: &Morphs,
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
        let at = match channel.property {
            Property::Weights => {
                morphs.first_track_of(channel.node) + channel.only_weight.unwrap_or(0)
            }
            _ => skeleton.joint_of(channel.node),
        };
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
