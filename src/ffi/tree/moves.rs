//! Moving bodies.

use super::{arguments::*, bxb_id, bxb_tree, handle::*};
use crate::{
    ffi::{bxb_box, bxb_status, pointers},
    tree::{Id, Moves},
};
use std::ptr;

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
    unsafe { bxb_tree_move_with(tree, id, bounds, displacement, ptr::null(), ptr::null_mut()) }
}

/// As `bxb_tree_move`. `margin` is used for this move in place of the tree's. `replaced` gets 1 if
/// the stored box was replaced, and so the body marked, and 0 if nothing happened. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_move_with(
    tree: *mut bxb_tree,
    id: bxb_id,
    bounds: *const bxb_box,
    displacement: *const f32,
    margin: *const f32,
    replaced: *mut u32,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let (replaced, margin) = (
                pointers::optional_output(replaced)?,
                optional(margin)?.copied(),
            );
            let is_replaced = tree.move_body_with(
                Id(id),
                value(bounds)?,
                optional(displacement.cast())?,
                margin,
            )?;
            if let Some(replaced) = replaced {
                replaced.write(is_replaced.into());
            }
            Ok(())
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
        bxb_tree_move_batch_with(
            tree,
            ids,
            count,
            boxes,
            box_stride,
            displacements,
            displacement_stride,
            ptr::null(),
            ptr::null_mut(),
        )
    }
}

/// As `bxb_tree_move_batch`, with packed arrays of what `bxb_tree_move_with` takes and gives. Either
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_move_batch_with(
    tree: *mut bxb_tree,
    ids: *const bxb_id,
    count: usize,
    boxes: *const bxb_box,
    box_stride: usize,
    displacements: *const f32,
    displacement_stride: usize,
    margins: *const f32,
    replaced: *mut u8,
) -> bxb_status {
    let count_unless = |is_null: bool| if is_null { 0 } else { count };
    // SAFETY: the conventions, and a `bool` is written as the byte 0 or 1.
    unsafe {
        write_batch(tree, |tree| {
            let moves = Moves {
                boxes: strided(boxes.cast(), count, box_stride)?,
                displacements: strided(
                    displacements.cast(),
                    count_unless(displacements.is_null()),
                    displacement_stride,
                )?,
                ids: values(ids, count)?,
                margins: pointers::optional_array(margins, count)?,
            };
            let replaced =
                pointers::output_array(replaced.cast(), count_unless(replaced.is_null()))?;
            tree.move_batch_into(&moves, replaced)
        })
    }
}
