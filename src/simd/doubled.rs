//! Eight lanes from two four-lane registers.

use super::Register;

#[derive(Clone, Copy)]
pub(crate) struct Doubled<R>(pub(super) R, pub(super) R);

macro_rules! on_both {
    ($($name:ident $(<$constant:ident>)? ($($other:ident),*);)*) => {$(
        #[inline(always)]
        fn $name $(<const $constant: i32>)? (self $(, $other: Self)*) -> Self {
            Self(
                self.0.$name $(::<$constant>)? ($($other.0),*),
                self.1.$name $(::<$constant>)? ($($other.1),*),
            )
        }
    )*};
}

impl<R: Register<Array = [f32; 4]>> Register for Doubled<R> {
    type Array = [f32; 8];

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        // SAFETY: the caller's contract is the same.
        let half = unsafe { R::splat(value) };
        Self(half, half)
    }

    #[inline(always)]
    unsafe fn load(values: &[f32; 8]) -> Self {
        let halves = values.as_chunks::<4>().0;
        // SAFETY: the caller's contract is the same.
        unsafe { Self(R::load(&halves[0]), R::load(&halves[1])) }
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        let halves = [self.0.to_array(), self.1.to_array()];
        // SAFETY: nested arrays are laid out flat.
        unsafe { std::mem::transmute::<[[f32; 4]; 2], [f32; 8]>(halves) }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.bits() | self.1.bits() << 4
    }

    on_both! {
        add(other); sub(other); mul(other); div(other); sqrt(); floor(); min(other); max(other);
        lt(other); le(other); and(other); or(other); xor(other); select(yes, no);
        int_add(other); int_sub(other); int_lt(other); int_eq(other);
        shift_left<BITS>(); shift_right<BITS>();
        int_to_float(); float_to_int(); shuffle<ORDER>(other); word_picker(); pick_words(picker);
    }
}

/// Implements the parts of `Simd` that follow from a `Wide` that is two `Narrow`s.
macro_rules! doubled_back_end {
    ($narrow:ty) => {
        type Narrow = $narrow;
        type Wide = Doubled<$narrow>;

        #[inline(always)]
        fn join(self, low: F4<Self>, high: F4<Self>) -> F8<Self> {
            Lanes(Doubled(low.0, high.0))
        }

        #[inline(always)]
        fn halves(self, lanes: F8<Self>) -> [F4<Self>; 2] {
            [Lanes(lanes.0.0), Lanes(lanes.0.1)]
        }
    };
}
pub(super) use doubled_back_end;
