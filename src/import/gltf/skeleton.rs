//! Which nodes are joints, and in what order.

use super::channel::Timeline;
use super::document::Document;
use super::node_transform;
use super::target::Target;
use crate::import::error::{Warnings, quoted};
use crate::import::{ImportError, Options, limits, pose::Exact};
use glam::DAffine3;
use std::{collections::BTreeSet, sync::Arc};

/// Every skin's joints, every animated node, and their ancestors. The order is depth first, with
/// roots by node index and children as listed.
pub(super) struct Skeleton {
    pub names: Vec<String>,
    pub parents: Vec<i32>,
    pub rest_pose: Vec<Exact>,
    /// Each joint whose matrix has shear, with that matrix. glTF lets no such node be animated, and
    /// one that is has only its parts.
    pub sheared: Arc<[(usize, DAffine3)]>,
    /// For each node, its joint, or -1.
    joints: Vec<i32>,
    /// The same, but a node that is no joint has the nearest above it.
    nearest: Vec<i32>,
}

impl Skeleton {
    pub(super) fn new(
        document: &Document,
        timelines: &[Timeline],
        options: &Options,
        warnings: &mut Warnings,
    ) -> Result<Self, ImportError> {
        let above = node_parents(document)?;
        let mut unplaced = select(document, timelines, &above)?;
        // With no skin and no animation, nothing tells a skeleton's joints from other nodes.
        if options.skeleton_only && !unplaced.contains(&true) {
            unplaced.fill(true);
        }
        limits::JOINTS.check(unplaced.iter().filter(|&&is_joint| is_joint).count() as u64)?;

        let mut skeleton = Self {
            names: Vec::new(),
            parents: Vec::new(),
            rest_pose: Vec::new(),
            sheared: Arc::default(),
            joints: vec![-1; above.len()],
            nearest: Vec::new(),
        };
        let channels = timelines.iter().flat_map(|timeline| &timeline.channels);
        let turning = channels.filter(|it| !matches!(it.target, Target::Translation(_)));
        let turning = BTreeSet::from_iter(turning.filter_map(|it| it.target.moved_node()));
        let mut sheared = Vec::new();
        let roots = (0..above.len()).filter(|&node| unplaced[node] && above[node].is_none());
        let mut pending: Vec<(usize, u64)> = roots.rev().map(|root| (root, 1)).collect();
        while let Some((index, depth)) = pending.pop() {
            let node = &document.nodes[index];
            let name = node.name(index);
            let about = |error: ImportError| error.about(format!("node {index} {}", quoted(&name)));
            limits::DEPTH.check(depth).map_err(about)?;
            let (rest, is_sheared) = node_transform::read(node);
            rest.round(options.length_scale).map_err(about)?;
            if is_sheared {
                let cause = || format!("node {index} {}: its matrix has shear", quoted(&name));
                warnings.add(cause, "the nearest rotation and scale stand for it");
                if !turning.contains(&index) {
                    sheared.push((skeleton.names.len(), node_transform::whole(node)));
                }
            }
            skeleton.rest_pose.push(rest);
            skeleton
                .parents
                .push(above[index].map_or(-1, |parent| skeleton.joints[parent]));
            skeleton.joints[index] = skeleton.names.len() as i32;
            skeleton.names.push(name);
            unplaced[index] = false;
            let children = node
                .children
                .iter()
                .rev()
                .map(|child| (child.get(), depth + 1));
            pending.extend(children.filter(|&(child, _)| unplaced[child]));
        }
        if let Some(node) = unplaced.iter().position(|&is_unplaced| is_unplaced) {
            return Err(ImportError::invalid(format!(
                "the ancestors of node {node} form a loop"
            )));
        }
        skeleton.sheared = sheared.into();
        skeleton.nearest = nearest_joints(document, &skeleton.joints);
        Ok(skeleton)
    }

    /// A node's joint, if it is one.
    pub(super) fn find(&self, node: usize) -> Option<usize> {
        usize::try_from(self.joints[node]).ok()
    }

    pub(super) fn at_or_above(&self, node: usize) -> Option<usize> {
        usize::try_from(self.nearest[node]).ok()
    }

    /// `node` must be one whose transform is animated, or in a skin.
    pub(super) fn joint_of(&self, node: usize) -> usize {
        self.joints[node] as usize
    }
}

fn nearest_joints(document: &Document, joints: &[i32]) -> Vec<i32> {
    let mut nearest = joints.to_vec();
    let mut pending = Vec::from_iter((0..joints.len()).filter(|&node| joints[node] >= 0));
    while let Some(node) = pending.pop() {
        for child in document.nodes[node]
            .children
            .iter()
            .map(|child| child.get())
        {
            if nearest[child] < 0 {
                nearest[child] = nearest[node];
                pending.push(child);
            }
        }
    }
    nearest
}

fn node_parents(document: &Document) -> Result<Vec<Option<usize>>, ImportError> {
    let mut above = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in node.children.iter() {
            let about = |error: ImportError| error.about(format!("the children of node {parent}"));
            document.nodes.find(child, "node").map_err(about)?;
            if let Some(other) = above[child.get()].replace(parent) {
                let message = format!("node {} is already a child of node {other}", child.get());
                return Err(about(ImportError::invalid(message)));
            }
        }
    }
    Ok(above)
}

/// For each node, whether it is a joint.
fn select(
    document: &Document,
    timelines: &[Timeline],
    above: &[Option<usize>],
) -> Result<Vec<bool>, ImportError> {
    let mut selected = vec![false; above.len()];
    let mut add_with_ancestors = |node| {
        let mut next = Some(node);
        while let Some(node) = next.filter(|&node: &usize| !selected[node]) {
            selected[node] = true;
            next = above[node];
        }
    };
    for (index, skin) in document.skins.iter().enumerate() {
        for &joint in skin.joints.iter() {
            let about = |error: ImportError| error.about(format!("skin {index}"));
            document.nodes.find(joint, "node").map_err(about)?;
            add_with_ancestors(joint.get());
        }
    }
    let channels = timelines.iter().flat_map(|timeline| &timeline.channels);
    channels
        .filter_map(|it| it.target.moved_node())
        .for_each(add_with_ancestors);
    Ok(selected)
}
