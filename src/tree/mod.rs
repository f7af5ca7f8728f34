//! The dynamic AABB tree.
