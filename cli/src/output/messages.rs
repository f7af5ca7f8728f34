//! Results on standard output, and problems on standard error.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    io::{self, Write},
    path::Path,
};

/// A reader that has gone away, as `head` does, is not a failure.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Whether a name could steer a terminal with this character, or turn the text around it.
fn steers(letter: char) -> bool {
    let sets_direction = matches!(
        letter,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    letter.is_control() || sets_direction || matches!(letter, '\u{2028}' | '\u{2029}')
}

/// The same JSON, with those characters escaped. Outside ASCII they can only be in its strings.
fn printable_json(json: &str) -> String {
    let escape = |letter: char| match letter {
        '\x7f'.. if steers(letter) => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    json.chars().map(escape).collect()
}

/// Escapes the characters with which a name could steer a terminal.
pub fn printable(text: &str) -> String {
    let escape = |letter: char| {
        if steers(letter) {
            letter.escape_default().to_string()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(escape).collect()
}

pub fn to_standard_error(label: &str, message: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

/// What went wrong or looks wrong in a run that carries on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    file: String,
    /// Starts with the file.
    pub message: String,
}

impl Problem {
    fn new(file: &Path, cause: &str) -> Self {
        let prefix = format!("{}: ", file.display());
        Self {
            file: file.display().to_string(),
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

    /// Takes each animation's label and warnings. What several have in common is said once.
    pub fn warn_of_animations(&mut self, file: &Path, animations: Vec<(String, Vec<String>)>) {
        let mut counts = HashMap::<&str, usize>::new();
        for warning in animations.iter().flat_map(|(_, warnings)| warnings) {
            *counts.entry(warning).or_default() += 1;
        }
        for (label, warnings) in &animations {
            for warning in warnings {
                match counts.remove(&**warning) {
                    Some(1) => self.warn(file, &format!("{label}: {warning}")),
                    Some(count) => {
                        self.warn(file, &format!("{label} and {} more: {warning}", count - 1))
                    }
                    None => {}
                }
            }
        }
    }

    /// For `--strict`.
    pub fn fail_warnings(&mut self) {
        self.errors.append(&mut self.warnings);
    }

    /// The value, or nothing once the error is noted.
    pub fn check<T>(&mut self, file: &Path, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(file, &error)).ok()
    }

    pub fn append(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// Ends a command: prints its results as a JSON object or as text, then the problems. Returns
    /// whether the command succeeded.
    pub fn finish(self, json: Option<Value>, text: impl FnOnce() -> String) -> Result<bool> {
        let listed = |problems: &[Problem]| -> Value {
            let entry = |problem: &Problem| {
                json!({
                    "file": problem.file,
                    "message": problem.message,
                })
            };
            problems.iter().map(entry).collect()
        };
        print(&json.map_or_else(text, |mut all| {
            all["errors"] = listed(&self.errors);
            all["warnings"] = listed(&self.warnings);
            printable_json(&format!("{all:#}\n"))
        }))?;
        for (label, problems) in [("warning", &self.warnings), ("error", &self.errors)] {
            for problem in problems {
                to_standard_error(label, &problem.message);
            }
        }
        Ok(self.errors.is_empty())
    }
}
