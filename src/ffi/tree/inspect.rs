//! Inspecting a tree: bodies, nodes and statistics.

use super::{arguments::*, bxb_filter, bxb_id, bxb_tree, bxb_tree_layout, handle::*, output::*};
use crate::ffi::c_types::c_void;
use crate::{
    Error,
    ffi::{
        bxb_box, bxb_simd, bxb_status,
        callback::flow,
        code::Code,
        pointers,
        sized::{Growable, Report},
    },
    float_traps::Host,
    tree::{Body, Id, NodeInfo, Tree},
};
use std::ops::ControlFlow;

/// A body as the tree holds it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_body {
    /// Its id.
    pub id: bxb_id,
    /// Its user data.
    pub user_data: u64,
    /// Its filter.
    pub filter: bxb_filter,
    /// The stored box, margin included.
    pub bounds: bxb_box,
    /// 1 for a static body.
    pub is_static: u32,
    /// 1 if it was inserted or changed since the step was last committed.
    pub moved: u32,
}

/// An inner node or a body, as the walk meets it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_node {
    /// A body's id, or 0 for an inner node.
    pub id: bxb_id,
    /// A body's user data, or 0 for an inner node.
    pub user_data: u64,
    /// A body's stored box, or the union of a node's children.
    pub bounds: bxb_box,
    /// 0 for the root.
    pub depth: u32,
    /// 0 for a body.
    pub child_count: u32,
}

/// A tree's settings, size and quality. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_tree_stats {
    /// Your `sizeof(bxb_tree_stats)`.
    pub size: u32,
    /// The layout.
    pub layout: bxb_tree_layout,
    /// The SIMD level in use, never `BXB_SIMD_AUTO`.
    pub simd: bxb_simd,
    /// The margin.
    pub margin: f32,
    /// The number of bodies.
    pub bodies: u64,
    /// The bodies that are marked as moved.
    pub moved: u64,
    /// The number of inner nodes, the root included. An empty tree has none.
    pub nodes: u64,
    /// The depth of the deepest body.
    pub height: u64,
    /// The pairs as of the last `bxb_tree_update_pairs`.
    pub kept_pairs: u64,
    /// All the memory that the tree holds.
    pub bytes: u64,
    /// The part of `bytes` that is for kept pairs and their events.
    pub pair_bytes: u64,
    /// The sum of the surface areas of the inner nodes, the root included. Less is better.
    pub internal_area: f64,
}

// SAFETY: `repr(C)`, numbers only, and the size comes first.
unsafe impl Growable for bxb_tree_stats {}

/// Takes one node, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
pub type bxb_node_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, node: *const bxb_node) -> u32>;

impl From<Body> for bxb_body {
    fn from(body: Body) -> Self {
        Self {
            id: body.id.0,
            user_data: body.user_data,
            filter: bxb_filter {
                category: body.filter.category,
                mask: body.filter.mask,
            },
            bounds: body.bounds.into(),
            is_static: body.is_static.into(),
            moved: body.moved.into(),
        }
    }
}

impl From<&NodeInfo> for bxb_node {
    fn from(node: &NodeInfo) -> Self {
        let body = node.body.unwrap_or_default();
        Self {
            id: body.id.0,
            user_data: body.user_data,
            bounds: node.bounds.into(),
            depth: node.depth as u32,
            child_count: node.children as u32,
        }
    }
}

/// The body of a call that reports one value.
#[inline(always)]
unsafe fn get<T>(
    tree: *const bxb_tree,
    out: *mut T,
    value: impl FnOnce(&Tree) -> Result<T, Error>,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            pointers::output(out)?.write(value(tree)?);
            Ok(())
        })
    }
}

/// The number of bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_count(
    tree: *const bxb_tree,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { get(tree, count, |tree| Ok(tree.len())) }
}

