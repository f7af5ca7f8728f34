//! Results on standard output, and problems on standard error.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

/// A reader that has gone away, as `head` does, is not a failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Escapes the characters with which a name could steer a terminal.
pub fn printable(text: &str) -> String {
    let escape = |letter: char| {
        if letter.is_control() {
            letter.escape_default().to_string()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(escape).collect()
}

/// What went wrong or looks wrong in a run that carries on.
#[derive(Default)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

pub struct Problem {
    file: PathBuf,
    /// Starts with the file.
    pub message: String,
}

impl Problem {
    fn new(file: &Path, cause: &str) -> Self {
        let prefix = format!("{}: ", file.display());
        Self {
            file: file.to_owned(),
            message: format!("{prefix}{}", cause.strip_prefix(&prefix).unwrap_or(cause)),
        }
    }
}

impl Problems {
    pub fn fail(&mut self, file: &Path, error: &anyhow::Error) {
        self.errors.push(Problem::new(file, &format!("{error:#}")));
    }

    pub fn warn(&mut self, file: &Path, cause: &str) {
        self.warnings.push(Problem::new(file, cause));
    }

    /// The value, or nothing once the error is noted.
    pub fn check<T>(&mut self, file: &Path, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(file, &error)).ok()
    }

    pub fn append(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// Ends a command: prints its results as JSON or as text, then the problems. Returns whether
    /// the command succeeded.
    pub fn finish(self, json: Option<Vec<Value>>, text: impl FnOnce() -> String) -> Result<bool> {
        let listed = |problems: &[Problem]| -> Value {
            let entry = |problem: &Problem| {
                json!({
                    "file": problem.file.to_string_lossy(),
                    "message": problem.message,
                })
            };
            problems.iter().map(entry).collect()
        };
        print(&json.map_or_else(text, |clips| {
            let (errors, warnings) = (listed(&self.errors), listed(&self.warnings));
            format!(
                "{:#}\n",
                json!({"clips": clips, "errors": errors, "warnings": warnings})
            )
        }))?;
        for (label, problems) in [("warning", &self.warnings), ("error", &self.errors)] {
            for problem in problems {
                // With standard error gone there is nowhere left to complain.
                let _ = writeln!(io::stderr(), "{label}: {}", printable(&problem.message));
            }
        }
        Ok(self.errors.is_empty())
    }
}
