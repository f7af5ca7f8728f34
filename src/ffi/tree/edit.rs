//! Changing trees: one body, many bodies, or all of them.

use super::{arguments::*, bxb_filter, bxb_id, bxb_tree, handle::*};
use crate::{
    Error,
    ffi::{bxb_box, bxb_status, pointers},
    tree::{Aabb, Id, NewBodies, Tree},
};
use std::ptr;

/// One byte for each flag.
fn flags_of<'a>(tree: &Tree, bytes: &'a [u8]) -> Result<&'a [bool], Error> {
    tree.check_each_row(bytes, |&byte| pointers::flag(byte.into()).map(drop))?;
    pointers::flags(bytes)
}

unsafe fn new_bodies<'a>(
    tree: &Tree,
    (boxes, count, stride): (*const bxb_box, usize, usize),
    user_data: *const u64,
    filters: *const bxb_filter,
    is_static: *const u8,
) -> Result<NewBodies<'a>, Error> {
    // SAFETY: the conventions.
    unsafe {
        let boxes = strided(boxes.cast::<Aabb>(), count, stride)?;
        Ok(NewBodies {
            user_data: pointers::optional_array(user_data, count)?,
            filters: pointers::optional_array(filters.cast(), count)?,
            is_static: flags_of(tree, pointers::optional_array(is_static, count)?)?,
            ..NewBodies::new(boxes)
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
/// batch rebuilds a wide tree, and one that lies apart from most bodies goes in as one subtree.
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
        bxb_tree_insert_batch_with(
            tree,
            boxes,
            count,
            stride,
            user_data,
            filters,
            is_static,
            ptr::null(),
            ptr::null(),
            ids,
        )
    }
}

/// As `bxb_tree_insert_batch`. Each of `margins` is used for its box in place of the tree's
/// margin, and is not remembered: pass it with each move too. `groups` are as in
/// `bxb_tree_set_group`. Either may be null. A large batch into a wide tree is as quick as
/// `bxb_tree_build`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_insert_batch_with(
    tree: *mut bxb_tree,
    boxes: *const bxb_box,
    count: usize,
    stride: usize,
    user_data: *const u64,
    filters: *const bxb_filter,
    is_static: *const u8,
    margins: *const f32,
    groups: *const u64,
    ids: *mut bxb_id,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write_batch(tree, |tree| {
            let bodies = NewBodies {
                margins: pointers::optional_array(margins, count)?,
                groups: pointers::optional_array(groups, count)?,
                ..new_bodies(tree, (boxes, count, stride), user_data, filters, is_static)?
            };
            tree.add_many(&bodies, results(ids, count)?, false)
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
        write_batch(tree, |tree| {
            let bodies = new_bodies(tree, (boxes, count, stride), user_data, filters, is_static)?;
            tree.add_many(&bodies, results(ids, count)?, true)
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
    unsafe { write_batch(tree, |tree| tree.remove_batch(values(ids, count)?)) }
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
        write_batch(tree, |tree| {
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
        write_batch(tree, |tree| {
            tree.set_filters(values(ids, count)?, values(filters, count)?)
        })
    }
}

/// Puts a body into a group, and marks it as moved. Two bodies with the same group never pair, in
/// one tree or between two, unless that group is 0, which is the default. Give the colliders of
/// one rigid body its address or its number plus one. Only `bxb_tree_search` can leave a group
/// out of a search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_group(
    tree: *mut bxb_tree,
    id: bxb_id,
    group: u64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_set_group_batch(tree, &id, 1, &group) }
}

/// Changes the groups of `count` different bodies, and marks them as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_set_group_batch(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    groups: *const u64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write_batch(tree, |tree| {
            tree.set_groups(values(ids, count)?, pointers::array(groups, count)?)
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
        write_batch(tree, |tree| {
            let is_static = flags_of(tree, pointers::array(is_static, count)?)?;
            tree.set_static(values(ids, count)?, is_static)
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
    unsafe { write_batch(tree, |tree| tree.touch(values(ids, count)?)) }
}

/// Makes room for `bodies` in all, and for the nodes that so many usually need. The tree never
/// gives this room back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_reserve(tree: *mut bxb_tree, bodies: usize) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.reserve(bodies)) }
}

/// Removes every body, and keeps the memory for the next ones. Kept pairs end at the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_clear(tree: *mut bxb_tree) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.clear();
            Ok(())
        })
    }
}

/// Rebuilds the nodes from scratch, which changes speed and the order of results and nothing else.
/// A tree stays fast without it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_optimize(tree: *mut bxb_tree) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.optimize()) }
}

/// Subtracts `origin` (x, y, z) from every box, rounding outward. A box that had to be rounded has
/// grown, so it is marked as moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_shift_origin(
    tree: *mut bxb_tree,
    origin: *const f64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.shift_origin(*pointers::input(origin.cast())?)
        })
    }
}
