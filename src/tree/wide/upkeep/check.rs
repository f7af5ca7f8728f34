//! A check: probe, find the branches that have got worse, and rebuild them within the budget.

use super::{
    policy::{self, MOST_PROBES, Scene},
    probe::Purpose,
    score::Score,
};
use crate::{
    Error,
    tree::{
        nodes::{Bvh, Memory, Occasion, Plan, slots},
        wide::{layout::Wide, placing::Side},
    },
};

/// The tops of the branches to rebuild. None lies below another, and each has had a probe.
struct Tops {
    nodes: [u32; MOST_PROBES],
    len: usize,
}

impl Bvh<Wide> {
    /// Without memory the tree stays as it is, which is only slower.
    #[inline(never)]
    pub(crate) fn check_shape(&mut self, occasion: Occasion) {
        let (edits, bodies) = (self.state.changes.counts, self.records.live());
        let is_load = self.state.history.note_check(edits, bodies, occasion);
        if self.state.paces.end_round(edits.total()) {
            self.review_fast_side();
        }
        if self.state.paces.is_worn() {
            self.rebuild_fast_side();
        }
        let _ = if is_load && self.node(self.root).inner() != 0 {
            // That is unlikely to happen again soon.
            self.rebuild(Memory::Release)
        } else {
            self.within(Side::Slow, |bvh| bvh.mend(occasion))
        };
        self.state.changes.start_again();
    }

    fn mend(&mut self, occasion: Occasion) -> Result<(), Error> {
        let is_unloading = occasion == Occasion::AfterEdit
            && self.state.changes.are_only_removals()
            && self.state.history.waits_for_removals(self.scene());
        if is_unloading || self.node(self.root).inner() == 0 {
            Ok(())
        } else if self.state.history.is_par_stale(self.scene()) {
            self.rebuild_within_budget(&[self.root], occasion)
        } else {
            let tops = self.find_worse(policy::probes_for(self.state.changes.counts.total()));
            self.rebuild_within_budget(&tops.nodes[..tops.len], occasion)
        }
    }

    /// For a tree that is all the nodes of this plan.
    pub(crate) fn start_afresh(&mut self, plan: &Plan) {
        self.open_accounts(plan);
        let (scene, state) = (self.scene(), &mut self.state);
        state.paces.disband();
        // A load that is in the new nodes needs no other rebuild.
        state.changes.counts.insertions = 0;
        state.history.this_step.insertions = 0;
        state.history.note_new_root(scene);
        self.learn_par(self.records.live());
    }

    /// For the nodes that a plan has just made over bodies.
    pub(crate) fn open_accounts(&mut self, plan: &Plan) {
        for run in plan.made_nodes() {
            self.state.accounts.open_each(self.backend, run, Score::NEW);
        }
    }

    pub(super) fn scene(&self) -> Scene {
        Scene {
            bodies: self.records.live() as u32,
            girth: self.node(self.root).bounds().girth(),
            height: self.node(self.root).height.into(),
        }
    }

    fn find_worse(&mut self, probes: usize) -> Tops {
        for body in self.state.changes.pick(probes) {
            if self.records.is_live(body) {
                self.probe(body, Purpose::Check);
            }
        }
        let mut tops = Tops {
            nodes: [0; _],
            len: 0,
        };
        self.judge(self.root, &mut tops);
        tops
    }

    /// Follows the probes down from a node, and lists the branches that are worse than their par.
    ///
    /// A probe that is dear in a branch is dear in each node above it too. So a node is forgiven
    /// what rebuilding the listed branches below it will save, and takes their place only if it is
    /// still worse. It returns that saving, summed over the probes.
    fn judge(&mut self, index: u32, tops: &mut Tops) -> f32 {
        let traffic = std::mem::take(&mut self.state.accounts.get_mut(index).traffic);
        let (first, mut saving) = (tops.len, 0.0);
        for slot in slots(traffic.slots) {
            saving += self.judge(self.node(index).child(slot), tops);
        }
        if traffic.probes > 0 && policy::is_judged(self.node(index).height, index == self.root) {
            let score = &mut self.state.accounts.get_mut(index).score;
            score.forgive(policy::mean_saving(saving, traffic.probes));
            if score.is_worse() {
                (tops.nodes[first], tops.len) = (index, first + 1);
                saving += f32::from(traffic.probes) * score.excess();
            }
        }
        saving
    }

    /// The first branch is rebuilt as far as the budget goes, and each other only if it fits.
    fn rebuild_within_budget(&mut self, tops: &[u32], occasion: Occasion) -> Result<(), Error> {
        let bodies = self.records.live();
        let (credit, changes) = (self.state.history.credit, self.state.changes.counts.total());
        let budget = tops.first().and_then(|&first| match occasion {
            Occasion::EndOfStep => policy::budget(credit, changes, bodies),
            Occasion::AfterEdit => {
                policy::budget_within_step(credit, changes, bodies, self.node(first).height)
            }
        });
        let Some(budget) = budget else {
            return Ok(());
        };
        let room = policy::room_for(budget, bodies);
        self.workspace.start(room)?;
        self.workspace.opened.reserve(room)?;
        if tops == [self.root] && bodies <= budget && self.state.paces.fast_movers() == 0 {
            self.state.history.credit -= bodies as i32;
            return self.rebuild(Memory::Keep);
        }
        let mut spent = 0;
        self.with_workspace(Memory::Keep, |bvh, workspace| {
            for &top in tops {
                let kept_height = bvh.gather(top, budget.min(bodies), workspace)?;
                let entries = workspace.entries.len();
                if spent + entries > budget {
                    break;
                }
                spent += entries;
                bvh.state.history.credit -= entries as i32;
                bvh.regroup(top, kept_height, workspace)?;
            }
            Ok::<(), Error>(())
        })?;
        self.learn_par(spent);
        Ok(())
    }
}
