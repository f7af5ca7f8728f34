//! The values of single tracks, which whole poses and single joints read alike.

use super::Position;
use super::rotation::Blend;
use crate::Transform;
use crate::clip::format::codes::{SHORT_PARAMETER_STEP, power_of_two};
use crate::clip::format::{Bitmap, Kind, Layout, Part, bytes_at, floats_at};
use crate::clip::math::algebra::{Quat, Vec3, lerp};
use crate::clip::math::steady::{self, Pace};
use crate::clip::modes::neutral;
use crate::simd::{F4, F8, Simd};

/// A checked clip at one position.
#[derive(Clone, Copy)]
pub(super) struct Tracks<'a> {
    pub bytes: &'a [u8],
    pub layout: &'a Layout,
    pub rest_pose: Option<&'a [Transform]>,
    pub position: Position,
    /// From [`Layout::held`].
    pub held: Option<u32>,
}

/// Which of a clip's tracks a decode writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::clip) enum Tracking {
    All,
    /// Only those that change over time, into a pose that the same clip has been decoded into.
    Animated,
}

/// Rotation parameters, stored as all the x, then all the y, then all the z.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    bytes: &'a [u8],
    count: usize,
    wide: bool,
}

impl Parameters<'_> {
    #[inline(always)]
    pub fn one(self, track: usize) -> Vec3<f32> {
        if self.wide {
            let [x, y, z] = self.planes::<4, 4>(track);
            return Vec3([
                f32::from_le_bytes(*x),
                f32::from_le_bytes(*y),
                f32::from_le_bytes(*z),
            ]);
        }
        let [x, y, z] = self.planes::<2, 2>(track);
        let short = |bytes: &[u8; 2]| f32::from(i16::from_le_bytes(*bytes));
        Vec3([short(x), short(y), short(z)]).scaled(SHORT_PARAMETER_STEP)
    }

    /// `N` bytes of each plane from `track` on, where a parameter has `EACH`. The planes lie in
    /// order, so the check of the last is the only one.
    #[inline(always)]
    fn planes<const EACH: usize, const N: usize>(&self, track: usize) -> [&[u8; N]; 3] {
        let (first, plane) = (
            EACH * (track as u32 as usize),
            EACH * (self.count as u32 as usize),
        );
        let all = &self.bytes[first..first + 2 * plane + N];
        [
            bytes_at(all, 0),
            bytes_at(all, plane),
            bytes_at(all, 2 * plane),
        ]
    }

    /// Lanes past the last track are meaningless.
    #[inline(always)]
    pub fn eight<S: Simd>(self, simd: S, first: usize) -> Vec3<F8<S>> {
        if self.wide {
            let [x, y, z] = self.planes::<4, 32>(first);
            return Vec3([
                simd.load(&floats_at(x, 0)),
                simd.load(&floats_at(y, 0)),
                simd.load(&floats_at(z, 0)),
            ]);
        }
        let [x, y, z] = self.planes::<2, 16>(first);
        let shorts = Vec3([
            eight_shorts(simd, x),
            eight_shorts(simd, y),
            eight_shorts(simd, z),
        ]);
        shorts.scaled(simd.splat(SHORT_PARAMETER_STEP))
    }
}

impl<'a> Tracks<'a> {
    /// The transform of a joint with no stored track, when no rest pose was stripped.
    #[inline(always)]
    pub fn neutral(&self) -> Transform {
        neutral(self.layout.header.additive)
    }

    /// Visits each joint that stores no track for `part`.
    #[inline(always)]
    pub fn for_each_default(&self, part: Part, mut visit: impl FnMut(usize)) {
        let joints = usize::from(self.layout.header.joints);
        for first in (0..joints).step_by(64) {
            let mut left = u64::MAX >> 64usize.saturating_sub(joints - first);
            for kind in Kind::ALL {
                if kind.part() == part && self.layout.count(kind) > 0 {
                    left &= !self.layout.joints(self.bytes, kind).word(first);
                }
            }
            while left != 0 {
                visit(first + left.trailing_zeros() as usize);
                left &= left - 1;
            }
        }
    }

