//! Making, copying and destroying trees.

use super::{bxb_tree, handle::*, jobs::bxb_job_system};
use crate::{
    Error,
    ffi::{
        BXB_ERROR_BUSY,
        boundary::{result_of, status},
        bxb_allocator, bxb_simd, bxb_status,
        code::{Code, codes},
        sized::{self, Growable},
    },
    tree::{Layout, Options, Tree},
};

/// One of the `BXB_LAYOUT_` values. It changes speed and the order of results, never the results.
pub type bxb_tree_layout = u32;

/// Eight children a node. The default and the fastest; it keeps itself in shape.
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
    /// The default is the calling thread.
    pub job_system: bxb_job_system,
}

// SAFETY: `repr(C)`, numbers and nullable pointers only, and the size comes first.
unsafe impl Growable for bxb_tree_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, job_system);
}

pub(super) unsafe fn read_options(options: *const bxb_tree_options) -> Result<Options, Error> {
    // SAFETY: the conventions.
    let options = unsafe { sized::read(options) }?;
    Ok(Options {
        layout: Code::from_c(options.layout)?,
        margin: options.margin,
        simd: Code::from_c(options.simd)?,
        // SAFETY: the conventions.
        allocator: unsafe { options.allocator.to_allocator() }?,
        // SAFETY: the conventions.
        job_system: unsafe { options.job_system.to_job_system() },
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

/// Makes a copy on the same allocator and job system, with the same ids, which behaves the same
/// from here on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_clone(
    tree: *const bxb_tree,
    copy: *mut *mut bxb_tree,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { read(tree, |tree| publish(copy, || tree.try_clone())) }
}

/// Makes `tree` what a clone of `source` would be, at the speed of copying memory. This is the
/// quickest rollback. It keeps its own allocator, SIMD level and job system, and needs memory only if
/// it lacks room, or if only one of the two is wide. Copying a tree onto itself does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_copy_from(
    tree: *mut bxb_tree,
    source: *const bxb_tree,
) -> bxb_status {
    let is_itself = std::ptr::eq(tree, source);
    // SAFETY: the conventions, and the source is read only if it is a different tree.
    unsafe {
        write(tree, |tree| {
            if is_itself {
                return Ok(());
            }
            result_of(read(source, |source| tree.copy_from(source)))
        })
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::{BXB_ERROR_INTERNAL, BXB_OK};
    use std::ptr;

    #[test]
    fn a_tree_that_is_poisoned_during_a_search_stays_busy_until_it_ends() {
        let mut tree = ptr::null_mut();
        // SAFETY: the tree is live until the last line, and the nested calls are a callback's.
        unsafe {
            assert_eq!(bxb_tree_create(ptr::null(), &mut tree), BXB_OK);
            let searched = read_guarded(tree, |_| {
                assert_eq!(read(tree, |_| panic!("a bug")), BXB_ERROR_INTERNAL);
                assert_eq!(write(tree, |_| Ok(())), BXB_ERROR_BUSY);
                assert_eq!(bxb_tree_destroy(tree), BXB_ERROR_BUSY);
                Ok(())
            });
            assert_eq!(searched, BXB_OK);
            assert_eq!(write(tree, |_| Ok(())), BXB_ERROR_INTERNAL);
            assert_eq!(bxb_tree_destroy(tree), BXB_OK);
        }
    }
}
