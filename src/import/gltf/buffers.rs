//! A document's buffers, each fetched when an animation, a skin or a mesh first needs it.

use super::container::Container;
use super::document::{Document, Whole};
use super::{extensions::Required, meshopt};
use crate::Error;
use crate::import::{ImportError, error::quoted, file, limits};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::value::RawValue;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    ops::{Deref, Range},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

/// The buffer data of a container.
pub(in crate::import) struct BinaryChunk<'a> {
    pub container: &'a Container<'a>,
    pub range: Range<usize>,
}

/// A part of a buffer, which it keeps alive.
#[derive(Clone)]
pub(super) struct Bytes {
    whole: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    fn new(whole: Vec<u8>) -> Self {
        Self {
            range: 0..whole.len(),
            whole: Arc::new(whole),
        }
    }

    /// `count` must be at most the length.
    pub(super) fn skip(mut self, count: usize) -> Self {
        self.range.start += count;
        self
    }

    fn part(&self, offset: Whole, length: Whole) -> Option<Self> {
        self.get(offset.get()..)?.get(..length.get())?;
        let mut part = self.clone().skip(offset.get());
        part.range.end = part.range.start + length.get();
        Some(part)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }
}

pub(super) struct Buffers<'a> {
    document: &'a Document<'a>,
    pub required: Required<'a>,
    binary_chunk: Option<BinaryChunk<'a>>,
    folder: Option<&'a Path>,
    allow_outside: bool,
    /// What came of each buffer and view that was asked for, by index.
    buffers: Cache,
    views: Cache,
    loaded_bytes: Cell<u64>,
}

#[derive(Default)]
struct Cache(RefCell<BTreeMap<usize, Result<Bytes, ImportError>>>);

