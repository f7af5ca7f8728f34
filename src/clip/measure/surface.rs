//! The points of each joint whose movement is its error.
//!
//! A point's error is convex in the point, and skinning mixes its joints' results with weights
//! that add up to 1. So a bound on the corners of each joint's box holds for every vertex.

use crate::clip::math::algebra::{Frame, Mat3, Real, Vec3};
use crate::clip::{RawClip, ScaleComposition};
use crate::{Aabb, Allocator, Buffer, Error};

/// A size within this of 1 is 1, but for the rounding of a file's scales.
const UNSCALED: f64 = 1e-3;
/// A joint that shrinks further than to this share of its largest size is being hidden, and its
/// shell shrinks with it. Otherwise that one moment would set the precision of the whole clip.
const SMALLEST_SHARE: f64 = 1.0 / 8.0;

/// One joint's points, in its own space.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Surface {
    /// Three points lie this far along its axes.
    pub shell: f32,
    /// The box round the vertices that it carries.
    pub mesh: Option<Aabb>,
}

/// How a joint's shell distance is meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shell {
    /// In the joint's own space, and in place of its mesh.
    Named(f32),
    /// In the joint's own space, beside its mesh.
    Local(f32),
    /// In object space, beside its mesh.
    Object(f32),
}

impl Shell {
    pub(crate) fn distance(self) -> f32 {
        let (Self::Named(distance) | Self::Local(distance) | Self::Object(distance)) = self;
        distance
    }
}

/// Each joint's surface. `raw` must have been checked, and `order` has parents first.
pub(in crate::clip) fn surfaces(
    raw: &RawClip,
    order: &[usize],
    composition: ScaleComposition,
    shell_of: &dyn Fn(usize) -> Shell,
    allocator: Allocator,
) -> Result<Buffer<Surface>, Error> {
    let joints = 0..raw.joint_count();
    let is_in_object_space = |joint| matches!(shell_of(joint), Shell::Object(_));
    let sizes = match joints.clone().any(is_in_object_space) && is_scaled(raw) {
        true => sizes(raw, order, composition, allocator)?,
        false => Buffer::new(allocator),
    };
    let surfaces = joints.map(|joint| {
        let (shell, mesh) = (shell_of(joint), raw.mesh_boxes.get(joint).copied());
        match (shell, sizes.get(joint)) {
            (Shell::Named(shell), _) => Surface { shell, mesh: None },
            (Shell::Object(distance), Some(size)) => {
                let shell = Some((f64::from(distance) / size) as f32);
                let shell = shell.filter(|it| it.is_normal()).unwrap_or(distance);
                Surface { shell, mesh }
            }
            _ => Surface {
                shell: shell.distance(),
                mesh,
            },
        }
    });
    Buffer::collect(allocator, surfaces)
}

fn is_scaled(raw: &RawClip) -> bool {
    /// Too little to add up to [`UNSCALED`] in a chain of a hundred joints.
    const ROUNDING: f32 = 1e-5;
    let mut factors = raw.poses.iter().flat_map(|transform| transform.scale);
    raw.additive.is_some() || factors.any(|factor| (factor.abs() - 1.0).abs() > ROUNDING)
}

/// How long each joint's shortest axis gets in object space, when it is not hidden.
fn sizes(
    raw: &RawClip,
    order: &[usize],
    composition: ScaleComposition,
    allocator: Allocator,
) -> Result<Buffer<f64>, Error> {
    let (joints, origin) = (raw.joint_count(), Frame::identity(0.0));
    let mut frames = Buffer::filled(allocator, joints, origin)?;
    let mut squares = Buffer::filled(allocator, joints, [f64::INFINITY, 0.0])?;
    for sample in 0..raw.sample_count {
        for &joint in order {
            let parent = usize::try_from(raw.parents[joint]).map_or(&origin, |at| &frames[at]);
            frames[joint] = parent.child(&raw.on_base(sample, joint), composition);
            let axes = frames[joint].axes(composition).0.map(Vec3::length_squared);
            for square in axes.into_iter().filter(|&square| square > 0.0) {
                let [least, most] = squares[joint];
                squares[joint] = [least.min(square), square.max(most)];
            }
        }
    }
    let sizes = squares.iter().map(|[least, most]| {
        let size = least.sqrt().max(most.sqrt() * SMALLEST_SHARE);
        if (size - 1.0).abs() < UNSCALED {
            1.0
        } else {
            size
        }
    });
    Buffer::collect(allocator, sizes)
}

impl Surface {
    /// The square of the furthest that a point moves, when the joint's origin moves by `offset`
    /// and its axes change by `turn`.
    #[inline(always)]
    pub fn squared_error<T: Real>(&self, offset: Vec3<T>, turn: &Mat3<T>) -> T {
        let like = offset.0[0];
        let (shell, mut worst) = (like.constant(self.shell), like.constant(0.0));
        for axis in turn.0 {
            worst = larger(worst, (offset + axis.scaled(shell)).length_squared());
        }
        let Some(mesh) = &self.mesh else {
            return worst;
        };
        let (min, max) = (
            Vec3::constant(like, mesh.min),
            Vec3::constant(like, mesh.max),
        );
        let half = like.constant(0.5);
        let centre = offset + turn.apply((min + max).scaled(half));
        let [x, y, z] = turn.with_columns_scaled((max - min).scaled(half)).0;
        // Two corners lie on each diagonal: |c ± d|² = |c|² + |d|² ± 2·c·d.
        let middle = centre.length_squared();
        for diagonal in [x + y + z, x + y - z, x - y + z, x - y - z] {
            let along = centre.dot(diagonal);
            let along = along.flip_by(along);
            worst = larger(worst, middle + diagonal.length_squared() + (along + along));
        }
        worst
    }

    /// How far from the joint its furthest point is.
    pub fn radius(&self) -> f32 {
        let far = |mesh: Aabb| [0, 1, 2].map(|at| mesh.min[at].abs().max(mesh.max[at].abs()));
        let mesh = self.mesh.map(|mesh| Vec3(far(mesh)).length());
        mesh.map_or(self.shell, |radius| radius.max(self.shell))
    }
}

/// A NaN in `next` is kept.
#[inline(always)]
fn larger<T: Real>(so_far: T, next: T) -> T {
    next.where_below(so_far, so_far, next)
}
