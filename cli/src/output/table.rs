//! Columns of text.

use super::printable;
use std::fmt;
use unicode_width::UnicodeWidthStr;

pub struct Table<const N: usize> {
    to_the_right: [bool; N],
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    /// A heading that starts with `>` has its column set to the right. Empty headings take no row.
    pub fn new(headings: [&str; N]) -> Self {
        let mut table = Self {
            to_the_right: headings.map(|heading| heading.starts_with('>')),
            rows: Vec::new(),
        };
        if headings.iter().any(|heading| !heading.is_empty()) {
            table.push(headings.map(|heading| heading.trim_start_matches('>').to_owned()));
        }
        table
    }

    pub fn push(&mut self, row: [String; N]) {
        self.rows.push(row.map(|cell| printable(&cell)));
    }
}

impl<const N: usize> fmt::Display for Table<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max();
        let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
        for row in &self.rows {
            let cells =
                row.iter()
                    .zip(widths)
                    .zip(self.to_the_right)
                    .map(|((cell, width), right)| {
                        let padding = " ".repeat(width - cell.width());
                        if right {
                            padding + cell
                        } else {
                            format!("{cell}{padding}")
                        }
                    });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// 1234567 as `1,234,567`.
pub fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}
