//! What the layouts share: the node, the pool of nodes, and rebuilding.

#[forbid(unsafe_code)]
mod bvh;
#[forbid(unsafe_code)]
mod carry_out;
#[forbid(unsafe_code)]
mod edits;
#[forbid(unsafe_code)]
mod node;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
mod rebuild;
#[forbid(unsafe_code)]
mod shrink;
#[forbid(unsafe_code)]
mod width;
mod work_list;

pub(super) use bvh::Bvh;
pub use bvh::MAX_HEIGHT;
pub(super) use edits::{Edits, Occasion};
pub(super) use node::{
    BoxLanes, DYNAMIC, Entry, LEAF, MOVED, Node, TRACKED, set_bounds_in, slots, splat3,
};
pub(super) use plan::{Key, Memory, Plan, PlannedNodes, Run, Workspace};
pub(super) use width::{LayoutState, Width};
pub(super) use work_list::{QUEUE_ROWS, WorkList, rows_to_walk, storage};
