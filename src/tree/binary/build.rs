//! The bulk build: split at medians, which gives the balance that the rotations expect.

use crate::{
    Aabb, Error,
    tree::nodes::{Entry, Key, Plan, PlannedNodes},
};

/// A key is twice an entry's centre, and the entry's index as the bits of the last lane.
fn index_of(key: &Key) -> u32 {
    key.0[3].to_bits()
}

pub(super) fn plan_by_medians(entries: &[Entry], plan: &mut Plan) -> Result<(), Error> {
    let (keys, mut nodes) = plan.start(entries.len(), entries.len() + 1)?;
    for (Entry { bounds, .. }, index) in entries.iter().zip(0..) {
        // Adding zero leaves only one of the two zeros for the total order.
        let [x, y, z] = std::array::from_fn(|axis| bounds.min[axis] + bounds.max[axis] + 0.0);
        keys.push_reserved(Key([x, y, z, f32::from_bits(index)]));
    }
    match &mut keys[..] {
        [] => _ = nodes.add(&[]),
        [only] => _ = nodes.add(&[index_of(only)]),
        keys => _ = split(&mut nodes, keys),
    }
    plan.trunk = nodes.run();
    Ok(())
}

/// Returns the member that stands for all of `keys`.
fn split(nodes: &mut PlannedNodes, keys: &mut [Key]) -> u32 {
    if let [only] = keys {
        return index_of(only);
    }
    let points = keys
        .iter()
        .map(|&Key([x, y, z, _])| Aabb::new([x, y, z], [x, y, z]));
    let centres = points.fold(Aabb::EMPTY, |all, point| all.union(&point));
    let spread = |axis: usize| centres.max[axis] - centres.min[axis];
    let wider = |a, b| if spread(b) > spread(a) { b } else { a };
    let axis = wider(wider(0, 1), 2);

    // The order is total, so each half holds the same keys whichever way they are selected.
    let half = keys.len() / 2;
    keys.select_nth_unstable_by(half, |a, b| {
        let by_centre = a.0[axis].total_cmp(&b.0[axis]);
        by_centre.then(index_of(a).cmp(&index_of(b)))
    });
    let (low, high) = keys.split_at_mut(half);
    let members = [split(nodes, low), split(nodes, high)];
    nodes.add(&members)
}
