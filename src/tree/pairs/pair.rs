//! A pair, and which pairs a search is for.

use crate::{
    Error,
    tree::bodies::{Hit, Id, Records},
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

/// Puts the lower index first, drops pairs that filters or groups forbid, and calls the sink.
#[inline(always)]
pub(super) fn hand_on(
    records: &Records,
    firsts: &mut [u32],
    seconds: &mut [u32],
    sink: Sink,
) -> ControlFlow<()> {
    let mut count = firsts.len();
    for (first, second) in firsts.iter_mut().zip(seconds.iter_mut()) {
        (*first, *second) = ((*first).min(*second), (*first).max(*second));
    }
    if records.has_filters() || records.has_groups() {
        count = 0;
        for at in 0..firsts.len() {
            let (first, second) = (firsts[at], seconds[at]);
            (firsts[count], seconds[count]) = (first, second);
            count += usize::from(records.may_pair(first, second));
        }
    }
    sink(&firsts[..count], &seconds[..count])
}
