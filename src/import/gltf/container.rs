//! The binary container (`.glb`): a header, a JSON chunk, and usually a chunk of buffer data.

use crate::import::{ImportError, file, limits};
use std::{borrow::Cow, ops::Range, path::Path};

pub(in crate::import) const BINARY_MAGIC: &[u8] = b"glTF";
/// The magic, the version and the whole length.
const HEADER_BYTES: usize = 12;
/// A length and a kind.
const CHUNK_HEADER_BYTES: usize = 8;
/// Where the JSON starts.
pub(in crate::import) const JSON_START: usize = HEADER_BYTES + CHUNK_HEADER_BYTES;

/// A container whose JSON is in memory. Its buffer data, which is mostly meshes and textures, may
/// still be on the disk.
pub(in crate::import) struct Container<'a> {
    /// The start of the file, at least up to where the buffer data begins.
    start: Cow<'a, [u8]>,
    length: usize,
    path: Option<&'a Path>,
}

/// The length that a file's first bytes state for its JSON, or `None` if it is not a `.glb`.
pub(in crate::import) fn json_length(start: &[u8]) -> Option<usize> {
    let length = start.get(HEADER_BYTES..)?.first_chunk()?;
    let is_container = start.starts_with(BINARY_MAGIC);
    is_container.then(|| u32::from_le_bytes(*length) as usize)
}

impl<'a> Container<'a> {
    pub(in crate::import) fn in_memory(bytes: &'a [u8]) -> Self {
        Self {
            start: bytes.into(),
            length: bytes.len(),
            path: None,
        }
    }

    /// `length` is the file's, and `json_length` is at most the limit on text.
    pub(in crate::import) fn open(
        path: &'a Path,
        length: usize,
        json_length: usize,
    ) -> Result<Self, ImportError> {
        let before_data = JSON_START + json_length + CHUNK_HEADER_BYTES;
        Ok(Self {
            start: file::read(path, 0..before_data.min(length))?.into(),
            length,
            path: Some(path),
        })
    }

    /// The JSON, and where the buffer data is if there is any.
    pub(in crate::import) fn chunks(&self) -> Result<(&[u8], Option<Range<usize>>), ImportError> {
        let version = u32::from_le_bytes(self.word(4, self.length)?);
        if version != 2 {
            let message =
                format!("the GLB container has version {version}; only version 2 is read");
            return Err(ImportError::unsupported(message));
        }
        let end = u32::from_le_bytes(self.word(8, self.length)?) as usize;
        if end > self.length {
            let held = self.length;
            let message = format!("the GLB header claims {end} bytes, but the file has {held}");
            return Err(ImportError::invalid(message));
        }

        let (kind, json) = self.chunk(HEADER_BYTES, end)?;
        if kind != *b"JSON" {
            return Err(ImportError::invalid("the first GLB chunk is not JSON"));
        }
        let second = (json.end < end).then(|| self.chunk(json.end, end));
        let data = second.transpose()?.filter(|(kind, _)| kind == b"BIN\0");
        let json = self.start.get(json).ok_or_else(file::changed)?;
        // The padding should be spaces, but some writers use zeros.
        let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
        Ok((&json[..json.len() - padding], data.map(|(_, data)| data)))
    }

    /// `range` must be a part of the buffer data.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Vec<u8>, ImportError> {
        match self.path {
            Some(path) => file::read(path, range),
            None => {
                let mut bytes = limits::with_room(range.len())?;
                bytes.extend_from_slice(&self.start[range]);
                Ok(bytes)
            }
        }
    }

    fn word(&self, at: usize, end: usize) -> Result<[u8; 4], ImportError> {
        let word = self.start.get(at..).and_then(<[u8]>::first_chunk);
        let word = word.copied().filter(|_| at + 4 <= end);
        word.ok_or_else(|| ImportError::invalid("the GLB file ends inside a header"))
    }

    fn chunk(&self, at: usize, end: usize) -> Result<([u8; 4], Range<usize>), ImportError> {
        let length = u32::from_le_bytes(self.word(at, end)?) as usize;
        let kind = self.word(at + 4, end)?;
        let start = at + CHUNK_HEADER_BYTES;
        let left = end - start;
        if length > left {
            let message = format!("a GLB chunk claims {length} bytes, but {left} are left");
            return Err(ImportError::invalid(message));
        }
        Ok((kind, start..start + length))
    }
}
