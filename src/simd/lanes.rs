//! The vector type that kernels are written with.

use super::Register;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Sub};

/// A register with operators. [`Register`] documents the methods.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Lanes<R>(pub(super) R);

/// The `ORDER` of a shuffle that takes lanes `a` and `b` of its first operand, then `c` and `d`
/// of its second.
pub(crate) const fn order(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a | b << 2 | c << 4 | d << 6
}

macro_rules! forward {
    ($($name:ident $(<$constant:ident>)? ($($other:ident),*);)*) => {$(
        #[inline(always)]
        pub(crate) fn $name $(<const $constant: i32>)? (self $(, $other: Self)*) -> Self {
            Self(self.0.$name $(::<$constant>)? ($($other.0),*))
        }
    )*};
}

impl<R: Register> Lanes<R> {
    forward! {
        sqrt(); floor(); min(other); max(other); lt(other); le(other); select(yes, no);
        int_add(other); int_sub(other); int_lt(other); int_eq(other);
        shift_left<BITS>(); shift_right<BITS>();
        int_to_float(); float_to_int(); shuffle<ORDER>(other); word_picker(); pick_words(picker);
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> R::Array {
        self.0.to_array()
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.0.bits()
    }

    /// `value` in every lane of another vector of this type.
    #[inline(always)]
    pub(crate) fn constant(self, value: f32) -> Self {
        // SAFETY: `self` exists, so the processor has the instructions.
        Self(unsafe { R::splat(value) })
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        self & self.constant(f32::from_bits(0x7fff_ffff))
    }

    /// Negates the lanes in which `sign` has its sign bit set.
    #[inline(always)]
    pub(crate) fn flip_by(self, sign: Self) -> Self {
        self ^ (sign & self.constant(-0.0))
    }
}

/// Transposes each 4×4 block: the one in the low four lanes, and the one in the high four.
#[inline(always)]
pub(crate) fn transpose<R: Register>([a, b, c, d]: [Lanes<R>; 4]) -> [Lanes<R>; 4] {
    const FRONT: i32 = order(0, 1, 0, 1);
    const BACK: i32 = order(2, 3, 2, 3);
    const EVEN: i32 = order(0, 2, 0, 2);
    const ODD: i32 = order(1, 3, 1, 3);
    let (ab_front, cd_front) = (a.shuffle::<FRONT>(b), c.shuffle::<FRONT>(d));
    let (ab_back, cd_back) = (a.shuffle::<BACK>(b), c.shuffle::<BACK>(d));
    [
        ab_front.shuffle::<EVEN>(cd_front),
        ab_front.shuffle::<ODD>(cd_front),
        ab_back.shuffle::<EVEN>(cd_back),
        ab_back.shuffle::<ODD>(cd_back),
    ]
}

macro_rules! operators {
    ($($operator:ident $method:ident = $primitive:ident;)*) => {$(
        impl<R: Register> $operator for Lanes<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$primitive(other.0))
            }
        }

        impl<R: Register> $operator<f32> for Lanes<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$primitive(self.constant(other).0))
            }
        }
    )*};
}

operators! {
    Add add = add; Sub sub = sub; Mul mul = mul; Div div = div;
    BitAnd bitand = and; BitOr bitor = or; BitXor bitxor = xor;
}

impl<R: Register> Neg for Lanes<R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self ^ -0.0
    }
}
