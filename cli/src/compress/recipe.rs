//! The options of every command that makes clips.

use super::settings::{PRECISION, SHELL, Settings};
use crate::additive::BaseArgs;
use crate::between::Between;
use crate::length::{Length, parse_positive};
use crate::listing::Listing;
use crate::output::printable;
use crate::source::ReadArgs;
use boxbone::clip::Looping;
use std::path::PathBuf;

/// Which animations to take, and how to sample and encode them.
#[derive(Debug, clap::Args)]
pub struct Recipe {
    /// Take only the animations with this name or index, or that match a pattern such as 'Walk*'.
    /// May be repeated
    #[arg(long, value_name = "NAME")]
    pub animation: Vec<String>,
    /// Samples a second. The bound is then about the samples alone, unless --between is given
    /// [default: a rate with a sample on the keys, raised as --between needs]
    #[arg(long, value_name = "HZ", value_parser = parse_positive)]
    pub rate: Option<f64>,
    /// Raise the rate until the clip is this near to the source at any time, or `off` [default: ten
    /// times the precision]
    #[arg(long, value_name = "LENGTH")]
    pub between: Option<Between>,
    #[command(flatten)]
    pub read: ReadArgs,
    /// Convert the clips' lengths to this unit [default: the skeleton's unit, or the source's]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    pub output_unit: Option<Length>,
    /// Encoder options for some clips: a table for each pattern of names, as in ["*_Loop"], with
    /// lines such as looping = "wrap"
    #[arg(long = "settings", value_name = "FILE.toml")]
    pub rules: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub base: BaseArgs,
}

impl Recipe {
    /// A conflict between options that the parser cannot express.
    pub fn usage_fault(&self) -> Option<&'static str> {
        // With a settings file, only the settings of each clip can be judged.
        if self.rules.is_some() {
            return None;
        }
        if self.base.is_given() && self.settings.additive.is_none() {
            return Some("a base is only used with --additive");
        }
        self.fault_in(&self.settings)
    }

    /// The same for the settings of one clip.
    pub fn fault_in(&self, settings: &Settings) -> Option<&'static str> {
        if settings.drop_repeated_end && settings.looping != Looping::Wrap {
            Some("--drop-repeated-end is only used with --looping wrap")
        } else if let Some(Between::Within(distance)) = self.between
            && distance.over(settings.precision.unwrap_or(PRECISION)) < 1.0 - 1e-9
        {
            Some("--between cannot be less than --precision; lower that too")
        } else {
            None
        }
    }

    /// The line that follows the table of clips.
    pub fn notes(&self, listings: &[Listing], has_biovision: bool) -> String {
        if listings.is_empty() {
            return String::new();
        }
        let precision = self.settings.precision.unwrap_or(PRECISION);
        let between = match self.between {
            _ if !listings.iter().all(|it| it.is_any_time) => String::new(),
            Some(Between::Within(distance)) => format!(" and {distance} between them"),
            _ => format!(" and {} between them", precision.times(10.0)),
        };
        let points = match self.settings.shell {
            Some(shell) => format!("a shell of {shell}"),
            None => format!("any mesh and a shell of {SHELL}"),
        };
        let unit = match self.read.unit {
            _ if !has_biovision => String::new(),
            Some(unit) => format!("; BVH unit {}", unit.unit_name()),
            None => format!(
                "; BVH unit {} (assumed; set it with --unit)",
                Length::CENTIMETER.unit_name()
            ),
        };
        let unless = self.rules.as_ref().map(|path| {
            format!(
                ", unless {} says otherwise",
                printable(&path.to_string_lossy())
            )
        });
        let unless = unless.unwrap_or_default();
        format!("precision {precision} at samples{between}, on {points}{unless}{unit}\n")
    }

    /// The files that are read besides the sources.
    pub fn other_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.read.skeleton, &self.base.base, &self.rules]
            .into_iter()
            .flatten()
    }
}
