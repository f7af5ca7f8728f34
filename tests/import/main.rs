//! The Biovision and glTF readers, through the public API.
#![cfg(feature = "import")]

mod biovision;
mod buffers;
mod corpus;
mod gltf_faults;
mod gltf_sampling;
mod gltf_skeleton;
mod limits;
mod mutation;
mod resaved;
mod support;
