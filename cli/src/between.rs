//! `--between`: how near a clip must be to its source between samples.

use crate::length::Length;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Between {
    Off,
    Within(Length),
}

impl Between {
    /// In `unit`, as import takes it: infinite for no bound.
    pub fn over(self, unit: Length) -> f64 {
        match self {
            Self::Off => f64::INFINITY,
            Self::Within(length) => length.over(unit),
        }
    }
}

impl FromStr for Between {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "off" => Ok(Self::Off),
            length => length.parse().map(Self::Within),
        }
    }
}
