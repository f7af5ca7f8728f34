//! A pair, and which pairs a search is for.

use crate::{
    Error,
    tree::bodies::{Hit, Id},
};
use std::ops::ControlFlow;

/// Two bodies. Within one tree, the same two always come in the same order.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// Their ids.
    pub ids: [Id; 2],
    /// Their user data, in the same order.
    pub user_data: [u64; 2],
}

impl Pair {
    #[inline(always)]
    pub(super) fn new(first: Hit, second: Hit) -> Self {
        Self {
            ids: [first.id, second.id],
            user_data: [first.user_data, second.user_data],
        }
    }
}

/// Which pairs to search for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairSearch {
    pub(super) moved_only: bool,
    pub(super) part: u32,
    pub(super) parts: u32,
    /// A subtree of this height goes to one part whole, as a small one always does.
    pub(super) whole_height: u8,
}

impl PairSearch {
    /// Every pair.
    pub const ALL: Self = Self {
        moved_only: false,
        part: 0,
        parts: 1,
        whole_height: 0,
    };
    /// The pairs with a member that is marked as moved.
    pub const MOVED: Self = Self {
        moved_only: true,
        ..Self::ALL
    };

    /// One of `parts` shares of the search, counted from 0. Each pair is in exactly one share,
    /// and the shares can run at once on different threads.
    pub fn part(self, part: u32, parts: u32) -> Self {
        Self {
            part,
            parts,
            ..self
        }
    }

    pub(super) fn check(self) -> Result<(), Error> {
        if self.part >= self.parts {
            return Err(Error::InvalidArgument);
        }
        Ok(())
    }
}

/// Takes a run of pairs, as the record indices of their first and of their second members.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;
