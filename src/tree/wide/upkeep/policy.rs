//! Every rule for when a wide tree rebuilds, and how much, as plain functions of counts.
//!
//! The figures come from the random games and the twelve scenes of `docs/tree-performance.md`.

/// Numbers of edits.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) insertions: u32,
    pub(super) moves_and_removals: u32,
}

impl Counts {
    #[inline(always)]
    pub(super) fn total(self) -> u32 {
        self.insertions.saturating_add(self.moves_and_removals)
    }

    pub(super) fn plus(self, more: Self) -> Self {
        Self {
            insertions: self.insertions.saturating_add(more.insertions),
            moves_and_removals: self
                .moves_and_removals
                .saturating_add(more.moves_and_removals),
        }
    }
}

// Rebuilding the whole tree, because that is quicker than placing so many bodies one by one.

/// Placing fewer bodies is quick in any tree, and saves a rebuild's allocations.
const FEWEST_TO_REBUILD_FOR: usize = 32;
/// Attaching a body costs about as much as rebuilding this many.
const BODIES_PER_NEW_ONE: usize = 4;
/// Removing a body and inserting it again costs about as much as rebuilding this many.
const BODIES_PER_STRAY: usize = 6;

#[inline(always)]
pub(crate) fn rebuilds_to_add(count: usize, bodies: usize) -> bool {
    count >= FEWEST_TO_REBUILD_FOR && count * BODIES_PER_NEW_ONE >= bodies
}

pub(crate) fn fewest_strays_to_rebuild(bodies: usize) -> usize {
    bodies.div_ceil(BODIES_PER_STRAY).max(FEWEST_TO_REBUILD_FOR)
}

pub(crate) fn rebuilds_for_strays(strays: usize, bodies: usize) -> bool {
    strays >= fewest_strays_to_rebuild(bodies)
}

/// When a batch moves most bodies, the strays will soon be enough for a rebuild. Those that are
/// still near their homes can wait for it.
pub(crate) fn lets_near_strays_wait(moves: usize, bodies: usize) -> bool {
    2 * moves >= bodies && bodies >= FEWEST_TO_REBUILD_FOR * BODIES_PER_STRAY
}

/// Whether a body has shrunk so much that it is a stray, even inside its home. A build keeps large
/// bodies apart from small ones, and nodes of both kinds cover the same space.
#[inline(always)]
pub(super) fn has_collapsed(old_girth: f32, girth: f32) -> bool {
    4.0 * girth < old_girth
}

// Building a batch apart, and attaching it whole.

pub(crate) fn may_be_chunk(count: usize) -> bool {
    count >= FEWEST_TO_REBUILD_FOR
}

/// A batch is a chunk if the box around it meets no more bodies than this. With more, queries there
/// would search two trees for the sake of the smaller one.
pub(crate) fn most_bodies_in_chunk(count: usize) -> usize {
    count
}

// Keeping fast movers in a subtree of their own. Every query there has one more path to follow, so
// it is only for bodies that would otherwise take a good part of the frame.

/// What happened between two checks.
#[derive(Clone, Copy, Default)]
pub(super) struct Round {
    pub(super) changes: u32,
    pub(super) strays: u32,
    /// The strays that were fast movers, or had the streak to become one.
    pub(super) fast_strays: u32,
}

/// A body is fast once it has strayed in this many rounds in a row. With three, crowds that stray
/// at every other step would be, and gain too little.
pub(super) const STRAYS_IN_A_ROW: u32 = 6;
/// Inserting fewer bodies again takes about 10 µs a step.
const FEWEST_FAST_MOVERS: u32 = 64;
/// With one fast mover in this many changes, a subtree saves about a fifth of the frame.
const CHANGES_PER_FAST_MOVER: u32 = 16;
/// How often the fast movers are looked through for those that have settled.
pub(super) const ROUNDS_PER_REVIEW: u32 = 16;
/// Their nodes are larger than the others, so one that is still fast may not stray for a while.
const ROUNDS_TO_SETTLE: u32 = 48;

fn are_worth_a_subtree(fast_movers: u32, changes: u32) -> bool {
    fast_movers >= FEWEST_FAST_MOVERS.max(changes / CHANGES_PER_FAST_MOVER)
}

/// Whether to note which bodies stray, which costs each a wait for memory.
#[inline(always)]
pub(super) fn follows_paces(last_strays: u32, fast_movers: u32) -> bool {
    last_strays >= FEWEST_FAST_MOVERS || fast_movers > 0
}

/// Past a sixth of the bodies, a batch of them rebuilds the whole tree anyway.
#[inline(always)]
pub(super) fn admits_fast_movers(last: Round, fast_movers: u32, bodies: usize) -> bool {
    let most = last.fast_strays.max(fast_movers);
    are_worth_a_subtree(most, last.changes) && most as usize * BODIES_PER_STRAY < bodies
}

