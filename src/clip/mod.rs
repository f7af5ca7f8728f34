//! Skeletal clip compression.
