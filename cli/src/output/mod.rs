//! Everything that leaves the program: files, tables and messages.

mod atomic;
mod interrupt;
mod messages;
mod progress;
mod table;

pub use atomic::{Existing, Inputs, write_file};
pub use messages::{Problems, printable, to_standard_error};
pub use progress::Progress;
pub use table::{Table, grouped};
