//! An animation's channels, checked: what each one drives, and its keys.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, Document};
use crate::import::{ImportError, error::quoted, limits};
use std::collections::BTreeSet;

/// Seconds by which a key may be late and still count as reached, since its time is an `f32`.
pub(super) const KEY_SLACK: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Rotation,
    Translation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key has three elements: the tangent in, the value and the tangent out.
    CubicSpline,
}

/// One glTF animation.
pub(super) struct Timeline<'a> {
    index: usize,
    pub name: &'a str,
    pub channels: Vec<Channel<'a>>,
}

pub(super) struct Channel<'a> {
    /// Finite, not negative, and never decreasing.
    times: Accessor<'a>,
    /// A channel that drives nothing known still counts towards the duration.
    pub target: Option<Target<'a>>,
}

pub(super) struct Target<'a> {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The tracks that share each key: one for each morph target, and otherwise 1.
    pub track_count: usize,
    pub values: Accessor<'a>,
}

impl Timeline<'_> {
    pub(super) fn duration(&self) -> f64 {
        let ends = self
            .channels
            .iter()
            .map(|channel| channel.time(channel.key_count() - 1));
        ends.fold(0.0, f64::max)
    }

    /// Each target with the index of its channel.
    pub(super) fn targets(&self) -> impl Iterator<Item = (usize, &Target<'_>)> {
        let channels = self.channels.iter().enumerate();
        channels.filter_map(|(index, channel)| Some((index, channel.target.as_ref()?)))
    }

    pub(super) fn locate(&self, error: ImportError) -> ImportError {
        error.in_animation(self.index, self.name)
    }
}

impl Channel<'_> {
    pub(super) fn key_count(&self) -> usize {
        self.times.count
    }

    pub(super) fn time(&self, key: usize) -> f64 {
        self.times.get::<1>(key)[0]
    }

    pub(super) fn times(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.key_count()).map(|key| self.time(key))
    }

    fn check_times(&self) -> Result<(), ImportError> {
        if !self.times.holds_floats() {
            return Err(ImportError::invalid("key times must be floats"));
        }
        let mut earliest = -KEY_SLACK;
        for (key, time) in self.times().enumerate() {
            if !(time.is_finite() && time >= earliest) {
                let time = time as f32;
                let rule = "times must be finite, start at 0 or later, and never decrease";
                return Err(ImportError::invalid(format!(
                    "key {key} is at {time} s, but {rule}"
                )));
            }
            earliest = time;
        }
        Ok(())
    }
}

pub(super) fn read_timelines<'a>(
    document: &'a Document,
    buffers: &'a Buffers,
) -> Result<Vec<Timeline<'a>>, ImportError> {
    check_key_total(document)?;
    let mut timelines = limits::with_room(document.animations.len())?;
    for (index, animation) in document.animations.iter().enumerate() {
        let mut timeline = Timeline {
            index,
            name: animation.name.as_deref().unwrap_or_default(),
            channels: limits::with_room(animation.channels.len())?,
        };
        let mut driven = BTreeSet::new();
        for (index, source) in animation.channels.iter().enumerate() {
            let locate = |error: ImportError| timeline.locate(error.in_channel(index));
            let channel = read_channel(document, buffers, animation, source).map_err(locate)?;
            if let Some(Target { node, property, .. }) = channel.target
                && !driven.insert((node, property))
            {
                let path = &source.target.path;
                let message = format!("an earlier channel also drives the {path} of node {node}");
                return Err(locate(ImportError::invalid(message)));
            }
            timeline.channels.push(channel);
        }
        timelines.push(timeline);
    }
    Ok(timelines)
}

/// Channels can share accessors, so the size of the file does not bound the work.
fn check_key_total(document: &Document) -> Result<(), ImportError> {
    let mut total = 0;
    for (index, animation) in document.animations.iter().enumerate() {
        for (channel, source) in animation.channels.iter().enumerate() {
            let sampler = animation.samplers.get(source.sampler.get());
            let used = sampler
                .into_iter()
                .flat_map(|sampler| [sampler.input, sampler.output]);
            let accessors = used.filter_map(|accessor| document.accessors.get(accessor.get()));
            total += accessors.map(|accessor| accessor.count.wide()).sum::<u64>();
            limits::KEYS.check(total).map_err(|error| {
                let name = animation.name.as_deref().unwrap_or_default();
                error.in_animation(index, name).in_channel(channel)
            })?;
        }
    }
    Ok(())
}

fn read_channel<'a>(
    document: &Document,
    buffers: &'a Buffers,
    animation: &document::Animation,
    source: &document::Channel,
) -> Result<Channel<'a>, ImportError> {
    let sampler = animation.samplers.find(source.sampler, "sampler")?;
    let mut channel = Channel {
        times: Accessor::new(document, buffers, sampler.input, 1)?,
        target: None,
    };
    channel.check_times()?;
    // The specification has readers ignore a channel without a node.
    let Some(node) = source.target.node else {
        return Ok(channel);
    };
    document.nodes.find(node, "node")?;

    let unknown = |what, name| ImportError::invalid(format!("{} is not {what}", quoted(name)));
    let (property, width) = match source.target.path.as_str() {
        "rotation" => (Property::Rotation, 4),
        "translation" => (Property::Translation, 3),
        "scale" => (Property::Scale, 3),
        "weights" => (Property::Weights, 1),
        other => return Err(unknown("rotation, translation, scale or weights", other)),
    };
    let (interpolation, elements_per_key) = match sampler.interpolation.as_deref() {
        Some("STEP") => (Interpolation::Step, 1),
        Some("LINEAR") | None => (Interpolation::Linear, 1),
        Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
        Some(other) => return Err(unknown("STEP, LINEAR or CUBICSPLINE", other)),
    };
    let values = Accessor::new(document, buffers, sampler.output, width)?;
    let per_track = channel.key_count() * elements_per_key;
    let track_count = if property == Property::Weights {
        values.count / per_track
    } else {
        1
    };
    if values.count != per_track * track_count {
        let (keys, found) = (channel.key_count(), values.count);
        let message = format!("{keys} keys need {per_track} values a track, but there are {found}");
        return Err(ImportError::invalid(message));
    }
    channel.target = Some(Target {
        node: node.get(),
        property,
        interpolation,
        track_count,
        values,
    });
    Ok(channel)
}
