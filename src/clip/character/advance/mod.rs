//! Moving layers on in time, with the looping ones in step.
//!
//! A looping blend layer is a *gait*. The markers that gaits share are their *beats*, and a *span*
//! runs from one beat to the next. All gaits are at the same share of matching spans, and cross one
//! in the weighted mean of their own lengths for it. Nothing is kept between calls: the heaviest
//! gait's time says where they are.

mod beats;
mod gait;

use super::layer::{Layer, LayerMode};
use super::root_motion::RootMotion;
use crate::Error;
use crate::clip::decode::check_loop_time;
use crate::clip::error::require;
use crate::clip::{ClipError, Looping};
use gait::Gait;

/// They are kept on the stack.
const MOST_GAITS: usize = u32::BITS as usize;
/// The most spans that one call crosses.
const MOST_SPANS: usize = 65_536;
/// A gait within so many seconds of its place is in step. It goes on from its own time exactly, so
/// that it meets each marker once.
const IN_STEP: f64 = 1e-5;

/// A step that ends within so many seconds of a beat ends on it. Otherwise rounding could put one
/// gait before its marker and another after.
const ON_THE_BEAT: f64 = 1e-7;

/// Moves each layer on by `seconds`, which may be negative, and sets its `previous_time`.
///
/// Blend layers that loop move together, at their weighted speed: from marker to marker where their
/// names agree, and over the whole loop otherwise. One that is out of step is first brought to the
/// heaviest one's phase, also if it has no weight. There may be 32 of them.
///
/// This does not allocate, and a call that fails changes nothing.
pub fn advance(layers: &mut [Layer], seconds: f64) -> Result<(), ClipError> {
    let write = |layer: &mut Layer, times| [layer.previous_time, layer.time] = times;
    advance_each(layers, seconds, |layer| Ok(*layer), write)
}

/// [`advance`], for layers that may be a C caller's. `write` takes the previous time and the new.
pub(crate) fn advance_each<'a, T>(
    layers: &mut [T],
    seconds: f64,
    read: impl Fn(&T) -> Result<Layer<'a>, ClipError>,
    write: impl Fn(&mut T, [f64; 2]),
) -> Result<(), ClipError> {
    require(
        seconds.is_finite(),
        Error::NotFinite,
        "the step is NaN or infinite",
    )?;
    let (mut gaits, mut count) = ([Gait::default(); MOST_GAITS], 0);
    for (index, layer) in layers.iter().enumerate() {
        let gait = read(layer).and_then(|layer| gait_of(&layer, index, seconds));
        if let Some(gait) = gait.map_err(|error| error.at_layer(index))? {
            let detail = "there are more than 32 looping blend layers";
            require(count < MOST_GAITS, Error::LimitExceeded, detail)?;
            (gaits[count], count) = (gait, count + 1);
        }
    }
    // A lone gait has nothing to keep step with.
    let gaits = &mut gaits[..if count > 1 { count } else { 0 }];
    let share = match gaits.is_empty() {
        true => 0.0,
        false => {
            let share = fall_in(gaits);
            march(gaits, share, seconds)?
        }
    };
    let mut gaits = gaits.iter().peekable();
    for (index, layer) in layers.iter_mut().enumerate() {
        let times = match gaits.next_if(|gait| gait.layer == index) {
            Some(gait) => {
                // Rounding must not take a layer against the step, back over a marker.
                let time = gait.time_in(gait.at, share);
                let is_onward = (time - gait.time) * seconds > 0.0;
                [gait.time, if is_onward { time } else { gait.time }]
            }
            None => read(layer).map(|layer| [layer.time, layer.time + seconds])?,
        };
        write(layer, times);
    }
    Ok(())
}

/// Checks any layer, and describes it if it is a gait. A clip of one sample is a pose, and no gait.
fn gait_of<'a>(
    layer: &Layer<'a>,
    index: usize,
    seconds: f64,
) -> Result<Option<Gait<'a>>, ClipError> {
    layer.check()?;
    let repeats = layer.root_motion.is_some_and(RootMotion::loops);
    let clip = layer.clip().filter(|clip| {
        layer.mode == LayerMode::Blend
            && clip.header().samples > 1
            && (repeats || clip.looping == Looping::Wrap)
    });
    let rate = clip.map_or(0.0, |clip| clip.header().sample_rate);
    check_loop_time(layer.time, rate).and(check_loop_time(layer.time + seconds, rate))?;
    Ok(clip.map(|clip| Gait {
        layer: index,
        weight: layer.weight.max(0.0).into(),
        time: layer.time,
        duration: clip.duration(),
        markers: clip.marker_table(),
        stretch: 1.0,
        ..Gait::default()
    }))
}

/// Brings each gait to the span that the heaviest is in, and returns how far through it they are.
fn fall_in(gaits: &mut [Gait]) -> f64 {
    beats::choose(gaits);
    if gaits.iter().all(|gait| gait.weight == 0.0) {
        gaits.iter_mut().for_each(|gait| gait.weight = 1.0);
    }
    let heavier = |best: usize, at: usize| {
        if gaits[at].weight > gaits[best].weight {
            at
        } else {
            best
        }
    };
    let leader = gaits[(1..gaits.len()).fold(0, heavier)];
    let beat = leader.last_beat();
    let [start, end] = [beat, leader.next(beat)].map(|beat| leader.time_of(beat));
    let share = if end > start {
        (leader.time - start) / (end - start)
    } else {
        0.0
    };
    for gait in gaits {
        gait.at = match gait.layer == leader.layer {
            true => beat,
            false => (gait.matching(&leader, beat, share)).expect("the beats were chosen to agree"),
        };
        let time = gait.time_in(gait.at, share);
        if (time - gait.time).abs() > IN_STEP {
            gait.time = time;
        }
    }
    share
}

/// Takes the gaits on from a `share` of their spans, and returns the share of those that they
/// reach.
fn march(gaits: &mut [Gait], share: f64, seconds: f64) -> Result<f64, ClipError> {
    let total: f64 = gaits.iter().map(|gait| gait.weight).sum();
    let length_of = |gaits: &[Gait]| {
        let own = |gait: &Gait| gait.time_of(gait.next(gait.at)) - gait.time_of(gait.at);
        gaits
            .iter()
            .map(|gait| gait.weight * own(gait))
            .sum::<f64>()
            / total
    };
    let mut length = length_of(gaits);
    let mut along = share * length + seconds;
    let near = ON_THE_BEAT.min(seconds.abs() / 2.0);
    for _ in 0..=MOST_SPANS {
        if along >= length - near {
            along -= length;
            gaits
                .iter_mut()
                .for_each(|gait| gait.at = gait.next(gait.at));
            length = length_of(gaits);
        } else if along < -near {
            gaits
                .iter_mut()
                .for_each(|gait| gait.at = gait.previous(gait.at));
            length = length_of(gaits);
            along += length;
        } else {
            return Ok(if along > near { along / length } else { 0.0 });
        }
    }
    let detail = "the step passes more than 65,536 markers or loops";
    Err(ClipError::new(Error::LimitExceeded, detail))
}
