//! Which clip is wanted, and what it is made from.

use super::settings::Settings;
use crate::record::Digest;
use crate::source::{Source, Units};
use anyhow::{Result, ensure};
use boxbone::Transform;
use boxbone::import::{Animation, limits};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{ffi::OsStr, path::Path};

/// A source, and the animations that are wanted from it.
pub struct Opened {
    pub source: Source,
    /// Of the bytes that it was read from. Without one, no clip of it counts as up to date.
    pub digest: Option<Digest>,
    pub chosen: Vec<usize>,
    pub units: Units,
    /// What the default lengths are multiplied by, for a skeleton of no believable size.
    pub stature: f64,
    /// The samples of its clips so far, at the rates that they were raised to.
    pub raw_bytes: AtomicU64,
}

/// What follows a refusal of a whole file.
pub const FEWER: &str = "take fewer at a time with --animation";

impl Opened {
    /// Fails once raised rates have taken its clips past the limit of one file. When all have been
    /// asked for, the answer does not depend on their order, nor on which were up to date.
    pub fn check_total(&self) -> Result<()> {
        let most = limits::MAX_RESULT_BYTES;
        ensure!(
            self.raw_bytes.load(Relaxed) <= most as u64,
            "at the rates that follow their curves, its animations are over the limit of {most} \
             bytes; {FEWER}"
        );
        Ok(())
    }
}

/// What the clips of a pack share.
pub struct PackRig<'a> {
    /// In the clips' unit.
    pub joints: Arc<Animation>,
    /// As the pack's skeleton has it.
    pub rest_pose: &'a [Transform],
    /// Of `joints`, from which the rest pose comes.
    pub digest: Digest,
}

/// Which clip to make.
pub struct Order<'a> {
    pub opened: &'a Opened,
    pub index: usize,
    /// The recipe's, unless this clip has its own.
    pub settings: &'a Settings,
    /// What the record calls the clip.
    pub name: &'a OsStr,
    /// What the results call it.
    pub path: &'a Path,
    /// Set for a clip that goes into a pack.
    pub pack: Option<&'a PackRig<'a>>,
    pub wants_page: bool,
}
