//! Snapshots of trees.

use super::{bxb_tree, bxb_tree_options, handle::*, lifetime::read_options};
use crate::ffi::c_types::c_void;
use crate::{
    Error,
    ffi::{
        bxb_diagnostic, bxb_status,
        diagnostic::{Diagnose, diagnosed},
        pointers,
    },
    tree::{SnapshotError, Tree},
};

/// The size of the snapshot that the tree would give now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_snapshot_size(
    tree: *const bxb_tree,
    byte_count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            pointers::output(byte_count)?.write(tree.snapshot_size());
            Ok(())
        })
    }
}

/// Writes the whole tree, kept pairs and events included, without allocating. The bytes are the
/// same on every platform and SIMD level, and every later version can load them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_snapshot(
    tree: *const bxb_tree,
    bytes: *mut c_void,
    capacity: usize,
    byte_count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            let mut bytes = pointers::output_array(bytes.cast(), capacity)?;
            let size = *pointers::output(byte_count)?.write(tree.snapshot_size());
            let mut bytes = bytes.part(0, size).ok_or(Error::BufferTooSmall)?;
            // The tree takes a slice, which must be initialised.
            tree.write_snapshot(bytes.fill(std::iter::repeat(0)))
                .map(drop)
        })
    }
}

/// Makes a tree from a snapshot, which is checked in full: any bytes are safe to pass. The layout
/// and the margin are the snapshot's, and the rest comes from the options.
///
/// Within one version of the library, the tree has the same ids, order of results and snapshots as
/// the original, after the same edits too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_load(
    bytes: *const c_void,
    byte_count: usize,
    options: *const bxb_tree_options,
    tree: *mut *mut bxb_tree,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { bxb_tree_load_with(bytes, byte_count, options, tree, std::ptr::null_mut()) }
}

/// As `bxb_tree_load`, with a diagnostic that says what is wrong with a refused snapshot. It refuses
/// the same bytes as `bxb_tree_restore`, so it can explain that call's failure too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_load_with(
    bytes: *const c_void,
    byte_count: usize,
    options: *const bxb_tree_options,
    tree: *mut *mut bxb_tree,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), SnapshotError> {
            let (bytes, options) = (
                pointers::array(bytes.cast(), byte_count)?,
                read_options(options)?,
            );
            publish(tree, || Tree::from_snapshot_with(bytes, &options))
        })
    }
}

impl Diagnose for SnapshotError {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        self.kind.locate(diagnostic);
    }
}

/// As `bxb_tree_load`, into a tree that exists, which keeps its SIMD level, allocator and job
/// system. Ids that were given out after the snapshot will be given out again, so forget them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_restore(
    tree: *mut bxb_tree,
    bytes: *const c_void,
    byte_count: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.restore(pointers::array(bytes.cast(), byte_count)?)
        })
    }
}
