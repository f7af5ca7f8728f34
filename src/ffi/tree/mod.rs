//! The tree's part of the C ABI.

mod arguments;
mod cast;
mod edit;
mod handle;
mod inspect;
mod lifetime;
mod output;
mod pairs;
mod query;
mod snapshot;
mod types;

pub use cast::*;
pub use lifetime::*;
pub use pairs::*;
pub use query::*;
pub use types::*;
