//! Words, names and lines, and the line number of each for errors.

use super::numbers::Numbers;
use crate::import::{ImportError, error::quoted, text};

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    /// What was last taken from the text.
    last: &'a str,
    numbers: Numbers<'a>,
}

fn is_punctuation(letter: char) -> bool {
    matches!(letter, '{' | '}' | ':')
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start();
    if text.starts_with(is_punctuation) {
        return &text[..1];
    }
    let end = text.find(|letter: char| letter.is_whitespace() || is_punctuation(letter));
    &text[..end.unwrap_or(text.len())]
}

/// Whether a brace before `after` opens a block, as against being part of a name.
fn opens_block(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '\t']);
    let starts_with = |keyword: &str| {
        let start = after.get(..keyword.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(keyword))
    };
    after.is_empty()
        || ["\n", "\r", "OFFSET", "CHANNELS"]
            .into_iter()
            .any(starts_with)
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // Some writers pad with NULs, or end with the DOS end-of-file mark.
        let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\x1a');
        let text = text.trim_end_matches(is_padding);
        Self {
            text,
            rest: text,
            last: text,
            numbers: Numbers::default(),
        }
    }

    /// The text that is not yet taken.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next word or punctuation mark. It is empty at the end of the file.
    pub(super) fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        (self.last, self.rest) = rest.split_at(first_word(rest).len());
        self.last
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let found = first_word(self.rest).eq_ignore_ascii_case(keyword);
        if found {
            self.word();
        }
        found
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Result<(), ImportError> {
        if !self.word().eq_ignore_ascii_case(keyword) {
            return Err(self.unexpected(keyword));
        }
        Ok(())
    }

    /// The words up to the end of the line or the block's brace, with one space between them.
    pub(super) fn name(&mut self) -> String {
        let rest = self.rest.trim_start();
        let mut stops = rest.match_indices(['\n', '\r', '{']);
        let stop = stops.find(|&(at, stop)| stop != "{" || opens_block(&rest[at + 1..]));
        (self.last, self.rest) = rest.split_at(stop.map_or(rest.len(), |(at, _)| at));
        let mut name = String::new();
        for word in self.last.split_whitespace() {
            name.extend([if name.is_empty() { "" } else { " " }, word]);
        }
        text::name(&name)
    }

    pub(super) fn number(&mut self) -> Result<f64, ImportError> {
        match self.word() {
            "" => Err(self.unexpected("a number")),
            word => self.parse(word),
        }
    }

    pub(super) fn count(&mut self, of: &str) -> Result<u64, ImportError> {
        let count = self.word().parse();
        count.map_err(|_| self.unexpected(&format!("a whole number of {of}")))
    }

    /// `word` must be a part of the text.
    pub(super) fn parse(&mut self, word: &'a str) -> Result<f64, ImportError> {
        let value = self.numbers.parse(word);
        value.map_err(|error| error.at_line(self.line_of(word)))
    }

    pub(super) fn check_decimal_marks(&self) -> Result<(), ImportError> {
        self.numbers.ambiguous().map_or(Ok(()), |word| {
            let message = format!(
                "the comma in {} may be a decimal mark or a thousands separator, because other \
                 numbers have a decimal point",
                quoted(word)
            );
            Err(ImportError::invalid(message).at_line(self.line_of(word)))
        })
    }

    /// What was last taken, for [`Self::line_of`].
    pub(super) fn last(&self) -> &'a str {
        self.last
    }

    /// `part` must be a part of the text.
    pub(super) fn line_of(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        text::last_line(&self.text.as_bytes()[..offset])
    }

    /// Places an error at what was last taken.
    pub(super) fn here(&self, error: ImportError) -> ImportError {
        error.at_line(self.line_of(self.last))
    }

    pub(super) fn unexpected(&self, expected: &str) -> ImportError {
        self.here(ImportError::invalid(match self.last {
            "" => format!("expected {expected}, but the file ends"),
            found => format!("expected {expected}, found {}", quoted(found)),
        }))
    }
}
