//! An animation's channels, checked: what each one drives, and its keys.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, Document};
use super::target::{self, Target};
use crate::import::error::{Warnings, quoted};
use crate::import::jumps::KeyTimes;
use crate::import::{ImportError, limits};
use glam::{DVec3, DVec4};
use serde::Deserialize;
use std::collections::{BTreeMap, btree_map::Entry};

const LEFT_OUT: &str = "it is left out";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key has three elements: the tangent in, the value and the tangent out.
    CubicSpline,
}

/// One glTF animation.
pub(super) struct Timeline {
    pub index: usize,
    pub name: String,
    /// The rate that `boxbone export` wrote down.
    pub stated_rate: Option<f64>,
    pub channels: Vec<Channel>,
    /// The times of the channels that are left out, which still count towards the duration.
    pub unused: Vec<Times>,
    pub warnings: Warnings,
}

/// Finite, and never decreasing.
pub(super) struct Times(Accessor);

pub(super) struct Channel {
    /// Its place in the file's list.
    pub index: usize,
    pub times: Times,
    pub target: Target,
    pub interpolation: Interpolation,
    /// The tracks that share each key: one for each morph target or part of a number, and otherwise 1.
    pub track_count: usize,
    pub values: Accessor,
}

impl Timeline {
    pub(super) fn all_times(&self) -> impl Iterator<Item = &Times> {
        let used = self.channels.iter().map(|channel| &channel.times);
        used.chain(&self.unused)
    }

    pub(super) fn locate(&self, error: ImportError) -> ImportError {
        error.in_animation(self.index, &self.name)
    }
}

impl Times {
    fn new(accessor: Accessor) -> Result<Self, ImportError> {
        if !accessor.holds_floats() {
            return Err(ImportError::invalid("key times must be floats"));
        }
        let (times, mut earliest) = (Self(accessor), f64::MIN);
        for (key, time) in times.iter().enumerate() {
            if !(time.is_finite() && time >= earliest) {
                let (time, rule) = (time as f32, "times must be finite, and never decrease");
                return Err(ImportError::invalid(format!(
                    "key {key} is at {time} s, but {rule}"
                )));
            }
            earliest = time;
        }
        Ok(times)
    }

    /// At least 1.
    pub(super) fn count(&self) -> usize {
        self.0.count
    }

    pub(super) fn get(&self, key: usize) -> f64 {
        self.0.get::<1>(key)[0]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.count()).map(|key| self.get(key))
    }
}

impl Channel {
    /// The element of `values` that has a track's value at a key.
    pub(super) fn element(&self, key: usize, track: usize) -> usize {
        let index = match self.interpolation {
            Interpolation::CubicSpline => 3 * key + 1,
            Interpolation::Linear | Interpolation::Step => key,
        };
        index * self.track_count + track
    }

    /// The value of one of its scalar tracks at each key.
    pub(super) fn keys_of(&self, track: usize) -> impl Iterator<Item = f64> {
        (0..self.times.count()).map(move |key| self.values.get::<1>(self.element(key, track))[0])
    }

    /// How far the value moves from `key` to the next.
    fn change(&self, key: usize) -> f64 {
        let of_track = |track| {
            let elements = [key, key + 1].map(|key| self.element(key, track));
            match self.target {
                Target::Rotation(_) => {
                    let [from, to] = elements.map(|at| DVec4::from(self.values.get(at)));
                    from.distance(to).min(from.distance(-to))
                }
                Target::Translation(_) | Target::Scale(_) => {
                    let [from, to] = elements.map(|at| DVec3::from(self.values.get(at)));
                    from.distance(to)
                }
                Target::Weights(..) | Target::Number(_) => {
                    let [[from], [to]] = elements.map(|at| self.values.get(at));
                    (to - from).abs()
                }
            }
        };
        (0..self.track_count).map(of_track).fold(0.0, f64::max)
    }

    /// Whether the value holds from `key`, and then jumps to that of the next.
    pub(super) fn jumps_after(&self, key: usize) -> bool {
        let times = KeyTimes {
            count: self.times.count(),
            time: |key| self.times.get(key),
        };
        match self.interpolation {
            Interpolation::Step => self.change(key) > 0.0,
            _ => times.is_cut(key, |key| self.change(key)),
        }
    }

    /// The time of each key that the value jumps to.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let keys = (1..self.times.count()).filter(|&key| self.jumps_after(key - 1));
        keys.map(|key| self.times.get(key))
    }

    fn same_as(&self, other: &Self) -> bool {
        let same_values = match self.target {
            Target::Rotation(_) => Accessor::same_as::<4>,
            Target::Translation(_) | Target::Scale(_) => Accessor::same_as::<3>,
            Target::Weights(..) | Target::Number(_) => Accessor::same_as::<1>,
        };
        self.interpolation == other.interpolation
            && self.times.0.same_as::<1>(&other.times.0)
            && same_values(&self.values, &other.values)
    }
}

