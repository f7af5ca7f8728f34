//! Numbers with a decimal point or a decimal comma.

use crate::import::{ImportError, error::quoted};

/// Reads a file's numbers, and remembers how they were written.
#[derive(Default)]
pub(super) struct Numbers<'a> {
    has_point: bool,
    has_sure_comma: bool,
    /// The first number like `1,250`, which a file with decimal points may mean as 1250.
    doubtful: Option<&'a str>,
}

impl<'a> Numbers<'a> {
    pub(super) fn parse(&mut self, word: &'a str) -> Result<f64, ImportError> {
        self.has_point = self.has_point || word.contains('.');
        let value = match word.parse::<f64>() {
            Ok(value) => value,
            Err(_) => self.parse_with_comma(word)?,
        };
        if !value.is_finite() {
            return Err(ImportError::invalid(format!(
                "{} is not a finite number",
                quoted(word)
            )));
        }
        Ok(value)
    }

    fn parse_with_comma(&mut self, word: &'a str) -> Result<f64, ImportError> {
        let refuse = |hint| ImportError::invalid(format!("{} is not a number{hint}", quoted(word)));
        let Some((whole, fraction)) = word.split_once(',') else {
            return Err(refuse(""));
        };
        let value = format!("{whole}.{fraction}").parse().ok();
        let value = value.filter(|_| !fraction.is_empty());
        let value = value.ok_or_else(|| refuse(COMMA_HINT))?;

        let whole = whole.trim_start_matches(['-', '+']);
        if fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            self.doubtful.get_or_insert(word);
        } else {
            self.has_sure_comma = true;
        }
        Ok(value)
    }

    /// A number whose comma the rest of the file does not explain.
    pub(super) fn ambiguous(&self) -> Option<&'a str> {
        self.doubtful
            .filter(|_| self.has_point && !self.has_sure_comma)
    }
}

const COMMA_HINT: &str = "; a comma may be a decimal mark, but cannot separate values or thousands";
