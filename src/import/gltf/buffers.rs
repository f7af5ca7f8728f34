//! A document's buffers, each fetched when an animation first needs it.

use super::container::Container;
use super::document::{Document, Whole};
use super::extensions;
use crate::Error;
use crate::import::{ImportError, error::quoted, file, limits};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    ops::Range,
    path::{Component, Path, PathBuf},
};

/// The buffer data of a container.
pub(in crate::import) struct BinaryChunk<'a> {
    pub container: &'a Container<'a>,
    pub range: Range<usize>,
}

pub(super) struct Buffers<'a> {
    document: &'a Document<'a>,
    binary_chunk: Option<BinaryChunk<'a>>,
    folder: Option<&'a Path>,
    allow_outside: bool,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    loaded_bytes: Cell<u64>,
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
            binary_chunk,
            folder,
            allow_outside,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            loaded_bytes: Cell::new(0),
        }
    }

    /// A view's bytes, and its stride if it states one.
    pub(super) fn view(&self, index: Whole) -> Result<(&[u8], Option<Whole>), ImportError> {
        let view = self.document.buffer_views.find(index, "buffer view")?;
        extensions::check_view(self.document, view)?;
        let buffer = self.buffer(view.buffer)?;
        let from_start = buffer.get(view.byte_offset.get()..);
        let bytes = from_start.and_then(|bytes| bytes.get(..view.byte_length.get()));
        let past_end = || {
            format!(
                "buffer view {} runs past the end of its buffer",
                index.get()
            )
        };
        let bytes = bytes.ok_or_else(|| ImportError::invalid(past_end()))?;
        Ok((bytes, view.byte_stride))
    }

    fn buffer(&self, index: Whole) -> Result<&[u8], ImportError> {
        let buffer = self.document.buffers.find(index, "buffer")?;
        let (slot, length) = (&self.loaded[index.get()], buffer.byte_length);
        if let Some(bytes) = slot.get() {
            return Ok(&bytes[..length.get()]);
        }
        let uri = buffer.uri.as_ref().map(|uri| &*uri.0);
        let fetched = self.fetch(index, uri, length);
        let bytes = fetched.map_err(|error| match uri.filter(|uri| data_of(uri).is_none()) {
            Some(uri) => error.about(format_args!("buffer {}", quoted(uri))),
            None => error.about(format_args!("buffer {}", index.get())),
        })?;
        Ok(&slot.get_or_init(|| bytes)[..length.get()])
    }

    /// At least `length` bytes.
    fn fetch(
        &self,
        index: Whole,
        uri: Option<&str>,
        length: Whole,
    ) -> Result<Cow<'a, [u8]>, ImportError> {
        let Some(uri) = uri else {
            let chunk = self.binary_chunk.as_ref().filter(|_| index.get() == 0);
            let missing = || ImportError::invalid("it has no uri and no GLB chunk");
            let BinaryChunk { container, range } = chunk.ok_or_else(missing)?;
            check_length(length, range.len() as u64)?;
            return container.read(range.start..range.start + length.get());
        };
        self.loaded_bytes.update(|bytes| bytes + length.wide());
        limits::BUFFERS.check(self.loaded_bytes.get())?;
        if let Some(data) = data_of(uri) {
            let bytes = decode_data(data)?;
            check_length(length, bytes.len() as u64)?;
            return Ok(bytes.into());
        }
        let path = self.resolve(uri)?;
        check_length(length, file::size(&path)?)?;
        file::read(&path, 0..length.get()).map(Cow::Owned)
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

        // The spelling is checked first, so that an error never tells what exists outside.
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

/// One letter before the colon is a Windows drive.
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
