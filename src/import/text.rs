//! From bytes to text, in the encodings and line ends that editors save.

use super::{ImportError, limits};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// How many bytes the detector sees, from the first that is not ASCII. It is slow, and what follows
/// a file's names is numbers.
const DETECTED: usize = 1 << 16;

/// A byte-order mark decides the encoding, and otherwise the detector does.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    limits::TEXT.check(bytes.len() as u64)?;
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + DETECTED);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    match detector.guess(None, Utf8Detection::Allow).decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(ImportError::invalid(format!(
            "the text is not valid {}; save it as UTF-8",
            encoding.name()
        ))),
    }
}

/// The number of the line that follows `text` at once. LF, CRLF and CR each end a line, and so
/// does the CRCRLF that comes of converting a file twice.
pub(super) fn last_line(text: &[u8]) -> usize {
    let (mut line, mut returns) = (1, 0);
    for block in text.chunks(4096) {
        // Minified text has no line ends, and looking for one byte is much faster than the loop.
        let has_ends = block.contains(&b'\n') || block.contains(&b'\r');
        for &byte in if has_ends { block } else { &block[..1] } {
            match byte {
                b'\r' => returns += 1,
                b'\n' => (line, returns) = (line + 1, 0),
                _ => (line, returns) = (line + returns, 0),
            }
        }
    }
    line + returns
}

/// A name that C can hold.
pub(super) fn name(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
