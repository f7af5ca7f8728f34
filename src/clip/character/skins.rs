//! The skins that a skeleton holds.

use crate::clip::error::require;
use crate::clip::math::matrix::Matrix;
use crate::clip::raw::is_optional;
use crate::clip::{ClipError, MAX_JOINTS, pose};
use crate::{Allocator, Buffer, Error, Transform};

/// The most matrices in all of a skeleton's skins. A pack can repeat a skin in two bytes, so its
/// size does not bound them.
const MOST_IN_ALL: usize = 1 << 20;

/// What one mesh's vertices are bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Skin<'a> {
    /// It may be empty. In a skeleton, a NUL follows it.
    pub name: &'a str,
    /// The joint of each skinning matrix, in the order that the vertices' indices count in.
    pub joints: &'a [u32],
    /// One for each of `joints`. Left empty, each undoes its joint's rest pose.
    pub inverse_binds: &'a [Matrix],
}

/// Skins, laid end to end.
#[derive(Debug)]
pub(super) struct Skins {
    names: Buffer<u8>,
    joints: Buffer<u32>,
    inverse_binds: Buffer<Matrix>,
    /// Where each skin's name and its matrices end.
    ends: Buffer<[usize; 2]>,
}

impl Skins {
    /// The hierarchy and its rest pose must have been checked.
    pub fn new<'a>(
        skins: impl IntoIterator<Item = Skin<'a>>,
        parents: &[i32],
        rest_pose: &[Transform],
        allocator: Allocator,
    ) -> Result<Self, ClipError> {
        let mut all = Self {
            names: Buffer::new(allocator),
            joints: Buffer::new(allocator),
            inverse_binds: Buffer::new(allocator),
            ends: Buffer::new(allocator),
        };
        let mut at_rest = Buffer::new(allocator);
        for skin in skins {
            check(&skin, parents.len())?;
            require(
                all.joints.len() + skin.joints.len() <= MOST_IN_ALL,
                Error::LimitExceeded,
                "the skins have more than 1,048,576 matrices in all",
            )?;
            all.names.extend_from_slice(skin.name.as_bytes())?;
            all.names.push(0)?;
            all.joints.extend_from_slice(skin.joints)?;
            all.inverse_binds.extend_from_slice(skin.inverse_binds)?;
            for &joint in &skin.joints[skin.inverse_binds.len()..] {
                if at_rest.is_empty() {
                    at_rest.resize(parents.len(), Matrix::default())?;
                    pose::to_object_matrices(rest_pose, parents, &mut at_rest)?;
                }
                let inverse = at_rest[joint as usize].inverse();
                all.inverse_binds
                    .push(inverse.unwrap_or(Matrix::IDENTITY))?;
            }
            all.ends.push([all.names.len(), all.joints.len()])?;
        }
        Ok(all)
    }

    pub fn allocator(&self) -> Allocator {
        self.joints.allocator()
    }

    pub fn get(&self, index: usize) -> Option<Skin<'_>> {
        let [name_end, end] = *self.ends.get(index)?;
        let [name, first] = index
            .checked_sub(1)
            .map_or([0; 2], |before| self.ends[before]);
        Some(Skin {
            name: str::from_utf8(&self.names[name..name_end - 1]).ok()?,
            joints: &self.joints[first..end],
            inverse_binds: &self.inverse_binds[first..end],
        })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Skin<'_>> + Clone {
        (0..self.ends.len()).map(|index| self.get(index).unwrap_or_default())
    }

    /// Those of every skin, one after another.
    #[inline]
    pub fn joints(&self) -> &[u32] {
        &self.joints
    }

    pub fn inverse_binds(&self) -> &[Matrix] {
        &self.inverse_binds
    }
}

/// Fails if a skeleton would give more skinning matrices than it can count.
pub(super) fn check_count(matrices: usize) -> Result<(), ClipError> {
    require(
        matrices <= MAX_JOINTS,
        Error::LimitExceeded,
        "there are more than 65,535 skinning matrices",
    )
}

fn check(skin: &Skin, joints: usize) -> Result<(), ClipError> {
    let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
    check_count(skin.joints.len())?;
    valid(!skin.name.contains('\0'), "a name holds a NUL character")?;
    require(
        skin.joints.iter().all(|&joint| (joint as usize) < joints),
        Error::OutOfRange,
        "the skin names a joint that the skeleton does not have",
    )?;
    valid(
        is_optional(skin.inverse_binds, skin.joints.len()),
        "the inverse binds, when given, need one entry for each of the skin's joints",
    )?;
    match skin.inverse_binds.iter().position(|bind| !bind.is_finite()) {
        Some(slot) => {
            let error = ClipError::new(Error::NotFinite, "its inverse bind is NaN or infinite");
            Err(error.at_joint(skin.joints[slot] as usize))
        }
        None => Ok(()),
    }
}
