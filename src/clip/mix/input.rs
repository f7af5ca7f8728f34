//! A layer that is ready to mix, and reading it a group at a time.

use super::in_place::InPlace;
use super::source::{Read, Source};
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::eight::{load_rows, select, to_rows};
use crate::clip::group::{Group, Roster};
use crate::simd::{F8, Simd};

/// The pose that it joins has a group for each of the source's rosters.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Input<'a> {
    pub source: Source<'a>,
    pub weight: f32,
    /// One value for each joint.
    pub mask: Option<&'a [f32]>,
    /// Whether its rotations are known to have unit length.
    pub unit: bool,
    /// Whether the pose that it joins keeps scales. If not, all are neutral, here too.
    pub scaled: bool,
    /// Its scale on every axis of every joint, if that is known.
    pub scale: Option<f32>,
    /// What its root motion does to one joint, and the index of that joint's roster.
    pub in_place: Option<(&'a InPlace, usize)>,
}

impl<'a> Input<'a> {
    /// All of a pose of which nothing is known.
    #[inline]
    pub fn whole(source: Source<'a>) -> Self {
        Self {
            source,
            weight: 1.0,
            mask: None,
            unit: false,
            scaled: true,
            scale: None,
            in_place: None,
        }
    }
}

/// `read_with!(backend, input, |simd, layer| ...)` compiles the body for each back end and each
/// kind of source, with `layer` as a [`Reader`] of `input`.
macro_rules! read_with {
    ($backend:expr, $input:expr, |$simd:ident, $layer:ident| $body:expr) => {
        match $input.source {
            $crate::clip::mix::Source::Transforms(source) => {
                read_with!(@from source, $backend, $input, $simd, $layer, $body)
            }
            $crate::clip::mix::Source::Unpacked(moment, rosters) => {
                read_with!(@from (moment, rosters), $backend, $input, $simd, $layer, $body)
            }
        }
    };
    (@from $source:expr, $backend:expr, $input:expr, $simd:ident, $layer:ident, $body:expr) => {
        $crate::simd::dispatch!($backend, |$simd| {
            let $layer = &$crate::clip::mix::input::Reader::new($simd, $source, $input);
            $body
        })
    };
}
pub(super) use read_with;

pub(super) struct Reader<'a, S: Simd, R> {
    simd: S,
    source: R,
    pub input: &'a Input<'a>,
    /// The index of the group that has the root motion's joint, or one past all, and that group.
    rooted: usize,
    root: (Quat<F8<S>>, Vec3<F8<S>>),
}

impl<'a, S: Simd, R: Read> Reader<'a, S, R> {
    #[inline(always)]
    pub fn new(simd: S, source: R, input: &'a Input<'a>) -> Self {
        let zero = simd.splat(0.0);
        let (mut rooted, mut root) = (usize::MAX, (Quat([zero; 4]), Vec3([zero; 3])));
        if let Some((in_place, index)) = input.in_place {
            let own = (
                source.rotations(simd, index),
                source.translations(simd, index),
            );
            let (moved, lane) = (in_place.apply(own), simd.mask(1 << (in_place.joint % 8)));
            root.0 = Quat(select::<S, 4>(lane, moved.0.0, own.0.0));
            root.1 = Vec3(select::<S, 3>(lane, moved.1.0, own.1.0));
            rooted = index;
        }
        Self {
            simd,
            source,
            input,
            rooted,
            root,
        }
    }

