//! Making, copying and destroying trees.

use super::{bxb_tree, handle::*};
use crate::{
    Error,
    ffi::{
        BXB_ERROR_BUSY,
        boundary::status,
        bxb_allocator, bxb_simd, bxb_status,
        code::{Code, codes},
        pointers,
        sized::{self, Growable},
    },
    tree::{Layout, Options, Tree},
};

/// One of the `BXB_LAYOUT_` values. It changes speed and the order of results, never the results.
pub type bxb_tree_layout = u32;

/// Eight children a node. The default and the fastest; it rebuilds itself as it wears.
pub const BXB_LAYOUT_WIDE: bxb_tree_layout = 0;
/// Two children a node, with rotations that keep near boxes together. Every edit takes
/// logarithmic time, and the tree never rebuilds unless it is told to.
pub const BXB_LAYOUT_BINARY_VOLUME: bxb_tree_layout = 1;
/// As `BXB_LAYOUT_BINARY_VOLUME`, with the classic rotation, which looks only at heights.
pub const BXB_LAYOUT_BINARY_HEIGHT: bxb_tree_layout = 2;

codes! {
    Layout {
        BXB_LAYOUT_WIDE = [Layout::Wide],
        BXB_LAYOUT_BINARY_VOLUME = [Layout::BinaryVolume],
        BXB_LAYOUT_BINARY_HEIGHT = [Layout::BinaryHeight],
    }
}

/// Settings that last for a tree's life.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_tree_options {
    /// Set by `bxb_tree_options_init`.
    pub size: u32,
    /// The default is `BXB_LAYOUT_WIDE`.
    pub layout: bxb_tree_layout,
    /// The default is `BXB_SIMD_AUTO`.
    pub simd: bxb_simd,
    /// How far each stored box reaches past the given one, so that small moves cost almost
    /// nothing. The default of 0 makes every answer exact.
    pub margin: f32,
    /// The default is the process's heap.
    pub allocator: bxb_allocator,
}

// SAFETY: `repr(C)`, numbers and nullable pointers only, and the size comes first.
unsafe impl Growable for bxb_tree_options {}

pub(super) unsafe fn read_options(options: *const bxb_tree_options) -> Result<Options, Error> {
    // SAFETY: the conventions.
    let options = unsafe { sized::read(options) }?;
    Ok(Options {
        layout: Code::from_c(options.layout)?,
        margin: options.margin,
        simd: Code::from_c(options.simd)?,
        // SAFETY: the conventions.
        allocator: unsafe { options.allocator.to_allocator() }?,
    })
}

/// Fills in the defaults. `size` is your `sizeof(bxb_tree_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_options_init(
    options: *mut bxb_tree_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { status(|| sized::init(options, size)) }
}

/// Makes an empty tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_create(
    options: *const bxb_tree_options,
    tree: *mut *mut bxb_tree,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { status(|| publish(tree, || Tree::new(&read_options(options)?))) }
}

/// Makes a copy on the same allocator, with the same ids, which behaves the same from here on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_clone(
    tree: *const bxb_tree,
    copy: *mut *mut bxb_tree,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { read(tree, |tree| publish(copy, || tree.try_clone())) }
}

/// Frees a tree. Inside one of the tree's own callbacks it fails, and the tree lives on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_destroy(tree: *mut bxb_tree) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        if is_busy(tree) {
            return BXB_ERROR_BUSY;
        }
        TreeHandle::destroy(tree.cast())
    }
}

/// Makes room for `bodies` in all, and for the nodes that so many usually need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_reserve(tree: *mut bxb_tree, bodies: usize) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { write(tree, |tree| tree.reserve(bodies)) }
}

/// Removes every body and keeps the memory. Kept pairs end at the next update.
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
