//! Why and where an import failed.

use crate::Error;
use std::{
    collections::TryReserveError,
    fmt,
    path::{Path, PathBuf},
};

/// A failed import. It displays as the file, the place in it and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: Error,
    cause: String,
    path: Option<PathBuf>,
    line: Option<usize>,
    animation: Option<(usize, String)>,
    channel: Option<usize>,
}

impl ImportError {
    /// The kind of failure.
    pub fn kind(&self) -> Error {
        self.0.kind
    }

    /// The file, when it was read from a path.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The index of the glTF animation or FBX take at fault.
    pub fn animation(&self) -> Option<usize> {
        self.0.animation.as_ref().map(|(index, _)| *index)
    }

    /// The index of the channel at fault, within its animation.
    pub fn channel(&self) -> Option<usize> {
        self.0.channel
    }

    pub(super) fn new(kind: Error, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.into(),
            path: None,
            line: None,
            animation: None,
            channel: None,
        }))
    }

    pub(super) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(Error::InvalidFile, cause)
    }

    pub(super) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(Error::UnsupportedFile, cause)
    }

    /// Says which part of the file the cause is about.
    pub(super) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    pub(super) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(super) fn in_animation(mut self, index: usize, name: &str) -> Self {
        let shown = if name.is_empty() {
            String::new()
        } else {
            format!(" {}", quoted(name))
        };
        self.0.animation = Some((index, shown));
        self
    }

    pub(super) fn in_channel(mut self, index: usize) -> Self {
        self.0.channel = Some(index);
        self
    }
}

/// A file's own text for a message: short, in quotes, and with control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    /// Leaves room for the rest of a message in a C diagnostic.
    const LONGEST: usize = 80;
    let shown = &text[..text.floor_char_boundary(LONGEST)];
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("{shown:?}{cut}")
}

/// Names for a message: the first few in quotes, and the number of the others.
pub(super) fn listed<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    const MOST: usize = 12;
    let shown = Vec::from_iter(names.by_ref().take(MOST).map(|name| quoted(name))).join(", ");
    match names.count() {
        0 => shown,
        others => format!("{shown} and {others} more"),
    }
}

/// Warnings, of which a file may earn very many. Each kind keeps its first, and counts the rest.
#[derive(Default)]
pub(super) struct Warnings(Vec<(&'static str, String, usize)>);

impl Warnings {
    /// `outcome` says what was done, and is the kind. `cause` says where and why.
    pub(super) fn add(&mut self, cause: impl FnOnce() -> String, outcome: &'static str) {
        match self.0.iter_mut().find(|(kind, ..)| *kind == outcome) {
            Some((.., others)) => *others += 1,
            None => self.0.push((outcome, cause(), 0)),
        }
    }

    pub(super) fn sentences(self) -> Vec<String> {
        let sentences = self
            .0
            .into_iter()
            .map(|(outcome, cause, others)| match others {
                0 => format!("{cause}; {outcome}"),
                _ => format!("{cause}; {outcome} (and {others} more like it)"),
            });
        sentences.collect()
    }
}

impl From<Error> for ImportError {
    fn from(kind: Error) -> Self {
        Self::new(kind, kind.to_string())
    }
}

impl From<TryReserveError> for ImportError {
    fn from(_: TryReserveError) -> Self {
        Error::OutOfMemory.into()
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(out, "{}: ", path.display())?;
        }
        if let Some(line) = self.line() {
            write!(out, "line {line}: ")?;
        }
        if let Some((index, name)) = &self.0.animation {
            write!(out, "animation {index}{name}")?;
            if let Some(channel) = self.channel() {
                write!(out, ", channel {channel}")?;
            }
            out.write_str(": ")?;
        }
        out.write_str(&self.0.cause)
    }
}

impl std::error::Error for ImportError {}
