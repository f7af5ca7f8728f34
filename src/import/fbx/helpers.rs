//! Which nodes need a helper joint, because some take would lose their shear without one.

use super::inherit::{self, Baker};
use super::layers::Mix;
use super::wiring::{Driven, TransformPart};
use crate::import::keys::Keys;
use ufbx::{InheritMode, Node, Scene};

/// The most transforms that are evaluated for a file. A loss that this misses shows as error.
const MOST_EVALUATIONS: u64 = 1 << 22;

/// A node of the rig.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// In `scene.nodes`.
    pub index: usize,
    /// Among the parts, where it comes first.
    pub parent: Option<usize>,
    pub joint: usize,
    /// Whether the joint before is its helper.
    pub has_helper: bool,
}

/// Sets `has_helper`, from the rest pose and from each take at its keys and between them.
pub(super) fn find(scene: &Scene, mixes: &[Mix], keys: &[Keys], parts: &mut [Part]) {
    if parts
        .iter()
        .all(|part| scene.nodes[part.index].inherit_mode == InheritMode::Normal)
    {
        return;
    }
    let mut baker = Baker::default();
    let is_stretched = try_pose(scene, parts, &mut baker, |node| node.local_transform);
    for (mix, keys) in mixes.iter().zip(keys) {
        let of_pose = parts.len() as u64 + mix.overhead(parts.len(), scene);
        let most_times = (MOST_EVALUATIONS / mixes.len() as u64 / of_pose) as usize;
        let scales = |(driven, _)| matches!(driven, Driven::Node(_, TransformPart::Scale));
        if most_times == 0 || !(is_stretched || mix.curves(scene).any(scales)) {
            continue;
        }
        let [start, end] = mix.range(scene);
        let stops = Vec::from_iter(
            [start]
                .into_iter()
                .chain(keys.times.iter().copied())
                .chain([end]),
        );
        let stride = (2 * stops.len()).div_ceil(most_times);
        let times = stops
            .windows(2)
            .step_by(stride)
            .flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]);
        for time in times.chain([end]) {
            try_pose(scene, parts, &mut baker, |node| {
                ufbx::evaluate_transform(mix.anim(scene), node, time)
            });
        }
    }
}

/// Gives a helper to each node that needs one in a pose. Returns whether any scale is not uniform.
fn try_pose(
    scene: &Scene,
    parts: &mut [Part],
    baker: &mut Baker,
    local: impl Fn(&Node) -> ufbx::Transform,
) -> bool {
    let mut is_stretched = false;
    baker.clear();
    for part in parts {
        let node = &scene.nodes[part.index];
        let (mode, local) = (node.inherit_mode, inherit::exact(&local(node)));
        is_stretched |= local.scale.min_element() != local.scale.max_element();
        let baked = baker.next(part.parent, mode, local, part.has_helper);
        if baked.is_lost && baked.can_undo && mode != InheritMode::Normal && !part.has_helper {
            part.has_helper = true;
            baker.undo();
            baker.next(part.parent, mode, local, true);
        }
    }
    is_stretched
}
