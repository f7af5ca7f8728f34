//! An unpacked clip at one position.
//!
//! Two unit quaternions blend to a third with no normalising if their weights are exact. With `α`
//! as one's share and `g` as 1 minus their dot product, its weight for a steady turn is
//!
//! ```text
//! α · (1 + (1 − α²)/3 · g · (1 + (4 − α²)/10 · g · (1 + (9 − α²)/21 · g · …)))
//! ```
//!
//! Format 1 blends in a straight line, for which it is `α / √(1 − 2·α·(1 − α)·g)`. Up to `g³`,
//! both series are within 1e-7 for a narrow turn.

use super::table::{Passage, Place, Row, Unpacked};
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::decode::Position;
use crate::clip::eight::select;
use crate::clip::format::{Part, rarely};
use crate::clip::steady::Pace;
use crate::simd::{F8, Simd};

pub(in crate::clip) struct Moment<'a> {
    places: &'a [[Place; 3]],
    still: &'a [Row],
    samples: [&'a [Row]; 2],
    /// Empty at a sample.
    passages: &'a [Passage],
    alpha: f32,
    is_steady: bool,
    /// For each power of `g`, from 0 on, its factor in the weight of each sample.
    series: [[f32; 2]; 4],
}

impl<'a> Moment<'a> {
    #[inline(always)]
    pub(in crate::clip::decode) fn new(
        clip: &'a Unpacked,
        position: Position,
        is_steady: bool,
    ) -> Self {
        let (still, moving) = clip.rows.split_at(clip.sizes.still_rows as usize);
        let (rows, parts) = (
            clip.sizes.moving_rows as usize,
            clip.sizes.moving_parts as usize,
        );
        let Position {
            first,
            second,
            alpha,
        } = position;
        Self {
            places: &clip.places,
            still,
            samples: [
                &moving[first * rows..][..rows],
                &moving[second * rows..][..rows],
            ],
            passages: match position.is_between() {
                true => &clip.passages[first * parts..][..parts],
                false => &[],
            },
            alpha,
            is_steady,
            series: series([1.0 - alpha, alpha], is_steady),
        }
    }

    /// A part's `N` rows at the first sample. If it blends, also those at the second, and how.
    #[inline(always)]
    fn part<const N: usize>(
        &self,
        group: usize,
        part: Part,
    ) -> (&'a [Row; N], Option<(&'a [Row; N], Passage)>) {
        let Place { row, moving } = self.places[group][part as usize];
        let of = |rows: &'a [Row]| {
            rows[row as usize..row as usize + N]
                .try_into()
                .expect("N rows")
        };
        let Some(moving) = moving else {
            return (of(self.still), None);
        };
        let passage = self.passages.get(usize::from(moving));
        (
            of(self.samples[0]),
            passage.map(|&passage| (of(self.samples[1]), passage)),
        )
    }

    #[inline(always)]
    pub fn rotations<S: Simd>(&self, simd: S, group: usize) -> Quat<F8<S>> {
        let (first, onward) = self.part::<4>(group, Part::Rotation);
        let Some((second, passage)) = onward else {
            return Quat(load(simd, first));
        };
        if !passage.is_plain {
            rarely();
            let mut rows = [Row::default(); 4];
            self.turn_widely(simd, [first, second], passage, &mut rows);
            return Quat(load(simd, &rows));
        }
        let (from, to) = (Quat(load(simd, first)), Quat(load(simd, second)));
        let gap = simd.splat(1.0) - from.dot(to);
        let (squared, [a, b, c, d]) = (gap * gap, &self.series);
        from.scaled((gap * b[0] + a[0]) + (gap * d[0] + c[0]) * squared)
            + to.scaled((gap * b[1] + a[1]) + (gap * d[1] + c[1]) * squared)
    }

    /// Any passage of rotations. It stays out of the loops that read the plain ones.
    #[inline(never)]
    fn turn_widely<S: Simd>(
        &self,
        simd: S,
        samples: [&[Row; 4]; 2],
        passage: Passage,
        rows: &mut [Row; 4],
    ) {
        simd.enter(
            #[inline(always)]
            || {
                let (first, one) = (load(simd, samples[0]), simd.splat(1.0));
                let side = one.flip_by(simd.mask(passage.flipped.into()));
                let from = Quat(first).normalized();
                let to = Quat(load(simd, samples[1])).normalized().scaled(side);
                let pace = Pace::new(self.alpha).spread(one);
                let [a, b] = match self.is_steady {
                    true => pace.weights((one - from.dot(to)).min(one), [one; 2]),
                    false => pace.shares,
                };
                let turned = (from.scaled(a) + to.scaled(b)).normalized();
                let turned = select::<S, 4>(simd.mask(passage.held.into()), first, turned.0);
                for index in 0..4 {
                    rows[index] = Row(turned[index].to_array());
                }
            },
        );
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, group: usize, part: Part) -> Vec3<F8<S>> {
        let (first, onward) = self.part::<3>(group, part);
        let from = Vec3(load(simd, first));
        let Some((second, passage)) = onward else {
            return from;
        };
        let moved = from.lerp(Vec3(load(simd, second)), simd.splat(self.alpha));
        match passage.held {
            0 => moved,
            held => Vec3(select::<S, 3>(simd.mask(held.into()), from.0, moved.0)),
        }
    }

    #[inline(always)]
    pub fn translations<S: Simd>(&self, simd: S, group: usize) -> Vec3<F8<S>> {
        self.vectors(simd, group, Part::Translation)
    }

    #[inline(always)]
    pub fn scales<S: Simd>(&self, simd: S, group: usize) -> Vec3<F8<S>> {
        self.vectors(simd, group, Part::Scale)
    }

    #[inline(always)]
    pub(super) fn locals<S: Simd>(&self, simd: S, group: usize) -> Local<F8<S>> {
        Local {
            rotation: self.rotations(simd, group),
            translation: self.translations(simd, group),
            scale: self.scales(simd, group),
        }
    }
}

#[inline(always)]
fn series(shares: [f32; 2], is_steady: bool) -> [[f32; 2]; 4] {
    let mut series = [shares; 4];
    for (side, share) in shares.into_iter().enumerate() {
        let (squared, both) = (share * share, shares[0] * shares[1]);
        let ratios = match is_steady {
            true => [
                (1.0 - squared) * (1.0 / 3.0),
                (4.0 - squared) * (1.0 / 10.0),
                (9.0 - squared) * (1.0 / 21.0),
            ],
            false => [both, both * 1.5, both * (5.0 / 3.0)],
        };
        for (power, ratio) in ratios.into_iter().enumerate() {
            series[power + 1][side] = series[power][side] * ratio;
        }
    }
    series
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, rows: &[Row; N]) -> [F8<S>; N] {
    let mut lanes = [simd.splat(0.0); N];
    for index in 0..N {
        lanes[index] = simd.load(&rows[index].0);
    }
    lanes
}
