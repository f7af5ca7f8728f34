//! What the curves of one track mean between their keys.

use crate::import::jumps::{KEY_SLACK, KeyTimes, just_after};
use ufbx::{AnimCurve, ExtrapolationMode, Interpolation, Keyframe};

/// The share by which rounding can make one gap between baked keys differ from another.
const UNEVEN: f64 = 0.01;

/// How a value gets from key to key. Of several curves, the latest in this order counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    #[default]
    Never,
    InSteps,
    Gradually,
}

fn change([from, to]: [&Keyframe; 2]) -> Change {
    match from.interpolation {
        Interpolation::Cubic if from.right.dy != 0.0 || to.left.dy != 0.0 => Change::Gradually,
        _ if from.value == to.value => Change::Never,
        Interpolation::ConstantPrev | Interpolation::ConstantNext => Change::InSteps,
        _ => Change::Gradually,
    }
}

fn pairs(keys: &[Keyframe]) -> impl Iterator<Item = [&Keyframe; 2]> {
    keys.windows(2).map(|pair| [&pair[0], &pair[1]])
}

/// Whether a curve's value ever changes.
pub(super) fn moves(curve: &AnimCurve) -> bool {
    pairs(&curve.keyframes).any(|pair| change(pair) != Change::Never)
}

/// The times of each two keys that are the sides of a cut.
fn cuts(keys: &[Keyframe]) -> impl Iterator<Item = [f64; 2]> {
    let times = KeyTimes {
        count: keys.len(),
        time: |key: usize| keys[key].time,
    };
    let moved = |key: usize| (keys[key + 1].value - keys[key].value).abs();
    let cuts = pairs(keys)
        .enumerate()
        .filter(move |&(key, pair)| change(pair) == Change::Gradually && times.is_cut(key, moved));
    cuts.map(|(_, pair)| pair.map(|key| key.time))
}

/// As [`crate::import::keys::Keys::jumps`], in no order.
pub(super) fn jumps(curve: &AnimCurve) -> impl Iterator<Item = f64> {
    let steps = pairs(&curve.keyframes).filter(|&pair| change(pair) == Change::InSteps);
    let steps = steps.map(|[from, to]| match from.interpolation {
        // The key itself still has its own value.
        Interpolation::ConstantNext if to.time > just_after(from.time) => just_after(from.time),
        _ => to.time,
    });
    steps.chain(cuts(&curve.keyframes).map(|[_, to]| to))
}

/// The times within `range` at which a curve that repeats starts again from another value.
pub(super) fn restarts(curve: &AnimCurve, [start, end]: [f64; 2]) -> impl Iterator<Item = f64> {
    let (first, last) = (
        &curve.keyframes[0],
        &curve.keyframes[curve.keyframes.len() - 1],
    );
    let (period, origin) = (last.time - first.time, first.time);
    let repeats = [&curve.pre_extrapolation, &curve.post_extrapolation]
        .iter()
        .any(|it| it.mode == ExtrapolationMode::Repeat);
    let count = match repeats && first.value != last.value && period > KEY_SLACK {
        true => ((end - start) / period) as u64,
        false => return None.into_iter().flatten(),
    };
    let earliest = ((start - origin) / period).ceil();
    Some((0..=count).map(move |cycle| origin + (earliest + cycle as f64) * period))
        .into_iter()
        .flatten()
}

/// A rotation, a translation, a scale, a blend shape's weight or another number, over all of a take's layers.
#[derive(Clone, Default)]
pub(super) struct Track<'a> {
    pub change: Change,
    /// The keys that all of its moving curves have, if those are baked.
    baked: Option<&'a [Keyframe]>,
    /// Each cut's two times, in order.
    cuts: Vec<[f64; 2]>,
}

/// Where a track's value is to be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    At(f64),
    /// At two times, and this share of the way from the first to the second.
    Between([f64; 2], f64),
}

impl<'a> Track<'a> {
    /// `range` is the take's, and `frame` the seconds in one of the file's frames.
    pub(super) fn add(&mut self, curve: &'a AnimCurve, [start, end]: [f64; 2], frame: f64) {
        let keys: &[Keyframe] = &curve.keyframes;
        let own = pairs(keys).map(change).max().unwrap_or_default();
        if own == Change::Never {
            return;
        }
        let first = keys
            .partition_point(|key| key.time <= start + KEY_SLACK)
            .saturating_sub(1);
        let last = keys
            .partition_point(|key| key.time < end - KEY_SLACK)
            .min(keys.len() - 1);
        let used = Some(&keys[first.min(last)..=last]).filter(|used| is_baked(used, frame));
        let ends = |keys: &[Keyframe]| (keys.len(), keys[0].time, keys[keys.len() - 1].time);
        self.baked = match self.change {
            Change::Never => used,
            _ => self
                .baked
                .filter(|&so_far| used.map(ends) == Some(ends(so_far))),
        };
        self.change = self.change.max(own);
        self.cuts.extend(cuts(keys));
        self.cuts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    }

    /// Whether it is still, or runs straight from key to key all through `range`.
    pub(super) fn is_straight(&self, [start, end]: [f64; 2]) -> bool {
        let spans = |keys: &[Keyframe]| {
            keys[0].time <= start + KEY_SLACK && keys[keys.len() - 1].time >= end - KEY_SLACK
        };
        self.change == Change::Never || (self.baked.is_some_and(spans) && self.cuts.is_empty())
    }

    pub(super) fn reading(&self, time: f64) -> Reading {
        let earlier = self.cuts.partition_point(|&[from, _]| from <= time);
        if let Some(&[from, _]) = self.cuts[..earlier].last().filter(|&&[_, to]| time < to) {
            return Reading::At(from);
        }
        let keys = self.baked.unwrap_or_default();
        let next = keys.partition_point(|key| key.time <= time);
        match next
            .checked_sub(1)
            .map(|key| keys[key].time)
            .zip(keys.get(next))
        {
            Some((from, to)) if time > from => {
                Reading::Between([from, to.time], (time - from) / (to.time - from))
            }
            _ => Reading::At(time),
        }
    }
}

/// Whether there is a key on every frame, or on every even part of one, and no other. The last gap
/// may be short, since a take can end between frames.
fn is_baked(keys: &[Keyframe], frame: f64) -> bool {
    let mut gaps = pairs(keys).map(|[from, to]| to.time - from.time);
    let Some(usual) = gaps
        .next()
        .filter(|&gap| gap > KEY_SLACK && gap <= frame * (1.0 + UNEVEN))
    else {
        return false;
    };
    let is_even = |(at, gap): (usize, f64)| {
        (gap / usual - 1.0).abs() <= UNEVEN || (at + 3 == keys.len() && gap < usual)
    };
    gaps.enumerate().all(is_even) && pairs(keys).all(|pair| change(pair) != Change::InSteps)
}
