//! What upkeep knows about each node: its home and its wear.

use crate::{
    Aabb, Allocator, Buffer, Error,
    aabb::{greater, lesser},
    simd::{Backend, dispatch, prefetch},
    tree::{
        bodies::make_room,
        bytes::{Reader, Writer, require},
        copy::copy_fields,
        geometry::MAX_COORDINATE,
        jobs::JobSystem,
        nodes::{Entry, LEAF, MOST_BRANCHES, Node, Run, Width, slots},
    },
};
use std::array::from_fn;

/// How far a home reaches past its node's box, as a share of the longest edge. With less, more
/// bodies are inserted again; at 0.3, queries in a crowd cost a quarter more.
const SLACK: f32 = 0.2;
/// A stray is near its home if it is within this share of the home's longest edge.
const NEAR: f32 = 0.3;
/// Past any home that valid boxes can have.
const FURTHEST_HOME: f32 = 4.0 * MAX_COORDINATE;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Account {
    /// Where the node's own bodies may go without being inserted again.
    home: Aabb,
    /// The bodies below the node when it was made.
    bodies: u32,
    /// The wear below it since then.
    wear: u32,
}

const BLANK: Account = Account {
    home: Aabb::EMPTY,
    bodies: 0,
    wear: 0,
};

/// By node index. The root of an empty tree may have none yet.
pub(super) struct Accounts {
    table: Buffer<Account>,
}

copy_fields!([] Accounts, [table], []);

#[inline(always)]
fn inflated(bounds: &Aabb, by: f32) -> Aabb {
    Aabb::new(
        bounds.min.map(|min| min - by),
        bounds.max.map(|max| max + by),
    )
}

#[inline(always)]
fn home_around(bounds: &Aabb) -> Aabb {
    inflated(bounds, SLACK * bounds.longest_edge())
}

impl Accounts {
    pub(super) const SAVED_SIZE: usize = 32;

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

    #[inline(always)]
    fn get(&self, index: u32) -> &Account {
        self.table.get(index as usize).unwrap_or(&BLANK)
    }

    #[inline(always)]
    fn get_mut(&mut self, index: u32) -> &mut Account {
        while self.table.len() <= index as usize {
            self.table.push_reserved(BLANK);
        }
        &mut self.table[index as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        prefetch(self.table.as_ptr().wrapping_add(index as usize));
    }

    /// Starts the account of a new node, with `wear_per_body` carried over from an old one.
    #[inline(always)]
    pub(super) fn open(&mut self, node: &Entry, bodies: u32, wear_per_body: f32) {
        *self.get_mut(node.child) = Account {
            home: home_around(&node.bounds),
            bodies,
            wear: (wear_per_body * bodies as f32) as u32,
        };
    }

    /// Starts the accounts of the first nodes, which lie in runs that hold their own children.
    pub(super) fn open_branches<W: Width>(
        &mut self,
        backend: Backend,
        jobs: JobSystem,
        nodes: &[Node<W>],
        runs: &[Run],
    ) {
        while self.table.len() < nodes.len() {
            self.table.push_reserved(BLANK);
        }
        let (mut rest, mut start) = (&mut self.table[..], 0);
        let mut tasks: [(usize, &mut [Account]); MOST_BRANCHES] = from_fn(|branch| {
            let len = runs.get(branch).map_or(0, |run| run.nodes);
            start += len;
            (start - len, rest.split_off_mut(..len).unwrap_or_default())
        });
        jobs.for_each(&mut tasks[..runs.len()], |_, (first, accounts)| {
            dispatch!(backend, |simd| for at in 0..accounts.len() {
                let node = &nodes[*first + at];
                let mut bodies = node.marked(LEAF).count_ones();
                for slot in slots(node.inner()) {
                    bodies += accounts[node.child(slot) as usize - *first].bodies;
                }
                accounts[at] = Account {
                    home: home_around(&node.corners(simd).to_aabb()),
                    bodies,
                    wear: 0,
                };
            });
        });
    }

    /// For a root that has become empty.
    pub(super) fn close(&mut self, index: u32) {
        if let Some(account) = self.table.get_mut(index as usize) {
            *account = BLANK;
        }
    }

    #[inline(always)]
    pub(super) fn home(&self, index: u32) -> &Aabb {
        &self.get(index).home
    }

    pub(super) fn set_home_around(&mut self, index: u32, bounds: &Aabb) {
        self.get_mut(index).home = home_around(bounds);
    }

    #[inline(always)]
    pub(super) fn is_near_home(&self, index: u32, body: &Aabb) -> bool {
        let home = self.home(index);
        inflated(home, NEAR * home.longest_edge()).contains(body)
    }

    /// Cuts a home down to its part inside `fence`.
    #[inline(always)]
    pub(super) fn confine(&mut self, index: u32, fence: &Aabb) {
        let home = &mut self.get_mut(index).home;
        home.min = from_fn(|axis| greater(home.min[axis], fence.min[axis]));
        home.max = from_fn(|axis| lesser(home.max[axis], fence.max[axis]));
    }

    /// Extends a home to a body that joins the node, whose box is `before` until then.
    ///
    /// The home first gives up the space that earlier bodies have left. It is not simply drawn
    /// afresh, which would give every other body its slack anew, and let them creep away.
    #[inline(always)]
    pub(super) fn admit(&mut self, index: u32, before: Option<&Aabb>, body: &Aabb) {
        if let Some(bounds) = before {
            self.confine(index, &home_around(bounds));
        }
        let home = &mut self.get_mut(index).home;
        let slack = SLACK / (1.0 + 2.0 * SLACK) * greater(home.longest_edge(), body.longest_edge());
        *home = home.union(&inflated(body, slack));
    }

    #[inline(always)]
    pub(super) fn bodies(&self, index: u32) -> u32 {
        self.get(index).bodies
    }

    #[inline(always)]
    pub(super) fn wear_per_body(&self, index: u32) -> f32 {
        let account = self.get(index);
        account.wear as f32 / account.bodies.max(1) as f32
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, index: u32, wear: u32) {
        let account = self.get_mut(index);
        account.wear = account.wear.saturating_add(wear);
    }

    pub(super) fn save(&self, index: u32, out: &mut Writer) {
        let Account { home, bodies, wear } = *self.get(index);
        // Adding zero leaves one of the two zeros. Which a node's box has depends on its history.
        let plain = |corner: [f32; 3]| corner.map(|value| value + 0.0);
        out.aabb(&Aabb::new(plain(home.min), plain(home.max)));
        out.u32(bodies);
        out.u32(wear);
    }

    #[inline(always)]
    pub(super) fn load(&mut self, index: u32, reader: &mut Reader) -> Result<(), Error> {
        let home = reader.aabb()?;
        let is_in_range =
            |corner: [f32; 3]| corner.map(|value| value.abs() <= FURTHEST_HOME) == [true; 3];
        require(is_in_range(home.min) & is_in_range(home.max) || home == Aabb::EMPTY)?;
        *self.get_mut(index) = Account {
            home,
            bodies: reader.u32()?,
            wear: reader.u32()?,
        };
        Ok(())
    }
}
