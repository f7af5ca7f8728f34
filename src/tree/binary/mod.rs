//! The binary layout: the classic broad-phase tree, balanced by height after every edit.

mod balance;
mod build;
mod edit;
mod layout;
mod sibling;

pub(super) use layout::{Binary, Rule};
