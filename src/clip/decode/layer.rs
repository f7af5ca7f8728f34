//! What evaluating a character needs from a clip.

use super::Clip;
use super::sink::Packed;
use super::some::{self, JointSet};
use super::{Position, scalars};
use crate::clip::format::Header;
use crate::memory::Output;
use crate::simd::dispatch;
use crate::{Error, Transform};

impl Clip<'_> {
    #[inline]
    pub(in crate::clip) fn header(&self) -> &Header {
        &self.layout.header
    }

    /// Tells one clip's bytes from another's.
    #[inline]
    pub(in crate::clip) fn checksum(&self) -> u32 {
        u32::from_le_bytes(
            *self
                .bytes
                .last_chunk()
                .expect("a clip ends in its checksum"),
        )
    }

    /// Writes every joint of the set `written`. Those that are also `wanted` get their values at
    /// `position`, and the others get any.
    #[inline]
    pub(in crate::clip) fn decode_some(
        &self,
        position: Position,
        [written, wanted]: [&[u64]; 2],
        pose: Output<Transform>,
    ) -> Result<(), Error> {
        let tracks = self.tracks(position)?;
        let set = |words| JointSet {
            first_word: 0,
            words,
        };
        dispatch!(self.backend, |simd| {
            let sink = &mut Packed::new(pose);
            some::reset(&tracks, set(written), sink);
            some::decode(simd, &tracks, set(wanted), sink);
        });
        Ok(())
    }

    /// Replaces each of `values` with `value * keep + track * weight`. `weights` has those two for
    /// each track, or once for all.
    pub(in crate::clip) fn mix_scalars(
        &self,
        position: Position,
        weights: &[[f32; 2]],
        values: &mut [f32],
    ) {
        dispatch!(self.backend, |simd| scalars::mix_all(
            simd,
            &self.bytes,
            &self.layout,
            position,
            weights,
            values
        ));
    }
}
