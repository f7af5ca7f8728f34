//! What the caller can choose.

use super::ImportError;
use crate::Error;

/// How a file is read. Start from `Options::default()`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Samples a second. The default is the file's own rate, or 30 for glTF keys that have none.
    pub sample_rate: Option<f64>,
    /// Multiplies every translation before it is rounded to `f32`. The default is 1.
    pub length_scale: f64,
    /// Lets a glTF file name buffers outside its own folder. Off by default.
    pub allow_outside_buffers: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            sample_rate: None,
            length_scale: 1.0,
            allow_outside_buffers: false,
        }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<(), ImportError> {
        let numbers = [
            ("sample rate", self.sample_rate.unwrap_or(1.0)),
            ("length scale", self.length_scale),
        ];
        for (name, value) in numbers {
            if !(value.is_normal() && value > 0.0) {
                let message = format!("the {name} must be a finite number above zero, not {value}");
                return Err(ImportError::new(Error::InvalidArgument, message));
            }
        }
        Ok(())
    }
}
