//! The pairs as of the last update, and that update's events.

use super::{
    diff::{Activity, Diff},
    last_boxes::LastBoxes,
    pair::{Pair, PairSearch},
    pair_set::{IndexPair, PairSet},
    sort::sort_events,
};
use crate::{
    Allocator, Buffer, Error,
    tree::{
        bodies::{Id, Records},
        copy::copy_fields,
        jobs::JobSystem,
        nodes::{Bvh, DYNAMIC, Entry, MOVED, TRACKED, Width},
        room::{give_back, make_room},
    },
};

/// Listing and sorting an event takes about as long as this many items of other shared work.
const EVENT_WORK: usize = 8;

pub(crate) struct KeptPairs {
    pub(super) set: PairSet,
    pub(super) began: Buffer<Pair>,
    pub(super) ended: Buffer<Pair>,
    /// Whether moved marks were cleared without an update, so that any pair may have changed.
    is_behind: bool,
    pub(super) last: LastBoxes,
    diff: Diff,
    /// Room to sort events in. The second is used only when jobs sort both lists at once.
    spares: [Buffer<Pair>; 2],
}

copy_fields!([] KeptPairs, [set, began, ended, last], [is_behind]);

impl KeptPairs {
    pub(crate) fn new(allocator: Allocator) -> Self {
        Self {
            set: PairSet::new(allocator),
            began: Buffer::new(allocator),
            ended: Buffer::new(allocator),
            is_behind: false,
            last: LastBoxes::new(allocator),
            diff: Diff::new(allocator),
            spares: [Buffer::new(allocator), Buffer::new(allocator)],
        }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.set.allocated_bytes()
            + self.began.allocated_bytes()
            + self.ended.allocated_bytes()
            + self.last.allocated_bytes()
            + self.diff.allocated_bytes()
            + self
                .spares
                .iter()
                .map(Buffer::allocated_bytes)
                .sum::<usize>()
    }

    pub(crate) fn pairs(&self) -> &[IndexPair] {
        self.set.pairs()
    }

    /// The events of the last update, or those that it had found when it failed.
    pub(crate) fn event_count(&self) -> usize {
        self.began.len().max(self.diff.fresh.len()) + self.ended.len()
    }

