//! The `boxbone` command, run as a user would run it.

mod compress;
mod corpus;
mod export;
mod inspect;
mod names;
mod options;
mod report;
mod support;
mod verify;
mod version_1;
