//! Reading bodies, nodes and statistics.

use crate::{
    Aabb, Error,
    tree::{
        bodies::{Body, Hit, Id},
        handle::{Tree, on_layout},
        nodes::{Bvh, DYNAMIC, Entry, MOVED, Width, slots},
    },
};
use std::ops::ControlFlow;

/// A tree's size and quality.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of bodies.
    pub bodies: usize,
    /// The bodies that are marked as moved.
    pub moved: usize,
    /// The number of inner nodes, the root included. An empty tree has none.
    pub nodes: usize,
    /// The depth of the deepest body, where the root's is 0.
    pub height: usize,
    /// The pairs as of the last [`Tree::update_pairs`].
    pub kept_pairs: usize,
    /// All the memory that the tree holds.
    pub bytes: usize,
    /// The part of `bytes` that is for kept pairs and their events.
    pub pair_bytes: usize,
    /// The sum of the surface areas of the inner nodes, the root included. Less is better.
    pub internal_area: f64,
}

/// An inner node or a body, as the walk meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeInfo {
    /// A body's stored box, or the union of a node's children.
    pub bounds: Aabb,
    /// The body, or `None` for an inner node.
    pub body: Option<Hit>,
    /// 0 for the root.
    pub depth: usize,
    /// The number of children: 0 for a body.
    pub children: usize,
}

type Visitor<'a> = &'a mut dyn FnMut(&NodeInfo) -> ControlFlow<()>;

impl Tree {
    /// The body with this id.
    pub fn get(&self, id: Id) -> Result<Body, Error> {
        on_layout!(&self.bvh, |bvh| {
            let leaf = bvh.entry(bvh.records.locate(id)?);
            Ok(Body {
                id,
                user_data: bvh.records.hit(leaf.child).user_data,
                filter: bvh.records.filter(leaf.child),
                group: bvh.records.group(leaf.child),
                bounds: leaf.bounds,
                is_static: leaf.marks & DYNAMIC == 0,
                moved: leaf.marks & MOVED != 0,
            })
        })
    }

    /// Every body, in an order that does not depend on the layout.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        let records = self.records();
        (0..records.extent()).filter_map(|index| self.get(records.hit(index).id).ok())
    }

    /// The union of all stored boxes, or `None` for an empty tree.
    pub fn bounds(&self) -> Option<Aabb> {
        let bounds = on_layout!(&self.bvh, |tree| tree.node(tree.root).bounds());
        (!self.is_empty()).then_some(bounds)
    }

    /// The number of inner nodes, the root included. An empty tree has none.
    pub fn node_count(&self) -> usize {
        on_layout!(&self.bvh, |bvh| bvh.node_count()) - usize::from(self.is_empty())
    }

    /// Calls `visit` for each node and body, a node just before its children, until it breaks.
    pub fn walk(&self, mut visit: impl FnMut(&NodeInfo) -> ControlFlow<()>) {
        let Some(bounds) = self.bounds() else { return };
        let _ = on_layout!(&self.bvh, |bvh| {
            let root = Entry {
                bounds,
                child: bvh.root,
                marks: 0,
            };
            bvh.walk(&root, 0, &mut visit)
        });
    }

    /// Measures the tree, in time proportional to its size.
    pub fn stats(&self) -> Stats {
        let pair_bytes = self.kept.allocated_bytes();
        let mut stats = on_layout!(&self.bvh, |bvh| Stats {
            bodies: self.len(),
            moved: bvh.moved,
            kept_pairs: self.kept.pairs().len(),
            bytes: bvh.allocated_bytes() + pair_bytes,
            pair_bytes,
            ..Stats::default()
        });
        self.walk(|node| {
            stats.height = stats.height.max(node.depth);
            if node.body.is_none() {
                stats.nodes += 1;
                stats.internal_area += node.bounds.surface_area();
            }
            ControlFlow::Continue(())
        });
        stats
    }
}

impl<W: Width> Bvh<W> {
    fn walk(&self, entry: &Entry, depth: usize, visit: Visitor) -> ControlFlow<()> {
        let mut info = NodeInfo {
            bounds: entry.bounds,
            body: None,
            depth,
            children: 0,
        };
        if entry.is_leaf() {
            info.body = Some(self.records.hit(entry.child));
            return visit(&info);
        }
        let node = self.node(entry.child);
        info.children = node.used.count_ones() as usize;
        visit(&info)?;
        slots(node.used).try_for_each(|slot| self.walk(&node.entry(slot), depth + 1, visit))
    }
}
