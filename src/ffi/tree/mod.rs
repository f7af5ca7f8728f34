//! The C ABI of the tree.
