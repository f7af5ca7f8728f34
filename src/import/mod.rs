//! Readers for Biovision (`.bvh`), glTF 2.0 (`.gltf`, `.glb`, `.vrm`, `.vrma`) and FBX files.
//!
//! Each format's reader gives a rig and curves (`take`). A `clock` chooses when to sample them,
//! the `sampler` does so, through a `mapping` if there is a skeleton to bring them to, and `refine`
//! raises the rate until the samples follow the curves. FBX needs the feature `fbx`, and compressed
//! glTF `meshopt`; without those two, every platform imports the same bits.
//!
//! Memory comes from the process's heap, within [`limits`].
//! A failure to get a large array is an error, but a failed small allocation aborts the process.
//!
//! ```
//! use boxbone::import::{Options, load_bytes};
//!
//! let file = "HIERARCHY
//!     ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Xposition }
//!     MOTION
//!     Frames: 2
//!     Frame Time: 0.0333333
//!     0
//!     5";
//! let animations = load_bytes(file.as_bytes(), None, &Options::default())?;
//! assert_eq!(animations[0].sample_rate, 30.0);
//! assert_eq!(animations[0].pose(1)[0].translation, [5.0, 0.0, 0.0]);
//! # Ok::<(), boxbone::import::ImportError>(())
//! ```

pub mod limits;

mod anatomy;
mod animation;
mod biovision;
mod carried;
mod clock;
mod contents;
mod cuts;
mod deviation;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod file;
mod formats;
mod gltf;
mod grid;
mod jumps;
mod keys;
mod mapping;
mod matrix;
mod options;
mod pose;
mod rate;
mod refine;
mod rest;
mod sampler;
mod scalar_tracks;
mod seam;
mod skeleton;
mod source;
mod survey;
mod take;
mod text;
mod trace;
mod unit;
mod work;

pub use animation::{Animation, Skin};
pub use error::ImportError;
pub use options::Options;
pub use source::Source;
pub use trace::Moment;

use std::path::{Path, PathBuf};

/// Reads every animation in a file. The format is told from the contents, not from the name.
///
/// The result is never empty: a file without animation is [`crate::Error::NoAnimation`].
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Vec<Animation>, ImportError> {
    Source::open(path, options)?.sample_all(options)
}

/// Like [`load`], for a file's contents.
///
/// A glTF file's external buffers are read from `folder`. Without one, no file is opened.
pub fn load_bytes(
    bytes: &[u8],
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<Animation>, ImportError> {
    Source::from_bytes(bytes, folder, options)?.sample_all(options)
}

/// The other files that importing this one may read, for a build system to watch: the external
/// buffers of a glTF file. Those that are missing, or that `options` does not allow, are left out.
pub fn named_files(path: impl AsRef<Path>, options: &Options) -> Result<Vec<PathBuf>, ImportError> {
    let path = path.as_ref();
    formats::named_files(path, options).map_err(|error| error.in_file(path))
}
