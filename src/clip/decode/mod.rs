//! Playing a clip. Decoding keeps no state, does not allocate, and costs the same at any time.

mod info;
mod joint;
mod open;
mod pose;
mod preload;
mod rotation;
mod scalars;
mod sink;
mod time;
mod tracks;
mod unpack;
mod window;

pub use info::Info;
pub use open::OpenOptions;
pub use sink::PoseLayout;
pub(super) use time::Position;
pub use time::{Rounding, SAMPLE_TOLERANCE};
pub(super) use unpack::evaluate_spline;

use super::Looping;
use super::format::Layout;
use crate::simd::{Backend, dispatch, prefetch};
use crate::{Allocator, Error, Transform};
use open::Held;
use sink::{Packed, Sink, Strided};
use tracks::Tracks;

/// Decoding joints one by one is faster than a pose while no more than this share are wanted.
const FEW_JOINTS: usize = 8;

/// A checked clip, ready to decode from any number of threads.
#[derive(Debug)]
pub struct Clip<'a> {
    bytes: Held<'a, u8>,
    rest_pose: Option<Held<'a, Transform>>,
    backend: Backend,
    looping: Looping,
    layout: Layout,
    allocator: Allocator,
}

impl Clip<'_> {
    /// Decodes the pose at `time` seconds into the first [`Info::joint_count`] transforms.
    pub fn decode(
        &self,
        time: f64,
        rounding: Rounding,
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        self.decode_position(self.position(time, rounding)?, pose)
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
        let joints = self.joint_count();
        self.for_each_row(first, count, joints, poses, |position, pose| {
            self.decode_position(position, pose)
        })
    }

    /// Decodes one joint, with the same bits as in a whole pose.
    pub fn decode_joint(
        &self,
        time: f64,
        rounding: Rounding,
        joint: usize,
    ) -> Result<Transform, Error> {
        if joint >= self.joint_count() {
            return Err(Error::OutOfRange);
        }
        Ok(self.decode_one(&self.tracks(self.position(time, rounding)?)?, joint))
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
        let tracks = self.tracks(self.position(time, rounding)?)?;
        let (mut sink, wanted) = Strided::new(layout, self.joint_count(), output)?;
        if wanted * FEW_JOINTS > self.joint_count() {
            dispatch!(self.backend, |simd| pose::decode(simd, &tracks, sink));
            return Ok(());
        }
        for joint in 0..self.joint_count() {
            if sink.wants(joint) {
                sink.transform(joint, &self.decode_one(&tracks, joint));
            }
        }
        Ok(())
    }

    /// Decodes every scalar track at `time` seconds.
    pub fn decode_scalars(
        &self,
        time: f64,
        rounding: Rounding,
        values: &mut [f32],
    ) -> Result<(), Error> {
        self.decode_scalars_at(self.position(time, rounding)?, values)
    }

    /// Decodes `count` rows of every scalar track, starting at sample `first`.
    pub fn decode_scalar_samples(
        &self,
        first: usize,
        count: usize,
        values: &mut [f32],
    ) -> Result<(), Error> {
        let scalars = self.layout.header.scalars.into();
        self.for_each_row(first, count, scalars, values, |position, row| {
            self.decode_scalars_at(position, row)
        })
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

    #[inline]
    pub(super) fn decode_position(
        &self,
        position: Position,
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        let pose = pose
            .get_mut(..self.joint_count())
            .ok_or(Error::BufferTooSmall)?;
        let tracks = self.tracks(position)?;
        dispatch!(self.backend, |simd| pose::decode(
            simd,
            &tracks,
            Packed::new(pose)
        ));
        Ok(())
    }

    fn decode_scalars_at(&self, position: Position, values: &mut [f32]) -> Result<(), Error> {
        let values = values
            .get_mut(..self.layout.header.scalars.into())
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

    fn decode_one(&self, tracks: &Tracks, joint: usize) -> Transform {
        dispatch!(self.backend, |simd| joint::decode(simd, tracks, joint))
    }

    fn for_each_row<T>(
        &self,
        first: usize,
        count: usize,
        row: usize,
        rows: &mut [T],
        mut decode: impl FnMut(Position, &mut [T]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if first.saturating_add(count) > self.layout.header.samples as usize {
            return Err(Error::OutOfRange);
        }
        let rows = rows
            .get_mut(..count.saturating_mul(row))
            .ok_or(Error::BufferTooSmall)?;
        let mut rows = rows.chunks_mut(row.max(1)).zip(first..);
        rows.try_for_each(|(row, sample)| decode(Position::at_sample(sample), row))
    }

    #[inline]
    fn joint_count(&self) -> usize {
        self.layout.header.joints.into()
    }

    #[inline]
    pub(super) fn position(&self, time: f64, rounding: Rounding) -> Result<Position, Error> {
        // When the clip is not in the cache, its handle's lines then arrive together.
        let handle = std::ptr::from_ref(self).cast::<u8>();
        (0..size_of::<Self>())
            .step_by(64)
            .for_each(|line| prefetch(handle.wrapping_add(line)));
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
    fn tracks(&self, position: Position) -> Result<Tracks<'_>, Error> {
        if self.layout.header.rest_pose.is_some() && self.rest_pose.is_none() {
            return Err(Error::RestPose);
        }
        Ok(Tracks {
            bytes: &self.bytes,
            layout: &self.layout,
            rest_pose: self.rest_pose.as_deref(),
            position,
        })
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.allocator
    }
}
