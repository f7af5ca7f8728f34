//! How far a loop carries its roots, as [`super::Section::Travel`] stores it.

use super::reader::{bytes_at, floats_at};
use crate::clip::math::algebra::{Local, Quat, Vec3};
use crate::{Buffer, Error, Transform};

/// A joint, a rotation and a translation.
const ENTRY_BYTES: usize = 2 + 4 * 7;

/// An entry for each joint that ends a loop elsewhere than it starts, in the order of the joints.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Travel<'a>(pub &'a [u8]);

impl Travel<'_> {
    /// `first` is the clip's first pose, and `end` the one at which the next loop starts.
    pub fn write(
        out: &mut Buffer<u8>,
        first: &[Transform],
        end: &[Transform],
    ) -> Result<(), Error> {
        for (joint, (first, end)) in (0u16..=u16::MAX).zip(first.iter().zip(end)) {
            if (first.rotation, first.translation) == (end.rotation, end.translation) {
                continue;
            }
            let [first, end] = [first, end].map(Local::<f64>::from);
            let step = Local {
                rotation: (end.rotation * first.rotation.conjugate()).normalized(),
                translation: end.translation - first.translation,
                ..first
            };
            out.extend_from_slice(&joint.to_le_bytes())?;
            for value in &step.rounded().to_array()[..7] {
                out.extend_from_slice(&value.to_le_bytes())?;
            }
        }
        Ok(())
    }

    pub fn is_valid(self, joints: u16) -> bool {
        let (entries, rest) = self.0.as_chunks();
        rest.is_empty() && (entries.iter().map(joint_of).chain([joints])).is_sorted_by(|a, b| a < b)
    }

    /// Takes a joint from the first sample to the start of the next loop.
    pub fn carry(self, joint: usize, mut first: Local<f64>) -> Local<f64> {
        let entries = self.0.as_chunks().0;
        if let Ok(at) = entries.binary_search_by_key(&joint, |it| joint_of(it).into()) {
            first.rotation = Quat(floats_at(&entries[at], 2).map(f64::from)) * first.rotation;
            first.translation =
                first.translation + Vec3(floats_at(&entries[at], 18).map(f64::from));
        }
        first
    }
}

fn joint_of(entry: &[u8; ENTRY_BYTES]) -> u16 {
    u16::from_le_bytes(*bytes_at(entry, 0))
}
