//! Batches of casts and of searches for the nearest bodies.

use super::{
    cast::{CastHit, CastMode},
    first_hit::FirstHit,
    path::{Ray, Sweep},
    results::{Found, Visits, check_offsets, run_batch},
    sight::Sight,
    volley::{Shots, VOLLEY},
};
use crate::{
    Error,
    memory::{Output, Tally},
    tree::{
        bad_row::{Refusal, check_rows},
        bodies::Filter,
        geometry::{Strided, check_coordinates, check_distance},
        handle::{Tree, on_layout},
    },
};

/// With fewer paths, taking turns saves less than it costs to set up.
const FEWEST_FOR_VOLLEY: usize = 8;

/// One or many casts, or searches for the nearest bodies, for [`Tree::search`].
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    rows: Rows<'a>,
    /// The default is to see every body.
    pub filter: Option<&'a Filter>,
    /// For each row, a group whose bodies it does not find, or 0. The default, empty, is all 0.
    pub skipped_groups: &'a [u64],
}

#[derive(Clone, Copy, Debug)]
enum Rows<'a> {
    Rays(Strided<'a, Ray>, CastMode),
    Sweeps(Strided<'a, Sweep>, CastMode),
    Points {
        points: Strided<'a, [f32; 3]>,
        k: usize,
        max_distance: f32,
    },
}

impl<'a> Search<'a> {
    /// Casts each ray.
    pub fn rays(rays: impl Into<Strided<'a, Ray>>, mode: CastMode) -> Self {
        Self::of(Rows::Rays(rays.into(), mode))
    }

    /// Casts each box.
    pub fn sweeps(sweeps: impl Into<Strided<'a, Sweep>>, mode: CastMode) -> Self {
        Self::of(Rows::Sweeps(sweeps.into(), mode))
    }

    /// Finds what [`Tree::nearest`] would for each point, with room for `k`. A hit's `t` is its
    /// distance.
    pub fn points(points: impl Into<Strided<'a, [f32; 3]>>, k: usize, max_distance: f32) -> Self {
        Self::of(Rows::Points {
            points: points.into(),
            k,
            max_distance,
        })
    }

    fn of(rows: Rows<'a>) -> Self {
        Self {
            rows,
            filter: None,
            skipped_groups: &[],
        }
    }
}

/// What the rows of a batch see.
#[derive(Clone, Copy)]
struct Sights<'a> {
    filter: Option<&'a Filter>,
    skipped_groups: &'a [u64],
}

impl<'a> Sights<'a> {
    #[inline(always)]
    fn of(self, row: usize) -> Sight<'a> {
        Sight {
            filter: self.filter,
            skipped_group: self.skipped_groups.get(row).copied().unwrap_or(0),
        }
    }

    fn check(self, rows: usize, offsets: &Output<usize>) -> Result<(), Refusal> {
        if ![0, rows].contains(&self.skipped_groups.len()) {
            return Err(Error::InvalidArgument.into());
        }
        check_offsets(rows, offsets)
    }
}

impl Tree {
    /// Casts rays or boxes, or finds the bodies nearest to points. Each row can leave out one group,
    /// as a shot leaves out its shooter.
    ///
    /// The hits of row `i` are `hits[offsets[i]..offsets[i + 1]]`, so `offsets` is one longer than
    /// the rows.
    pub fn search(
        &self,
        search: &Search,
        hits: &mut [CastHit],
        offsets: &mut [usize],
    ) -> Result<Found, Error> {
        self.search_into(search, hits.into(), offsets.into())
    }

    pub(crate) fn search_into(
        &self,
        search: &Search,
        hits: Output<CastHit>,
        offsets: Output<usize>,
    ) -> Result<Found, Error> {
        let sights = Sights {
            filter: search.filter,
            skipped_groups: search.skipped_groups,
        };
        match search.rows {
            Rows::Rays(rays, mode) => self.cast_rows(rays, mode, sights, hits, offsets),
            Rows::Sweeps(sweeps, mode) => self.cast_rows(sweeps, mode, sights, hits, offsets),
            Rows::Points {
                points,
                k,
                max_distance,
            } => {
                let checked = sights.check(points.len(), &offsets).and_then(|()| {
                    check_distance(max_distance)?;
                    check_rows(points.iter(), |point| check_coordinates(point))
                });
                self.bad_row.note(checked)?;
                Ok(run_batch(
                    points.iter().enumerate(),
                    hits,
                    offsets,
                    |(row, &point), hits| {
                        self.collect_nearest_or_count(point, max_distance, sights.of(row), k, hits)
                    },
                ))
            }
        }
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
        let skipped_groups = &[];
        self.cast_rows(
            paths,
            mode,
            Sights {
                filter,
                skipped_groups,
            },
            hits,
            offsets,
        )
    }

    fn cast_rows<P: Copy + Into<Sweep>>(
        &self,
        paths: Strided<P>,
        mode: CastMode,
        sights: Sights,
        hits: Output<CastHit>,
        offsets: Output<usize>,
    ) -> Result<Found, Error> {
        let checked = sights.check(paths.len(), &offsets);
        self.bad_row
            .note(checked.and_then(|()| check_rows(paths.iter(), |&path| path.into().check())))?;
        if mode == CastMode::Nearest && paths.len() >= FEWEST_FOR_VOLLEY {
            let shot = |row| {
                let path = *paths.get(row).expect("there is an offset for each path");
                (path.into(), sights.of(row).skipped_group)
            };
            return Ok(self.cast_volleys(&shot, sights.filter, hits, offsets));
        }
        let rows = paths
            .iter()
            .enumerate()
            .map(|(row, &path)| (path.into(), sights.of(row)));
        Ok(run_batch(rows, hits, offsets, |(sweep, sight), hits| {
            self.collect_cast(&sweep, mode, sight, hits)
        }))
    }

    #[inline(never)]
    fn cast_volleys(
        &self,
        shots: Shots,
        filter: Option<&Filter>,
        hits: Output<CastHit>,
        mut offsets: Output<usize>,
    ) -> Found {
        let (mut hits, mut visits, mut done) = (Tally::new(hits), Visits::default(), 0);
        let mut firsts = [FirstHit::none(&Sweep::default()); VOLLEY];
        offsets.set(0, 0);
        while done + 1 < offsets.len() {
            let firsts = &mut firsts[..VOLLEY.min(offsets.len() - 1 - done)];
            on_layout!(&self.bvh, |bvh| bvh.first_hits(
                &|shot| shots(done + shot),
                filter,
                firsts,
                &mut visits
            ));
            for first in firsts {
                first.report(self.records(), &mut hits);
                done += 1;
                offsets.set(done, hits.count());
            }
        }
        Found {
            count: hits.count(),
            visits,
        }
    }
}
