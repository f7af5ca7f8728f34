//! A dynamic AABB tree: the broad phase of a physics engine, a culler or a ray caster.
//!
//! ```
//! use boxbone::tree::{Aabb, CastHit, CastMode, Options, Ray, Tree};
//!
//! let mut tree = Tree::new(&Options::default())?;
//! let barrel = tree.insert(&Aabb::new([0.0; 3], [1.0; 3]), 7)?;
//! tree.insert(&Aabb::new([0.5; 3], [2.0; 3]), 8)?;
//!
//! tree.update_pairs()?;
//! assert_eq!(tree.began_pairs()[0].user_data, [7, 8]);
//!
//! let ray = Ray::new([-2.0, 0.25, 0.25], [1.0, 0.0, 0.0], f32::INFINITY);
//! let mut hit = [CastHit::default()];
//! tree.cast(ray, CastMode::Nearest, None, &mut hit)?;
//! assert_eq!((hit[0].id, hit[0].t), (barrel, 2.0));
//! # Ok::<(), boxbone::Error>(())
//! ```
//!
//! Boxes are closed, so touching boxes overlap. Every answer is about the *stored* box, which is
//! the given one grown by the margin. A call that fails changes nothing, and no query allocates.

// Both layouts are a `Hierarchy` of `Node`s that hold their children's boxes. `wide` and `binary`
// decide its shape; everything else is written once. Nothing may depend on a node's index, because
// a snapshot keeps the shape and not the indices.
mod binary;
mod body;
mod coordinates;
mod corners;
mod edit;
mod hierarchy;
mod insert;
mod inspect;
mod margin;
mod node;
mod options;
mod pairs;
mod query;
mod rebuild;
mod records;
mod shift;
mod snapshot;
mod strided;
mod validate;
mod wide;
mod work_list;

pub use crate::Aabb;
pub use body::{Body, Filter, Id, NewBodies};
pub use coordinates::MAX_COORDINATE;
pub use hierarchy::MAX_HEIGHT;
pub use inspect::{NodeInfo, Stats};
pub use options::{Layout, Options};
pub use pairs::{Pair, PairSearch};
pub use query::{CastHit, CastMode, Found, Hit, Neighbor, Plane, Ray, Region, Sweep, Visits};
pub use records::MAX_BODIES;
pub use strided::Strided;

use crate::{Allocator, Error, SimdLevel, simd::Backend};
use binary::{Binary, Rule};
use hierarchy::Hierarchy;
use margin::Margin;
use pairs::KeptPairs;
use records::Records;
use wide::{Upkeep, Wide};

/// A set of boxes, each with an id, user data and a filter, that can be searched quickly.
pub struct Tree {
    hierarchy: AnyHierarchy,
    margin: Margin,
    kept: KeptPairs,
}

enum AnyHierarchy {
    Wide(Hierarchy<Wide>),
    Binary(Hierarchy<Binary>),
}

/// Compiles the body for each layout, and runs the one in use.
macro_rules! on_layout {
    ($any:expr, |$hierarchy:ident| $body:expr) => {
        match $any {
            $crate::tree::AnyHierarchy::Wide($hierarchy) => $body,
            $crate::tree::AnyHierarchy::Binary($hierarchy) => $body,
        }
    };
}
use on_layout;

impl Tree {
    /// An empty tree.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let margin = Margin::new(options.margin)?;
        let (backend, allocator) = (Backend::new(options.simd)?, options.allocator);
        let binary = |rule| Hierarchy::new(backend, allocator, rule).map(AnyHierarchy::Binary);
        let hierarchy = match options.layout {
            Layout::Wide => {
                AnyHierarchy::Wide(Hierarchy::new(backend, allocator, Upkeep::default())?)
            }
            Layout::BinaryVolume => binary(Rule::Volume)?,
            Layout::BinaryHeight => binary(Rule::Height)?,
        };
        Ok(Self {
            hierarchy,
            margin,
            kept: KeptPairs::new(allocator),
        })
    }

    /// A copy on the same allocator, with the same ids, which behaves the same from here on.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let hierarchy = match &self.hierarchy {
            AnyHierarchy::Wide(wide) => AnyHierarchy::Wide(wide.try_clone()?),
            AnyHierarchy::Binary(binary) => AnyHierarchy::Binary(binary.try_clone()?),
        };
        Ok(Self {
            hierarchy,
            margin: self.margin,
            kept: self.kept.try_clone()?,
        })
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.records().live()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The shape of the nodes.
    pub fn layout(&self) -> Layout {
        match &self.hierarchy {
            AnyHierarchy::Wide(_) => Layout::Wide,
            AnyHierarchy::Binary(binary) if binary.state == Rule::Volume => Layout::BinaryVolume,
            AnyHierarchy::Binary(_) => Layout::BinaryHeight,
        }
    }

    /// How far each stored box reaches past the box that was given.
    pub fn margin(&self) -> f32 {
        self.margin.width()
    }

    /// The instruction set in use.
    pub fn simd(&self) -> SimdLevel {
        self.backend().level()
    }

    /// Where the tree's memory comes from.
    pub fn allocator(&self) -> Allocator {
        on_layout!(&self.hierarchy, |hierarchy| hierarchy.allocator())
    }

    fn backend(&self) -> Backend {
        on_layout!(&self.hierarchy, |hierarchy| hierarchy.backend)
    }

    #[inline(always)]
    fn records(&self) -> &Records {
        on_layout!(&self.hierarchy, |hierarchy| &hierarchy.records)
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Tree")
            .field("layout", &self.layout())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
