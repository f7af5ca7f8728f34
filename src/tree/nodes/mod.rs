//! What the layouts share: the node, the pool of nodes, and rebuilding.

mod branches;
#[forbid(unsafe_code)]
mod bvh;
mod carry_out;
#[forbid(unsafe_code)]
mod node;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
mod rebuild;
#[forbid(unsafe_code)]
mod shape;
#[forbid(unsafe_code)]
mod width;
mod work_list;

pub(super) use branches::{Branch, Reach, change_nodes};
pub(super) use bvh::Bvh;
pub use bvh::MAX_HEIGHT;
pub(super) use node::{BoxLanes, DYNAMIC, Entry, LEAF, MOVED, Node, TRACKED, slots, splat3};
pub(super) use plan::{Key, MOST_BRANCHES, Memory, Plan, PlannedNodes, Run, Workspace};
pub(super) use shape::Shape;
pub(super) use width::{LayoutState, Width};
pub(super) use work_list::{QUEUE_ROWS, WorkList, rows_to_walk, storage};
