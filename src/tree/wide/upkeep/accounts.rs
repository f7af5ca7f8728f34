//! What upkeep knows about each node: its home and its score.

use super::{policy, score::Score};
use crate::{
    Aabb, Allocator, Buffer, Error,
    aabb::{greater, lesser},
    simd::{Backend, F4, Simd, dispatch, prefetch},
    tree::{
        bytes::{Reader, Writer, require},
        copy::copy_fields,
        geometry::{Corners, MAX_COORDINATE, shift_box, turns},
        nodes::Entry,
        room::{give_back, make_room},
    },
};
use std::array::from_fn;

/// How far a home reaches past its node's box, as a share of the box's size. With less, more
/// bodies are inserted again. With more, queries get dearer and frames no quicker.
const SLACK: f32 = 0.25;
/// A stray is near its home if it is within this share of the home's size.
const NEAR: f32 = 0.3;
/// On each axis, a box's size is its longest edge, but at most this many times its edge on that
/// axis. The boxes of a 2D game may be far deeper than its world is wide.
const LONGEST_PER_EDGE: f32 = 1.5;
/// Past any home that valid boxes can have.
const FURTHEST_HOME: f32 = 4.0 * MAX_COORDINATE;

/// Where a body is, as its node sees it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whereabouts {
    Home,
    /// A stray that may stay in its node for now.
    Near,
    /// A stray that must be inserted again.
    Far,
}

/// The probes of the present check that ran through a node. There are none between checks.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) probes: u8,
    /// The slots that hold the nodes which they came from.
    pub(super) slots: u8,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Account {
    /// Where the node's own bodies may go without being inserted again.
    home: Aabb,
    pub(super) score: Score,
    pub(super) traffic: Traffic,
}

const BLANK: Account = Account {
    home: Aabb::EMPTY,
    score: Score::NEW,
    traffic: Traffic {
        probes: 0,
        slots: 0,
    },
};

/// By node index. The root of an empty tree may have none yet.
pub(crate) struct Accounts {
    table: Buffer<Account>,
}

copy_fields!([] Accounts, [table], []);

/// `bounds`, with slack of this share of the size of a box with such `edges`.
#[inline(always)]
fn with_slack<S: Simd>(bounds: Corners<S>, share: f32, edges: F4<S>) -> Corners<S> {
    let [x, y, z] = turns::<S>(edges);
    let slack = x.max(y).max(z).min(edges * LONGEST_PER_EDGE) * share;
    Corners {
        min: bounds.min - slack,
        max: bounds.max + slack,
    }
}

#[inline(always)]
fn home_around<S: Simd>(bounds: Corners<S>) -> Corners<S> {
    with_slack(bounds, SLACK, bounds.edges())
}

