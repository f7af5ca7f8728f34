//! The binary container (`.glb`): a header, a JSON chunk, and usually a chunk of buffer data.

use crate::import::ImportError;

pub(in crate::import) const BINARY_MAGIC: &[u8] = b"glTF";
/// The magic, the version, the whole length and the length of the JSON chunk.
pub(in crate::import) const HEADER_BYTES: usize = 16;

/// What a file's first bytes say that its JSON takes, if they start a container.
pub(in crate::import) fn json_length(start: &[u8]) -> Option<usize> {
    let header = start.get(..HEADER_BYTES)?.strip_prefix(BINARY_MAGIC)?;
    Some(u32::from_le_bytes(*header.last_chunk()?) as usize)
}

/// The JSON chunk, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ImportError> {
    let mut rest = &bytes[BINARY_MAGIC.len()..];
    let version = u32::from_le_bytes(take_word(&mut rest)?);
    if version != 2 {
        let message = format!("the GLB container has version {version}; only version 2 is read");
        return Err(ImportError::unsupported(message));
    }
    let length = u32::from_le_bytes(take_word(&mut rest)?) as usize;
    let Some(spare) = bytes.len().checked_sub(length) else {
        let held = bytes.len();
        let message = format!("the GLB header claims {length} bytes, but the file has {held}");
        return Err(ImportError::invalid(message));
    };
    rest = &rest[..rest.len().saturating_sub(spare)];

    let (kind, json) = take_chunk(&mut rest)?;
    if kind != *b"JSON" {
        return Err(ImportError::invalid("the first GLB chunk is not JSON"));
    }
    let second = (!rest.is_empty())
        .then(|| take_chunk(&mut rest))
        .transpose()?;
    let binary = second
        .filter(|(kind, _)| kind == b"BIN\0")
        .map(|(_, data)| data);
    // The padding should be spaces, but some writers use zeros.
    let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok((&json[..json.len() - padding], binary))
}

fn take_word(rest: &mut &[u8]) -> Result<[u8; 4], ImportError> {
    let cut_off = || ImportError::invalid("the GLB file ends inside a header");
    let (word, after) = rest.split_first_chunk().ok_or_else(cut_off)?;
    *rest = after;
    Ok(*word)
}

fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<([u8; 4], &'a [u8]), ImportError> {
    let length = u32::from_le_bytes(take_word(rest)?) as usize;
    let kind = take_word(rest)?;
    let left = rest.len();
    let data = rest.split_off(..length).ok_or_else(|| {
        ImportError::invalid(format!(
            "a GLB chunk claims {length} bytes, but {left} are left"
        ))
    })?;
    Ok((kind, data))
}
