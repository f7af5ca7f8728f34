//! The tree's part of the C ABI.

mod arguments;
mod cast;
mod doubles;
mod edit;
mod handle;
mod inspect;
mod jobs;
mod lifetime;
mod moves;
mod output;
mod pairs;
mod query;
mod search;
mod snapshot;
mod types;

pub use lifetime::*;
pub use types::*;
