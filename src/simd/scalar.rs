//! The portable back end, which also defines what the others must compute.
//!
//! It needs no target features, so inlining is left to the compiler, which builds much faster.

use super::doubled::{Doubled, doubled_back_end};
use super::{F4, F8, Lanes, Register, Simd};
use std::mem::MaybeUninit;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

#[derive(Clone, Copy)]
pub(crate) struct Quad([f32; 4]);

/// Implements register methods from what they do to one lane.
macro_rules! each_lane {
    ($(fn $name:ident $(<$constant:ident>)? ($this:ident $(, $other:ident)*) = $body:expr;)*) => {$(
        #[inline]
        fn $name $(<const $constant: i32>)? (self $(, $other: Self)*) -> Self {
            #[inline]
            fn lane $(<const $constant: i32>)? ($this: f32 $(, $other: f32)*) -> f32 {
                $body
            }
            Self([
                lane $(::<$constant>)? (self.0[0] $(, $other.0[0])*),
                lane $(::<$constant>)? (self.0[1] $(, $other.0[1])*),
                lane $(::<$constant>)? (self.0[2] $(, $other.0[2])*),
                lane $(::<$constant>)? (self.0[3] $(, $other.0[3])*),
            ])
        }
    )*};
}

#[inline]
fn mask(set: bool) -> f32 {
    f32::from_bits(u32::from(set).wrapping_neg())
}

impl Register for Quad {
    type Array = [f32; 4];

    #[inline]
    unsafe fn splat(value: f32) -> Self {
        Self([value; 4])
    }

    #[inline]
    unsafe fn load(values: &[f32; 4]) -> Self {
        Self(*values)
    }

    #[inline]
    fn to_array(self) -> [f32; 4] {
        self.0
    }

    // The sign bits must not be shifted down: LLVM 21's vectoriser may narrow `>> 31` to eight
    // bits, which leaves the result undefined.
    #[inline]
    fn bits(self) -> u32 {
        let [a, b, c, d] = self.0;
        debug_assert!(self.0.iter().all(|l| matches!(l.to_bits(), 0 | u32::MAX)));
        a.to_bits() & 1 | b.to_bits() & 2 | c.to_bits() & 4 | d.to_bits() & 8
    }

    each_lane! {
        fn add(a, b) = a + b;
        fn sub(a, b) = a - b;
        fn mul(a, b) = a * b;
        fn div(a, b) = a / b;
        fn sqrt(a) = a.sqrt();
        fn floor(a) = libm::floorf(a);
        fn min(a, b) = if a < b { a } else { b };
        fn max(a, b) = if a > b { a } else { b };
        fn lt(a, b) = mask(a < b);
        fn le(a, b) = mask(a <= b);
        fn and(a, b) = f32::from_bits(a.to_bits() & b.to_bits());
        fn or(a, b) = f32::from_bits(a.to_bits() | b.to_bits());
        fn xor(a, b) = f32::from_bits(a.to_bits() ^ b.to_bits());
        fn select(set, yes, no) = if set.is_sign_negative() { yes } else { no };
        fn int_add(a, b) = f32::from_bits(a.to_bits().wrapping_add(b.to_bits()));
        fn int_sub(a, b) = f32::from_bits(a.to_bits().wrapping_sub(b.to_bits()));
        fn int_lt(a, b) = mask((a.to_bits() as i32) < b.to_bits() as i32);
        fn int_eq(a, b) = mask(a.to_bits() == b.to_bits());
        fn shift_left<BITS>(a) = f32::from_bits(a.to_bits() << BITS);
        fn shift_right<BITS>(a) = f32::from_bits(a.to_bits() >> BITS);
        fn int_to_float(a) = a.to_bits() as i32 as f32;
        fn float_to_int(a) = f32::from_bits(a as i32 as u32);
        fn word_picker(offset) = offset;
    }

    #[inline]
    fn shuffle<const ORDER: i32>(self, other: Self) -> Self {
        let from = |lane: i32| (ORDER >> (2 * lane) & 3) as usize;
        Self([
            self.0[from(0)],
            self.0[from(1)],
            other.0[from(2)],
            other.0[from(3)],
        ])
    }

    #[inline]
    fn pick_words(self, picker: Self) -> Self {
        let bytes = self.0.map(f32::to_le_bytes);
        let bytes = bytes.as_flattened();
        Self(picker.0.map(|offset| {
            let at = (offset.to_bits() as usize).min(12);
            f32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
        }))
    }
}

impl Simd for Scalar {
    doubled_back_end!(Quad);

    #[inline]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline]
    fn pack(self, lanes: F8<Self>, bits: u8, out: &mut [MaybeUninit<u32>; 8]) -> usize {
        let mut count = 0;
        for (lane, value) in self.to_ints(lanes).into_iter().enumerate() {
            out[count].write(value);
            count += usize::from(bits >> lane & 1);
        }
        count
    }

    #[inline]
    fn pick(self, lanes: F8<Self>, choices: F8<Self>) -> F8<Self> {
        let (lanes, mut picked) = (self.to_ints(lanes), self.to_ints(choices));
        for choice in &mut picked {
            *choice = lanes[*choice as usize % 8];
        }
        self.load_ints(&picked)
    }
}
