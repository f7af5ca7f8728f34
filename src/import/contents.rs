//! What a reader gives.

use super::survey::Survey;
use super::take::{Rig, Take};
use std::sync::OnceLock;

/// A whole file, in its own unit.
pub(super) struct Contents {
    pub rig: Rig,
    pub takes: Vec<Take>,
    /// Those that concern every take.
    pub warnings: Vec<String>,
    survey: OnceLock<Survey>,
}

impl Contents {
    pub(super) fn new(rig: Rig, takes: Vec<Take>, warnings: Vec<String>) -> Self {
        Self {
            rig,
            takes,
            warnings,
            survey: OnceLock::new(),
        }
    }

    /// Made when it is first wanted.
    pub(super) fn survey(&self) -> &Survey {
        self.survey
            .get_or_init(|| Survey::new(&self.rig, &self.takes))
    }
}
