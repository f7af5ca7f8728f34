//! Tells a file's format from its contents, and hands it to that reader.

use super::contents::Contents;
use super::gltf::{BinaryChunk, Container};
use super::{ImportError, Options, biovision, file, gltf, limits, text};
use std::path::{Path, PathBuf};

const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";

/// A file in the form that its reader takes.
enum Format<'a> {
    Gltf(&'a str, Option<BinaryChunk<'a>>),
    Fbx(&'a [u8]),
    Biovision(&'a str),
}

pub(super) fn read_file(path: &Path, options: &Options) -> Result<Contents, ImportError> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    with_file(path, |format| format.read(&stem, path.parent(), options))
}

pub(super) fn read_bytes(
    bytes: &[u8],
    folder: Option<&Path>,
    options: &Options,
) -> Result<Contents, ImportError> {
    with_bytes(bytes, |format| format.read("", folder, options))
}

pub(super) fn named_files(path: &Path, options: &Options) -> Result<Vec<PathBuf>, ImportError> {
    with_file(path, |format| match format {
        Format::Gltf(json, _) => gltf::named_files(json, path.parent(), options),
        Format::Fbx(_) | Format::Biovision(_) => Ok(Vec::new()),
    })
}

impl Format<'_> {
    fn read(
        self,
        stem: &str,
        folder: Option<&Path>,
        options: &Options,
    ) -> Result<Contents, ImportError> {
        match self {
            Self::Gltf(json, binary) => gltf::read(json, binary, folder, options),
            Self::Fbx(bytes) => read_fbx(bytes, options),
            Self::Biovision(text) => biovision::read(text, stem, options),
        }
    }
}

/// Too much text is refused from the first bytes, without reading the rest.
fn with_file<T>(
    path: &Path,
    work: impl FnOnce(Format) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let size = limits::FILE.check(file::size(path)?)?;
    let start = file::read(path, 0..size.min(gltf::JSON_START))?;
    if let Some(json_length) = gltf::json_length(&start) {
        let json_length = limits::TEXT.check(json_length.min(size) as u64)?;
        return with_container(&Container::open(path, size, json_length)?, work);
    }
    if !start.starts_with(BINARY_FBX) {
        limits::TEXT.check(size as u64)?;
    }
    with_bytes(&file::read(path, 0..size)?, work)
}

fn with_container<T>(
    container: &Container,
    work: impl FnOnce(Format) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let (json, data) = container.chunks()?;
    let binary = data.map(|range| BinaryChunk { container, range });
    work(Format::Gltf(&text::decode(json)?, binary))
}

fn with_bytes<T>(
    bytes: &[u8],
    work: impl FnOnce(Format) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    if bytes.starts_with(gltf::BINARY_MAGIC) {
        return with_container(&Container::in_memory(bytes), work);
    }
    if bytes.starts_with(BINARY_FBX) {
        return work(Format::Fbx(bytes));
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
        start if start.starts_with('{') => work(Format::Gltf(&text, None)),
        start if start.starts_with("; FBX") || start.starts_with("FBXHeaderExtension") => {
            // The parser ends a comment only at LF.
            let mut bytes = limits::with_room(start.len())?;
            bytes.extend(start.bytes().map(|it| if it == b'\r' { b'\n' } else { it }));
            work(Format::Fbx(&bytes))
        }
        _ => work(Format::Biovision(&text)),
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
