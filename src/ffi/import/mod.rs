//! The C ABI of the file readers.