    /// The bytes from a kind's first value to the end of the clip.
    #[inline(always)]
    pub fn values(&self, kind: Kind) -> &'a [u8] {
        &self.bytes[self.layout.table(kind).values as usize..]
    }

    #[inline(always)]
    pub fn short_rotations(&self) -> Parameters<'a> {
        Parameters {
            bytes: self.values(Kind::RotationShort),
            count: self.layout.count(Kind::RotationShort),
            wide: false,
        }
    }

    /// The references of all moving rotations, and the bases of those that have one.
    #[inline(always)]
    pub fn references_and_bases(&self) -> [Parameters<'a>; 2] {
        let (layout, wide) = (self.layout, self.layout.header.wide_references);
        let framed = layout.table(Kind::RotationFree).first_track as usize;
        [
            Parameters {
                bytes: &self.bytes[layout.references as usize..],
                count: framed + layout.count(Kind::RotationFree),
                wide,
            },
            Parameters {
                bytes: &self.bytes[layout.bases as usize..],
                count: framed,
                wide,
            },
        ]
    }

    /// Which of the eight animated tracks from `first` on hold their first sample here.
    #[inline(always)]
    pub fn held(&self, first: usize) -> u32 {
        match self.held {
            Some(at) => Bitmap(&self.bytes[at as usize..]).eight(first),
            None => 0,
        }
    }

    #[inline(always)]
    pub fn blend(&self) -> Blend {
        Blend {
            pace: Pace::new(self.position.alpha),
            is_steady: self.layout.header.is_steady(),
        }
    }

    /// Whether a kind's track blends two samples here.
    #[inline(always)]
    pub fn blends(&self, kind: Kind, track: usize) -> bool {
        self.position.is_between()
            && self.held(self.layout.table(kind).first_track as usize + track) & 1 == 0
    }

    /// What the 16-bit values of a translation kind are multiplied by. For the kind with one
    /// value, which is repeated on all axes, this is zero off the bone axis. The fourth lane is
    /// zero.
    #[inline(always)]
    pub fn short_steps<S: Simd>(&self, simd: S, kind: Kind) -> F4<S> {
        const AXES: [[f32; 4]; 4] = [
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
            [1.0, 1.0, 1.0, 0.0],
        ];
        let header = &self.layout.header;
        let axes = if kind == Kind::TranslationAlong {
            header.bone_axis & 3
        } else {
            3
        };
        simd.load4(&AXES[usize::from(axes)]) * power_of_two(header.short_exponent)
    }

    /// What the channels of a moving translation or scale are multiplied by.
    #[inline(always)]
    pub fn channel_unit(&self, kind: Kind) -> f32 {
        if kind == Kind::TranslationMoving {
            power_of_two(self.layout.header.channel_exponent)
        } else {
            1.0
        }
    }

    #[inline(always)]
    fn raw<const N: usize>(&self, kind: Kind, track: usize, sample: usize) -> [f32; N] {
        floats_at(
            self.values(kind),
            sample * self.layout.raw_row as usize + 4 * N * track,
        )
    }

    pub fn raw_rotation(&self, track: usize) -> [f32; 4] {
        let first = self.raw(Kind::RotationRaw, track, self.position.first);
        if !self.blends(Kind::RotationRaw, track) {
            return first;
        }
        let second = Quat(self.raw(Kind::RotationRaw, track, self.position.second));
        match self.layout.header.is_steady() {
            true => steady::slerp(Quat(first), second, self.position.alpha).0,
            false => Quat(first).nlerp(second, self.position.alpha).0,
        }
    }

    pub fn raw_vector(&self, kind: Kind, track: usize) -> [f32; 3] {
        let first = self.raw(kind, track, self.position.first);
        if !self.blends(kind, track) {
            return first;
        }
        Vec3(first)
            .lerp(
                Vec3(self.raw(kind, track, self.position.second)),
                self.position.alpha,
            )
            .0
    }

    /// A moving translation or scale, from its base and both samples' channels.
    #[inline(always)]
    pub fn moving_vector<S: Simd>(
        &self,
        simd: S,
        kind: Kind,
        track: usize,
        [first, second]: [F4<S>; 2],
    ) -> [f32; 3] {
        let base = simd.load4(&floats_at(self.values(kind), 12 * track));
        let channels = if self.blends(kind, track) {
            lerp(first, second, simd.splat4(self.position.alpha))
        } else {
            first
        };
        xyz::<S>(base + channels * self.channel_unit(kind))
    }
}

/// Eight signed 16-bit values, as floats.
#[inline(always)]
pub(super) fn eight_shorts<S: Simd>(simd: S, shorts: &[u8; 16]) -> F8<S> {
    simd.widen_eight_i16(shorts).int_to_float()
}

/// One track of [`Kind::TranslationAlong`] or [`Kind::TranslationShort`].
#[inline(always)]
pub(super) fn short_translation<S: Simd>(
    simd: S,
    kind: Kind,
    values: &[u8],
    track: usize,
    steps: F4<S>,
) -> F4<S> {
    let shorts = match kind {
        Kind::TranslationAlong => {
            u64::from(u16::from_le_bytes(*bytes_at(values, 2 * track))) * 0x0001_0001_0001
        }
        _ => u64::from_le_bytes(*bytes_at(values, 6 * track)),
    };
    simd.widen_i16(shorts).int_to_float() * steps
}

#[inline(always)]
pub(super) fn xyz<S: Simd>(lanes: F4<S>) -> [f32; 3] {
    let [x, y, z, _] = lanes.to_array();
    [x, y, z]
}
