//! Tells a file's format from its contents, and hands it to that reader.

use super::contents::Contents;
use super::{ImportError, Options, biovision, file, gltf, limits, text};
use std::path::Path;

const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";

/// Too much text is refused from the first bytes, without reading the rest.
pub(super) fn read_file(path: &Path, options: &Options) -> Result<Contents, ImportError> {
    let size = limits::FILE.check(file::size(path)?)?;
    let start = file::read(path, 0..size.min(gltf::JSON_START))?;
    if let Some(json_length) = gltf::json_length(&start) {
        let json_length = limits::TEXT.check(json_length.min(size) as u64)?;
        let container = gltf::Container::open(path, size, json_length)?;
        return gltf::read_binary(&container, path.parent(), options);
    }
    if !start.starts_with(BINARY_FBX) {
        limits::TEXT.check(size as u64)?;
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read_bytes(&file::read(path, 0..size)?, &stem, path.parent(), options)
}

pub(super) fn read_bytes(
    bytes: &[u8],
    stem: &str,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Contents, ImportError> {
    if bytes.starts_with(gltf::BINARY_MAGIC) {
        return gltf::read_binary(&gltf::Container::in_memory(bytes), folder, options);
    }
    if bytes.starts_with(BINARY_FBX) {
        return read_fbx(bytes, options);
    }
    if let Some(other) = file::other_format(bytes) {
        let message = format!("this is {other}, not a Biovision, glTF or FBX file");
        return Err(ImportError::unsupported(message));
    }
    let text = text::decode(bytes)?;
    match text.trim_start() {
        "" => Err(ImportError::invalid("the file is empty")),
        start if start.chars().take(2).any(|letter| letter == '\0') => {
            Err(ImportError::unsupported(
                "this is binary data, UTF-32, or UTF-16 without its byte-order mark; save text as UTF-8",
            ))
        }
        start if start.starts_with('{') => gltf::read_json(&text, None, folder, options),
        start if start.starts_with("; FBX") || start.starts_with("FBXHeaderExtension") => {
            // The parser ends a comment only at LF.
            let mut bytes = limits::with_room(start.len())?;
            bytes.extend(start.bytes().map(|it| if it == b'\r' { b'\n' } else { it }));
            read_fbx(&bytes, options)
        }
        _ => biovision::read(&text, stem, options),
    }
}

#[cfg(feature = "fbx")]
use super::fbx::read as read_fbx;

#[cfg(not(feature = "fbx"))]
fn read_fbx(_: &[u8], _: &Options) -> Result<Contents, ImportError> {
    Err(ImportError::unsupported(
        "this is an FBX file, and this build of Boxbone lacks the feature `fbx`",
    ))
}
