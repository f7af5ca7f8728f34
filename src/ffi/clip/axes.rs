//! Axes.

use crate::Error;
use crate::clip::{Axes, Axis};
use crate::ffi::code::{Code, codes};
use crate::ffi::pointers;

/// One of the `BXB_AXIS_` values: a direction in object space.
pub type bxb_axis = u32;
/// Not stated.
pub const BXB_AXIS_NONE: bxb_axis = 0;
/// Along x.
pub const BXB_AXIS_X: bxb_axis = 1;
/// Along y.
pub const BXB_AXIS_Y: bxb_axis = 2;
/// Along z.
pub const BXB_AXIS_Z: bxb_axis = 3;
/// Against x.
pub const BXB_AXIS_NEGATIVE_X: bxb_axis = 4;
/// Against y.
pub const BXB_AXIS_NEGATIVE_Y: bxb_axis = 5;
/// Against z.
pub const BXB_AXIS_NEGATIVE_Z: bxb_axis = 6;

codes! {
    Option<Axis> {
        BXB_AXIS_NONE = [None],
        BXB_AXIS_X = [Some(Axis::X)],
        BXB_AXIS_Y = [Some(Axis::Y)],
        BXB_AXIS_Z = [Some(Axis::Z)],
        BXB_AXIS_NEGATIVE_X = [Some(Axis::NegativeX)],
        BXB_AXIS_NEGATIVE_Y = [Some(Axis::NegativeY)],
        BXB_AXIS_NEGATIVE_Z = [Some(Axis::NegativeZ)],
    }
}

/// How object space lies round a character. All zeros means that it is not stated.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_axes {
    /// From its feet to its head.
    pub up: bxb_axis,
    /// The way that it faces, along another axis. Left at `BXB_AXIS_NONE`, it is -y when z is up,
    /// and otherwise z.
    pub forward: bxb_axis,
    /// A flag: x, y and z are left-handed.
    pub left_handed: u32,
}

impl From<Option<Axes>> for bxb_axes {
    fn from(axes: Option<Axes>) -> Self {
        Self {
            up: axes.map(Axes::up).to_c(),
            forward: axes.map(Axes::forward).to_c(),
            left_handed: axes.is_some_and(Axes::is_left_handed).into(),
        }
    }
}

impl bxb_axes {
    pub(in crate::ffi) fn to_axes(self) -> Result<Option<Axes>, Error> {
        let (forward, is_left_handed) = (
            Option::from_c(self.forward)?,
            pointers::flag(self.left_handed)?,
        );
        let Some(up) = Option::<Axis>::from_c(self.up)? else {
            return Ok(None);
        };
        let usual = if up.index() == 2 {
            Axes::Z_UP
        } else {
            Axes::Y_UP
        };
        let axes = Axes::new(up, forward.unwrap_or(usual.forward()), is_left_handed);
        axes.map(Some).ok_or(Error::InvalidArgument)
    }
}
