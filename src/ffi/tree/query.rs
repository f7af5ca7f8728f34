//! Searches in a region and around a point.

use super::{arguments::*, bxb_filter, bxb_id, bxb_tree, bxb_visits, handle::*, output::*};
use crate::ffi::c_types::c_void;
use crate::{
    Error,
    ffi::{bxb_box, bxb_status, callback::flow},
    float_traps::Host,
    tree::{Hit, Neighbor, Plane, Region},
};

/// A body that a query found.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_hit {
    /// Its id.
    pub id: bxb_id,
    /// Its user data.
    pub user_data: u64,
}

/// A half-space: the points `p` with `dot(normal, p) + offset >= 0`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_plane {
    /// Points inward. It need not have length 1.
    pub normal: [f32; 3],
    /// The plane's value at the origin.
    pub offset: f32,
}

/// A body near a point.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_neighbor {
    /// Its id.
    pub id: bxb_id,
    /// Its user data.
    pub user_data: u64,
    /// From the point to its stored box: 0 if the point is in it.
    pub distance: f32,
    /// Zero.
    pub reserved: u32,
}

/// Takes one hit, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
pub type bxb_hit_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, hit: *const bxb_hit) -> u32>;

mirrors! {
    bxb_hit = Hit;
    bxb_plane = Plane;
    bxb_neighbor = Neighbor;
}

#[inline(always)]
unsafe fn query<'a>(
    tree: *const bxb_tree,
    region: impl FnOnce() -> Result<Region<'a>, Error>,
    filter: *const bxb_filter,
    output: (*mut bxb_hit, usize, *mut usize),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            filling(output, visits, |hits| {
                tree.query_into(&region()?, filter_of(filter)?, hits)
            })
        })
    }
}

#[inline(always)]
unsafe fn query_each<'a>(
    tree: *const bxb_tree,
    region: impl FnOnce() -> Result<Region<'a>, Error>,
    filter: *const bxb_filter,
    (callback, context): (bxb_hit_callback, *mut c_void),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_guarded_on_demand(tree, |tree, guard| {
            let callback = callback.ok_or(Error::NullPointer)?;
            let host = Host::current();
            let visit = |hit: Hit| {
                guard.enter();
                flow(host.call(|| callback(context, (&raw const hit).cast())))
            };
            reporting(visits, || {
                tree.query_each(&region()?, filter_of(filter)?, visit)
            })
        })
    }
}

/// Finds the bodies that overlap a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_box(
    tree: *const bxb_tree,
    bounds: *const bxb_box,
    filter: *const bxb_filter,
    hits: *mut bxb_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || value(bounds).map(|bounds| Region::Box(*bounds));
        query(tree, region, filter, (hits, capacity, count), visits)
    }
}

/// As `bxb_tree_query_box`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_box_each(
    tree: *const bxb_tree,
    bounds: *const bxb_box,
    filter: *const bxb_filter,
    callback: bxb_hit_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || value(bounds).map(|bounds| Region::Box(*bounds));
        query_each(tree, region, filter, (callback, context), visits)
    }
}

/// Finds the bodies that contain a point (x, y, z).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_point(
    tree: *const bxb_tree,
    point: *const f32,
    filter: *const bxb_filter,
    hits: *mut bxb_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || vector(point).map(|point| Region::Point(*point));
        query(tree, region, filter, (hits, capacity, count), visits)
    }
}

/// As `bxb_tree_query_point`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_point_each(
    tree: *const bxb_tree,
    point: *const f32,
    filter: *const bxb_filter,
    callback: bxb_hit_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || vector(point).map(|point| Region::Point(*point));
        query_each(tree, region, filter, (callback, context), visits)
    }
}

/// Finds the bodies that touch a solid sphere around `center` (x, y, z). Rounding never loses one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_sphere(
    tree: *const bxb_tree,
    center: *const f32,
    radius: f32,
    filter: *const bxb_filter,
    hits: *mut bxb_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || vector(center).map(|&center| Region::Sphere { center, radius });
        query(tree, region, filter, (hits, capacity, count), visits)
    }
}

/// As `bxb_tree_query_sphere`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_sphere_each(
    tree: *const bxb_tree,
    center: *const f32,
    radius: f32,
    filter: *const bxb_filter,
    callback: bxb_hit_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || vector(center).map(|&center| Region::Sphere { center, radius });
        query_each(tree, region, filter, (callback, context), visits)
    }
}

/// Finds the bodies that are not wholly outside any one of the planes. As usual in culling, that
/// includes some near a corner that miss the volume itself. Rounding never loses one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_frustum(
    tree: *const bxb_tree,
    planes: *const bxb_plane,
    plane_count: usize,
    filter: *const bxb_filter,
    hits: *mut bxb_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || values(planes, plane_count).map(Region::Frustum);
        query(tree, region, filter, (hits, capacity, count), visits)
    }
}

/// As `bxb_tree_query_frustum`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_frustum_each(
    tree: *const bxb_tree,
    planes: *const bxb_plane,
    plane_count: usize,
    filter: *const bxb_filter,
    callback: bxb_hit_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let region = || values(planes, plane_count).map(Region::Frustum);
        query_each(tree, region, filter, (callback, context), visits)
    }
}

/// Queries many boxes. The hits of box `i` are those from `offsets[i]` up to `offsets[i + 1]`, so
/// `offsets` has `box_count + 1` elements. It is filled even when `hits` is too small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_box_batch(
    tree: *const bxb_tree,
    boxes: *const bxb_box,
    box_count: usize,
    stride: usize,
    filter: *const bxb_filter,
    hits: *mut bxb_hit,
    capacity: usize,
    offsets: *mut usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_batch(tree, |tree| {
            let boxes = strided(boxes.cast(), box_count, stride)?;
            filling((hits, capacity, count), visits, |hits| {
                tree.query_batch_into(
                    boxes,
                    filter_of(filter)?,
                    hits,
                    offsets_of(offsets, box_count)?,
                )
            })
        })
    }
}

/// Finds the `k` bodies nearest to a point (x, y, z), nearest first and then by id. `count` is less
/// than `k` if fewer lie within `max_distance`, which may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_query_nearest(
    tree: *const bxb_tree,
    point: *const f32,
    max_distance: f32,
    filter: *const bxb_filter,
    neighbors: *mut bxb_neighbor,
    k: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            filling((neighbors, k, count), visits, |neighbors| {
                tree.nearest_into(*vector(point)?, max_distance, filter_of(filter)?, neighbors)
            })
        })
    }
}
