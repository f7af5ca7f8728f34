//! The `boxbone` command, run as a user would run it.

mod compress;
mod corpus;
mod export;
#[allow(dead_code)]
#[path = "../../../tests/import/fbx_writer.rs"]
mod fbx_writer;
mod fidelity;
mod folders;
mod incremental;
mod inspect;
mod limits;
mod names;
#[cfg(feature = "fbx")]
mod one_rig;
mod options;
mod outputs;
mod pack;
mod playback;
mod preparing;
mod prune;
mod report;
mod support;
mod verify;
mod version_1;
