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

// Both layouts are a `Bvh`, a bounding volume hierarchy, of `Node`s that hold their children's
// boxes. `wide` and `binary` decide its shape; everything else is written once. Nothing may depend
// on a node's index, because a snapshot keeps the shape and not the indices.
#[forbid(unsafe_code)]
mod bad_row;
#[forbid(unsafe_code)]
mod binary;
#[forbid(unsafe_code)]
mod bodies;
#[forbid(unsafe_code)]
mod bytes;
#[forbid(unsafe_code)]
mod copy;
#[forbid(unsafe_code)]
mod edit;
mod geometry;
#[forbid(unsafe_code)]
mod handle;
#[forbid(unsafe_code)]
mod inspect;
mod jobs;
mod nodes;
#[forbid(unsafe_code)]
mod options;
#[forbid(unsafe_code)]
mod pairs;
mod query;
#[forbid(unsafe_code)]
mod random;
#[forbid(unsafe_code)]
mod room;
#[forbid(unsafe_code)]
mod snapshot;
#[forbid(unsafe_code)]
mod steps;
#[forbid(unsafe_code)]
mod usage;
#[forbid(unsafe_code)]
mod wide;

pub use crate::Aabb;
pub use bodies::{Body, Filter, Hit, Id, MAX_BODIES, Moves, NewBodies};
pub use geometry::{MAX_COORDINATE, Strided};
pub use handle::Tree;
pub use inspect::{NodeInfo, Stats};
pub use jobs::{JobSystem, ParallelFor};
pub use nodes::MAX_HEIGHT;
pub use options::{Layout, Options};
pub use pairs::{Pair, PairSearch};
pub use query::{CastHit, CastMode, Found, Neighbor, Plane, Ray, Region, Search, Sweep, Visits};
pub use snapshot::SnapshotError;
