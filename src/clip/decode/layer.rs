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

    /// Decodes from the stored bytes. Each joint of the set `reset` gets its default value, and
    /// then those of the other two sets get their constant tracks and their animated ones.
    #[inline]
    pub(in crate::clip) fn decode_some(
        &self,
        position: Position,
        [reset, constant, animated]: [&[u64]; 3],
        pose: Output<Transform>,
    ) -> Result<(), Error> {
        let tracks = self.tracks(position)?;
        let set = |words| JointSet {
            first_word: 0,
            words,
        };
        dispatch!(self.backend, |simd| {
            let sink = &mut Packed::new(pose);
            some::reset(&tracks, set(reset), sink);
            if !constant.is_empty() {
                some::constants(simd, &tracks, set(constant), sink);
            }
            some::animated(simd, &tracks, set(animated), sink);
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
