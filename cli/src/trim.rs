//! `--trim`: the part of each animation to keep.

use boxbone::import::Options;
use std::str::FromStr;

#[derive(Clone, Copy, Debug)]
pub enum Trim {
    FirstKey,
    /// In seconds.
    Range(f64, Option<f64>),
}

impl Trim {
    pub fn apply(self, options: &mut Options) {
        match self {
            Self::FirstKey => options.trim_to_first_key = true,
            Self::Range(start, end) => (options.trim_start, options.trim_end) = (start, end),
        }
    }
}

/// A time from 0 on, as in `0.5` or `2s`.
pub fn parse_seconds(text: &str) -> Option<f64> {
    let text = text.trim();
    let number = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    number.filter(|number| number.is_finite() && *number >= 0.0)
}

impl FromStr for Trim {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected first-key, or seconds from 0 on, as in 0.5..2, 1.. or ..3";
        let seconds = |text: &str| match text.trim() {
            "" => Ok(None),
            text => parse_seconds(text).map(Some).ok_or(FORM),
        };
        if text == "first-key" {
            return Ok(Self::FirstKey);
        }
        // `1...5` could end at 5 or at .5.
        let (start, end) = text
            .split_once("..")
            .filter(|_| !text.contains("..."))
            .ok_or(FORM)?;
        let (start, end) = (seconds(start)?.unwrap_or(0.0), seconds(end)?);
        if end.is_some_and(|end| end < start) {
            return Err("the range ends before it starts");
        }
        Ok(Self::Range(start, end))
    }
}
