//! Which way is up in object space, and which way a character faces.

use super::math::algebra::Vec3;
use std::fmt;

/// A direction along one axis of object space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each name says it all")]
pub enum Axis {
    X,
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

impl Axis {
    const ALL: [Self; 6] = [
        Self::X,
        Self::Y,
        Self::Z,
        Self::NegativeX,
        Self::NegativeY,
        Self::NegativeZ,
    ];

    /// 0 for x, 1 for y and 2 for z, whichever way it points.
    pub fn index(self) -> usize {
        self as usize % 3
    }

    /// As a vector of length 1.
    pub fn direction(self) -> [f32; 3] {
        let mut direction = [0.0; 3];
        direction[self.index()] = if (self as usize) < 3 { 1.0 } else { -1.0 };
        direction
    }
}

/// As `y` or `-z`.
impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["x", "y", "z", "-x", "-y", "-z"][*self as usize])
    }
}

/// How object space lies round a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    up: Axis,
    forward: Axis,
    is_left_handed: bool,
}

impl Axes {
    /// Right-handed, with y up and z forward, as in glTF and Maya.
    pub const Y_UP: Self = Self {
        up: Axis::Y,
        forward: Axis::Z,
        is_left_handed: false,
    };
    /// Right-handed, with z up and -y forward, as in Blender and 3ds Max.
    pub const Z_UP: Self = Self {
        up: Axis::Z,
        forward: Axis::NegativeY,
        is_left_handed: false,
    };

    /// `None` when `up` and `forward` lie along one axis.
    pub fn new(up: Axis, forward: Axis, is_left_handed: bool) -> Option<Self> {
        (up.index() != forward.index()).then_some(Self {
            up,
            forward,
            is_left_handed,
        })
    }

    /// From a character's feet to its head.
    pub fn up(self) -> Axis {
        self.up
    }

    /// The way that it faces.
    pub fn forward(self) -> Axis {
        self.forward
    }

    /// Whether x, y and z are left-handed.
    pub fn is_left_handed(self) -> bool {
        self.is_left_handed
    }

    /// Where x, y and z of these axes point in `other`: the columns of the matrix that converts to
    /// those. It mirrors when one of the two is left-handed.
    pub fn matrix_to(self, other: Self) -> [[f32; 3]; 3] {
        let (ours, theirs) = (self.left_up_forward(), other.left_up_forward());
        [0, 1, 2].map(|column| {
            let part = |at: usize| theirs[at].scaled(ours[at].0[column]);
            (part(0) + part(1) + part(2)).0
        })
    }

    fn left_up_forward(self) -> [Vec3<f32>; 3] {
        let [up, forward] = [self.up, self.forward].map(|axis| Vec3(axis.direction()));
        let hand = if self.is_left_handed { -1.0 } else { 1.0 };
        [up.cross(forward).scaled(hand), up, forward]
    }

    /// As clips and packs store them.
    pub(super) fn to_bytes(self) -> [u8; 3] {
        [
            self.up as u8,
            self.forward as u8,
            self.is_left_handed.into(),
        ]
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[up, forward, hand @ (0 | 1)] = bytes else {
            return None;
        };
        let axis = |code: u8| Axis::ALL.get(usize::from(code)).copied();
        Self::new(axis(up)?, axis(forward)?, hand == 1)
    }
}

/// As `y up, z forward`.
impl fmt::Display for Axes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hand = if self.is_left_handed {
            ", left-handed"
        } else {
            ""
        };
        write!(out, "{} up, {} forward{hand}", self.up, self.forward)
    }
}
