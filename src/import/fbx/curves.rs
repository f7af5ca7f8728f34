//! Each take's keys and range.

use super::layers::Mix;
use super::player::Stack;
use super::rig::Parts;
use super::track;
use crate::import::jumps::{KEY_SLACK, just_after};
use crate::import::keys::Keys;
use crate::import::take::{Place, Take};
use crate::import::{ImportError, grid, limits, rate, text};
use std::sync::Arc;
use ufbx::{Scene, SceneRoot};

/// Each take's keys.
pub(super) fn keys(scene: &Scene, mixes: &[Mix]) -> Result<Vec<Keys>, ImportError> {
    let (mut all, mut total) = (limits::with_room(mixes.len())?, 0);
    for (index, mix) in mixes.iter().enumerate() {
        let name = text::name(&scene.anim_stacks[index].element.name);
        let keys = keys_of(scene, mix, &mut total);
        all.push(keys.map_err(|error| error.in_animation(index, &name))?);
    }
    Ok(all)
}

/// Takes can share layers, so the size of the file does not bound the work. `total` does.
fn keys_of(scene: &Scene, mix: &Mix, total: &mut u64) -> Result<Keys, ImportError> {
    for (_, curve) in mix.curves(scene) {
        *total += 2 * curve.keyframes.len() as u64;
        limits::KEYS.check(*total)?;
        if !curve.keyframes.iter().map(|key| key.time).is_sorted() {
            return Err(ImportError::invalid("a curve's key times decrease"));
        }
    }
    let (range @ [start, end], mut keys) = (mix.range(scene), Keys::default());
    let is_within = |time: &f64| (start - KEY_SLACK..=end + KEY_SLACK).contains(time);
    for (_, curve) in mix.curves(scene) {
        keys.add(curve.keyframes.iter().map(|key| key.time).filter(is_within))?;
        track::jumps(curve)
            .filter(is_within)
            .try_for_each(|time| keys.add_jump(time))?;
        // The time of a restart can have the value of either side. Restarts past the limit go
        // unseen, and show as error.
        let room = (limits::MAX_KEYS as u64 - *total) as usize / 2;
        for time in track::restarts(curve, range).take(room.min(limits::MAX_SAMPLES)) {
            *total += 2;
            [time, just_after(time)]
                .into_iter()
                .filter(is_within)
                .try_for_each(|time| keys.add_jump(time))?;
        }
    }
    Ok(keys.finish())
}

/// A take with no keys is left out if another has some. Mixamo puts one in every file.
pub(super) fn takes(
    scene: SceneRoot,
    parts: Parts,
    mixes: Vec<Mix>,
    keys: Vec<Keys>,
) -> Result<Vec<Take>, ImportError> {
    let file_rate = Some(scene.settings.frames_per_second);
    let file_rate = file_rate.filter(|&rate| (rate as f32).is_normal() && rate > 0.0);
    let has_keys = Vec::from_iter(mixes.iter().map(|mix| mix.curves(&scene).next().is_some()));
    let keeps_all = !has_keys.contains(&true);
    let (shared, mut takes) = (Arc::new((scene, parts)), limits::with_room(mixes.len())?);
    for (index, (mix, keys)) in mixes
        .into_iter()
        .zip(keys)
        .enumerate()
        .filter(|it| keeps_all || has_keys[it.0])
    {
        let scene = &shared.0;
        let range @ [start, end] = mix.range(scene);
        takes.push(Take {
            name: text::name(&scene.anim_stacks[index].element.name),
            place: Place::Animation(index),
            start,
            end,
            stated_rate: file_rate,
            fallback_rate: file_rate.map(|rate| keeping_up(scene, &mix, rate)),
            least_rate: 0.0,
            never_overshoots: false,
            warnings: Vec::new(),
            curves: Box::new(Stack {
                mix,
                shared: shared.clone(),
                range,
                frame: file_rate.unwrap_or(rate::DEFAULT).recip(),
                keys: keys.times.clone(),
            }),
            keys,
        });
    }
    Ok(takes)
}

/// The file's rate, or its first multiple that is no slower than most keys. Exporters add a few
/// keys between frames where Euler angles turn fast, and those alone do not raise it.
fn keeping_up(scene: &Scene, mix: &Mix, file_rate: f64) -> f64 {
    /// In frames: what rounding can take from a gap.
    const SLACK: f64 = 0.01;
    let pairs = || {
        mix.curves(scene)
            .flat_map(|(_, curve)| curve.keyframes.windows(2))
    };
    let keeps_up = |rate: &f64| {
        let missed = pairs().filter(|pair| (pair[1].time - pair[0].time) * rate < 1.0 - SLACK);
        2 * missed.count() <= pairs().count()
    };
    let multiples = (1..=grid::FASTEST as u32).map(|factor| file_rate * f64::from(factor));
    let mut multiples = multiples.take_while(|&rate| rate <= grid::FASTEST);
    let fastest = file_rate * (grid::FASTEST / file_rate).floor().max(1.0);
    multiples.find(keeps_up).unwrap_or(fastest)
}
