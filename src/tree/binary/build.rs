//! The bulk build: split at medians, which gives the balance that the rotations expect.

use crate::{
    Allocator, Buffer, Error,
    tree::{Aabb, node::Entry, rebuild::Plan},
};

#[derive(Clone, Copy)]
struct Key {
    /// Twice the centre.
    centre: [f32; 3],
    index: u32,
}

pub(super) fn plan(allocator: Allocator, entries: &[Entry]) -> Result<Plan, Error> {
    let mut plan = Plan::new(allocator, entries.len())?;
    let keys = entries.iter().zip(0..).map(|(entry, index)| Key {
        // Adding zero leaves only one of the two zeros for the total order.
        centre: std::array::from_fn(|axis| entry.bounds.min[axis] + entry.bounds.max[axis] + 0.0),
        index,
    });
    match &mut *Buffer::collect(allocator, keys)? {
        [] => plan.add_node(&[]),
        [only] => plan.add_node(&[only.index]),
        keys => _ = split(&mut plan, keys),
    }
    Ok(plan)
}

/// Returns the member that stands for all of `keys`.
fn split(plan: &mut Plan, keys: &mut [Key]) -> u32 {
    if let [only] = keys {
        return only.index;
    }
    let points = keys.iter().map(|key| Aabb::new(key.centre, key.centre));
    let centres = points.fold(Aabb::EMPTY, |all, point| all.union(&point));
    let spread = |axis: usize| centres.max[axis] - centres.min[axis];
    let wider = |a, b| if spread(b) > spread(a) { b } else { a };
    let axis = wider(wider(0, 1), 2);

    // The order is total, so each half holds the same keys whichever way they are selected.
    let half = keys.len() / 2;
    keys.select_nth_unstable_by(half, |a, b| {
        let by_centre = a.centre[axis].total_cmp(&b.centre[axis]);
        by_centre.then(a.index.cmp(&b.index))
    });
    let (low, high) = keys.split_at_mut(half);
    let members = [split(plan, low), split(plan, high)];
    plan.add_node(&members);
    members[0]
}
