//! The calls that search for pairs.

use super::pair::{Pair, PairSearch, Sink};
use crate::{
    Error,
    memory::{Output, Tally},
    tree::{
        bodies::Records,
        handle::{Tree, on_layout},
        query::{Found, Visits},
    },
};
use std::ops::ControlFlow;

impl Tree {
    /// Writes pairs, each once, as many as fit. It changes nothing, so it can be repeated.
    pub fn find_pairs(&self, search: PairSearch, pairs: &mut [Pair]) -> Result<Found, Error> {
        self.collect_pairs(None, search, pairs.into())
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
        self.collect_pairs(Some(other), search, pairs.into())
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

    /// The pairs within this tree, or between it and `other`.
    pub(crate) fn collect_pairs(
        &self,
        other: Option<&Self>,
        search: PairSearch,
        pairs: Output<Pair>,
    ) -> Result<Found, Error> {
        let records = [self.records(), other.unwrap_or(self).records()];
        let mut pairs = Tally::new(pairs);
        let visits = self.search_pairs(other, search, &mut |firsts, seconds| {
            let seconds = &seconds[..firsts.len()];
            pairs.extend(firsts.len(), |at| resolve(records, firsts[at], seconds[at]));
            ControlFlow::Continue(())
        })?;
        Ok(Found {
            count: pairs.count(),
            visits,
        })
    }

    fn visit_pairs(
        &self,
        other: Option<&Self>,
        search: PairSearch,
        mut visit: impl FnMut(&Pair) -> ControlFlow<()>,
    ) -> Result<Visits, Error> {
        let records = [self.records(), other.unwrap_or(self).records()];
        self.search_pairs(other, search, &mut |firsts, seconds| {
            let mut indices = firsts.iter().zip(seconds);
            indices.try_for_each(|(&first, &second)| visit(&resolve(records, first, second)))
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
            None => Ok(on_layout!(&self.bvh, |bvh| bvh.search_within(search, sink))),
            Some(other) if std::ptr::eq(self, other) => Err(Error::InvalidArgument),
            Some(other) => Ok(self.search_across(other, search, sink)),
        }
    }
}

#[inline(always)]
fn resolve(records: [&Records; 2], first: u32, second: u32) -> Pair {
    Pair::new(records[0].hit(first), records[1].hit(second))
}
