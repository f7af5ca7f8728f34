//! Readers for Biovision (`.bvh`) and glTF 2.0 (`.gltf`, `.glb`) files.
//!
//! Every platform imports the same bits. Memory comes from the process's heap, within [`limits`].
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

mod animation;
mod biovision;
mod error;
mod file;
mod gltf;
mod options;
mod pose;
mod rate;
mod text;

pub use animation::Animation;
pub use error::ImportError;
pub use options::Options;

use crate::Error;
use std::path::Path;

/// Reads every animation in a file. The format is told from the contents, not from the name.
///
/// The result is never empty: a file without animation is [`Error::NoAnimation`].
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Vec<Animation>, ImportError> {
    let path = path.as_ref();
    options.check()?;
    read_file(path, options).map_err(|error| error.in_file(path))
}

/// Like [`load`], for a file's contents.
///
/// A glTF file's external buffers are read from `folder`. Without one, no file is opened.
pub fn load_bytes(
    bytes: &[u8],
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<Animation>, ImportError> {
    options.check()?;
    limits::FILE.check(bytes.len() as u64)?;
    parse(bytes, "", folder, options)
}

/// Too much text is refused from the first bytes, without reading the rest.
fn read_file(path: &Path, options: &Options) -> Result<Vec<Animation>, ImportError> {
    let size = limits::FILE.check(file::size(path)?)?;
    let json_length = gltf::json_length(&file::read(path, 0..size.min(gltf::JSON_START))?);
    let text_length = limits::TEXT.check(json_length.unwrap_or(size).min(size) as u64)?;
    if json_length.is_some() {
        let container = gltf::Container::open(path, size, text_length)?;
        return gltf::read_binary(&container, path.parent(), options);
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    parse(&file::read(path, 0..size)?, &stem, path.parent(), options)
}

fn parse(
    bytes: &[u8],
    stem: &str,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Vec<Animation>, ImportError> {
    if bytes.starts_with(gltf::BINARY_MAGIC) {
        return gltf::read_binary(&gltf::Container::in_memory(bytes), folder, options);
    }
    if let Some(other) = file::other_format(bytes) {
        let message = format!("this is {other}, not a Biovision or glTF file");
        return Err(ImportError::new(Error::UnsupportedFile, message));
    }
    let text = text::decode(bytes)?;
    match text.trim_start().chars().next() {
        None => Err(ImportError::invalid("the file is empty")),
        Some('{') => gltf::read_json(&text, None, folder, options),
        Some(_) => Ok(vec![biovision::read(&text, stem, options)?]),
    }
}
