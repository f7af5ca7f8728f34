//! Decoding scalar tracks.

use super::Position;
use super::preload;
use super::three::three_channels_apart;
use super::window::{Storage, WindowOnAll};
use crate::clip::format::codes::{SCALAR_UNIT, half_notch, to_notch};
use crate::clip::format::{Bitmap, Layout, floats_at};
use crate::clip::math::algebra::lerp;
use crate::memory::Output;
use crate::simd::Simd;

struct Scalars<'a> {
    bytes: &'a [u8],
    layout: &'a Layout,
    position: Position,
    /// From [`Layout::held_scalars`].
    held: u32,
}

impl<'a> Scalars<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], layout: &'a Layout, position: Position) -> Self {
        Self {
            bytes,
            layout,
            position,
            held: layout.held_scalars(bytes, position.first),
        }
    }

    #[inline(always)]
    fn bitmap(&self, at: u32) -> Bitmap<'a> {
        Bitmap(&self.bytes[at as usize..])
    }

    #[inline(always)]
    fn base_and_precision(&self, scalar: usize) -> [f32; 2] {
        floats_at(self.bytes, self.layout.scalars.values as usize + 8 * scalar)
    }

    #[inline(always)]
    fn between(&self, scalar: usize, [first, second]: [f32; 2]) -> f32 {
        let blends = self.position.is_between() && !self.bitmap(self.held).contains(scalar);
        if blends {
            lerp(first, second, self.position.alpha)
        } else {
            first
        }
    }

    #[inline(always)]
    fn moving(&self, scalar: usize, channel: [f32; 2]) -> f32 {
        let [base, precision] = self.base_and_precision(scalar);
        let value = |unit: f32| base + self.between(scalar, channel) * (unit * SCALAR_UNIT);
        match self.layout.header.version > 1
            && self.bitmap(self.layout.scalars.stepped).contains(scalar)
        {
            true => to_notch(value(half_notch(precision)), half_notch(precision)),
            false => value(precision),
        }
    }

    /// `track` counts the raw tracks alone.
    #[inline(always)]
    fn raw(&self, scalar: usize, track: usize) -> f32 {
        let scalars = &self.layout.scalars;
        let at = |sample: usize| {
            scalars.raw_values as usize + 4 * (sample * scalars.raw_count as usize + track)
        };
        let ([first], [second]) = (
            floats_at(self.bytes, at(self.position.first)),
            floats_at(self.bytes, at(self.position.second)),
        );
        self.between(scalar, [first, second])
    }
}

#[inline(always)]
pub(super) fn decode_all<S: Simd>(
    simd: S,
    bytes: &[u8],
    layout: &Layout,
    position: Position,
    mut values: Output<f32>,
) {
    let (scalars, table) = (Scalars::new(bytes, layout, position), &layout.scalars);
    // A constant track is its base. The others are overwritten below.
    let values = values.fill((0..values.len()).map(|scalar| scalars.base_and_precision(scalar)[0]));
    let mut storage = Storage::new();
    preload::rows(bytes, &table.stream, position.first);
    let mut window = WindowOnAll::new(bytes, &table.stream, position, &mut storage);
    let mut moving = scalars.bitmap(table.moving).members();
    for _ in 0..table.stream.channels {
        let (scalar, [first, second]) = (moving.pop(), window.take(simd, 1));
        values[scalar] = scalars.moving(scalar, [first[0], second[0]]);
    }
    let mut raw = scalars.bitmap(table.raw).members();
    for track in 0..table.raw_count as usize {
        let scalar = raw.pop();
        values[scalar] = scalars.raw(scalar, track);
    }
}

/// As [`super::Clip::mix_scalars`].
#[inline(always)]
pub(super) fn mix_all<S: Simd>(
    simd: S,
    bytes: &[u8],
    layout: &Layout,
    position: Position,
    weights: &[[f32; 2]],
    values: &mut [f32],
) {
    let (scalars, table) = (Scalars::new(bytes, layout, position), &layout.scalars);
    let (moving, raw) = (scalars.bitmap(table.moving), scalars.bitmap(table.raw));
    let mut storage = Storage::new();
    preload::rows(bytes, &table.stream, position.first);
    let mut window = WindowOnAll::new(bytes, &table.stream, position, &mut storage);
    let mut raw_tracks = 0;
    for (scalar, value) in values.iter_mut().enumerate() {
        let track = if moving.contains(scalar) {
            let [first, second] = window.take(simd, 1);
            scalars.moving(scalar, [first[0], second[0]])
        } else if raw.contains(scalar) {
            raw_tracks += 1;
            scalars.raw(scalar, raw_tracks - 1)
        } else {
            scalars.base_and_precision(scalar)[0]
        };
        let [keep, weight] = weights[scalar.min(weights.len() - 1)];
        *value = *value * keep + track * weight;
    }
}

#[inline(always)]
pub(super) fn decode_one<S: Simd>(
    simd: S,
    bytes: &[u8],
    layout: &Layout,
    position: Position,
    scalar: usize,
) -> f32 {
    let (scalars, table) = (Scalars::new(bytes, layout, position), &layout.scalars);
    let (moving, raw) = (scalars.bitmap(table.moving), scalars.bitmap(table.raw));
    if moving.contains(scalar) {
        let [first, second] =
            three_channels_apart(simd, bytes, &table.stream, position, moving.rank(scalar));
        scalars.moving(scalar, [first[0], second[0]])
    } else if raw.contains(scalar) {
        scalars.raw(scalar, raw.rank(scalar))
    } else {
        scalars.base_and_precision(scalar)[0]
    }
}
