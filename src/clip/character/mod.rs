//! From layers of clips to a character's pose, object space and skinning matrices.
//!
//! A [`Skeleton`] holds a `Seating`: its joints in groups of eight, and their order from the roots
//! down. `evaluate` has the stages. After `check`, the `mixer` joins a character's layers into a
//! pose that stays in lanes, from the `sampler` and its `decoder`. Characters then wait in a
//! `crowd`, and go to object space `abreast`, or if they are few, one by one through `outputs`.
//!
//! Before that, `advance` moves the layers' times and `layer_motion` the character. After it, `ik`
//! corrects a local pose, `below` brings object space up to date, and `to_local` leads back from
//! it.

#[forbid(unsafe_code)]
mod abreast;
#[forbid(unsafe_code)]
mod advance;
#[forbid(unsafe_code)]
mod batch;
#[forbid(unsafe_code)]
mod below;
#[forbid(unsafe_code)]
mod check;
#[forbid(unsafe_code)]
mod consensus;
#[forbid(unsafe_code)]
mod crowd;
mod decoder;
#[forbid(unsafe_code)]
mod descendants;
mod evaluate;
#[forbid(unsafe_code)]
mod ik;
#[forbid(unsafe_code)]
mod kept;
#[forbid(unsafe_code)]
mod layer;
#[forbid(unsafe_code)]
mod layer_motion;
#[forbid(unsafe_code)]
mod layers;
#[forbid(unsafe_code)]
mod mixer;
#[forbid(unsafe_code)]
mod object_override;
mod outputs;
#[forbid(unsafe_code)]
mod root_motion;
#[forbid(unsafe_code)]
mod sampler;
#[forbid(unsafe_code)]
mod scalar_table;
#[forbid(unsafe_code)]
mod scalars;
mod scratch;
#[forbid(unsafe_code)]
mod seating;
#[forbid(unsafe_code)]
mod skeleton;
#[forbid(unsafe_code)]
mod skin_groups;
#[forbid(unsafe_code)]
mod skins;
mod spread;
#[forbid(unsafe_code)]
mod targets;
#[forbid(unsafe_code)]
mod to_local;
#[forbid(unsafe_code)]
mod transposed;

pub use advance::advance;
pub(crate) use advance::advance_each;
pub(crate) use check::Checker;
pub use ik::{AimGoal, ReachGoal};
pub use layer::{Layer, LayerMode, LayerSource};
pub(crate) use layer_motion::root_motion_of;
pub(crate) use layers::Layers;
pub use root_motion::{RootMotion, RootMotionOptions, Turning};
pub use skeleton::{Skeleton, SkeletonOptions};
pub use skins::Skin;
pub use targets::{Character, MatrixLayout};
pub(crate) use targets::{ObjectTargets, Targets};
