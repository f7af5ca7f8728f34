//! Boxes that hold a character over a span of time, so that it need not be decoded to be culled.

mod interval;
mod motion;
mod options;
mod rounding;
mod transform_box;

pub use options::BoundsOptions;
pub use transform_box::{transform_box, transform_box_by_matrix};

use super::error::require;
use super::forest::Forest;
use super::raw::{Role, check_transforms};
use super::{Clip, ClipError, Looping, RootMotion};
use crate::{Aabb, Buffer, Error, Transform};
use interval::Enclosure;

/// A clip's object-space boxes over time. It does not refer to the clip once it is made.
///
/// A box holds every joint's sphere at every time in its span: between samples, across a loop's
/// seam, on stepped tracks, at cuts and under every [`super::Rounding`]. A blend of two clips is not
/// guaranteed to stay inside their boxes.
#[derive(Debug)]
pub struct ClipBounds {
    /// A segment tree: entry `i` holds entries `2i` and `2i + 1`, and the second half has one box
    /// for each interval between two samples, both samples included.
    boxes: Buffer<Aabb>,
    sample_rate: f64,
    looping: Looping,
}

impl ClipBounds {
    /// Decodes the whole clip. Each joint has a parent, and a radius in object space that its
    /// scale does not change. The clip's rest pose, looping and scale composition all apply.
    pub fn new(
        clip: &Clip,
        parents: &[i32],
        radii: &[f32],
        options: &BoundsOptions,
    ) -> Result<Self, ClipError> {
        let forest = check(clip, parents, radii, options.additive_base)?;
        require(
            options.root_motion.is_none_or(|motion| motion.is_of(clip)),
            Error::InvalidArgument,
            "the root motion was not made from this clip",
        )?;
        let info = clip.info();
        let intervals = info.looping.intervals(info.sample_count).max(1);
        let mut boxes = Buffer::filled(options.allocator, 2 * intervals, Aabb::default())?;
        if info.joint_count > 0 {
            Enclosure::new(clip, forest, radii, options)?.fill(&mut boxes[intervals..])?;
        }
        for index in (1..intervals).rev() {
            boxes[index] = boxes[2 * index].union(&boxes[2 * index + 1]);
        }
        Ok(Self {
            boxes,
            sample_rate: info.sample_rate,
            looping: match options.root_motion.is_some_and(RootMotion::loops) {
                true => Looping::Wrap,
                false => info.looping,
            },
        })
    }

    /// The box from `start` to `end` seconds, both included. They may be infinite. This takes time
    /// logarithmic in the clip's length, and does not allocate.
    pub fn over(&self, start: f64, end: f64) -> Result<Aabb, Error> {
        /// Past this many samples from zero, a time no longer tells neighbouring samples apart.
        const FAR: f64 = (1u64 << 52) as f64;
        if start.is_nan() || end.is_nan() {
            return Err(Error::NotFinite);
        }
        if start > end {
            return Err(Error::InvalidArgument);
        }
        // The decoder multiplies in the same way, and whatever it then rounds to is an end of the
        // interval that the time is in.
        let intervals = self.boxes.len() as i64 / 2;
        let (start, end) = (start * self.sample_rate, end * self.sample_rate);
        let first = libm::floor(start.clamp(-FAR, FAR)) as i64;
        let last = (libm::ceil(end.clamp(-FAR, FAR)) as i64 - 1).max(first);
        Ok(match self.looping {
            Looping::Clamp => {
                self.range(first.clamp(0, intervals - 1), last.clamp(0, intervals - 1))
            }
            Looping::Wrap if last - first >= intervals || start <= -FAR || end >= FAR => {
                self.boxes[1]
            }
            Looping::Wrap => match (first.rem_euclid(intervals), last.rem_euclid(intervals)) {
                (first, last) if first <= last => self.range(first, last),
                (first, last) => self.range(first, intervals - 1).union(&self.range(0, last)),
            },
        })
    }

    fn range(&self, first: i64, last: i64) -> Aabb {
        let leaves = self.boxes.len() / 2;
        let (mut low, mut high) = (leaves + first as usize, leaves + last as usize + 1);
        let mut bounds = self.boxes[low];
        while low < high {
            if low % 2 == 1 {
                bounds = bounds.union(&self.boxes[low]);
            }
            if high % 2 == 1 {
                bounds = bounds.union(&self.boxes[high - 1]);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        bounds
    }
}

fn check<'a>(
    clip: &Clip,
    parents: &'a [i32],
    radii: &[f32],
    base: &[Transform],
) -> Result<Forest<'a>, ClipError> {
    let info = clip.info();
    let joints = info.joint_count;
    require(
        parents.len() == joints,
        Error::InvalidParents,
        "there must be one parent for each of the clip's joints",
    )?;
    if let Some(joint) = clip.parents().and_then(|stored| {
        stored
            .zip(parents)
            .position(|(stored, &given)| stored != given)
    }) {
        return Err(ClipError::new(
            Error::InvalidParents,
            "its parent is not the one that the clip stores",
        )
        .at_joint(joint));
    }
    require(
        radii.len() == joints,
        Error::InvalidArgument,
        "there must be one radius for each of the clip's joints",
    )?;
    if let Some(joint) = radii
        .iter()
        .position(|radius| !(0.0..f32::INFINITY).contains(radius))
    {
        return Err(ClipError::new(
            Error::InvalidArgument,
            "its radius is negative or not finite",
        )
        .at_joint(joint));
    }
    let fits = match info.additive {
        Some(_) => {
            base.len() == joints || base.len() as u64 == joints as u64 * info.sample_count as u64
        }
        None => base.is_empty(),
    };
    require(
        fits,
        Error::InvalidArgument,
        "an additive clip, and no other, needs a base of one pose or of one for each sample",
    )?;
    check_transforms(base, joints, Role::AdditiveBase)?;
    Forest::new(parents)
}