    /// `pose`, with the length that lets the compiler drop its checks of each index.
    #[inline(always)]
    pub fn fit<'b, T>(&self, pose: &'b mut [T]) -> &'b mut [T] {
        &mut pose[..self.source.rosters().len()]
    }

    /// These have unit length.
    #[inline(always)]
    pub fn rotations(&self, index: usize) -> Quat<F8<S>> {
        let rotations = match index == self.rooted {
            true => self.root.0,
            false => self.source.rotations(self.simd, index),
        };
        match self.input.unit {
            true => rotations,
            false => rotations.normalized(),
        }
    }

    #[inline(always)]
    pub fn translations(&self, index: usize) -> Vec3<F8<S>> {
        match index == self.rooted {
            true => self.root.1,
            false => self.source.translations(self.simd, index),
        }
    }

    #[inline(always)]
    pub fn scales(&self, index: usize) -> Vec3<F8<S>> {
        match self.input.scale {
            Some(scale) => Vec3([self.simd.splat(scale); 3]),
            None => self.source.scales(self.simd, index),
        }
    }

    /// The mask's values for a group, none of them negative, if there is a mask.
    #[inline(always)]
    pub fn factors(&self, index: usize) -> Option<F8<S>> {
        let factors = factors(self.simd, self.input.mask?, &self.source.rosters()[index]);
        Some(factors.max(self.simd.splat(0.0)))
    }

    /// The weight of each joint of a group, and which have any. There is nothing if none has.
    #[inline(always)]
    pub fn weights(&self, index: usize) -> Option<(F8<S>, Weighted<S>)> {
        let weight = self.simd.splat(self.input.weight);
        match self.factors(index) {
            Some(factors) => {
                let weight = factors * weight;
                Some((weight, Weighted::new(self.simd, weight.abs())?))
            }
            None => Some((weight, Weighted::all(self.simd))),
        }
    }

    /// Normalises the rotations of `pose` that have weight. In a short loop of their own, the
    /// square roots and divisions of several groups overlap.
    #[inline(always)]
    pub fn normalize(&self, pose: &mut [Group]) {
        for (index, group) in self.fit(pose).iter_mut().enumerate() {
            if let Some((_, weighted)) = self.weights(index) {
                let rotation = Quat(load_rows(self.simd, &group.rotation));
                weighted.store(rotation.normalized().0, &mut group.rotation);
            }
        }
    }
}

/// A joint that is not on the roster gets 0.
#[inline(always)]
fn factors<S: Simd>(simd: S, mask: &[f32], roster: &Roster) -> F8<S> {
    let own = &mask[8 * roster.group()..];
    let values = match (own.first_chunk(), mask.last_chunk()) {
        (Some(eight), _) if roster.lanes() == u8::MAX => return simd.load(eight),
        (Some(eight), _) => simd.load(eight),
        (None, Some(last)) => {
            let lanes = simd.load_ints(&[8, 9, 10, 11, 12, 13, 14, 15]);
            simd.pick(
                simd.load(last),
                lanes.int_sub(simd.splat_int(own.len() as u32)),
            )
        }
        (None, None) => simd.load(&std::array::from_fn(|lane| own[lane.min(own.len() - 1)])),
    };
    values & simd.mask(roster.lanes().into())
}

/// The lanes of a group that have weight. In the others, a layer may hold anything, NaN included.
#[derive(Clone, Copy)]
pub(super) struct Weighted<S: Simd> {
    simd: S,
    pub lanes: F8<S>,
    is_all: bool,
}

impl<S: Simd> Weighted<S> {
    /// Those in which `weight` is above 0, if there are any.
    #[inline(always)]
    pub fn new(simd: S, weight: F8<S>) -> Option<Self> {
        Self::all(simd).and(simd.splat(0.0).lt(weight))
    }

    /// Those of them that are set in `lanes`, if there are any.
    #[inline(always)]
    pub fn and(self, lanes: F8<S>) -> Option<Self> {
        let lanes = self.lanes & lanes;
        match lanes.bits() {
            0 => None,
            bits => Some(Self {
                lanes,
                is_all: bits == 0xff,
                ..self
            }),
        }
    }

    #[inline(always)]
    pub fn all(simd: S) -> Self {
        Self {
            simd,
            lanes: simd.splat_int(u32::MAX),
            is_all: true,
        }
    }

    /// Stores `values` in these lanes.
    #[inline(always)]
    pub fn store<const N: usize>(&self, values: [F8<S>; N], rows: &mut [[f32; 8]; N]) {
        *rows = to_rows::<S, N>(match self.is_all {
            true => values,
            false => select::<S, N>(self.lanes, values, load_rows(self.simd, rows)),
        });
    }
}
