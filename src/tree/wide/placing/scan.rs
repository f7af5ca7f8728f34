//! A large batch of moves as one pass over the nodes, which jobs can share.
//!
//! Each body looks up its row, where a smaller batch has each row look up its body. The tree comes
//! out the same either way.

use crate::{
    Error,
    memory::Output,
    simd::{Simd, dispatch, prefetch},
    tree::{
        bodies::{END, Moves},
        geometry::Margin,
        jobs::{Branch, Scope, as_atomics, change_nodes},
        nodes::{Bvh, LEAF, MOVED, Memory, Workspace, slots},
        wide::{
            layout::Wide,
            upkeep::{Accounts, Whereabouts, policy},
        },
    },
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// With jobs, a batch scans if it moves one body in this many. Passing a body that rests costs
/// about that fraction of a move.
const BODIES_PER_MOVE: usize = 8;

/// Set in a record's row if its stored box will still do.
const KEPT: u32 = 1 << 30;
/// Set in a record's row if its body is a stray that keeps its old box until after the scan.
const FAR: u32 = 1 << 29;

/// Numbers of bodies: one job's, or with atomics, those of all.
#[derive(Default)]
struct Counts<T = u32> {
    replaced: T,
    strays: T,
    far: T,
    newly_moved: T,
}

impl Counts<AtomicU32> {
    fn add(&self, more: &Counts) {
        self.replaced.fetch_add(more.replaced, Relaxed);
        self.strays.fetch_add(more.strays, Relaxed);
        self.far.fetch_add(more.far, Relaxed);
        self.newly_moved.fetch_add(more.newly_moved, Relaxed);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Moves every body that is at home, or with `near_too`, near it.
    Homes { near_too: bool },
    /// Moves the rest in place, ahead of a rebuild.
    Far,
}

struct Scan<'a> {
    moves: &'a Moves<'a>,
    margin: Margin,
    /// For each record, its row and the flags above, or `END`.
    rows: &'a [AtomicU32],
    accounts: &'a Accounts,
    pass: Pass,
    notes_kept: bool,
}

impl Bvh<Wide> {
    /// Carries out a batch, and returns how many stored boxes it replaced. It declines, and changes
    /// nothing, if the batch is too small, memory runs out or an id is bad.
    #[inline(never)]
    pub(crate) fn move_by_scanning(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) -> Option<usize> {
        let rows = moves.ids.len();
        if !self.jobs.for_size(rows).is_parallel() || rows * BODIES_PER_MOVE < self.records.live() {
            return None;
        }
        let (count, rebuilds) = self.with_workspace(Memory::Keep, |bvh, workspace| {
            bvh.find_rows(moves, workspace).ok()?;
            Some(bvh.move_by_rows(moves, margin, replaced, workspace))
        })?;
        if rebuilds {
            // Without memory the tree stays as it is, which is only slower.
            let _ = self.rebuild(Memory::Keep);
        } else {
            self.place_strays();
        }
        Some(count)
    }

    fn find_rows(&self, moves: &Moves, workspace: &mut Workspace) -> Result<(), Error> {
        let (ids, extent) = (moves.ids, self.records.extent() as usize);
        // With more far strays than this, the tree is rebuilt and none is listed.
        workspace.entries.clear();
        workspace.entries.reserve(
            ids.len()
                .min(policy::fewest_strays_to_rebuild(self.records.live())),
        )?;
        workspace.far_rows.clear();
        workspace.far_rows.reserve(ids.len() + 1)?;
        workspace.rows.clear();
        workspace.rows.resize(extent, END)?;
        let rows = as_atomics(&mut workspace.rows);
        self.jobs.for_ranges(ids.len(), &|range| {
            for row in range.filter(|&row| self.records.locate(ids[row]).is_ok()) {
                rows[ids[row].index() as usize].store(row as u32, Relaxed);
            }
        });
        // A stale id sets no row, and a repeated one sets the same row again.
        let found: u32 = workspace
            .rows
            .iter()
            .map(|&row| u32::from(row != END))
            .sum();
        if found as usize != ids.len() {
            return Err(Error::InvalidArgument);
        }
        Ok(())
    }

    /// Returns how many stored boxes were replaced, and whether the tree is to be rebuilt. If
    /// not, the far strays have been set aside.
    fn move_by_rows(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
        Workspace {
            rows,
            far_rows,
            entries,
            ..
        }: &mut Workspace,
    ) -> (usize, bool) {
        let (rows, notes_kept) = (as_atomics(rows), replaced.len() > 0);
        let run = |bvh: &mut Self, pass| {
            let scan = Scan {
                moves,
                margin,
                rows,
                accounts: &bvh.state.accounts,
                pass,
                notes_kept,
            };
            let totals = Counts::<AtomicU32>::default();
            change_nodes(bvh.jobs, &mut bvh.nodes, bvh.root, &|branch, scope| {
                let mut counts = Counts::default();
                dispatch!(bvh.backend, |simd| scan.visit(
                    simd,
                    branch,
                    scope,
                    &mut counts
                ));
                totals.add(&counts);
            });
            bvh.moved += totals.newly_moved.load(Relaxed) as usize;
            totals
        };
        let near_too = policy::lets_near_strays_wait(moves.ids.len(), self.records.live());
        let counts = run(self, Pass::Homes { near_too });
        let has =
            |row: usize, flag| rows[moves.ids[row].index() as usize].load(Relaxed) & flag != 0;
        replaced.fill((0..moves.ids.len()).map(|row| !has(row, KEPT)));

        let rebuilds =
            policy::rebuilds_for_strays(counts.strays.into_inner() as usize, self.records.live());
        let has_far = counts.far.into_inner() > 0;
        if has_far && rebuilds {
            run(self, Pass::Far);
        } else if has_far {
            self.jobs
                .append_wanted(
                    far_rows,
                    moves.ids.len(),
                    |row| has(row, FAR),
                    |row| row as u32,
                )
                .expect("there is room for every row");
            for row in far_rows.iter().map(|&row| row as usize) {
                let mut stray = self.entry(self.records.location(moves.ids[row].index()));
                let fresh = dispatch!(self.backend, |simd| {
                    Some(
                        moves
                            .replacement(simd, row, margin, &stray.bounds)?
                            .to_aabb(),
                    )
                });
                stray.bounds = fresh.expect("a stray has left its stored box");
                entries.push_reserved(stray);
            }
        }
        (counts.replaced.into_inner() as usize, rebuilds)
    }
}

impl Scan<'_> {
    /// Moves the bodies within `scope`, and fits the boxes above them. It returns whether any moved.
    fn visit<S: Simd>(
        &self,
        simd: S,
        mut branch: Branch<Wide>,
        scope: Scope,
        counts: &mut Counts,
    ) -> bool {
        simd.enter(
            #[inline(always)]
            || {
                if scope == Scope::Subtree && branch.node().height == 2 {
                    self.prefetch_moves(&mut branch);
                }
                let mut has_changed = self.move_bodies(simd, &mut branch, counts);
                for slot in slots(branch.node().inner()) {
                    let mut child = branch.child(slot);
                    let is_stale = if scope == Scope::Node {
                        true
                    } else if child.node().inner() == 0 {
                        self.move_bodies(simd, &mut child, counts)
                    } else {
                        self.visit(simd, child, scope, counts)
                    };
                    if is_stale {
                        let child = branch.child(slot);
                        let (bounds, marks) =
                            (child.node().corners(simd), child.node().summary_marks());
                        branch.set_slot_bounds(slot, &bounds.to_aabb());
                        // Moves only ever add marks.
                        *branch.marks_mut() |= marks << slot;
                        has_changed = true;
                    }
                }
                has_changed
            },
        )
    }

    /// Fetches the rows of the bodies in a node's children, and then their boxes. Each body would
    /// otherwise wait for the two in turn.
    #[inline(always)]
    fn prefetch_moves(&self, branch: &mut Branch<Wide>) {
        let inner = branch.node().inner();
        for slot in slots(inner) {
            let child = branch.child(slot);
            self.accounts.prefetch(child.index());
            for body in child.node().children {
                prefetch(self.rows.as_ptr().wrapping_add(body as usize));
            }
        }
        for slot in slots(inner) {
            let child = branch.child(slot);
            // An unused slot may name a body of another job, whose row that job writes.
            for slot in slots(child.node().marked(LEAF)) {
                let row = self.rows[child.node().child(slot) as usize].load(Relaxed);
                self.moves
                    .boxes
                    .prefetch((row as usize).min(self.moves.ids.len()));
            }
        }
    }

    /// Moves one node's own bodies, and returns whether any moved.
    #[inline(always)]
    fn move_bodies<S: Simd>(
        &self,
        simd: S,
        branch: &mut Branch<Wide>,
        counts: &mut Counts,
    ) -> bool {
        let mut moved = 0u8;
        for slot in slots(branch.node().marked(LEAF)) {
            let place = &self.rows[branch.node().child(slot) as usize];
            let flagged = place.load(Relaxed);
            if flagged == END || self.pass == Pass::Far && flagged & FAR == 0 {
                continue;
            }
            let (row, stored) = ((flagged & !FAR) as usize, branch.node().slot_bounds(slot));
            let Some(fresh) = self.moves.replacement(simd, row, self.margin, &stored) else {
                if self.notes_kept {
                    place.store(flagged | KEPT, Relaxed);
                }
                continue;
            };
            counts.replaced += 1;
            if let Pass::Homes { near_too } = self.pass {
                let whereabouts =
                    self.accounts
                        .whereabouts(simd, branch.index(), (&stored, fresh), near_too);
                counts.strays += u32::from(whereabouts != Whereabouts::Home);
                if whereabouts == Whereabouts::Far {
                    counts.far += 1;
                    place.store(flagged | FAR, Relaxed);
                    continue;
                }
            }
            branch.set_slot_bounds(slot, &fresh.to_aabb());
            moved |= 1 << slot;
        }
        counts.newly_moved += (moved & !branch.node().marked(MOVED)).count_ones();
        *branch.marks_mut() |= MOVED * u32::from(moved);
        moved != 0
    }
}
