//! The operations on one register, which each back end implements.

/// A vector of 32-bit lanes, read as floats, integers or masks. A mask lane is all ones or zero.
///
/// A value exists only on a processor that has its instructions, which is what makes the methods
/// safe: the only constructors are `unsafe`, and [`Simd`] wraps them behind its proof.
pub(crate) trait Register: Copy {
    /// `[f32; N]`.
    type Array: Copy;

    /// # Safety
    /// The processor must have this register's instructions.
    unsafe fn splat(value: f32) -> Self;
    /// # Safety
    /// The processor must have this register's instructions.
    unsafe fn load(values: &Self::Array) -> Self;
    fn to_array(self) -> Self::Array;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    /// `if self < other { self } else { other }`, which also settles signed zeros and NaN.
    fn min(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`.
    fn max(self, other: Self) -> Self;

    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Takes `yes` where this mask is set and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// Bit `i` is set where lane `i` of this mask is.
    fn bits(self) -> u32;

    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    /// Compares as `i32`.
    fn int_lt(self, other: Self) -> Self;
    fn int_eq(self, other: Self) -> Self;
    fn shift_left<const BITS: i32>(self) -> Self;
    fn shift_right<const BITS: i32>(self) -> Self;
    fn int_to_float(self) -> Self;
    /// Rounds toward zero. Back ends agree only on values that fit an `i32`.
    fn float_to_int(self) -> Self;

    /// In each group of four lanes, two from `self` and then two from `other`; see [`super::order`].
    fn shuffle<const ORDER: i32>(self, other: Self) -> Self;
    /// Turns integer lanes from 0 to 12 into the `picker` of [`Self::pick_words`].
    fn word_picker(self) -> Self;
    /// Each lane takes the four bytes at its offset in its own group's sixteen.
    fn pick_words(self, picker: Self) -> Self;
}

/// Implements register methods that are each one expression of intrinsics.
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$constant:ident>)? ($this:ident $(, $other:ident)*) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<const $constant: i32>)? (self $(, $other: Self)*) -> Self {
            let $this = self.0;
            $(let $other = $other.0;)*
            // SAFETY: `self` exists, so the processor has these instructions.
            Self(unsafe { $body })
        }
    )*};
}
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
pub(super) use intrinsics;