impl Cache {
    fn get(
        &self,
        index: Whole,
        make: impl FnOnce() -> Result<Bytes, ImportError>,
    ) -> Result<Bytes, ImportError> {
        self.0
            .borrow_mut()
            .entry(index.get())
            .or_insert_with(make)
            .clone()
    }
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        document: &'a Document<'a>,
        binary_chunk: Option<BinaryChunk<'a>>,
        folder: Option<&'a Path>,
        allow_outside: bool,
    ) -> Self {
        Self {
            document,
            required: Required::new(document),
            binary_chunk,
            folder,
            allow_outside,
            buffers: Cache::default(),
            views: Cache::default(),
            loaded_bytes: Cell::new(0),
        }
    }

    /// The file of each buffer that has one, used or not.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let uris = self.document.buffers.iter();
        uris.filter_map(|buffer| Some(&*buffer.uri.as_ref()?.0))
            .filter(|uri| data_of(uri).is_none())
            .filter_map(|uri| self.resolve(uri).ok())
            .filter(|path| path.is_file())
    }

    /// A view's bytes, and its stride if it states one.
    pub(super) fn view(&self, index: Whole) -> Result<(Bytes, Option<Whole>), ImportError> {
        let view = self.document.buffer_views.find(index, "buffer view")?;
        let bytes = self.views.get(index, || {
            self.required.check(&view.extensions)?;
            let plain = || self.part(index, view.buffer, view.byte_offset, view.byte_length);
            let extensions = view.extensions.by_name();
            let mut names = meshopt::NAMES.into_iter();
            match names.find_map(|name| Some((name, extensions.get(name)?))) {
                None => plain(),
                Some((name, json)) if self.required.has(name) => self.decompress(index, name, json),
                // An optional extension should have plain data beside it.
                Some((name, json)) => plain().or_else(|_| self.decompress(index, name, json)),
            }
        })?;
        Ok((bytes, view.byte_stride))
    }

    fn decompress(&self, view: Whole, name: &str, json: &RawValue) -> Result<Bytes, ImportError> {
        let about =
            |error: ImportError| error.about(format_args!("buffer view {}: {name}", view.get()));
        let stream = meshopt::Stream::parse(json).map_err(about)?;
        let packed = self.part(view, stream.buffer, stream.byte_offset, stream.byte_length)?;
        self.count_bytes(stream.decoded_bytes())?;
        stream.decode(&packed).map(Bytes::new).map_err(about)
    }

    fn part(
        &self,
        view: Whole,
        buffer: Whole,
        offset: Whole,
        length: Whole,
    ) -> Result<Bytes, ImportError> {
        self.buffer(buffer)?.part(offset, length).ok_or_else(|| {
            let view = view.get();
            ImportError::invalid(format!(
                "buffer view {view} runs past the end of its buffer"
            ))
        })
    }

    fn buffer(&self, index: Whole) -> Result<Bytes, ImportError> {
        let buffer = self.document.buffers.find(index, "buffer")?;
        self.buffers.get(index, || {
            self.required.check(&buffer.extensions)?;
            let uri = buffer.uri.as_ref().map(|uri| &*uri.0);
            let fetched = self.fetch(index, uri, buffer.byte_length);
            let mut bytes =
                fetched.map_err(|error| match uri.filter(|uri| data_of(uri).is_none()) {
                    Some(uri) => error.about(format_args!("buffer {}", quoted(uri))),
                    None => error.about(format_args!("buffer {}", index.get())),
                })?;
            bytes.truncate(buffer.byte_length.get());
            Ok(Bytes::new(bytes))
        })
    }

    fn count_bytes(&self, more: u64) -> Result<(), ImportError> {
        self.loaded_bytes.update(|bytes| bytes.saturating_add(more));
        limits::BUFFERS.check(self.loaded_bytes.get()).map(drop)
    }

    /// At least `length` bytes.
    fn fetch(
        &self,
        index: Whole,
        uri: Option<&str>,
        length: Whole,
    ) -> Result<Vec<u8>, ImportError> {
        let Some(uri) = uri else {
            let chunk = self.binary_chunk.as_ref().filter(|_| index.get() == 0);
            let missing = || ImportError::invalid("it has no uri and no GLB chunk");
            let BinaryChunk { container, range } = chunk.ok_or_else(missing)?;
            check_length(length, range.len() as u64)?;
            return container.read(range.start..range.start + length.get());
        };
        self.count_bytes(length.wide())?;
        if let Some(data) = data_of(uri) {
            let bytes = decode_data(data)?;
            check_length(length, bytes.len() as u64)?;
            return Ok(bytes);
        }
        let path = self.resolve(uri)?;
        check_length(length, file::size(&path)?)?;
        file::read(&path, 0..length.get())
    }

    fn resolve(&self, uri: &str) -> Result<PathBuf, ImportError> {
        let refuse = |cause| ImportError::new(Error::Io, cause);
        let decoded = percent_decode_str(uri).decode_utf8();
        let decoded = decoded.map_err(|_| ImportError::invalid("its name is not UTF-8"))?;
        // Writers on Windows leave their own separator in.
        let name = decoded.replace('\\', "/");
        if has_scheme(uri) || name.starts_with("//") {
            return Err(ImportError::unsupported(
                "only local paths are read, never a URL",
            ));
        }
        let no_folder = || refuse("it is a separate file, and no folder was given to read it from");
        let folder = Path::new(".").join(self.folder.ok_or_else(no_folder)?);
        if self.allow_outside {
            return Ok(folder.join(name));
        }

        // The path's text is checked before the disk is, so that an error never reveals which
        // files exist outside the folder.
        let outside = || refuse("it is outside the file's folder, and that was not allowed");
        if climbs_out(Path::new(&name)) {
            return Err(outside());
        }
        let folder = folder.canonicalize().map_err(file::unreadable)?;
        let path = folder.join(name).canonicalize().map_err(file::unreadable)?;
        if !path.starts_with(folder) {
            return Err(outside());
        }
        Ok(path)
    }
}

fn check_length(claimed: Whole, held: u64) -> Result<(), ImportError> {
    let claimed = claimed.wide();
    if claimed > held {
        return Err(ImportError::invalid(format!(
            "it claims {claimed} bytes, but holds {held}"
        )));
    }
    Ok(())
}

/// What follows `data:`.
fn data_of(uri: &str) -> Option<&str> {
    let (scheme, data) = uri.split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then_some(data)
}

fn decode_data(data: &str) -> Result<Vec<u8>, ImportError> {
    let parts = data
        .split_once(',')
        .filter(|(kind, _)| kind.ends_with(";base64"));
    let (_, encoded) = parts.ok_or_else(|| ImportError::invalid("its data URI is not base64"))?;
    let mut bytes = limits::with_room(base64::decoded_len_estimate(encoded.len()))?;
    STANDARD_NO_PAD
        .decode_vec(encoded.trim_end_matches('='), &mut bytes)
        .map_err(|error| ImportError::invalid(format!("its base64 data is damaged: {error}")))?;
    Ok(bytes)
}

/// Whether `uri` starts with a scheme, such as `https:`. A single letter is a Windows drive.
fn has_scheme(uri: &str) -> bool {
    let is_scheme_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    let scheme = uri.split_once(':').map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| scheme.len() > 1 && scheme.bytes().all(is_scheme_byte))
}

fn climbs_out(path: &Path) -> bool {
    let depth = path
        .components()
        .try_fold(0usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
    depth.is_none()
}
