//! Everything that leaves the program: files, tables and messages.

mod atomic;
mod messages;
mod table;

pub use atomic::{Existing, write_file};
pub use messages::{Problems, print, printable};
pub use table::{Table, grouped};
