//! Rays and swept boxes.

use super::{
    ordered::{Metric, Sink},
    results::{Found, Visits, check_offsets, run_batch},
};
use crate::{
    Aabb, Error,
    aabb::{greater, lesser},
    memory::{Output, Tally},
    simd::{F8, Simd, dispatch},
    tree::{
        bad_row::check_rows,
        bodies::{Filter, Id},
        geometry::{Strided, check_coordinates, check_reach},
        handle::{Tree, on_layout},
        nodes::{Node, Width, splat3},
    },
};

/// The relative error that comparing two times allows for: seven half-ulps from the operations
/// behind them, and two from a direction that was rounded from double precision.
const TIME_ROUNDING: f32 = 5.0 * f32::EPSILON;

/// The points `origin + t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Where `t` is 0.
    pub origin: [f32; 3],
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

impl Ray {
    /// A ray from arrays or from `glam::Vec3`.
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>, max_t: f32) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            max_t,
        }
    }
}

/// A box moved by `t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    /// The box where `t` is 0.
    pub bounds: Aabb,
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

impl From<Ray> for Sweep {
    #[inline(always)]
    fn from(ray: Ray) -> Self {
        Self {
            bounds: Aabb::new(ray.origin, ray.origin),
            direction: ray.direction,
            max_t: ray.max_t,
        }
    }
}

impl Sweep {
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        self.bounds.check()?;
        check_coordinates(&self.direction)?;
        check_reach(self.max_t)
    }
}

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

impl Tree {
    /// Writes the bodies that a [`Ray`] or a [`Sweep`] touches, as many as fit.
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
        Ok(self.collect_cast(&sweep, mode, filter, hits))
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
        Ok(self.visit_cast(&sweep, filter, visit))
    }

    /// Casts many rays or boxes. The hits of path `i` are `hits[offsets[i]..offsets[i + 1]]`, so
    /// `offsets` is one longer than `paths`.
    pub fn cast_batch<P: Copy + Into<Sweep>>(
        &self,
        paths: Strided<P>,
        mode: CastMode,
        filter: Option<&Filter>,
        hits: &mut [CastHit],
        offsets: &mut [usize],
    ) -> Result<Found, Error> {
        self.cast_batch_into(paths, mode, filter, hits.into(), offsets.into())
    }

    #[inline]
    pub(crate) fn cast_batch_into<P: Copy + Into<Sweep>>(
        &self,
        paths: Strided<P>,
        mode: CastMode,
        filter: Option<&Filter>,
        hits: Output<CastHit>,
        offsets: Output<usize>,
    ) -> Result<Found, Error> {
        let checked = check_offsets(paths.len(), &offsets);
        self.bad_row
            .note(checked.and_then(|()| check_rows(paths.iter(), |&path| path.into().check())))?;
        Ok(run_batch(paths.iter(), hits, offsets, |&path, hits| {
            self.collect_cast(&path.into(), mode, filter, hits)
        }))
    }

    fn collect_cast(
        &self,
        sweep: &Sweep,
        mode: CastMode,
        filter: Option<&Filter>,
        hits: Output<CastHit>,
    ) -> Found {
        let order = |hit: &CastHit| (hit.t.to_bits(), hit.id);
        let mut hits = Tally::new(hits);
        let visits = self.visit_cast(sweep, filter, |hit, max_t| {
            if mode != CastMode::Nearest || hits.count() == 0 {
                hits.push(*hit);
            } else if let [best] = hits.stored()
                && order(hit) < order(best)
            {
                *best = *hit;
            }
            match mode {
                CastMode::Nearest => hit.t,
                CastMode::Any => -1.0,
                CastMode::All => max_t,
            }
        });
        let count = hits.count();
        if hits.stored().len() == count {
            hits.stored().sort_unstable_by_key(order);
        }
        Found { count, visits }
    }

    #[inline(always)]
    fn visit_cast(
        &self,
        sweep: &Sweep,
        filter: Option<&Filter>,
        mut visit: impl FnMut(&CastHit, f32) -> f32,
    ) -> Visits {
        let records = self.records();
        let given_max_t = sweep.max_t.abs();
        let mut max_t = given_max_t;
        self.search_path(sweep, filter, &mut |index, t| {
            let body = records.hit(index);
            let hit = CastHit {
                id: body.id,
                user_data: body.user_data,
                t: lesser(t, given_max_t),
                reserved: 0,
            };
            max_t = lesser(visit(&hit, max_t), max_t);
            if max_t < 0.0 { -1.0 } else { limit(max_t) }
        })
    }

    fn search_path(&self, sweep: &Sweep, filter: Option<&Filter>, sink: Sink) -> Visits {
        on_layout!(&self.bvh, |tree| dispatch!(tree.backend, |simd| {
            let slabs = Slabs::new(simd, sweep);
            tree.nearest_first(simd, &slabs, limit(sweep.max_t), filter, sink)
        }))
    }
}

