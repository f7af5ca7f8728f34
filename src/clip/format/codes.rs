//! The small codes for widths, steps and scales.

/// The width in bits that each nibble stands for.
pub const WIDTHS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 24];

/// The nibble of the narrowest width with at least `bits`, or of the widest.
#[inline(always)]
pub fn width_nibble(bits: u32) -> u8 {
    match bits {
        0..=12 => bits as u8,
        13..=14 => 13,
        15..=17 => 14,
        _ => 15,
    }
}

/// The sum of the first `count` widths.
pub fn total_width(nibbles: &[u8], count: usize) -> usize {
    let width = |nibble: u8| usize::from(WIDTHS[usize::from(nibble & 15)]);
    let whole: usize = nibbles[..count / 2]
        .iter()
        .map(|&pair| width(pair) + width(pair >> 4))
        .sum();
    whole
        + if count % 2 == 1 {
            width(nibbles[count / 2])
        } else {
            0
        }
}

/// A byte that is the exponent and first mantissa bits of an `f32`, so it is close to a logarithm.
#[derive(Clone, Copy)]
pub struct LogCode {
    /// How far left the byte moves to become the float's bits.
    pub shift: i32,
    /// The bits of the float that code 0 stands for.
    pub smallest: u32,
}

/// Channel steps: eight to the octave, from 2⁻²⁶ to 60.
pub const STEP: LogCode = LogCode {
    shift: 20,
    smallest: (127 - 26) << 23,
};
/// Segment scales: sixteen to the octave, from 2⁻¹³ to 7.75.
pub const SCALE: LogCode = LogCode {
    shift: 19,
    smallest: (127 - 13) << 23,
};

impl LogCode {
    #[inline(always)]
    pub fn value(self, code: u8) -> f32 {
        f32::from_bits(self.smallest + (u32::from(code) << self.shift))
    }

    /// The largest code whose value is at most `value`, or the nearer end of the range.
    pub fn at_most(self, value: f32) -> u8 {
        let value = value.max(self.value(0)).min(self.value(u8::MAX));
        ((value.to_bits() - self.smallest) >> self.shift) as u8
    }
}

/// What a 16-bit rotation parameter is multiplied by.
pub const SHORT_PARAMETER_STEP: f32 = 1.0 / 32767.0;
/// A scalar track's channel counts in this many precisions, which centres it in [`STEP`]'s range.
pub const SCALAR_UNIT: f32 = 1024.0;
/// The exponents that a header may give to [`power_of_two`].
pub const EXPONENTS: std::ops::RangeInclusive<i8> = -80..=80;

#[inline(always)]
pub fn power_of_two(exponent: i8) -> f32 {
    f32::from_bits(((127 + i32::from(exponent)) as u32) << 23)
}

/// In version 2, a stepped scalar track that moves decodes to a multiple of twice this, which is
/// the largest power of two up to its precision. So 0, 1 and other round values come back exactly.
#[inline(always)]
pub fn half_notch(precision: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits(precision.to_bits() & EXPONENT)
}

/// The nearest such multiple. It is never -0.
#[inline(always)]
pub fn to_notch(value: f32, half_notch: f32) -> f32 {
    let notch = 2.0 * half_notch;
    libm::roundf(value / notch) * notch + 0.0
}
