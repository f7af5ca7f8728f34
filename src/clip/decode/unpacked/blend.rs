//! Reading an unpacked clip at one position.

use super::table::{GAP_STEP, Moving, Passage, Request, Rows, Unpacked};
use crate::clip::decode::Position;
use crate::clip::decode::tracks::eight_shorts;
use crate::clip::format::{Part, rarely};
use crate::clip::lanes::eight::{load_rows, select, to_rows};
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::{Quat, Vec3};
use crate::clip::math::series::Series;
use crate::clip::math::steady::Pace;
use crate::simd::{Backend, Simd, dispatch};

impl Unpacked {
    /// The one value of [`Unpacked::reader`].
    pub(super) fn read_at_any_level(
        &self,
        backend: Backend,
        position: &Position,
        request: &Request,
        groups: &mut [Group],
    ) {
        dispatch!(backend, |simd| self
            .read_with(simd, position, request, groups));
    }

    #[inline(always)]
    fn read_with<S: Simd>(
        &self,
        simd: S,
        position: &Position,
        request: &Request,
        groups: &mut [Group],
    ) {
        let (stale, still) = (request.stale, &*self.still);
        if !stale.is_empty() {
            for (group, roster) in groups.iter_mut().zip(request.rosters) {
                if stale.has(roster.group()) {
                    group.copy_from(simd, &still[roster.group()]);
                }
            }
        }
        let is_all = request.seats.len() >= self.still.len();
        let rotations = self.rotations.between(position, request, is_all);
        let vectors = self.vectors.between(position, request, is_all);
        if position.is_between() {
            turn(simd, &rotations, position.alpha, self.is_steady, groups);
            slide(simd, &vectors, position.alpha, groups);
        } else {
            rotations.for_each(
                groups,
                #[inline(always)]
                |group, _, [own, _], _| group.rotation = own.0,
            );
            vectors.for_each(
                groups,
                #[inline(always)]
                |group, part, [own, _], _| *rows_of(group, part) = own.0,
            );
        }
    }
}

/// Some parts of one kind at two samples.
struct Between<'a, const N: usize, P> {
    parts: &'a [(u16, Part)],
    rows: [&'a [Rows<N>]; 2],
    passages: &'a [P],
    /// As in a [`Request`].
    first: usize,
    seats: &'a [u16],
}

impl<const N: usize, P: Copy> Moving<N, P> {
    /// Those of the groups that `request` reaches, which may be known to be all.
    #[inline(always)]
    fn between<'a>(
        &'a self,
        position: &Position,
        request: &Request<'a>,
        is_all: bool,
    ) -> Between<'a, N, P> {
        let before = |end: usize| self.parts.partition_point(|part| usize::from(part.0) < end);
        let parts = match is_all {
            true => 0..self.parts.len(),
            false => before(request.first)..before(request.first + request.seats.len()),
        };
        let (len, each) = (parts.len(), self.parts.len());
        let (first, second) = (
            position.first * each + parts.start,
            position.second * each + parts.start,
        );
        Between {
            rows: [
                &self.rows[first..first + len],
                &self.rows[second..second + len],
            ],
            passages: &self.passages[first..first + len],
            parts: &self.parts[parts],
            first: request.first,
            seats: request.seats,
        }
    }
}

impl<const N: usize, P> Between<'_, N, P> {
    /// Visits each part whose group is wanted.
    #[inline(always)]
    fn for_each(
        &self,
        groups: &mut [Group],
        mut visit: impl FnMut(&mut Group, Part, [&Rows<N>; 2], &P),
    ) {
        let ([from, to], count) = (self.rows, self.parts.len());
        let (from, to, passages) = (&from[..count], &to[..count], &self.passages[..count]);
        for index in 0..count {
            let (group, part) = self.parts[index];
            let seat = self.seats[usize::from(group) - self.first];
            if let Some(group) = groups.get_mut(usize::from(seat)) {
                visit(group, part, [&from[index], &to[index]], &passages[index]);
            }
        }
    }
}

#[inline(always)]
fn turn<S: Simd>(
    simd: S,
    rotations: &Between<4, Passage>,
    alpha: f32,
    is_steady: bool,
    groups: &mut [Group],
) {
    let (rest, share) = (simd.splat(1.0 - alpha), simd.splat(alpha));
    let series = match is_steady {
        true => [Series::steady(rest), Series::steady(share)],
        false => [Series::straight(rest), Series::straight(share)],
    };
    let mut are_plain = true;
    rotations.for_each(
        groups,
        #[inline(always)]
        |group, _, [from, to], passage| {
            let gap = (eight_shorts(simd, &passage.gaps) + 32768.0) * GAP_STEP;
            let turned = Quat(load_rows(simd, &from.0)).scaled(series[0].weight(gap))
                + Quat(load_rows(simd, &to.0)).scaled(series[1].weight(gap));
            group.rotation = to_rows::<S, 4>(turned.0);
            are_plain &= passage.is_plain;
        },
    );
    if !are_plain {
        rarely();
        rotations.for_each(
            groups,
            #[inline(always)]
            |group, _, rows, passage| {
                if !passage.is_plain {
                    group.rotation = turn_in_any_way(simd, rows, passage, alpha, is_steady);
                }
            },
        );
    }
}

#[inline(always)]
fn turn_in_any_way<S: Simd>(
    simd: S,
    [from, to]: [&Rows<4>; 2],
    passage: &Passage,
    alpha: f32,
    is_steady: bool,
) -> [[f32; 8]; 4] {
    let (first, one) = (load_rows(simd, &from.0), simd.splat(1.0));
    let side = one.flip_by(simd.mask(passage.flipped.into()));
    let (from, to) = (
        Quat(first).normalized(),
        Quat(load_rows(simd, &to.0)).normalized().scaled(side),
    );
    let pace = Pace::new(alpha).spread(one);
    let [a, b] = match is_steady {
        true => pace.weights((one - from.dot(to)).min(one), [one; 2]),
        false => pace.shares,
    };
    let turned = (from.scaled(a) + to.scaled(b)).normalized();
    to_rows::<S, 4>(select::<S, 4>(
        simd.mask(passage.held.into()),
        first,
        turned.0,
    ))
}

#[inline(always)]
fn slide<S: Simd>(simd: S, vectors: &Between<3, u8>, alpha: f32, groups: &mut [Group]) {
    vectors.for_each(
        groups,
        #[inline(always)]
        |group, part, [from, to], &held| {
            let from = load_rows(simd, &from.0);
            let Vec3(moved) = Vec3(from).lerp(Vec3(load_rows(simd, &to.0)), simd.splat(alpha));
            *rows_of(group, part) = to_rows::<S, 3>(match held {
                0 => moved,
                _ => select::<S, 3>(simd.mask(held.into()), from, moved),
            });
        },
    );
}

#[inline(always)]
fn rows_of(group: &mut Group, part: Part) -> &mut [[f32; 8]; 3] {
    match part {
        Part::Scale => &mut group.scale,
        _ => &mut group.translation,
    }
}
