//! Readers for animation files.
