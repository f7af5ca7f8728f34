//! From layers of clips to a character's pose, object space and skinning matrices.
//!
//! A [`Skeleton`] holds a `Plan`: its joints in groups of eight, parents first. After `check`,
//! `evaluate` decodes each layer into `scratch`, where `mix` adds it to a pose that stays in lanes,
//! and `outputs` takes that pose to whatever the caller asked for.
//!
//! Before that, `advance` moves the layers' times and `layer_motion` the character. After it, `ik`
//! corrects a local pose, `below` brings object space up to date, and `to_local` leads back from
//! it.

#[forbid(unsafe_code)]
mod advance;
#[forbid(unsafe_code)]
mod angle;
#[forbid(unsafe_code)]
mod below;
#[forbid(unsafe_code)]
mod check;
#[forbid(unsafe_code)]
mod consensus;
#[forbid(unsafe_code)]
mod descendants;
#[forbid(unsafe_code)]
mod evaluate;
#[forbid(unsafe_code)]
mod group;
#[forbid(unsafe_code)]
mod ik;
#[forbid(unsafe_code)]
mod layer;
#[forbid(unsafe_code)]
mod layer_motion;
#[forbid(unsafe_code)]
mod layers;
#[forbid(unsafe_code)]
mod mix;
#[forbid(unsafe_code)]
mod object_override;
mod outputs;
#[forbid(unsafe_code)]
mod plan;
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
mod skin_plan;
#[forbid(unsafe_code)]
mod skins;
#[forbid(unsafe_code)]
mod targets;
#[forbid(unsafe_code)]
mod to_local;

pub use advance::advance;
pub(crate) use advance::advance_each;
pub use ik::{AimGoal, ReachGoal};
pub use layer::{Layer, LayerMode, LayerSource};
pub(crate) use layer_motion::root_motion_of;
pub(crate) use layers::Layers;
pub use root_motion::{RootMotion, RootMotionOptions, Turning};
pub use skeleton::{Skeleton, SkeletonOptions};
pub use skins::Skin;
pub(crate) use targets::Targets;
pub use targets::{Character, MatrixLayout};
