//! The page's frame, and the only way that a name gets into it.

use crate::output::printable;
use std::fmt::{self, Display, Write};

/// Displays a value as plain text, in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(&self.0.to_string())
            .chars()
            .try_for_each(|letter| match letter {
                '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(letter)),
                _ => out.write_char(letter),
            })
    }
}

/// The policy lets the page run no script and load nothing.
pub fn document(body: &str) -> String {
    let style = include_str!("style.css");
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Boxbone report</title>
<style>
{style}</style>
<main>
{body}</main>
</html>
"#
    )
}
