//! Casts and nearest searches that leave out a group.

use super::{
    arguments::*,
    bxb_filter, bxb_tree, bxb_visits,
    cast::{bxb_cast_hit, bxb_cast_mode, bxb_ray, bxb_sweep},
    handle::*,
    output::*,
};
use crate::{
    Error,
    ffi::{
        bxb_status,
        code::Code,
        pointers,
        sized::{self, Growable},
    },
    tree::{CastMode, Search},
};

/// The rows for `bxb_tree_search`. Start from zeros, set `size`, and give one of `rays`, `sweeps`
/// and `points`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_search {
    /// Your `sizeof(bxb_search)`.
    pub size: u32,
    /// For rays and sweeps: which hits each reports.
    pub mode: bxb_cast_mode,
    /// The number of rows.
    pub count: usize,
    /// A ray to cast for each row, or null.
    pub rays: *const bxb_ray,
    /// A box to cast for each row, or null.
    pub sweeps: *const bxb_sweep,
    /// A point (x, y, z) for each row, whose nearest bodies are found, or null.
    pub points: *const f32,
    /// The bytes from one of those to the next, or 0 if they are packed.
    pub stride: usize,
    /// Null to see every body.
    pub filter: *const bxb_filter,
    /// For each row, a group whose bodies it does not find, or 0. Null is all 0.
    pub skipped_groups: *const u64,
    /// For points: the most bodies to find for each.
    pub k: u32,
    /// For points: how far to look, which may be infinite.
    pub max_distance: f32,
}

// SAFETY: `repr(C)`, numbers and raw pointers only, and the size comes first.
unsafe impl Growable for bxb_search {}

/// Casts rays or boxes as `bxb_tree_cast_ray` does, or finds the bodies nearest to points as
/// `bxb_tree_query_nearest` does, with each one's distance as its `t`. Each row can leave out one
/// group, as a shot leaves out its shooter.
///
/// The hits of row `i` are those from `offsets[i]` up to `offsets[i + 1]`, so `offsets` has one
/// element more than there are rows. It is filled even when `hits` is too small, and may be null
/// for a single row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_search(
    tree: *const bxb_tree,
    search: *const bxb_search,
    hits: *mut bxb_cast_hit,
    capacity: usize,
    offsets: *mut usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_batch(tree, |tree| {
            let given = sized::read_required(search)?;
            let (rows, stride, mode) = (given.count, given.stride, CastMode::from_c(given.mode)?);
            let mut search = match [
                given.rays.is_null(),
                given.sweeps.is_null(),
                given.points.is_null(),
            ] {
                // With no rows, any of the three may be null.
                [_, true, true] => Search::rays(strided(given.rays.cast(), rows, stride)?, mode),
                [true, false, true] => {
                    Search::sweeps(strided(given.sweeps.cast(), rows, stride)?, mode)
                }
                [true, true, false] => Search::points(
                    strided(given.points.cast(), rows, stride)?,
                    given.k as usize,
                    given.max_distance,
                ),
                _ => return Err(Error::InvalidArgument),
            };
            search.filter = filter_of(given.filter)?;
            search.skipped_groups = pointers::optional_array(given.skipped_groups, rows)?;
            let mut unread = [0; 2];
            let offsets = if offsets.is_null() && rows == 1 {
                (&mut unread[..]).into()
            } else {
                offsets_of(offsets, rows)?
            };
            filling((hits, capacity, count), visits, |hits| {
                tree.search_into(&search, hits, offsets)
            })
        })
    }
}
