//! The work of sampling a file. A few bytes can ask for hours of it, so it is counted beforehand.
//!
//! The unit is one joint at one time; see [`limits::MAX_EVALUATIONS`].

use super::clock::Clock;
use super::contents::Contents;
use super::take::{Rig, Take};
use super::{ImportError, Options, limits, survey};
use std::sync::{Mutex, PoisonError};

/// A scalar track has a tenth of a joint's numbers.
const SCALARS_PER_JOINT: usize = 10;

/// The work of one of a take's poses, on the file's own joints.
fn of_pose(rig: &Rig, take: &Take) -> u64 {
    of_tracks(rig.parents.len(), rig.scalars.names.len()) + take.curves.overhead()
}

fn of_tracks(joints: usize, scalars: usize) -> u64 {
    (joints + scalars.div_ceil(SCALARS_PER_JOINT)) as u64
}

/// The work of a take at its samples, at the keys between those, and at its jumps.
pub(super) fn of_take(rig: &Rig, take: &Take, clock: &Clock, options: &Options) -> u64 {
    let mapped = options.skeleton.as_ref();
    let mapped = mapped.map_or(0, |it| of_tracks(it.joint_count(), it.scalar_names.len()));
    let poses = clock.count + clock.keys_between_samples() + clock.jump_count();
    of_pose(rig, take).max(mapped).saturating_mul(poses as u64)
}

/// The most work that each of a file's takes has been asked for. Sampling one again adds nothing.
pub(super) struct Ledger(Mutex<Charges>);

struct Charges {
    each: Vec<u64>,
    total: u64,
}

impl Ledger {
    /// Every take starts with the poses that a survey of the file may ask for.
    pub(super) fn new(contents: &Contents) -> Result<Self, ImportError> {
        let surveyed = |take| of_pose(&contents.rig, take).saturating_mul(survey::PROBES as u64);
        let mut each = limits::with_room(contents.takes.len())?;
        each.extend(contents.takes.iter().map(surveyed));
        let total = each.iter().copied().fold(0, u64::saturating_add);
        limits::EVALUATIONS.check(total)?;
        Ok(Self(Mutex::new(Charges { each, total })))
    }

    /// Notes the work of each of these takes, or of none if the file would pass its limit.
    pub(super) fn charge(&self, takes: &[(usize, u64)]) -> Result<(), ImportError> {
        let mut charges = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Charges { each, total } = &mut *charges;
        let added = takes
            .iter()
            .map(|&(at, work)| work.saturating_sub(each[at]));
        limits::EVALUATIONS.check(added.fold(*total, u64::saturating_add))?;
        for &(at, work) in takes {
            *total += work.saturating_sub(each[at]);
            each[at] = each[at].max(work);
        }
        Ok(())
    }
}
