//! Searches for the bodies in a region, along a path or near a point.
//!
//! Each takes an optional filter. Without one it sees every body, whatever its category.

#[forbid(unsafe_code)]
mod cast;
#[forbid(unsafe_code)]
mod doubles;
#[forbid(unsafe_code)]
mod first_hit;
#[forbid(unsafe_code)]
mod nearest;
mod ordered;
#[forbid(unsafe_code)]
mod overlap;
#[forbid(unsafe_code)]
mod path;
#[forbid(unsafe_code)]
mod region;
#[forbid(unsafe_code)]
mod results;
#[forbid(unsafe_code)]
mod search;
#[forbid(unsafe_code)]
mod sight;
#[forbid(unsafe_code)]
mod volley;

pub use cast::{CastHit, CastMode};
pub use nearest::Neighbor;
pub use path::{Ray, Sweep};
pub use region::{Plane, Region};
pub use results::{Found, Visits};
pub use search::Search;
