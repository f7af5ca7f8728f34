//! A quick logarithm, for counting bits.

/// The base-2 logarithm to within 0.09, from a float's bits.
#[inline(always)]
pub(super) fn log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 * PER_EXPONENT - 127.0
}

/// What one unit of a float's bits, read as an integer, adds to its logarithm.
pub(super) const PER_EXPONENT: f32 = 1.0 / (1 << 23) as f32;