/// For a fast mover that last strayed so many rounds ago. All go once they are half too few.
pub(super) fn has_settled(rounds: u32, last_changes: u32, fast_movers: u32) -> bool {
    rounds > ROUNDS_TO_SETTLE || !are_worth_a_subtree(2 * fast_movers, last_changes)
}

/// Their subtree gets no probes. It is rebuilt once each body has been taken out and inserted
/// again, on average, which costs several times as much.
pub(super) fn are_fast_movers_worn(wear: u32, fast_movers: u32) -> bool {
    wear / 2 >= fast_movers.max(FEWEST_FAST_MOVERS)
}

// Rebuilding where a probe has no par to compare with.

/// Whether these edits brought in most of the bodies.
#[inline(always)]
pub(super) fn is_load(edits: Counts, bodies: usize) -> bool {
    2 * u64::from(edits.insertions) > bodies as u64 + u64::from(edits.moves_and_removals)
}

/// A load ends in a rebuild, which draws every home anew. Until then, a body that its home leaves
/// out only strays at its first move.
#[inline(always)]
pub(super) fn keeps_homes(edits: Counts, bodies: usize) -> bool {
    bodies < FEWEST_TO_REBUILD_FOR || !is_load(edits, bodies)
}

/// What the tree was like when its root was made, or is like now.
#[derive(Clone, Copy, Default)]
pub(super) struct Scene {
    pub(super) bodies: u32,
    /// The sum of the edges of the box around them.
    pub(super) girth: f32,
    pub(super) height: u32,
}

/// Splits of a sound tree add so many levels at most, unless its bodies grow a hundredfold.
const MOST_NEW_LEVELS: u32 = 2;
/// A par lasts for this many changes of each body. Learning it again then costs 1% of those.
const CHANGES_PER_PAR: u32 = 32;

/// Whether the root's par is for a scene that is no more. When a scene gets easier, no probe gets
/// dearer, yet a new tree would be better. That is so once a third of the bodies have gone, or two
/// thirds of the girth, and may be so after any long run of changes.
///
/// Nor does a probe notice new levels above the bodies that rest, if those that change lie high up.
pub(super) fn is_par_stale(then: Scene, now: Scene, changes: u32) -> bool {
    now.bodies + now.bodies / 2 < then.bodies
        || 3.0 * now.girth < then.girth
        || now.height > then.height.saturating_add(MOST_NEW_LEVELS)
        || changes / CHANGES_PER_PAR >= now.bodies
}

/// Whether a check has nothing to do in the middle of a run of removals. They make no query dearer,
/// and a rebuild at each third would double their cost. So that waits until a quarter is left.
pub(super) fn waits_for_removals(then: Scene, now: Scene) -> bool {
    4 * u64::from(now.bodies) > u64::from(then.bodies)
}

// When to check.

/// A check is overdue once an eighth of the bodies have changed, within these bounds. Sooner, its
/// fixed cost would show. Later, a small crowd in a large level could decay unseen.
const CHANGES_PER_CHECK: [u32; 2] = [16, 256];

/// Whether to check now, although the step has not ended.
///
/// A caller who ends steps is left alone until this one is twice as large as usual. So is one who
/// is loading the tree, which the end of the load will rebuild anyway.
#[inline(always)]
pub(super) fn is_check_overdue(edits: Counts, usual_step: u32, bodies: usize) -> bool {
    let [fewest, most] = CHANGES_PER_CHECK;
    let enough = (bodies as u32 / 8).clamp(fewest, most);
    edits.total() / 2 > usual_step
        && edits.total() >= enough
        && (edits.moves_and_removals >= enough || !is_load(edits, bodies))
}

/// The usual size of a step, after one of `changes`. It falls slowly, since a caller may end each
/// step twice. No usual step does more than remove and insert every body.
pub(super) fn usual_step_after(usual_step: u32, changes: u32, bodies: usize) -> u32 {
    changes.max(usual_step / 2).min(2 * bodies as u32)
}

// How much to measure.

/// So many probes tell a mean cost to about 5%, and take about 5 µs.
pub(super) const MOST_PROBES: usize = 32;
/// Even a game with one change a step must notice its decay.
const FEWEST_PROBES: usize = 2;
/// A probe costs about as much as a move and its pairs, so this is a cost of under 2%.
const CHANGES_PER_PROBE: usize = 64;

pub(super) fn probes_for(changes: u32) -> usize {
    (FEWEST_PROBES + changes as usize / CHANGES_PER_PROBE).min(MOST_PROBES)
}

/// The probes that learn a par straight after a rebuild. They cost less than half as much as it did.
pub(super) fn probes_after_rebuilding(entries: usize) -> usize {
    (entries / 8).min(MOST_PROBES)
}

