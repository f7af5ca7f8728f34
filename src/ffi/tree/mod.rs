//! The tree's part of the C ABI.

// The header lists functions in the order of these lines.
mod types;

mod lifetime;

mod edit;

mod query;

mod cast;

mod pairs;

mod inspect;

mod snapshot;

mod access;

pub use cast::*;
pub use edit::*;
pub use inspect::*;
pub use lifetime::*;
pub use pairs::*;
pub use query::*;
pub use snapshot::*;
pub use types::*;
