//! Lists of names, each followed by a NUL.

use crate::{Buffer, Error};

/// Appends each name and a NUL.
pub(in crate::clip) fn write_names<'a>(
    out: &mut Buffer<u8>,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), Error> {
    let mut pieces = names.into_iter().flat_map(|name| [name.as_bytes(), &[0]]);
    pieces.try_for_each(|piece| out.extend_from_slice(piece))
}

pub(in crate::clip) fn holds_names(body: &[u8], count: usize) -> bool {
    str::from_utf8(body).is_ok()
        && body.last().is_none_or(|&last| last == 0)
        && body.iter().filter(|&&byte| byte == 0).count() == count
}

/// The names stored in a clip or a pack. In its bytes, a NUL follows each.
#[derive(Clone, Debug)]
pub struct Names<'a>(std::str::SplitTerminator<'a, char>);

impl<'a> Names<'a> {
    pub(in crate::clip) fn new(body: &'a [u8]) -> Self {
        Self(
            str::from_utf8(body)
                .unwrap_or_default()
                .split_terminator('\0'),
        )
    }
}

impl<'a> Iterator for Names<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.0.next()
    }
}