/// The union of all stored boxes. For an empty tree, it is all zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_bounds(
    tree: *const bxb_tree,
    bounds: *mut bxb_box,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        get(tree, bounds, |tree| {
            Ok(tree.bounds().unwrap_or_default().into())
        })
    }
}

/// Reads a body's box, user data, filter and flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_body(
    tree: *const bxb_tree,
    id: bxb_id,
    body: *mut bxb_body,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { get(tree, body, |tree| Ok(tree.get(Id(id))?.into())) }
}

/// Reads `count` bodies. Ids may repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_body_batch(
    tree: *const bxb_tree,
    ids: *const bxb_id,
    count: usize,
    bodies: *mut bxb_body,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_batch(tree, |tree| {
            let (ids, mut bodies) = (values(ids, count)?, pointers::output_array(bodies, count)?);
            tree.check_each_row(ids, |&id| tree.get(id).map(drop))?;
            for (index, &id) in ids.iter().enumerate() {
                bodies.set(index, tree.get(id)?.into());
            }
            Ok(())
        })
    }
}

/// A body's group, or 0 if it is in none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_group(
    tree: *const bxb_tree,
    id: bxb_id,
    group: *mut u64,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { get(tree, group, |tree| Ok(tree.get(Id(id))?.group)) }
}

/// After a call on many bodies or searches has refused a box, a number, a flag or an id: the row
/// at fault, counted from 0. It is -1 if no row of that call was at fault. Where several threads
/// search in batches at once, the last such call may be another thread's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_bad_row(tree: *const bxb_tree, row: *mut i64) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        get(tree, row, |tree| {
            Ok(tree.bad_row().map_or(-1, |row| row as i64))
        })
    }
}

/// Lists every body, in an order that does not depend on the layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_bodies(
    tree: *const bxb_tree,
    bodies: *mut bxb_body,
    capacity: usize,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            listing((bodies, capacity, count), tree.len(), |mut bodies| {
                bodies.fill(tree.bodies().map(Into::into));
            })
        })
    }
}

/// Lists every inner node and body, a node just before its children. The root of a tree that is not
/// empty is an inner node, even over one body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_walk(
    tree: *const bxb_tree,
    nodes: *mut bxb_node,
    capacity: usize,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            listing(
                (nodes, capacity, count),
                tree.node_count() + tree.len(),
                |mut nodes| {
                    let mut places = 0..nodes.len();
                    tree.walk(|node| {
                        if let Some(place) = places.next() {
                            nodes.set(place, node.into());
                        }
                        ControlFlow::Continue(())
                    });
                },
            )
        })
    }
}

/// As `bxb_tree_walk`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_walk_each(
    tree: *const bxb_tree,
    callback: bxb_node_callback,
    context: *mut c_void,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_guarded(tree, |tree| {
            let callback = callback.ok_or(Error::NullPointer)?;
            let host = Host::current();
            tree.walk(|node| {
                let node = node.into();
                flow(host.call(|| callback(context, &node)))
            });
            Ok(())
        })
    }
}

/// Measures the tree, in time proportional to its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_stats(
    tree: *const bxb_tree,
    stats: *mut bxb_tree_stats,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            let (report, stats) = (Report::required(stats)?, tree.stats());
            report.write(&bxb_tree_stats {
                size: 0,
                layout: tree.layout().to_c(),
                simd: Some(tree.simd()).to_c(),
                margin: tree.margin(),
                bodies: stats.bodies as u64,
                moved: stats.moved as u64,
                nodes: stats.nodes as u64,
                height: stats.height as u64,
                kept_pairs: stats.kept_pairs as u64,
                bytes: (stats.bytes + size_of::<TreeHandle>()) as u64,
                pair_bytes: stats.pair_bytes as u64,
                internal_area: stats.internal_area,
            });
            Ok(())
        })
    }
}

/// Checks the tree's structure. Only a bug or damaged memory gives `BXB_ERROR_INVALID_TREE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_validate(tree: *const bxb_tree) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { read(tree, |tree| tree.validate()) }
}
