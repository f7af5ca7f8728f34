//! The calls that describe a tree or check it.

mod report;
mod validate;

pub use report::{NodeInfo, Stats};
