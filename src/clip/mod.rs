//! Skeletal clip compression with a hard error bound.
//!
//! Put three points on each joint's axes, at its shell distance, and compose the hierarchy in f64.
//! At every sample of a compressed clip, no point has moved by more than its joint's precision.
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

mod algebra;
mod bounds;
mod decode;
mod encode;
mod error;
mod format;
mod hierarchy;
mod measure;
mod modes;
pub mod pose;
mod raw;

pub use bounds::{BoundsOptions, ClipBounds, transform_box, transform_box_by_matrix};
pub use decode::{Clip, Info, OpenOptions, PoseLayout, Rounding, SAMPLE_TOLERANCE};
pub use encode::{Compressed, Estimate, Mode, Options, Report, compress, compress_with_progress};
pub use error::ClipError;
pub use format::{ByteCounts, FORMAT_VERSION, MAX_JOINTS, MAX_SAMPLES, MAX_SCALARS, Names};
pub use measure::{MeasureReport, measure_error};
pub use modes::{Additive, Looping, ScaleComposition};
pub use raw::RawClip;
pub(crate) use raw::check_counts;
