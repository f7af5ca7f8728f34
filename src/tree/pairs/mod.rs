//! Pairs of bodies whose stored boxes overlap, whose filters match, and that are not both static.

mod across;
mod kept;
mod share;
mod within;

pub(super) use kept::KeptPairs;

use super::{Found, Hit, Id, Tree, Visits, records::Records};
use crate::Error;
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
    fn new(first: Hit, second: Hit) -> Self {
        Self {
            ids: [first.id, second.id],
            user_data: [first.user_data, second.user_data],
        }
    }
}

/// Which pairs to search for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairSearch {
    moved_only: bool,
    part: u32,
    parts: u32,
}

impl PairSearch {
    /// Every pair.
    pub const ALL: Self = Self {
        moved_only: false,
        part: 0,
        parts: 1,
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

    fn check(self) -> Result<(), Error> {
        if self.part >= self.parts {
            return Err(Error::InvalidArgument);
        }
        Ok(())
    }
}

/// Takes a run of pairs, as the record indices of their first and of their second members.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

impl Tree {
    /// Writes pairs, each once, as many as fit. It changes nothing, so it can be repeated.
    pub fn find_pairs(&self, search: PairSearch, pairs: &mut [Pair]) -> Result<Found, Error> {
        self.collect_pairs(None, search, pairs)
    }

    /// Calls `visit` for each pair, until it breaks.
    pub fn find_pairs_each(
        &self,
        search: PairSearch,
        visit: impl FnMut(&Pair) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        self.visit_pairs(None, search, visit)
    }

    /// Writes the pairs of a body of this tree, which comes first, and one of a different tree.
    pub fn find_pairs_with(
        &self,
        other: &Self,
        search: PairSearch,
        pairs: &mut [Pair],
    ) -> Result<Found, Error> {
        self.collect_pairs(Some(other), search, pairs)
    }

    /// Calls `visit` for each pair of [`Self::find_pairs_with`], until it breaks.
    pub fn find_pairs_with_each(
        &self,
        other: &Self,
        search: PairSearch,
        visit: impl FnMut(&Pair) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        self.visit_pairs(Some(other), search, visit)
    }

    fn collect_pairs(
        &self,
        other: Option<&Self>,
        search: PairSearch,
        pairs: &mut [Pair],
    ) -> Result<Found, Error> {
        let records = [self.records(), other.unwrap_or(self).records()];
        let mut count = 0;
        let visits = self.search_pairs(other, search, &mut |firsts, seconds| {
            let room = pairs.get_mut(count..).unwrap_or_default();
            for (place, pair) in room.iter_mut().zip(resolve(records, firsts, seconds)) {
                *place = pair;
            }
            count += firsts.len();
            ControlFlow::Continue(())
        })?;
        Ok(Found { count, visits })
    }

    fn visit_pairs(
        &self,
        other: Option<&Self>,
        search: PairSearch,
        mut visit: impl FnMut(&Pair) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        let records = [self.records(), other.unwrap_or(self).records()];
        self.search_pairs(other, search, &mut |firsts, seconds| {
            resolve(records, firsts, seconds).try_for_each(|pair| visit(&pair))
        })
    }

    fn search_pairs(
        &self,
        other: Option<&Self>,
        search: PairSearch,
        sink: Sink,
    ) -> Result<Visits, Error> {
        search.check()?;
        match other {
            None => Ok(self.search_within(search, sink)),
            Some(other) if std::ptr::eq(self, other) => Err(Error::InvalidArgument),
            Some(other) => Ok(self.search_across(other, search, sink)),
        }
    }
}

#[inline(always)]
fn resolve(records: [&Records; 2], firsts: &[u32], seconds: &[u32]) -> impl Iterator<Item = Pair> {
    let indices = firsts.iter().zip(seconds);
    indices.map(move |(&first, &second)| Pair::new(records[0].hit(first), records[1].hit(second)))
}
