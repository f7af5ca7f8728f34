//! Playing a clip. Decoding keeps no state, does not allocate, and costs the same at any time.

mod fields;
#[forbid(unsafe_code)]
mod held;
#[forbid(unsafe_code)]
mod info;
#[forbid(unsafe_code)]
mod joint;
#[forbid(unsafe_code)]
mod layer;
#[forbid(unsafe_code)]
mod markers;
#[forbid(unsafe_code)]
mod open;
#[forbid(unsafe_code)]
mod pose;
#[forbid(unsafe_code)]
mod preload;
#[forbid(unsafe_code)]
mod rotation;
mod rows;
#[forbid(unsafe_code)]
mod scalars;
mod sink;
#[forbid(unsafe_code)]
mod some;
#[forbid(unsafe_code)]
mod three;
#[forbid(unsafe_code)]
mod time;
#[forbid(unsafe_code)]
mod tracks;
#[forbid(unsafe_code)]
mod unpacked;
mod window;

pub(super) use fields::CallerLayout;
pub use fields::PoseLayout;
pub(super) use held::Held;
pub use info::Info;
pub use open::OpenOptions;
pub(super) use rows::evaluate_spline;
pub(super) use some::is_worth_picking;
pub(super) use time::{Position, check_loop_time};
pub use time::{Rounding, SAMPLE_TOLERANCE};
pub(super) use tracks::Tracking;
pub use unpacked::MAX_UNPACKED_BYTES;
pub(super) use unpacked::{Request, Unpacked};

use super::format::Layout;
use super::{Axes, Looping};
use crate::clip::lanes::group_set::GroupSet;
use crate::memory::{Boxed, Output};
use crate::simd::{Backend, dispatch, prefetch};
use crate::{Allocator, Error, Transform};
use tracks::Tracks;

/// A checked clip, ready to decode from any number of threads.
#[derive(Debug)]
pub struct Clip<'a> {
    bytes: Held<'a, u8>,
    rest_pose: Option<Held<'a, Transform>>,
    /// Where a scale may be other than neutral.
    pub(super) scaled: GroupSet,
    /// Where rotations, translations and scales change over time.
    pub(super) animated: [GroupSet; 3],
    /// Where a rotation may lack unit length, as one that is stored in full can.
    pub(super) unnormalized: GroupSet,
    /// The checksum of the stored parents, to match the clip with a skeleton.
    pub(super) parents_hash: Option<u32>,
    /// The same for the names of the scalar tracks.
    pub(super) scalar_names_hash: Option<u32>,
    /// Those names, when the clip's pack holds them for it.
    pub(super) packed_scalar_names: Option<Held<'a, u8>>,
    /// Its own, or its pack's.
    pub(super) axes: Option<Axes>,
    /// Tells one clip's bytes from another's.
    pub(super) checksum: u32,
    backend: Backend,
    pub(super) looping: Looping,
    layout: Layout,
    allocator: Allocator,
    /// When there is one, joints are played from it and not from the bytes.
    pub(super) unpacked: Option<Boxed<Unpacked>>,
}

