//! The calls into meshoptimizer's decoders, which are safe on any bytes.
//!
//! The crate's own wrappers take the stride as the size of a type, and abort when they cannot get
//! memory. These decoders need no C++ runtime, so a C program can still link the library.

#![allow(unsafe_code)]

use crate::import::{ImportError, error::quoted, limits};
use meshopt::ffi;

/// `count` elements of `stride` bytes. Their total must be within the limits.
pub(super) fn decode(
    packed: &[u8],
    (count, stride): (usize, usize),
    mode: &str,
    filter: &str,
) -> Result<Vec<u8>, ImportError> {
    /// The format spends at least two bits on each run of 256 bytes.
    const BEST_RATIO: usize = 1024;
    let refuse = |what: &str, name| {
        let name = quoted(name);
        let message = format!("the {what} {name} cannot hold keys of {stride} bytes");
        Err(ImportError::invalid(message))
    };
    let decoder = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        // Those of a sparse accessor.
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return refuse("mode", mode),
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match (filter, stride) {
        ("NONE", _) => None,
        ("EXPONENTIAL", 4..) => Some(ffi::meshopt_decodeFilterExp),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        _ => return refuse("filter", filter),
    };
    let length = count * stride;
    if length > packed.len().saturating_mul(BEST_RATIO) {
        let message = format!("{} bytes cannot hold {count} elements", packed.len());
        return Err(ImportError::invalid(message));
    }

    // Words, since the decoders write numbers of up to four bytes.
    let mut words = limits::with_room::<u32>(length.div_ceil(4))?;
    words.resize(length.div_ceil(4), 0);
    let output = words.as_mut_ptr().cast();
    // SAFETY: the output is aligned and has room for `count * stride` bytes, the stride is one that
    // this decoder takes, and it reads no more of `packed` than its length.
    if unsafe { decoder(output, count, stride, packed.as_ptr(), packed.len()) } != 0 {
        return Err(ImportError::invalid("the compressed data is damaged"));
    }
    if let Some(filter) = filter {
        // SAFETY: it works in place on the same output, and takes this stride.
        unsafe { filter(output, count, stride) };
    }
    let mut bytes = limits::with_room(length)?;
    bytes.extend(
        words
            .iter()
            .flat_map(|word| word.to_ne_bytes())
            .take(length),
    );
    Ok(bytes)
}
