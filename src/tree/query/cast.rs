//! Casting one ray or one box.

use super::{
    first_hit::FirstHit,
    ordered::Sink,
    path::{Slabs, Sweep, limit},
    results::{Found, Visits},
    sight::Sight,
};
use crate::{
    Error,
    aabb::lesser,
    memory::{Output, Tally},
    simd::dispatch,
    tree::{
        bodies::{END, Filter, Id, Records},
        handle::{Tree, on_layout},
    },
};

/// Which of the boxes on the path a cast reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastMode {
    /// The one with the least `t`, and among those the least id.
    Nearest,
    /// The first that is found, which is the quickest answer.
    Any,
    /// All of them, sorted by `t` and then by id.
    All,
}

/// A body on the path of a ray or a swept box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CastHit {
    /// Its id.
    pub id: Id,
    /// Its user data.
    pub user_data: u64,
    /// Where its stored box is first touched: 0 if the cast starts in it.
    pub t: f32,
    reserved: u32,
}

impl CastHit {
    #[inline(always)]
    pub(super) fn new(records: &Records, body: u32, t: f32) -> Self {
        let body = records.hit(body);
        Self {
            id: body.id,
            user_data: body.user_data,
            t,
            reserved: 0,
        }
    }
}

impl FirstHit {
    #[inline(always)]
    pub(super) fn report(self, records: &Records, hits: &mut Tally<CastHit>) {
        if self.body != END {
            hits.push(CastHit::new(records, self.body, self.t));
        }
    }
}

impl Tree {
    /// Writes the bodies that a [`Ray`](super::Ray) or a [`Sweep`] touches, as many as fit.
    ///
    /// Rounding never causes a miss; it may add a box that is within a few ulps of the path. A path
    /// ends at `t = f32::MAX`, and a subnormal component of its direction may add further boxes.
    #[inline]
    pub fn cast(
        &self,
        path: impl Into<Sweep>,
        mode: CastMode,
        filter: Option<&Filter>,
        hits: &mut [CastHit],
    ) -> Result<Found, Error> {
        self.cast_into(path, mode, filter, hits.into())
    }

    #[inline]
    pub(crate) fn cast_into(
        &self,
        path: impl Into<Sweep>,
        mode: CastMode,
        filter: Option<&Filter>,
        hits: Output<CastHit>,
    ) -> Result<Found, Error> {
        let sweep = path.into();
        sweep.check()?;
        Ok(self.collect_cast(&sweep, mode, filter.into(), hits))
    }

    /// Calls `visit` for each body on the path, roughly nearest first, with the current `max_t`.
    ///
    /// It returns that `max_t` to go on, a smaller one to clip the path, or a negative one to stop.
    #[inline]
    pub fn cast_each(
        &self,
        path: impl Into<Sweep>,
        filter: Option<&Filter>,
        visit: impl FnMut(&CastHit, f32) -> f32,
    ) -> Result<Visits, Error> {
        let sweep = path.into();
        sweep.check()?;
        Ok(self.visit_cast(&sweep, filter.into(), visit))
    }

    #[inline(always)]
    pub(super) fn collect_cast(
        &self,
        sweep: &Sweep,
        mode: CastMode,
        sight: Sight,
        hits: Output<CastHit>,
    ) -> Found {
        if mode != CastMode::Nearest {
            return self.collect_hits(sweep, mode == CastMode::All, sight, hits);
        }
        let (mut hits, mut visits) = (Tally::new(hits), Visits::default());
        on_layout!(&self.bvh, |bvh| bvh
            .first_hit(sweep, sight, &mut visits)
            .report(&bvh.records, &mut hits));
        Found {
            count: hits.count(),
            visits,
        }
    }

    fn collect_hits(&self, sweep: &Sweep, all: bool, sight: Sight, hits: Output<CastHit>) -> Found {
        let mut hits = Tally::new(hits);
        let visits = self.visit_cast(sweep, sight, |hit, max_t| {
            hits.push(*hit);
            if all { max_t } else { -1.0 }
        });
        let count = hits.count();
        if hits.stored().len() == count {
            hits.stored()
                .sort_unstable_by_key(|hit| (hit.t.to_bits(), hit.id));
        }
        Found { count, visits }
    }

    #[inline(always)]
    fn visit_cast(
        &self,
        sweep: &Sweep,
        sight: Sight,
        mut visit: impl FnMut(&CastHit, f32) -> f32,
    ) -> Visits {
        let records = self.records();
        let given_max_t = sweep.max_t.abs();
        let mut max_t = given_max_t;
        self.search_path(sweep, sight, &mut |index, t| {
            let hit = CastHit::new(records, index, lesser(t, given_max_t));
            max_t = lesser(visit(&hit, max_t), max_t);
            if max_t < 0.0 { -1.0 } else { limit(max_t) }
        })
    }

    fn search_path(&self, sweep: &Sweep, sight: Sight, sink: Sink) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            let slabs = Slabs::new(simd, sweep);
            tree.nearest_first(simd, &slabs, limit(sweep.max_t), sight, sink)
        }))
    }
}
