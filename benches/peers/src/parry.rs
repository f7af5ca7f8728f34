//! parry's BVH, driven as a broad phase: leaves change in place, then each step optimises a part
//! of the tree, refits it, and walks it against itself where it changed.
//!
//! `parry.cpp` is the only caller, and every pointer that it passes is valid.

use crate::step::History;
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    math::Vector,
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
    query::Ray,
};
use std::slice;

type Corners = [[f32; 3]; 2];

#[derive(Default)]
pub struct Peer {
    bvh: Bvh,
    workspace: BvhWorkspace,
    history: History,
}

fn aabb(corners: &Corners) -> Aabb {
    Aabb::new(Vector::from(corners[0]), Vector::from(corners[1]))
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_create() -> Box<Peer> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_destroy(_peer: Box<Peer>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn parry_build(
    peer: &mut Peer,
    boxes: *const Corners,
    count: usize,
    margin: f32,
) {
    // SAFETY: the caller passes `count` boxes.
    let boxes = unsafe { slice::from_raw_parts(boxes, count) };
    let leaves = boxes.iter().map(|corners| aabb(corners).loosened(margin));
    peer.bvh = Bvh::from_iter(BvhBuildStrategy::default(), leaves.enumerate());
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_insert(peer: &mut Peer, body: u32, corners: &Corners, margin: f32) {
    peer.bvh.insert(aabb(corners).loosened(margin), body);
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_move(peer: &mut Peer, body: u32, corners: &Corners, margin: f32) {
    peer.bvh
        .insert_or_update_partially(aabb(corners), body, margin);
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_remove(peer: &mut Peer, body: u32) {
    peer.bvh.remove(body);
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_refit(peer: &mut Peer) {
    peer.bvh.refit(&mut peer.workspace);
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_optimize(peer: &mut Peer) {
    peer.bvh.optimize_incremental(&mut peer.workspace);
}

#[repr(C)]
pub struct Bodies {
    first: *const u32,
    count: usize,
}

impl Bodies {
    fn as_slice(&self) -> &[u32] {
        if self.count == 0 {
            return &[];
        }
        // SAFETY: only the caller makes these, and it passes `count` numbers.
        unsafe { slice::from_raw_parts(self.first, self.count) }
    }
}

/// Builds the tree from some of the boxes, with no leaf marked as changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parry_load(
    peer: &mut Peer,
    boxes: *const Corners,
    count: usize,
    present: Bodies,
) {
    // SAFETY: the caller passes `count` boxes.
    let boxes = unsafe { slice::from_raw_parts(boxes, count) };
    let bodies = present.as_slice().iter().map(|&body| body as usize);
    let leaves = bodies.map(|body| (body, aabb(&boxes[body])));
    peer.bvh = Bvh::from_iter(BvhBuildStrategy::default(), leaves);
    // A leaf's change flag takes two refits to clear.
    peer.bvh.refit(&mut peer.workspace);
    peer.bvh.refit(&mut peer.workspace);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn parry_step(
    peer: &mut Peer,
    boxes: *const Corners,
    count: usize,
    removed: Bodies,
    added: Bodies,
    moved: Bodies,
) {
    // SAFETY: the caller passes `count` boxes.
    let boxes = unsafe { slice::from_raw_parts(boxes, count) };
    peer.history.step(
        &mut peer.bvh,
        &mut peer.workspace,
        [&removed, &added, &moved].map(Bodies::as_slice),
        |body| aabb(&boxes[body as usize]),
    );
}

/// Returns the number of pairs, which is more than were written if they did not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parry_pairs(
    peer: &mut Peer,
    pairs: *mut [u32; 2],
    capacity: usize,
) -> usize {
    // SAFETY: the caller passes room for `capacity` pairs.
    let pairs = unsafe { slice::from_raw_parts_mut(pairs, capacity) };
    let mut count = 0;
    peer.bvh
        .traverse_bvtt_single_tree::<true>(&mut peer.workspace, &mut |a, b| {
            if let Some(place) = pairs.get_mut(count) {
                *place = [a, b];
            }
            count += 1;
        });
    count
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_query(peer: &Peer, corners: &Corners, found: extern "C" fn(u32)) {
    peer.bvh
        .intersect_aabb(&aabb(corners))
        .for_each(|body| found(body));
}

#[unsafe(no_mangle)]
pub extern "C" fn parry_cast(
    peer: &Peer,
    ray: &Corners,
    clip: extern "C" fn(u32, f32) -> f32,
) -> f32 {
    let ray = Ray::new(Vector::from(ray[0]), Vector::from(ray[1]));
    let test = |body, max_t| Some(clip(body, max_t)).filter(|&t| t < max_t);
    peer.bvh.cast_ray(&ray, 1.0, test).map_or(1.0, |(_, t)| t)
}