impl Accounts {
    pub(super) const SAVED_SIZE: usize = 24 + Score::SAVED_SIZE;

    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            table: Buffer::new(allocator),
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.table.allocated_bytes()
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, nodes: usize) -> Result<(), Error> {
        make_room(&mut self.table, nodes)
    }

    pub(super) fn shrink_to(&mut self, count: usize, nodes: usize) {
        self.table.truncate(count);
        give_back(&mut self.table, nodes);
    }

    pub(super) fn copy(&mut self, from: u32, to: u32) {
        *self.get_mut(to) = *self.get(from);
    }

    #[inline(always)]
    fn get(&self, index: u32) -> &Account {
        self.table.get(index as usize).unwrap_or(&BLANK)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, index: u32) -> &mut Account {
        while self.table.len() <= index as usize {
            self.table.push_reserved(BLANK);
        }
        &mut self.table[index as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, index: u32) {
        prefetch(self.table.as_ptr().wrapping_add(index as usize));
    }

    /// Starts the account of a new node.
    #[inline(always)]
    pub(crate) fn open<S: Simd>(&mut self, index: u32, bounds: Corners<S>, score: Score) {
        *self.get_mut(index) = Account {
            home: home_around(bounds).to_aabb(),
            score,
            ..BLANK
        };
    }

    /// Starts the accounts of some new nodes.
    #[inline(never)]
    pub(crate) fn open_each(&mut self, backend: Backend, nodes: &[Entry], score: Score) {
        dispatch!(backend, |simd| for node in nodes {
            self.open(node.child, Corners::load(simd, &node.bounds), score);
        });
    }

    /// For a root that has become empty.
    pub(super) fn close(&mut self, index: u32) {
        if let Some(account) = self.table.get_mut(index as usize) {
            *account = BLANK;
        }
    }

    #[inline(always)]
    pub(crate) fn home(&self, index: u32) -> &Aabb {
        &self.get(index).home
    }

    #[inline(always)]
    pub(crate) fn score(&self, index: u32) -> Score {
        self.get(index).score
    }

    /// The rule for strays, for a body of this node that moves `from` one box `to` another.
    #[inline(always)]
    pub(crate) fn whereabouts<S: Simd>(
        &self,
        simd: S,
        index: u32,
        (from, to): (&Aabb, Corners<S>),
        near_may_wait: bool,
    ) -> Whereabouts {
        let home = Corners::load(simd, self.home(index));
        if policy::has_collapsed(from.girth(), to.girth()) {
            Whereabouts::Far
        } else if home.contains(to) {
            Whereabouts::Home
        } else if near_may_wait && with_slack(home, NEAR, home.edges()).contains(to) {
            Whereabouts::Near
        } else {
            Whereabouts::Far
        }
    }

    /// Homes move with their bodies. Drawing them afresh would give each body its slack anew.
    pub(super) fn shift(&mut self, origin: [f64; 3]) {
        let in_range = |corner: [f32; 3]| {
            corner.map(|value| lesser(greater(value, -FURTHEST_HOME), FURTHEST_HOME))
        };
        for Account { home, .. } in self
            .table
            .iter_mut()
            .filter(|account| account.home != Aabb::EMPTY)
        {
            let (Aabb { min, max }, _) = shift_box(home, origin);
            *home = Aabb::new(in_range(min), in_range(max));
        }
    }

    /// Cuts a home down to its part inside `fence`.
    #[inline(always)]
    pub(crate) fn confine(&mut self, index: u32, fence: &Aabb) {
        let home = &mut self.get_mut(index).home;
        home.min = from_fn(|axis| greater(home.min[axis], fence.min[axis]));
        home.max = from_fn(|axis| lesser(home.max[axis], fence.max[axis]));
    }

    /// Extends a home to a body that joins the node, whose box is `before` until then.
    ///
    /// The home first gives up the space that earlier bodies have left. It is not simply drawn
    /// afresh, which would give every other body its slack anew, and let them creep away.
    #[inline(always)]
    pub(crate) fn admit<S: Simd>(
        &mut self,
        simd: S,
        index: u32,
        before: Option<Corners<S>>,
        body: Corners<S>,
    ) {
        let account = self.get_mut(index);
        let mut home = Corners::load(simd, &account.home);
        if let Some(bounds) = before {
            home = home.within(home_around(bounds));
        }
        // The share of a home that is slack on one side.
        let share = SLACK / (1.0 + 2.0 * SLACK);
        let is_larger = simd.splat4(body.girth()).lt(simd.splat4(home.girth()));
        let gauge = is_larger.select(home.edges(), body.edges());
        account.home = home.union(with_slack(body, share, gauge)).to_aabb();
    }

    pub(super) fn save(&self, index: u32, out: &mut Writer) {
        let Account { home, score, .. } = *self.get(index);
        // Adding zero leaves one of the two zeros. Which a node's box has depends on its history.
        let plain = |corner: [f32; 3]| corner.map(|value| value + 0.0);
        out.aabb(&Aabb::new(plain(home.min), plain(home.max)));
        score.save(out);
    }

    #[inline(always)]
    pub(super) fn load(&mut self, index: u32, reader: &mut Reader) -> Result<(), Error> {
        let home = reader.aabb()?;
        let is_in_range =
            |corner: [f32; 3]| corner.map(|value| value.abs() <= FURTHEST_HOME) == [true; 3];
        require(is_in_range(home.min) & is_in_range(home.max) || home == Aabb::EMPTY)?;
        *self.get_mut(index) = Account {
            home,
            score: Score::load(reader)?,
            ..BLANK
        };
        Ok(())
    }
}
