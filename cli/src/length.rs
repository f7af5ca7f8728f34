//! Lengths with a unit, as people type and read them.

use std::{fmt, str::FromStr};

/// Each unit's size in metres, and its names. The first name is the one that is printed.
const UNITS: [(f64, &[&str]); 6] = [
    (1.0, &["m", "metre", "metres", "meter", "meters"]),
    (0.01, &["cm"]),
    (0.001, &["mm"]),
    (0.0254, &["in", "inch", "inches"]),
    (0.3048, &["ft", "foot", "feet"]),
    (1e-6, &["um", "µm", "μm"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    pub meters: f64,
}

impl Length {
    pub const METER: Self = Self { meters: 1.0 };
    pub const CENTIMETER: Self = Self { meters: 0.01 };

    /// A clip stores its unit as an `f32`. Every unit passes through that form, so that scaling
    /// a source to verify a clip gives the same bits as scaling it to compress did.
    pub fn from_stored(meters: f32) -> Self {
        Self {
            meters: shortest_decimal(meters),
        }
    }

    /// Reads `cm` as well as `5.6444cm`.
    pub fn parse_unit(text: &str) -> Result<Self, String> {
        let length = match unit_size(text) {
            Some(meters) => Self { meters },
            None => text.parse()?,
        };
        Ok(Self::from_stored(length.meters as f32))
    }

    /// `count` of this unit.
    pub fn times(self, count: f64) -> Self {
        Self {
            meters: self.meters * count,
        }
    }

    /// How many of `unit` this is.
    pub fn over(self, unit: Self) -> f64 {
        self.meters / unit.meters
    }

    /// For a column whose heading names the unit.
    pub fn in_millimeters(self) -> String {
        format!("{:.4}", self.meters * 1000.0)
    }

    pub fn unit_name(self) -> String {
        let named = UNITS.iter().find(|(meters, _)| *meters == self.meters);
        named.map_or_else(|| self.to_string(), |(_, names)| names[0].to_owned())
    }
}

/// 0.01 for `0.01f32`, where a cast gives 0.009999999776.
pub fn shortest_decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

fn unit_size(name: &str) -> Option<f64> {
    let name = name.trim().to_lowercase();
    let unit = UNITS
        .iter()
        .find(|(_, names)| names.contains(&name.as_str()));
    unit.map(|(meters, _)| *meters)
}

/// A number above zero that an `f32` can hold.
pub fn parse_positive(text: &str) -> Result<f64, String> {
    if text.contains(',') {
        return Err("write the number with a decimal point and no comma".to_owned());
    }
    let number = text.trim().parse::<f64>().ok();
    let number = number.filter(|&number| number > 0.0 && (number as f32).is_normal());
    number.ok_or_else(|| "expected a finite number above zero".to_owned())
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let size = unit_size(unit)
            .ok_or("a length needs one of the units m, cm, mm, um, in or ft, as in 0.1mm")?;
        let meters = parse_positive(number)? * size;
        if !(meters as f32).is_normal() {
            return Err("the length is too small".to_owned());
        }
        Ok(Self { meters })
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, unit) = match self.meters {
            0.999_95.. => (self.meters, "m"),
            0.009_999_5.. => (self.meters * 100.0, "cm"),
            _ => (self.meters * 1000.0, "mm"),
        };
        write!(out, "{} {unit}", rounded(value))
    }
}

/// To four significant digits, with no trailing zeros.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}
