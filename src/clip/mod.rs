//! Skeletal clip compression with a hard error bound.
//!
//! Put three points on each joint's axes, at its shell distance, and compose the hierarchy in f64.
//! At every sample of a compressed clip, no point has moved by more than its joint's precision.
//! For an imported animation that goes for every vertex of its meshes too, and at any other time
//! none has moved by more than ten precisions.
//!
//! ```
//! use boxbone::Transform;
//! use boxbone::clip::{self, Clip, OpenOptions, Options, RawClip, Rounding};
//!
//! let slide = |x| Transform { translation: [x, 0.0, 0.0], ..Transform::IDENTITY };
//! let poses = [slide(0.0), slide(1.0), slide(4.0)];
//! let compressed = clip::compress(&RawClip::new(&poses, &[-1], 3, 1.0), &Options::default())?;
//!
//! let clip = Clip::open(&compressed.bytes, &OpenOptions::default())?;
//! let mut pose = [Transform::IDENTITY];
//! clip.decode(1.5, Rounding::Interpolate, &mut pose)?;
//! assert!((pose[0].translation[0] - 2.5).abs() <= 1e-4);
//! # Ok::<(), clip::ClipError>(())
//! ```

#[forbid(unsafe_code)]
mod axes;
#[forbid(unsafe_code)]
mod bounds;
mod character;
mod decode;
#[forbid(unsafe_code)]
mod encode;
#[forbid(unsafe_code)]
mod error;
#[forbid(unsafe_code)]
mod forest;
#[forbid(unsafe_code)]
mod format;
mod lanes;
#[forbid(unsafe_code)]
pub(crate) mod math;
#[forbid(unsafe_code)]
pub(crate) mod measure;
#[forbid(unsafe_code)]
mod mix;
#[forbid(unsafe_code)]
mod modes;
#[forbid(unsafe_code)]
mod pack;
#[forbid(unsafe_code)]
pub mod pose;
#[forbid(unsafe_code)]
mod raw;

pub use axes::{Axes, Axis};
pub use bounds::{BoundsOptions, ClipBounds, transform_box, transform_box_by_matrix};
pub use character::{
    AimGoal, Character, Layer, LayerMode, LayerSource, MatrixLayout, ReachGoal, RootMotion,
    RootMotionOptions, Skeleton, SkeletonOptions, Skin, Turning, advance,
};
pub(crate) use character::{Checker, Layers, ObjectTargets, Targets, advance_each, root_motion_of};
pub use decode::{
    Clip, Info, MAX_UNPACKED_BYTES, OpenOptions, PoseLayout, Rounding, SAMPLE_TOLERANCE,
};
pub use encode::{
    Compressed, Effort, Estimate, Mode, Options, Report, SizeWarning, compress,
    compress_with_progress,
};
pub use error::ClipError;
pub use format::{
    ByteCounts, FORMAT_VERSION, MAX_JOINTS, MAX_MARKERS, MAX_SAMPLES, MAX_SCALARS, Marker, Names,
};
pub(crate) use measure::write_errors;
pub use measure::{Gauge, MeasureReport, measure_error};
pub use modes::{Additive, Looping, Promise, ScaleComposition};
pub use pack::{PACK_FORMAT_VERSION, Pack};
pub use raw::RawClip;
pub(crate) use raw::{check_counts, check_marker_count};
