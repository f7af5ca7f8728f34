//! What the probes below a node cost lately, and what they cost when the node was new.

use super::policy::{self, PROBES_FOR_PAR};
use crate::{
    Error,
    tree::bytes::{Reader, Writer},
};

/// Costs are stored in steps of 1 / `STEPS`, so that a score and a home fit in half a cache line.
/// That allows costs up to 64, several times that of any sound tree.
const STEPS: f32 = 1024.0;

#[derive(Clone, Copy)]
pub(crate) struct Score {
    par: u16,
    recent: u16,
    probes: u16,
}

/// Moves a stored cost this share of the way to `cost`.
fn toward(stored: u16, cost: f32, share: f32) -> u16 {
    let stored = f32::from(stored);
    (stored + share * (cost - stored) + 0.5) as u16
}

impl Score {
    pub(super) const SAVED_SIZE: usize = 8;
    /// For a node that was just built from its bodies.
    pub(crate) const NEW: Self = Self {
        par: 0,
        recent: 0,
        probes: 0,
    };
    /// For a node that is known to need a rebuild. Its first probe will find it worse.
    pub(super) const WORN: Self = Self {
        probes: u16::MAX,
        ..Self::NEW
    };

    pub(super) fn has_par(self) -> bool {
        self.probes >= PROBES_FOR_PAR
    }

    pub(super) fn is_worse(self) -> bool {
        self.has_par() && policy::is_worse(self.recent.into(), self.par.into())
    }

    /// What a rebuild is known to save on each probe.
    pub(super) fn excess(self) -> f32 {
        let is_measured = self.par > 0;
        f32::from(u16::from(is_measured) * self.recent.saturating_sub(self.par)) / STEPS
    }

    /// Takes a cost off the recent one, but not to below par.
    pub(super) fn forgive(&mut self, cost: f32) {
        self.recent -= ((cost * STEPS) as u16).min(self.recent.saturating_sub(self.par));
    }

    /// Takes a probe's cost below a node of this height.
    pub(super) fn add(&mut self, cost: f32, height: u8) {
        let had_par = self.has_par();
        self.probes = self.probes.saturating_add(1);
        let share = 1.0 / f32::from(self.probes.min(policy::probes_remembered(height)));
        self.recent = toward(self.recent, cost * STEPS, share);
        if !had_par {
            self.par = self.recent;
        } else if self.recent < self.par {
            // A scene can get easier, and an old par would then hide decay. It follows slowly, so
            // that a run of cheap probes does not become the standard.
            self.par = toward(self.par, self.recent.into(), share);
        }
    }

    pub(super) fn save(self, out: &mut Writer) {
        out.put(self.par.to_le_bytes());
        out.put(self.recent.to_le_bytes());
        out.u32(self.probes.into());
    }

    #[inline(always)]
    pub(super) fn load(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            par: u16::from_le_bytes(*reader.take()?),
            recent: u16::from_le_bytes(*reader.take()?),
            probes: reader.u32()?.try_into().map_err(|_| Error::Corrupt)?,
        })
    }
}
