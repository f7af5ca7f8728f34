//! The Biovision, glTF and FBX readers, through the public API.
#![cfg(feature = "import")]

mod between;
mod biovision;
mod buffers;
mod compressed;
mod corpus;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_playback;
#[cfg(feature = "fbx")]
mod fbx_writer;
mod gltf_faults;
mod gltf_sampling;
mod gltf_skeleton;
mod irregular;
mod limits;
mod loops;
mod matching;
mod meshes;
mod mutation;
#[cfg(feature = "fbx")]
mod one_rig;
#[path = "../support/random.rs"]
mod random;
#[cfg(feature = "fbx")]
mod random_rigs;
mod rates;
mod resaved;
#[cfg(feature = "fbx")]
mod scalar_tracks;
mod skins;
#[cfg(feature = "fbx")]
mod studio;
mod support;
mod trimming;
