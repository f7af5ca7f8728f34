//! Adding, moving, changing and removing bodies.

use super::{arguments::*, bxb_filter, bxb_id, bxb_tree, handle::*};
use crate::{
    Error,
    ffi::{bxb_box, bxb_status, pointers},
    tree::{Aabb, Id, NewBodies, Strided},
};
use std::ptr;

unsafe fn new_bodies(
    boxes: Strided<'_, Aabb>,
    user_data: *const u64,
    filters: *const bxb_filter,
    is_static: *const u8,
) -> Result<NewBodies<'_>, Error> {
    let count = boxes.len();
    // SAFETY: the conventions.
    unsafe {
        Ok(NewBodies {
            boxes,
            user_data: pointers::optional_array(user_data, count)?,
            filters: pointers::optional_array(filters.cast(), count)?,
            is_static: pointers::flags(pointers::optional_array(is_static, count)?)?,
        })
    }
}

/// Adds a body that is not static and has the default filter. A new body is marked as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_insert(
    tree: *mut bxb_tree,
    bounds: *const bxb_box,
    user_data: u64,
    id: *mut bxb_id,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_insert_with(tree, bounds, user_data, ptr::null(), 0, id) }
}

/// Adds a body. A null `filter` is the default. Static bodies never pair with each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_insert_with(
    tree: *mut bxb_tree,
    bounds: *const bxb_box,
    user_data: u64,
    filter: *const bxb_filter,
    is_static: u32,
    id: *mut bxb_id,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let (id, is_static) = (pointers::output(id)?, pointers::flag(is_static)?);
            let filter = filter_of(filter)?.copied().unwrap_or_default();
            id.write(
                tree.insert_with(value(bounds)?, user_data, filter, is_static)?
                    .0,
            );
            Ok(())
        })
    }
}

/// Adds `count` bodies in order, and writes their ids. `stride` is that of `boxes`. `user_data`,
/// `filters` and `is_static` are packed arrays, or null for 0, the default filter and 0. A large
/// batch rebuilds a wide tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_insert_batch(
    tree: *mut bxb_tree,
    boxes: *const bxb_box,
    count: usize,
    stride: usize,
    user_data: *const u64,
    filters: *const bxb_filter,
    is_static: *const u8,
    ids: *mut bxb_id,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let boxes = strided(boxes.cast(), count, stride)?;
            let bodies = new_bodies(boxes, user_data, filters, is_static)?;
            tree.insert_batch(&bodies, results(ids, count)?)
        })
    }
}

/// As `bxb_tree_insert_batch`, but it always rebuilds the whole tree, in any layout. This is the
/// fastest way to load a scene. Bodies that are already there stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_build(
    tree: *mut bxb_tree,
    boxes: *const bxb_box,
    count: usize,
    stride: usize,
    user_data: *const u64,
    filters: *const bxb_filter,
    is_static: *const u8,
    ids: *mut bxb_id,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let boxes = strided(boxes.cast(), count, stride)?;
            let bodies = new_bodies(boxes, user_data, filters, is_static)?;
            tree.build(&bodies, results(ids, count)?)
        })
    }
}

/// Gives a body a new box. `displacement` (x, y, z, or null) stretches the stored box along the
/// expected motion.
///
/// With a margin, nothing happens while the box stays inside the stored one, unless that has become
/// several margins too large. Otherwise the body is marked as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_move(
    tree: *mut bxb_tree,
    id: bxb_id,
    bounds: *const bxb_box,
    displacement: *const f32,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.move_body(Id(id), value(bounds)?, optional(displacement.cast())?)
        })
    }
}

/// Moves `count` different bodies, much faster than one by one. `displacements` holds x, y and z
/// for each, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_move_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    boxes: *const bxb_box,
    box_stride: usize,
    displacements: *const f32,
    displacement_stride: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let boxes = strided(boxes.cast(), count, box_stride)?;
            let given = if displacements.is_null() { 0 } else { count };
            let displacements = strided(displacements.cast(), given, displacement_stride)?;
            tree.move_batch(values(ids, count)?, boxes, displacements)
        })
    }
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_remove(tree: *mut bxb_tree, id: bxb_id) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.remove(Id(id))) }
}

/// Removes `count` different bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_remove_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.remove_batch(values(ids, count)?)) }
}

/// Changes a body's user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_user_data(
    tree: *mut bxb_tree,
    id: bxb_id,
    user_data: u64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_set_user_data_batch(tree, &id, 1, &user_data) }
}

/// Changes the user data of `count` different bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_user_data_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    user_data: *const u64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.set_user_data(values(ids, count)?, pointers::array(user_data, count)?)
        })
    }
}

/// Changes a body's filter, and marks it as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_filter(
    tree: *mut bxb_tree,
    id: bxb_id,
    filter: *const bxb_filter,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_set_filter_batch(tree, &id, 1, filter) }
}

/// Changes the filters of `count` different bodies, and marks them as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_filter_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    filters: *const bxb_filter,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.set_filters(values(ids, count)?, values(filters, count)?)
        })
    }
}

/// Makes a body static or not, and marks it as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_static(
    tree: *mut bxb_tree,
    id: bxb_id,
    is_static: u32,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.set_static(&[Id(id)], &[pointers::flag(is_static)?])
        })
    }
}

/// Makes each of `count` different bodies static or not, and marks them as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_static_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    is_static: *const u8,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.set_static(
                values(ids, count)?,
                pointers::flags(pointers::array(is_static, count)?)?,
            )
        })
    }
}

/// Marks a body as moved, so that the next search for moved pairs reports its pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_touch(tree: *mut bxb_tree, id: bxb_id) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_touch_batch(tree, &id, 1) }
}

/// Marks `count` different bodies as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_touch_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.touch(values(ids, count)?)) }
}
