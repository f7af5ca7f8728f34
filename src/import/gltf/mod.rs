//! glTF 2.0: every animation of a file, sampled over one skeleton.

mod accessor;
mod buffers;
mod channel;
mod container;
mod document;
mod extensions;
mod key_rate;
mod morphs;
mod node_transform;
mod sample;
mod skeleton;

pub(super) use container::{BINARY_MAGIC, Container, JSON_START, json_length};

use super::{Animation, ImportError, Options, limits, text};
use crate::Error;
use buffers::{BinaryChunk, Buffers};
use channel::Timeline;
use document::Document;
use morphs::Morphs;
use skeleton::Skeleton;
use std::path::Path;

pub(super) fn read_binary(
    container: &Container,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<Animation>, ImportError> {
    let (json, data) = container.chunks()?;
    let binary = data.map(|range| BinaryChunk { container, range });
    read_json(&text::decode(json)?, binary, folder, options)
}

pub(super) fn read_json(
    json: &str,
    binary: Option<BinaryChunk>,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<Animation>, ImportError> {
    let document = Document::parse(json)?;
    extensions::check_required(&document)?;
    if document.animations.is_empty() {
        return Err(Error::NoAnimation.into());
    }
    let buffers = Buffers::new(&document, binary, folder, options.allow_outside_buffers);
    let timelines = channel::read_timelines(&document, &buffers)?;
    let skeleton = Skeleton::new(&document, &timelines, options.length_scale)?;
    let morphs = Morphs::new(&document, &timelines)?;
    if timelines
        .iter()
        .flat_map(|timeline| &timeline.channels)
        .all(|c| c.target.is_none())
    {
        let message = "the file holds no animation of a node or a morph weight";
        return Err(ImportError::new(Error::NoAnimation, message));
    }

    let rates = match options.sample_rate {
        Some(rate) => vec![rate; timelines.len()],
        None => key_rate::choose(&timelines),
    };
    let counts = sample_counts(&timelines, &rates, &skeleton, &morphs)?;
    let mut animations = limits::with_room(timelines.len())?;
    for ((timeline, rate), count) in timelines.iter().zip(rates).zip(counts) {
        let sampled = sample::animation(timeline, rate, count, &skeleton, &morphs, options);
        animations.push(sampled.map_err(|error| timeline.locate(error))?);
    }
    Ok(animations)
}

/// Checks the size of the whole result, before any of it is made.
fn sample_counts(
    timelines: &[Timeline],
    rates: &[f64],
    skeleton: &Skeleton,
    morphs: &Morphs,
) -> Result<Vec<usize>, ImportError> {
    let mut bytes = 0;
    let count = |(timeline, rate): (&Timeline, &f64)| {
        let last = (timeline.duration() * rate + 0.5) as u64;
        let checked = limits::SAMPLES
            .check(last.saturating_add(1))
            .and_then(|count| {
                bytes += limits::result_bytes(count, &skeleton.names, &morphs.names);
                limits::RESULT.check(bytes).map(|_| count)
            });
        checked.map_err(|error| timeline.locate(error))
    };
    timelines.iter().zip(rates).map(count).collect()
}
