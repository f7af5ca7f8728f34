//! The C ABI of clips.