pub(super) fn read_timelines(
    document: &Document,
    buffers: &Buffers,
) -> Result<Vec<Timeline>, ImportError> {
    check_key_total(document)?;
    let mut timelines = limits::with_room(document.animations.len())?;
    for (index, animation) in document.animations.iter().enumerate() {
        let mut timeline = Timeline {
            index,
            name: animation.name.clone().unwrap_or_default(),
            stated_rate: stated_rate(animation),
            channels: limits::with_room(animation.channels.len())?,
            unused: Vec::new(),
            warnings: Warnings::default(),
        };
        let checked = buffers.required.check(&animation.extensions);
        checked.map_err(|error| timeline.locate(error))?;
        let mut driven = BTreeMap::new();
        for index in 0..animation.channels.len() {
            let added = timeline.add_channel(document, buffers, animation, index, &mut driven);
            added.map_err(|error| timeline.locate(error.in_channel(index)))?;
        }
        timelines.push(timeline);
    }
    Ok(timelines)
}

fn stated_rate(animation: &document::Animation) -> Option<f64> {
    #[derive(Deserialize)]
    struct Extras {
        boxbone_sample_rate: f64,
    }
    let extras: Extras = serde_json::from_str(animation.extras.as_ref()?.get()).ok()?;
    Some(extras.boxbone_sample_rate).filter(|&rate| (rate as f32).is_normal() && rate > 0.0)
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

impl Timeline {
    /// `driven` has the place in `channels` of each target so far.
    fn add_channel(
        &mut self,
        document: &Document,
        buffers: &Buffers,
        animation: &document::Animation,
        index: usize,
        driven: &mut BTreeMap<Target, usize>,
    ) -> Result<(), ImportError> {
        let source = &animation.channels[index];
        let sampler = animation.samplers.find(source.sampler, "sampler")?;
        for extensions in [
            &source.extensions,
            &source.target.extensions,
            &sampler.extensions,
        ] {
            buffers.required.check(extensions)?;
        }
        let times = Times::new(Accessor::new(document, buffers, sampler.input, 1)?)?;
        let found = target::find(document, &source.target)?;
        let is_pointer = target::pointer(&source.target).is_some();
        let keys = match found {
            // The animation of the joints does not depend on these, so a fault is only a warning.
            Ok(target @ Target::Number(_)) => {
                read_keys(document, buffers, sampler, &target, &times, true)
                    .map(|keys| (target, keys))
                    .map_err(|error| format!("cannot be read: {error}"))
            }
            Ok(target) => Ok((
                target.clone(),
                read_keys(document, buffers, sampler, &target, &times, is_pointer)?,
            )),
            Err(cause) => Err(cause),
        };
        let (target, (interpolation, track_count, values)) = match keys {
            Ok(keys) => keys,
            Err(cause) => {
                self.warnings
                    .add(|| format!("channel {index} {cause}"), LEFT_OUT);
                self.unused.push(times);
                return Ok(());
            }
        };
        let channel = Channel {
            index,
            times,
            target: target.clone(),
            interpolation,
            track_count,
            values,
        };
        match driven.entry(target) {
            Entry::Vacant(place) => {
                place.insert(self.channels.len());
                self.channels.push(channel);
            }
            Entry::Occupied(place) => {
                let earlier = &self.channels[*place.get()];
                if !earlier.same_as(&channel) {
                    let first = earlier.index;
                    let cause = || {
                        format!("channels {first} and {index} drive one target with different keys")
                    };
                    self.warnings.add(cause, "the first is used");
                }
            }
        }
        Ok(())
    }
}

/// The interpolation, the number of tracks and the values. A pointer's may be whole numbers.
fn read_keys(
    document: &Document,
    buffers: &Buffers,
    sampler: &document::Sampler,
    target: &Target,
    times: &Times,
    is_pointer: bool,
) -> Result<(Interpolation, usize, Accessor), ImportError> {
    let interpolation = read_interpolation(sampler)?;
    let open = if is_pointer {
        Accessor::of_any_numbers
    } else {
        Accessor::new
    };
    let values = match target {
        Target::Rotation(_) => open(document, buffers, sampler.output, 4)?,
        Target::Translation(_) | Target::Scale(_) => open(document, buffers, sampler.output, 3)?,
        Target::Weights(..) => open(document, buffers, sampler.output, 1)?,
        Target::Number(_) => Accessor::of_components(document, buffers, sampler.output)?,
    };
    let is_cubic = interpolation == Interpolation::CubicSpline;
    let per_track = times.count() * if is_cubic { 3 } else { 1 };
    let track_count = match target {
        Target::Weights(_, None) | Target::Number(_) => values.count / per_track,
        _ => 1,
    };
    if values.count != per_track * track_count {
        let (keys, found) = (times.count(), values.count);
        let message = format!("{keys} keys need {per_track} values a track, but there are {found}");
        return Err(ImportError::invalid(message));
    }
    Ok((interpolation, track_count, values))
}

fn read_interpolation(sampler: &document::Sampler) -> Result<Interpolation, ImportError> {
    let name = sampler.interpolation.as_deref().unwrap_or("LINEAR");
    match name.to_ascii_uppercase().as_str() {
        "STEP" => Ok(Interpolation::Step),
        "LINEAR" => Ok(Interpolation::Linear),
        "CUBICSPLINE" => Ok(Interpolation::CubicSpline),
        _ => {
            let message = format!("{} is not STEP, LINEAR or CUBICSPLINE", quoted(name));
            Err(ImportError::invalid(message))
        }
    }
}
