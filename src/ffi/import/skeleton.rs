//! A caller's `bxb_animation`, read as a skeleton to map onto.

use super::bxb_animation;
use crate::ffi::{pointers, sized};
use crate::import::{Animation, Skin};
use crate::{Error, Transform, clip::pose::Matrix};

/// # Safety
/// The struct and the arrays that it points to must follow the conventions.
pub(super) unsafe fn read(skeleton: *const bxb_animation) -> Result<Animation, Error> {
    // SAFETY: the caller's contract. C's transforms, boxes and matrices are laid out as Rust's.
    unsafe {
        let given = sized::read_required(skeleton)?;
        let joints = given.joint_count as usize;
        let names = pointers::array(given.joint_names, joints)?.iter();
        let names = names.map(|&name| pointers::text(name).map(str::to_owned));
        let mut skeleton = Animation::from_skeleton(
            names.collect::<Result<_, _>>()?,
            pointers::array(given.parents, joints)?.to_vec(),
            pointers::array(given.rest_pose.cast::<Transform>(), joints)?.to_vec(),
        );
        skeleton.meters_per_unit = Some(given.meters_per_unit).filter(|&unit| unit != 0.0);
        skeleton.mesh_boxes = pointers::optional_array(given.mesh_boxes.cast(), joints)?.to_vec();
        for skin in pointers::array(given.skins, given.skin_count as usize)? {
            let binds = skin.inverse_binds.cast::<Matrix>();
            let bind_count = if binds.is_null() { 0 } else { skin.joint_count };
            skeleton.skins.push(Skin {
                name: pointers::text(skin.name)?.to_owned(),
                joints: pointers::array(skin.joints, skin.joint_count)?.to_vec(),
                inverse_binds: pointers::array(binds, bind_count)?.to_vec(),
            });
        }
        Ok(skeleton)
    }
}
