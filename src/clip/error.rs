//! Why and where a clip call failed.

use crate::Error;
use std::fmt;

/// A failure, with the joint, scalar track and sample at fault where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClipError {
    /// The kind of failure.
    pub kind: Error,
    /// The joint at fault.
    pub joint: Option<usize>,
    /// The scalar track at fault.
    pub scalar: Option<usize>,
    /// The sample at fault.
    pub sample: Option<usize>,
    /// The character at fault, when a call evaluates more than one.
    pub character: Option<usize>,
    /// The layer at fault.
    pub layer: Option<usize>,
    /// The index of the pack's clip that is at fault.
    pub clip: Option<usize>,
    detail: Option<&'static str>,
}

impl ClipError {
    pub(crate) fn new(kind: Error, detail: &'static str) -> Self {
        Self {
            detail: Some(detail),
            ..kind.into()
        }
    }

    pub(crate) fn at_joint(self, joint: usize) -> Self {
        Self {
            joint: Some(joint),
            ..self
        }
    }

    pub(crate) fn at_clip(self, clip: usize) -> Self {
        Self {
            clip: Some(clip),
            ..self
        }
    }

    pub(crate) fn at_layer(self, layer: usize) -> Self {
        Self {
            layer: Some(layer),
            ..self
        }
    }

    /// Names the character, unless it is the only one of `count`.
    pub(crate) fn at_character(self, character: usize, count: usize) -> Self {
        Self {
            character: (count > 1).then_some(character),
            ..self
        }
    }

    pub(crate) fn at_scalar(self, scalar: usize) -> Self {
        Self {
            scalar: Some(scalar),
            ..self
        }
    }

    pub(crate) fn at_sample(self, sample: usize) -> Self {
        Self {
            sample: Some(sample),
            ..self
        }
    }
}

/// Fails with `kind` and `detail` unless the condition holds.
pub(crate) fn require(holds: bool, kind: Error, detail: &'static str) -> Result<(), ClipError> {
    if holds {
        Ok(())
    } else {
        Err(ClipError::new(kind, detail))
    }
}

impl From<Error> for ClipError {
    fn from(kind: Error) -> Self {
        Self {
            kind,
            joint: None,
            scalar: None,
            sample: None,
            character: None,
            layer: None,
            clip: None,
            detail: None,
        }
    }
}

impl fmt::Display for ClipError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = [
            ("clip", self.clip),
            ("character", self.character),
            ("layer", self.layer),
            ("joint", self.joint),
            ("scalar track", self.scalar),
            ("sample", self.sample),
        ];
        let mut separator = "";
        for (noun, index) in places {
            if let Some(index) = index {
                write!(out, "{separator}{noun} {index}")?;
                separator = ", ";
            }
        }
        if !separator.is_empty() {
            out.write_str(": ")?;
        }
        match self.detail {
            Some(detail) => out.write_str(detail),
            None => self.kind.fmt(out),
        }
    }
}

impl std::error::Error for ClipError {}
