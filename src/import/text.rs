//! From bytes to text, in the encodings and line ends that editors save.

use super::{ImportError, limits};
use std::borrow::Cow;

/// Reads UTF-8, UTF-16, or Latin-1 where that is plain from the letters.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    limits::TEXT.check(bytes.len() as u64)?;
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [1..=0x7f, 0, 0, 0, ..] => Err(
            ImportError::unsupported("the text is UTF-32 or binary data; save it as UTF-8"),
        ),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => eight_bit(bytes),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, ImportError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    text.try_reserve_exact(pairs.len())?;
    let broken = |text: &str| {
        ImportError::invalid("the UTF-16 text is damaged").at_line(last_line(text.as_bytes()))
    };
    for letter in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let letter = letter.map_err(|_| broken(&text))?;
        text.try_reserve(letter.len_utf8())?;
        text.push(letter);
    }
    if !odd_byte.is_empty() {
        return Err(broken(&text));
    }
    Ok(text.into())
}

fn eight_bit(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    let valid = match str::from_utf8(bytes) {
        Ok(text) => return Ok(text.trim_start_matches('\u{feff}').into()),
        Err(error) => &bytes[..error.valid_up_to()],
    };
    if !is_latin1(bytes) {
        let message = "the text is not UTF-8 or UTF-16; save it as UTF-8";
        return Err(ImportError::invalid(message).at_line(last_line(valid)));
    }
    let mut text = String::new();
    text.try_reserve_exact(bytes.len() + bytes.iter().filter(|byte| !byte.is_ascii()).count())?;
    text.extend(bytes.iter().copied().map(char::from));
    Ok(text.into())
}

/// Accented letters stand beside plain ones. Other scripts' code pages give runs of high bytes.
fn is_latin1(bytes: &[u8]) -> bool {
    const FIRST_ACCENTED: u8 = 0xc0;
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    bytes.iter().enumerate().all(|(at, &byte)| {
        let in_word = || is_letter(at.wrapping_sub(1)) || is_letter(at + 1);
        byte.is_ascii() || (byte >= FIRST_ACCENTED && in_word())
    })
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
