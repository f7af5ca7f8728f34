//! Whether a Biovision file's unit gives its skeleton a believable size.

use crate::length::{Length, UNITS};
use crate::source::Units;
use crate::subject::{bounds, positions};
use boxbone::{clip::ScaleComposition, import::Animation};
use std::ops::RangeInclusive;

/// In metres. Captured subjects run from a dog to a horse.
const BELIEVABLE: RangeInclusive<f64> = 0.5..=4.0;
/// In metres: an adult, from the lowest joint to the highest.
const HUMAN: f64 = 1.6;
/// In metres: a usual unit is suggested when it gives a size in this range.
const HUMANS: RangeInclusive<f64> = 1.2..=2.2;

/// A warning, if there is reason for one.
pub fn doubt(animation: &Animation, units: Units) -> Option<String> {
    let joints = positions(
        animation.pose(0),
        &animation.parents,
        ScaleComposition::Matrix,
    );
    // Several roots may stand far apart, so only the first one's joints count.
    let count = 1 + animation.parents[1..]
        .iter()
        .take_while(|&&parent| parent >= 0)
        .count();
    let (low, high) = bounds(&joints[..count]);
    let size = units.clip.times((high - low).max_element());
    if size.meters == 0.0 || BELIEVABLE.contains(&size.meters) {
        return None;
    }
    let units_across = size.over(units.biovision);
    let usual = UNITS
        .iter()
        .find(|(meters, _)| HUMANS.contains(&(meters * units_across)));
    let fitting = Length {
        meters: usual.map_or(HUMAN / units_across, |(meters, _)| *meters),
    };
    Some(format!(
        "with a unit of {}, the skeleton is {size} across, so the precision may not mean what you \
         intend; a person would need about --unit {}",
        units.biovision.unit_name(),
        fitting.unit_name().replace(' ', ""),
    ))
}