/// What a probe costs: its visits, discounted for its hits. Where bodies crowd together, a query
/// in a perfect tree visits more nodes too, roughly as the root of its hits.
pub(super) fn cost_of_probe(visits: u32, hits: u32) -> f32 {
    /// Fewer hits than this come with the path from the root.
    const FREE_HITS: f32 = 3.0;
    visits as f32 * (FREE_HITS / (FREE_HITS + hits as f32)).sqrt()
}

// Which branches have got worse.

/// A lower branch, of up to about a hundred bodies, has too few probes to be judged by itself.
const LOWEST_JUDGED: u8 = 4;
/// A node's par is the mean cost of its first probes, as many as one check can run.
pub(super) const PROBES_FOR_PAR: u16 = MOST_PROBES as u16;
/// A branch is worse once its probes cost this many times its par. At 1.1, chance alone has trees
/// that are fine rebuilt over and over. At 1.2, a large tree with few movers nears a shape of 1.7.
const TOLERANCE: f32 = 1.14;

pub(super) fn is_judged(height: u8, is_root: bool) -> bool {
    is_root || height >= LOWEST_JUDGED
}

/// The probes that a node's recent cost averages over. A taller node gets more of them, and a false
/// alarm there costs more. Past 128, it would take too many steps to notice a real one.
pub(super) fn probes_remembered(height: u8) -> u16 {
    PROBES_FOR_PAR << height.saturating_sub(LOWEST_JUDGED).min(2)
}

pub(super) fn is_worse(recent: f32, par: f32) -> bool {
    recent > TOLERANCE * par
}

/// What a node's probes will save on average, when so many of them will save `total` further down.
/// It counts two more that save nothing, since a lone probe says little about where the others go.
pub(super) fn mean_saving(total: f32, probes: u8) -> f32 {
    total / (f32::from(probes) + 2.0)
}

// The budget.

/// Each change earns the rebuilding of this many entries, which costs about as much as the change
/// did. Games need a fraction of it, and false alarms can waste no more.
const EARNED_PER_CHANGE: usize = 2;
/// A check may spend this many for each of its changes: enough to rebuild a crowd whole when an
/// eighth of it moves.
const SPENT_PER_CHANGE: usize = 8;
/// Any check may rebuild this many, on credit if need be. That takes about a tenth of a millisecond.
const SMALLEST_BUDGET: usize = 2048;
/// A tree of up to this many bodies is rebuilt in about a millisecond.
const SMALL_TREE: usize = 32_768;
/// A check of a small tree may spend this many for each change. Rebuilding bit by bit never quite
/// sorts a few hundred fast bodies out of a level, and one whole rebuild does.
const SPENT_PER_CHANGE_IF_SMALL: usize = 100;

/// Credit is saved up only as far as one check like this could spend it.
pub(super) fn credit_after(credit: i32, changes: u32) -> i32 {
    let per_change = |entries: usize| i64::from(changes) * entries as i64;
    let most = per_change(SPENT_PER_CHANGE).clamp(SMALL_TREE as i64, i32::MAX.into());
    (i64::from(credit) + per_change(EARNED_PER_CHANGE)).min(most) as i32
}

/// The most entries that a check may rebuild: none while it is in debt.
pub(super) fn budget(credit: i32, changes: u32, bodies: usize) -> Option<usize> {
    let per_change = if bodies <= SMALL_TREE {
        SPENT_PER_CHANGE_IF_SMALL
    } else {
        SPENT_PER_CHANGE
    };
    let most = (changes as usize).saturating_mul(per_change);
    (credit > 0).then(|| most.min(credit as usize).max(SMALLEST_BUDGET))
}

/// A taller branch seldom fits in the smallest budget.
const TALLEST_SMALL_BRANCH: u8 = 5;

/// As [`budget`], in the middle of a step, for a branch of this height.
///
/// Such checks have few changes each, so none could ever rebuild a large branch. For one of those
/// they save up, and then spend at once what a small tree's check could.
pub(super) fn budget_within_step(
    credit: i32,
    changes: u32,
    bodies: usize,
    height: u8,
) -> Option<usize> {
    if bodies <= SMALL_TREE || height <= TALLEST_SMALL_BRANCH {
        return budget(credit, changes, bodies);
    }
    usize::try_from(credit)
        .ok()
        .filter(|&saved| 2 * saved >= SMALL_TREE)
}

/// Whether a rebuild that had to keep the nodes of this height goes on below in later checks.
///
/// Without that, the borders between the kept nodes would blur for good. Higher up, those borders
/// hold few of the bodies, and one false alarm would use up hundreds of budgets.
pub(super) fn goes_on_below(kept_height: u8) -> bool {
    (1..=2).contains(&kept_height)
}

/// The entries to make room for. A small tree takes all that it may come to need at once, so that a
/// steady scene does not allocate again when it first saves up for a whole rebuild.
pub(super) fn room_for(budget: usize, bodies: usize) -> usize {
    if bodies <= SMALL_TREE {
        bodies
    } else {
        budget.min(bodies)
    }
}
