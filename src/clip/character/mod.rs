//! From layers of clips to a character's pose, object space and skinning matrices.
//!
//! A [`Skeleton`] holds a `Plan`: its joints in groups of eight, parents first. `evaluate` decodes
//! each layer into `scratch`, where `mix` adds it to a pose that stays in lanes, and `outputs`
//! takes that pose to whatever the caller asked for.

#[forbid(unsafe_code)]
mod evaluate;
#[forbid(unsafe_code)]
mod group;
#[forbid(unsafe_code)]
mod layer;
#[forbid(unsafe_code)]
mod layer_motion;
#[forbid(unsafe_code)]
mod mix;
mod outputs;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
mod rigid;
#[forbid(unsafe_code)]
mod root_motion;
#[forbid(unsafe_code)]
mod scalar_table;
#[forbid(unsafe_code)]
mod scalars;
mod scratch;
#[forbid(unsafe_code)]
mod skeleton;
#[forbid(unsafe_code)]
mod skins;
#[forbid(unsafe_code)]
mod targets;

pub(crate) use layer::Layers;
pub use layer::{Layer, LayerMode, LayerSource};
pub(crate) use layer_motion::root_motion_of;
pub use root_motion::{RootMotion, RootMotionOptions, Turning};
pub use skeleton::{Skeleton, SkeletonOptions};
pub use skins::Skin;
pub(crate) use targets::Targets;
pub use targets::{Character, MatrixLayout};
