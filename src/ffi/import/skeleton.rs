//! A caller's `bxb_animation`, read as a skeleton to map onto.

use super::bxb_animation;
use crate::ffi::c_types::c_char;
use crate::ffi::{pointers, sized};
use crate::import::Animation;
use crate::{Error, Transform};

/// # Safety
/// The array must follow the conventions.
pub(super) unsafe fn texts(
    texts: *const *const c_char,
    count: usize,
) -> Result<Vec<String>, Error> {
    // SAFETY: the caller's contract.
    unsafe {
        let texts = pointers::array(texts, count)?.iter();
        texts
            .map(|&text| pointers::text(text).map(str::to_owned))
            .collect()
    }
}

/// # Safety
/// The struct and the arrays that it points to must follow the conventions.
pub(super) unsafe fn read(skeleton: *const bxb_animation) -> Result<Animation, Error> {
    // SAFETY: the caller's contract. C's transforms, boxes and matrices are laid out as Rust's.
    unsafe {
        let given = sized::read_required(skeleton)?;
        let joints = given.joint_count as usize;
        let mut skeleton = Animation::from_skeleton(
            texts(given.joint_names, joints)?,
            pointers::array(given.parents, joints)?.to_vec(),
            pointers::array(given.rest_pose.cast::<Transform>(), joints)?.to_vec(),
        );
        skeleton.meters_per_unit = Some(given.meters_per_unit).filter(|&unit| unit != 0.0);
        skeleton.mesh_boxes = pointers::optional_array(given.mesh_boxes.cast(), joints)?.to_vec();
        for skin in pointers::array(given.skins, given.skin_count as usize)? {
            skeleton.skins.push(skin.to_skin()?.into());
        }
        skeleton.rest_scalars =
            pointers::optional_array(given.rest_scalars, given.scalar_count as usize)?.to_vec();
        let tracks = skeleton.rest_scalars.len();
        skeleton.scalar_names = texts(given.scalar_names, tracks)?;
        skeleton.scalar_joints = pointers::optional_array(given.scalar_joints, tracks)?.to_vec();
        skeleton.axes = given.axes.to_axes()?;
        if !given.name.is_null() {
            skeleton.name = pointers::text(given.name)?.to_owned();
        }
        if given.precision > 0.0 && given.object_shell > 0.0 {
            (skeleton.precision, skeleton.object_shell) = (given.precision, given.object_shell);
        }
        Ok(skeleton)
    }
}
