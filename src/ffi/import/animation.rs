//! What an import holds.

use super::imported::{Entry, Imported, start};
use super::{bxb_animation, bxb_import};
use crate::Error;
use crate::ffi::boundary::{Handle, status};
use crate::ffi::clip::{bxb_raw_clip, bxb_skeleton_options};
use crate::ffi::code::Code;
use crate::ffi::sized::{self, Report};
use crate::ffi::{bxb_status, pointers};

impl Entry {
    fn view(&self) -> bxb_animation {
        let animation = &self.animation;
        bxb_animation {
            size: 0,
            joint_count: animation.joint_count() as u32,
            sample_count: animation.sample_count as u32,
            scalar_count: animation.scalar_names.len() as u32,
            sample_rate: animation.sample_rate,
            meters_per_unit: animation.meters_per_unit.unwrap_or(0.0),
            name: start(animation.name.as_bytes()),
            joint_names: start(&self.joint_names),
            parents: start(&animation.parents),
            poses: start(&animation.poses),
            stepped: start(&animation.stepped),
            rest_pose: start(&animation.rest_pose),
            scalar_names: start(&self.scalar_names),
            scalars: start(&animation.scalars),
            stepped_scalars: start(&animation.stepped_scalars),
            reserved: 0,
            skins: start(&self.skins),
            warnings: start(&self.warnings),
            skin_count: self.skins.len() as u32,
            warning_count: self.warnings.len() as u32,
            cuts: start(&animation.cuts),
            scalar_cuts: start(&animation.scalar_cuts),
            mesh_boxes: start(&animation.mesh_boxes),
            sampling_errors: start(&animation.sampling_errors),
            starting_rate: animation.starting_rate,
            precision: animation.precision,
            object_shell: animation.object_shell,
            promise: animation.promise.to_c(),
            between: animation.between.unwrap_or(0.0),
            misses_promise: animation.misses_promise.into(),
            looping: Some(animation.looping).to_c(),
            rest_scalars: start(&animation.rest_scalars),
            scalar_joints: start(&animation.scalar_joints),
            scalar_spans: start(&animation.scalar_spans),
            loop_end: start(&animation.loop_end),
            axes: animation.axes.into(),
            reserved_2: 0,
        }
    }
}

/// The number of animations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_get_count(
    imported: *const bxb_import,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_import` is always a `Handle<Imported>`.
    unsafe {
        Handle::read(imported.cast(), |imported: &Imported| {
            pointers::output(count)?.write(imported.0.len());
            Ok(())
        })
    }
}

/// One animation, in the order of the file. Past the last, `BXB_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_get_animation(
    imported: *const bxb_import,
    index: usize,
    animation: *mut bxb_animation,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_import` is always a `Handle<Imported>`.
    unsafe {
        Handle::read(imported.cast(), |imported: &Imported| {
            let report = Report::required(animation)?;
            report.write(&imported.0.get(index).ok_or(Error::OutOfRange)?.view());
            Ok(())
        })
    }
}

/// Makes a raw clip that points at an imported animation's samples, cuts, mesh and names, and has
/// its promise and axes. `size` is your `sizeof(bxb_raw_clip)`. Set the names to null afterwards to leave
/// them out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_raw_clip_from_animation(
    animation: *const bxb_animation,
    raw: *mut bxb_raw_clip,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe {
        let animation = sized::read_required(animation)?;
        let value = bxb_raw_clip {
            joint_count: animation.joint_count,
            sample_count: animation.sample_count,
            scalar_count: animation.scalar_count,
            sample_rate: animation.sample_rate,
            poses: animation.poses,
            parents: animation.parents,
            stepped: animation.stepped,
            scalars: animation.scalars,
            stepped_scalars: animation.stepped_scalars,
            name: animation.name,
            joint_names: animation.joint_names,
            scalar_names: animation.scalar_names,
            cuts: animation.cuts,
            scalar_cuts: animation.scalar_cuts,
            mesh_boxes: animation.mesh_boxes,
            sampling_errors: animation.sampling_errors,
            object_shell: animation.object_shell,
            promise: animation.promise,
            between: animation.between,
            scalar_spans: animation.scalar_spans,
            loop_end: animation.loop_end,
            axes: animation.axes,
            ..bxb_raw_clip::default()
        };
        sized::init_with(raw, size, &value)
    })
}

/// Makes the options of a skeleton that plays the clips which are imported onto this animation.
/// They point at its rest pose, names, skins and scalar tracks, and have its axes. `size` is your
/// `sizeof(bxb_skeleton_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_options_from_animation(
    animation: *const bxb_animation,
    options: *mut bxb_skeleton_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe {
        let animation = sized::read_required(animation)?;
        let value = bxb_skeleton_options {
            rest_pose: animation.rest_pose,
            joint_names: animation.joint_names,
            skins: animation.skins,
            skin_count: animation.skin_count as usize,
            scalar_count: animation.scalar_count as usize,
            scalar_names: animation.scalar_names,
            rest_scalars: animation.rest_scalars,
            scalar_joints: animation.scalar_joints,
            axes: animation.axes,
            ..bxb_skeleton_options::default()
        };
        sized::init_with(options, size, &value)
    })
}
