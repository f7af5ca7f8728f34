//! `--markers`: named times to store in a clip.

use crate::length::rounded;
use crate::trim::parse_seconds;
use anyhow::{Result, ensure};
use boxbone::clip::{Looping, Marker, RawClip, SAMPLE_TOLERANCE};
use std::str::FromStr;

/// A name, and each time that has it.
#[derive(Clone, Debug)]
pub struct NamedTimes {
    name: String,
    times: Vec<f64>,
}

impl FromStr for NamedTimes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str =
            "expected a name and seconds from 0 on, as in left_foot=0.1 or step=0.1,0.6";
        let (name, times) =
            (text.rsplit_once('=').filter(|(name, _)| !name.is_empty())).ok_or(FORM)?;
        Ok(Self {
            name: name.to_owned(),
            times: (times.split(',').map(parse_seconds).collect::<Option<_>>()).ok_or(FORM)?,
        })
    }
}

/// Fails with the name of a marker that lies after the clip's end.
pub fn for_clip<'a>(
    given: &'a [NamedTimes],
    raw: &RawClip,
    looping: Looping,
) -> Result<Vec<Marker<'a>>> {
    let (duration, mut markers) = (raw.duration(looping), Vec::new());
    for NamedTimes { name, times } in given {
        for &time in times {
            ensure!(
                (time - duration) * raw.sample_rate <= SAMPLE_TOLERANCE,
                "the marker {name:?} is at {time} s, but the clip ends at {} s",
                rounded(duration)
            );
            markers.push(Marker { name, time });
        }
    }
    Ok(markers)
}