impl Clip<'_> {
    /// Decodes the pose at `time` seconds into the first [`Info::joint_count`] transforms.
    pub fn decode(
        &self,
        time: f64,
        rounding: Rounding,
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        self.write_pose(time, rounding, pose.into())
    }

    /// Decodes the pose at one sample.
    pub fn decode_sample(&self, sample: usize, pose: &mut [Transform]) -> Result<(), Error> {
        self.decode_samples(sample, 1, pose)
    }

    /// Decodes `count` poses, one after another, starting at sample `first`.
    pub fn decode_samples(
        &self,
        first: usize,
        count: usize,
        poses: &mut [Transform],
    ) -> Result<(), Error> {
        self.write_poses(first, count, poses.into())
    }

    /// Decodes one joint, with the same bits as in a whole pose.
    pub fn decode_joint(
        &self,
        time: f64,
        rounding: Rounding,
        joint: usize,
    ) -> Result<Transform, Error> {
        let mut transform = [Transform::IDENTITY];
        self.write_joint(time, rounding, joint, transform.as_mut_slice().into())?;
        Ok(transform[0])
    }

    /// Decodes into the caller's own structs. With [`PoseLayout::slots`] this also reorders the
    /// joints, or decodes a subset of them. Bytes outside the named fields are left alone.
    pub fn decode_into(
        &self,
        time: f64,
        rounding: Rounding,
        layout: &PoseLayout,
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.write_fields(time, rounding, layout, output.into())
    }

    /// Decodes every scalar track at `time` seconds.
    pub fn decode_scalars(
        &self,
        time: f64,
        rounding: Rounding,
        values: &mut [f32],
    ) -> Result<(), Error> {
        self.write_scalars(time, rounding, values.into())
    }

    /// Decodes `count` rows of every scalar track, starting at sample `first`.
    pub fn decode_scalar_samples(
        &self,
        first: usize,
        count: usize,
        values: &mut [f32],
    ) -> Result<(), Error> {
        self.write_scalar_rows(first, count, values.into())
    }

    /// Decodes one scalar track, with the same bits as when decoding all.
    pub fn decode_scalar(
        &self,
        time: f64,
        rounding: Rounding,
        scalar: usize,
    ) -> Result<f32, Error> {
        if scalar >= self.layout.header.scalars.into() {
            return Err(Error::OutOfRange);
        }
        let position = self.position(time, rounding)?;
        Ok(dispatch!(self.backend, |simd| scalars::decode_one(
            simd,
            &self.bytes,
            &self.layout,
            position,
            scalar
        )))
    }

    /// [`Self::decode`], for memory that may be a C caller's. So are the five below.
    #[inline(always)]
    pub(crate) fn write_pose(
        &self,
        time: f64,
        rounding: Rounding,
        pose: Output<Transform>,
    ) -> Result<(), Error> {
        self.decode_pose_at(self.position(time, rounding)?, pose)
    }

    /// [`Self::decode_joint`].
    #[inline(always)]
    pub(crate) fn write_joint(
        &self,
        time: f64,
        rounding: Rounding,
        joint: usize,
        transform: Output<Transform>,
    ) -> Result<(), Error> {
        if joint >= self.joint_count() {
            return Err(Error::OutOfRange);
        }
        self.decode_joint_at(self.position(time, rounding)?, joint, transform)
    }

    /// [`Self::decode_samples`].
    pub(crate) fn write_poses(
        &self,
        first: usize,
        count: usize,
        poses: Output<Transform>,
    ) -> Result<(), Error> {
        self.for_each_row(first, count, self.joint_count(), poses, |position, pose| {
            self.decode_position(position, pose)
        })
    }

    /// [`Self::decode_into`].
    pub(crate) fn write_fields(
        &self,
        time: f64,
        rounding: Rounding,
        layout: &PoseLayout,
        output: Output<u8>,
    ) -> Result<(), Error> {
        let position = self.position(time, rounding)?;
        if let Some(unpacked) = &self.unpacked {
            let (fields, _) = CallerLayout::new(layout, self.joint_count(), output)?;
            unpacked.write_fields(self.backend, &{ position }, self.joint_count(), fields);
            return Ok(());
        }
        let tracks = &self.tracks(position)?;
        match layout.slots {
            [] => dispatch!(self.backend, |simd| fields::decode_in_order(
                simd, tracks, layout, output
            )),
            _ => dispatch!(self.backend, |simd| fields::decode_to_slots(
                simd, tracks, layout, output
            )),
        }
    }

    /// [`Self::decode_scalars`].
    pub(crate) fn write_scalars(
        &self,
        time: f64,
        rounding: Rounding,
        values: Output<f32>,
    ) -> Result<(), Error> {
        self.decode_scalars_at(self.position(time, rounding)?, values)
    }

    /// [`Self::decode_scalar_samples`].
    pub(crate) fn write_scalar_rows(
        &self,
        first: usize,
        count: usize,
        values: Output<f32>,
    ) -> Result<(), Error> {
        let scalars = self.layout.header.scalars.into();
        self.for_each_row(first, count, scalars, values, |position, row| {
            self.decode_scalars_at(position, row)
        })
    }

    /// A caller that inlined several of these would hold all their frames on the stack.
    #[inline]
    pub(super) fn decode_position(
        &self,
        position: Position,
        pose: Output<Transform>,
    ) -> Result<(), Error> {
        self.decode_pose_at(position, pose)
    }

    #[inline(always)]
    fn decode_pose_at(&self, position: Position, mut pose: Output<Transform>) -> Result<(), Error> {
        let pose = pose
            .part(0, self.joint_count())
            .ok_or(Error::BufferTooSmall)?;
        match &self.unpacked {
            Some(unpacked) => unpacked.write_pose(self.backend, &{ position }, pose),
            None => self.decode_tracks(position, Tracking::All, pose)?,
        }
        Ok(())
    }

    /// Decodes from the stored bytes, into room for just the clip's joints.
    #[inline(always)]
    pub(super) fn decode_tracks(
        &self,
        position: Position,
        which: Tracking,
        pose: Output<Transform>,
    ) -> Result<(), Error> {
        pose::write(self.backend, &self.tracks(position)?, which, pose);
        Ok(())
    }

    fn decode_scalars_at(&self, position: Position, mut values: Output<f32>) -> Result<(), Error> {
        let values = values
            .part(0, self.layout.header.scalars.into())
            .ok_or(Error::BufferTooSmall)?;
        dispatch!(self.backend, |simd| scalars::decode_all(
            simd,
            &self.bytes,
            &self.layout,
            position,
            values
        ));
        Ok(())
    }

    #[inline]
    pub(super) fn joint_at(&self, position: Position, joint: usize) -> Result<Transform, Error> {
        let mut transform = [Transform::IDENTITY];
        self.decode_joint_at(position, joint, transform.as_mut_slice().into())?;
        Ok(transform[0])
    }

    /// Writes straight to its output: a copy would have to wait for the stores of its parts.
    #[inline(always)]
    fn decode_joint_at(
        &self,
        position: Position,
        joint: usize,
        mut transform: Output<Transform>,
    ) -> Result<(), Error> {
        let mut transform = transform.part(0, 1).ok_or(Error::BufferTooSmall)?;
        if let Some(unpacked) = &self.unpacked {
            transform.set(0, unpacked.joint(self.backend, &{ position }, joint));
            return Ok(());
        }
        joint::write(self.backend, &self.tracks(position)?, joint, transform);
        Ok(())
    }

    /// Has `decode` fill one row of `row` elements for each of `count` samples.
    fn for_each_row<T: Copy>(
        &self,
        first: usize,
        count: usize,
        row: usize,
        mut rows: Output<T>,
        mut decode: impl FnMut(Position, Output<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if first.saturating_add(count) > self.layout.header.samples as usize {
            return Err(Error::OutOfRange);
        }
        if rows.len() < count.saturating_mul(row) {
            return Err(Error::BufferTooSmall);
        }
        // Rows of nothing are not decoded, so they need no rest pose either.
        (0..if row == 0 { 0 } else { count }).try_for_each(|index| {
            let room = rows.part(index * row, row).expect("every row fits");
            decode(Position::at_sample(first + index), room)
        })
    }

    #[inline]
    fn joint_count(&self) -> usize {
        self.layout.header.joints.into()
    }

    #[inline(always)]
    fn position(&self, time: f64, rounding: Rounding) -> Result<Position, Error> {
        // Every decode starts here. Asking for all of this struct's cache lines at once makes a
        // cold clip wait for memory once, and not once for each line.
        let handle = std::ptr::from_ref(self).cast::<u8>();
        (0..size_of::<Self>())
            .step_by(64)
            .for_each(|line| prefetch(handle.wrapping_add(line)));
        self.locate(time, rounding)
    }

    /// The same, for a clip that is in the cache.
    #[inline(always)]
    pub(super) fn locate(&self, time: f64, rounding: Rounding) -> Result<Position, Error> {
        let header = &self.layout.header;
        Position::at_time(
            time,
            header.sample_rate,
            header.samples as usize,
            self.looping,
            rounding,
        )
    }

    #[inline]
    pub(super) fn lacks_rest_pose(&self) -> bool {
        self.layout.header.rest_pose.is_some() && self.rest_pose.is_none()
    }

    #[inline(always)]
    fn tracks(&self, position: Position) -> Result<Tracks<'_>, Error> {
        if self.lacks_rest_pose() {
            return Err(Error::RestPose);
        }
        Ok(Tracks {
            bytes: &self.bytes,
            layout: &self.layout,
            rest_pose: self.rest_pose.as_deref(),
            position,
            held: self.layout.held(&self.bytes, position.first),
        })
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.allocator
    }
}