    /// Gives back the memory that so many pairs and events do not need.
    pub(crate) fn shrink_to(&mut self, pairs: usize, events: usize) {
        let allocator = self.began.allocator();
        self.diff = Diff::new(allocator);
        self.spares = [Buffer::new(allocator), Buffer::new(allocator)];
        self.set.shrink_to(pairs);
        self.last.shrink();
        give_back(&mut self.began, events);
        give_back(&mut self.ended, events);
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub(crate) fn fall_behind(&mut self) {
        self.is_behind = true;
    }

    /// For a body that is marked as moved, and whose pairs may change although no box does.
    pub(crate) fn forget_past(&mut self, index: u32) {
        self.last.forget(index);
    }

    pub(crate) fn note_shift(&mut self) {
        self.last.note_shift();
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let is_sorted = |events: &[Pair]| events.is_sorted_by_key(|event| event.ids);
        self.set.is_consistent() && is_sorted(&self.began) && is_sorted(&self.ended)
    }

    /// Whether each kept pair names bodies whose removal will be noticed, and holds unless one of
    /// them changed. `leaf` gives a record's entry, if its body lives.
    pub(crate) fn agrees_with(
        &self,
        records: &Records,
        leaf: impl Fn(u32) -> Option<Entry>,
    ) -> bool {
        // A body with neither mark could join a pair, and then be removed without an end event.
        let is_accounted_for = |leaf: Entry| leaf.marks & (MOVED | TRACKED) != 0;
        let holds = |&[first, second]: &IndexPair| {
            let is_tracked =
                |leaf: &Option<Entry>| leaf.is_none_or(|leaf| leaf.marks & TRACKED != 0);
            let leaves = [leaf(first), leaf(second)];
            let is_really_a_pair = match leaves {
                [Some(a), Some(b)] if (a.marks | b.marks) & MOVED == 0 && !self.is_behind => {
                    a.bounds.overlaps(&b.bounds)
                        & ((a.marks | b.marks) & DYNAMIC != 0)
                        & records.may_pair(first, second)
                }
                _ => true,
            };
            first < second
                && second < records.extent()
                && leaves.iter().all(is_tracked)
                && is_really_a_pair
        };
        (self.is_behind
            || (0..records.extent())
                .filter_map(&leaf)
                .all(is_accounted_for))
            && self.pairs().iter().all(holds)
    }

    /// Whether this body has changed, or else has its present box as its last one.
    pub(crate) fn knows_resting(&self, leaf: &Entry) -> bool {
        let last = self.last.known(leaf.child);
        self.is_behind
            || leaf.marks & MOVED != 0
            || last.is_some_and(|last| self.last.is_shifted() || *last == leaf.bounds)
    }

    /// The nodes above the bodies that the last update searched for.
    pub(super) fn searched_nodes(&self) -> &[u32] {
        self.diff.movers.nodes()
    }

    /// Replaces the pairs and the events, or else changes neither.
    pub(super) fn update<W: Width>(&mut self, bvh: &Bvh<W>) -> Result<(), Error> {
        let search = if self.is_behind {
            PairSearch::ALL
        } else {
            PairSearch::MOVED
        };
        let compared = self.diff.compare(bvh, search, &self.set, &mut self.last);
        let applied = compared.and_then(|()| self.apply(bvh.jobs, &bvh.records));
        // The last boxes may be ahead of the pairs now.
        applied.inspect_err(|_| {
            bvh.for_each_leaf(|leaf| {
                if self.is_behind || leaf.marks & MOVED != 0 {
                    self.last.forget(leaf.child);
                }
            });
        })
    }

    /// Applies what the diff found. The reservations come first, so a failure changes nothing.
    fn apply(&mut self, jobs: JobSystem, records: &Records) -> Result<(), Error> {
        let Diff { fresh, lost, .. } = &self.diff;
        let total = self.set.pairs().len() - lost.len() + fresh.len();
        self.set.reserve(total, records.extent())?;
        make_room(&mut self.began, fresh.len())?;
        make_room(&mut self.ended, lost.len())?;
        let sorters = jobs.for_size(EVENT_WORK * fresh.len().min(lost.len()));
        let [spare, second_spare] = &mut self.spares;
        make_room(spare, lost.len().max(fresh.len()))?;
        make_room(
            second_spare,
            usize::from(sorters.is_parallel()) * lost.len(),
        )?;

        let pairs = self.set.pairs();
        let mut list_began =
            |spare: &mut _| list_events(&mut self.began, spare, fresh.iter().copied(), records);
        let ended = lost.iter().map(|&at| pairs[at as usize]);
        let mut list_ended =
            |spare: &mut _| list_events(&mut self.ended, spare, ended.clone(), records);
        if sorters.is_parallel() {
            let mut tasks: [&mut (dyn FnMut() + Send); 2] =
                [&mut || list_began(spare), &mut || list_ended(second_spare)];
            sorters.for_each(&mut tasks, |_, task| task());
        } else {
            list_began(spare);
            list_ended(spare);
        }

        // The next step is likely to be like this one, unless this one loaded the scene.
        let is_load = 2 * fresh.len() > total + 2 * lost.len();
        match self.diff.activity {
            _ if is_load => self.set.restore_lists(),
            Activity::Quiet => self.set.restore_lists(),
            Activity::Moderate => {}
            Activity::Busy => self.set.drop_lists(),
        }
        // In the order of the events, since the order in which jobs found them is not repeatable.
        let mut added = self.began.iter().map(|event| event.ids.map(Id::index));
        let reused = lost.len().min(fresh.len());
        for (&position, pair) in lost.iter().zip(&mut added) {
            self.set.replace(position, pair);
        }
        // From the back, so that the pair that fills a gap is never one that is still to go.
        for &position in lost[reused..].iter().rev() {
            self.set.swap_remove(position);
        }
        added.for_each(|pair| self.set.push(pair));
        self.is_behind = false;
        Ok(())
    }
}

fn list_events(
    events: &mut Buffer<Pair>,
    spare: &mut Buffer<Pair>,
    pairs: impl Iterator<Item = IndexPair>,
    records: &Records,
) {
    events.clear();
    for [first, second] in pairs {
        events.push_reserved(Pair::new(
            records.last_life(first),
            records.last_life(second),
        ));
    }
    sort_events(events, spare);
}