/// The largest computed `t` that may truly be within `max_t`. It is finite, because an infinite
/// `t` stands for a slab that is never entered.
#[inline(always)]
fn limit(max_t: f32) -> f32 {
    lesser(max_t * (1.0 + TIME_ROUNDING) + f32::MIN_POSITIVE, f32::MAX)
}

/// On each axis, the path is inside a box from its `entry` face to its `exit` face.
struct Slabs<S: Simd> {
    entry: Faces<S>,
    exit: Faces<S>,
}

/// A face in row `rows[axis]` is reached at `t = (face - start[axis]) * rate[axis]`.
struct Faces<S: Simd> {
    rows: [usize; 3],
    start: [F8<S>; 3],
    rate: [F8<S>; 3],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(simd: S, sweep: &Sweep) -> Self {
        let corners = [sweep.bounds.min, sweep.bounds.max];
        let (mut entry_rows, mut exit_rows) = ([0; 3], [0; 3]);
        let [mut leading, mut trailing, mut entry_rate, mut exit_rate] = [[0.0; 3]; 4];
        for (axis, &speed) in sweep.direction.iter().enumerate() {
            let back = usize::from(speed.is_sign_negative());
            (entry_rows[axis], exit_rows[axis]) = (axis + 3 * back, axis + 3 - 3 * back);
            (leading[axis], trailing[axis]) = (corners[1 - back][axis], corners[back][axis]);
            // Entries may come out early and exits late, but never the reverse. That includes a
            // speed so small that its reciprocal overflows.
            let rate = 1.0 / speed;
            let finite_rate = lesser(greater(rate, f32::MIN), f32::MAX);
            entry_rate[axis] = if speed == 0.0 { rate } else { finite_rate };
            exit_rate[axis] = rate * (1.0 + TIME_ROUNDING);
        }
        Self {
            entry: Faces {
                rows: entry_rows,
                start: splat3(simd, leading),
                rate: splat3(simd, entry_rate),
            },
            exit: Faces {
                rows: exit_rows,
                start: splat3(simd, trailing),
                rate: splat3(simd, exit_rate),
            },
        }
    }
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    fn times<W: Width>(&self, simd: S, node: &Node<W>, axis: usize) -> F8<S> {
        (node.row(simd, self.rows[axis]) - self.start[axis]) * self.rate[axis]
    }
}

impl<S: Simd> Metric<S> for Slabs<S> {
    #[inline(always)]
    fn measure<W: Width>(&self, simd: S, node: &Node<W>, limit: f32) -> (F8<S>, u8) {
        let (mut entry, mut exit) = (simd.splat(0.0), simd.splat(limit));
        // A path that runs along a face gives 0 × ∞. As the first operand, that NaN is dropped.
        for axis in 0..3 {
            entry = self.entry.times(simd, node, axis).max(entry);
            exit = self.exit.times(simd, node, axis).min(exit);
        }
        (entry, entry.le(exit).bits() as u8 & W::ALL)
    }
}
