//! Marks each declaration and field that 1.0 lacks with the first version that has it.
//!
//! The pinned headers say which that is, so nobody writes a mark by hand.

use std::{fs, io};
use syn::Item;

pub const FOLDER: &str = "ffi-tests/compat";
const FIRST: &str = "1.0";
const CURRENT: &str = concat!(
    env!("CARGO_PKG_VERSION_MAJOR"),
    ".",
    env!("CARGO_PKG_VERSION_MINOR")
);
const LINE_LENGTH: usize = 100;

/// Each pinned version, oldest first, and its header without the comments.
pub struct Releases(Vec<(String, String)>);

impl Releases {
    pub fn read() -> io::Result<Self> {
        let mut releases = Vec::new();
        for minor in 0.. {
            let version = format!("1.{minor}");
            let folder = format!("{FOLDER}/v{}", if minor == 0 { "1" } else { &version });
            if minor > 0 && !fs::exists(&folder)? {
                break;
            }
            let header = fs::read_to_string(format!("{folder}/boxbone.h"))?;
            releases.push((
                version,
                header
                    .lines()
                    .filter(is_code)
                    .collect::<Vec<_>>()
                    .join("\n"),
            ));
        }
        Ok(Self(releases))
    }

    /// `c_text` declares `item`, under a comment.
    pub fn mark(&self, name: &str, item: &Item, c_text: &str) -> String {
        let mut lines: Vec<String> = c_text.lines().map(String::from).collect();
        let version = self.first(|header| has_word(header, name));
        if version != FIRST {
            mark_above(&mut lines, name, version);
        }
        if let Item::Struct(item) = item {
            for field in item.fields.iter().flat_map(|field| &field.ident) {
                let field = field.to_string();
                let since = self.first(|header| has_word(fields_of(header, name), &field));
                if since != version {
                    mark_above(&mut lines, &field, since);
                }
            }
        }
        lines.join("\n")
    }

    fn first(&self, has_it: impl Fn(&str) -> bool) -> &str {
        let found = self.0.iter().find(|(_, header)| has_it(header));
        found.map_or(CURRENT, |(version, _)| version)
    }
}

fn is_code(line: &&str) -> bool {
    !line.trim_start().starts_with(['/', '*'])
}

fn has_word(code: &str, word: &str) -> bool {
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|other| other == word)
}

/// What lies between a struct's braces, or nothing if the header does not define it.
fn fields_of<'a>(header: &'a str, name: &str) -> &'a str {
    let rest = header.split_once(&format!("struct {name} {{"));
    rest.and_then(|(_, rest)| rest.split('}').next())
        .unwrap_or_default()
}

/// Adds to the comment above the first line of code that has `word`.
fn mark_above(lines: &mut Vec<String>, word: &str, version: &str) {
    let declares = |line: &String| is_code(&line.as_str()) && has_word(line, word);
    let Some(at) = lines.iter().position(declares) else {
        // The field of an opaque struct.
        return;
    };
    let mark = format!(" Since {version}.");
    let comment = lines[..at]
        .last_mut()
        .filter(|line| !is_code(&line.as_str()));
    match comment.filter(|line| line.chars().count() + mark.len() <= LINE_LENGTH) {
        Some(comment) => *comment += &mark,
        None => {
            let indent = lines[at].len() - lines[at].trim_start().len();
            lines.insert(at, format!("{:indent$}///{mark}", ""));
        }
    }
}
