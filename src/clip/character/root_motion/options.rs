//! Which motion is taken out of a clip.

use crate::Allocator;
use crate::clip::math::algebra::{Quat, Vec3};
use crate::clip::{Axes, Axis};

/// The ground, when y is up.
const X_AND_Z: [bool; 3] = [true, false, true];

/// Which part of a joint's turning belongs to the character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turning {
    /// Its heading about the up axis: the skeleton's, or else the clip's, or else y.
    #[default]
    AboutUp,
    /// None of it.
    None,
    /// Its heading about the x axis of object space, which is up if no axes are stated.
    AboutX,
    /// The same about y.
    AboutY,
    /// The same about z.
    AboutZ,
    /// All of it.
    All,
}

/// Which motion is taken out of a clip. The default suits a walk.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RootMotionOptions {
    /// Whether the joint's movement along x, y and z of object space is taken.
    pub along: [bool; 3],
    /// Lets x and z in `along`, which are its default, stand for the two axes that are not up. On
    /// by default.
    pub along_ground: bool,
    /// Which of its turning is taken.
    pub turning: Turning,
    /// Loops a clamped clip whose last sample is the first of the next loop. A wrapped clip always
    /// loops.
    pub repeat: bool,
    /// Turns the pose in place so that it starts facing as the rest pose does. By default it faces
    /// as it does in the clip.
    pub face_forward: bool,
    /// For the result.
    pub allocator: Allocator,
}

impl Default for RootMotionOptions {
    fn default() -> Self {
        Self {
            along: X_AND_Z,
            along_ground: true,
            turning: Turning::default(),
            repeat: false,
            face_forward: false,
            allocator: Allocator::default(),
        }
    }
}

/// The options, with their axes named.
#[derive(Clone, Copy)]
pub(super) struct Taken {
    /// 1 on each axis whose movement is taken, and 0 on the others.
    pub along: Vec3<f64>,
    pub turning: Turning,
    /// The index of the axis that is up.
    pub up: usize,
    /// That of the axis which the heading is about. It is the same, unless `turning` names another.
    pub axis: usize,
}

impl Taken {
    /// `stated` are the skeleton's or the clip's axes.
    pub fn new(options: &RootMotionOptions, stated: Option<Axes>) -> Self {
        let named = [Turning::AboutX, Turning::AboutY, Turning::AboutZ];
        let named = named.iter().position(|&it| it == options.turning);
        let up = stated
            .map(|axes| axes.up().index())
            .or(named)
            .unwrap_or(Axis::Y.index());
        let along = match options.along_ground && options.along == X_AND_Z {
            true => [0, 1, 2].map(|axis| axis != up),
            false => options.along,
        };
        Self {
            along: Vec3(along.map(f64::from)),
            turning: options.turning,
            up,
            axis: named.unwrap_or(up),
        }
    }

    /// A turn of `angle` radians about the heading's axis.
    pub fn heading(&self, angle: f64) -> Quat<f64> {
        let mut rotation = [0.0; 4];
        (rotation[self.axis], rotation[3]) = libm::sincos(angle / 2.0);
        Quat(rotation)
    }
}
