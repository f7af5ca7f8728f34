//! Every back end against plain Rust arithmetic.

use super::*;

const AWKWARD: [f32; 8] = [0.0, -0.0, 1.5, -2.5, 1e-40, 3e9, f32::INFINITY, f32::NAN];
const NEARLY_WHOLE: [f32; 8] = [
    -1e-40,
    -0.5,
    -3.0,
    0.999_999_94,
    8_388_607.5,
    -8_388_607.5,
    -8_388_609.0,
    -3e9,
];

fn backends() -> impl Iterator<Item = Backend> {
    SimdLevel::available().map(|level| Backend::new(Some(level)).unwrap())
}

/// Arithmetic may give any NaN.
fn canonical(values: [f32; 8]) -> [u32; 8] {
    values.map(|value| {
        if value.is_nan() {
            u32::MAX
        } else {
            value.to_bits()
        }
    })
}

fn check_arithmetic<S: Simd>(simd: S, a: [f32; 8], b: f32) {
    let (left, right) = (simd.load(&a), simd.splat(b));
    let check = |lanes: F8<S>, lane: &dyn Fn(f32) -> f32| {
        assert_eq!(
            canonical(lanes.to_array()),
            canonical(a.map(lane)),
            "with {b}"
        );
    };
    check(left + right, &|a| a + b);
    check(left - right, &|a| a - b);
    check(left * right, &|a| a * b);
    check(left / right, &|a| a / b);
    check(-left, &|a| -a);
    check(left.abs(), &f32::abs);
    check(left.sqrt(), &f32::sqrt);
    check(left.floor(), &f32::floor);
    check(left.min(right), &|a| if a < b { a } else { b });
    check(left.max(right), &|a| if a > b { a } else { b });
    check(left.le(right).select(left, right), &|a| {
        if a <= b { a } else { b }
    });
    let below = (0..8).filter(|&lane| a[lane] < b).map(|lane| 1 << lane);
    assert_eq!(left.lt(right).bits(), below.sum::<u32>());
}

#[test]
fn arithmetic_matches_ieee_on_zeros_denormals_and_nan() {
    for backend in backends() {
        for b in AWKWARD {
            for a in [AWKWARD, NEARLY_WHOLE] {
                dispatch!(backend, |simd| check_arithmetic(simd, a, b));
                dispatch_large!(backend, |simd| check_arithmetic(simd, a, b));
            }
        }
    }
}

fn check_movement<S: Simd>(simd: S) {
    let ramp = simd.widen_u8(0xff06_0504_0302_0100);
    assert_eq!(simd.to_ints(ramp), [0, 1, 2, 3, 4, 5, 6, 255]);
    let shifted = ramp.shift_left::<3>().int_sub(ramp).shift_right::<1>();
    assert_eq!(simd.to_ints(shifted), [0, 3, 7, 10, 14, 17, 21, 892]);
    let signed = simd.widen_i16(0x8000_7fff_ffff_0001).int_to_float();
    assert_eq!(signed.to_array(), [1.0, -1.0, 32767.0, -32768.0]);
    let signed = simd.widen_eight_i16(&0x0005_fffc_0003_0002_8000_7fff_ffff_0001u128.to_le_bytes());
    assert_eq!(
        signed.int_to_float().to_array(),
        [1.0, -1.0, 32767.0, -32768.0, 2.0, 3.0, -4.0, 5.0]
    );
    assert_eq!(
        simd.to_ints(simd.splat(-2.9).float_to_int()),
        [-2i32 as u32; 8]
    );

    let ramp = ramp.int_to_float();
    let rows = transpose([ramp, ramp + 10.0, ramp + 20.0, ramp + 30.0]);
    assert_eq!(
        rows[1].to_array(),
        [1.0, 11.0, 21.0, 31.0, 5.0, 15.0, 25.0, 35.0]
    );
    let [low, high] = simd.halves(ramp);
    assert_eq!(
        simd.join(high, low).to_array(),
        [4.0, 5.0, 6.0, 255.0, 0.0, 1.0, 2.0, 3.0]
    );
    assert_eq!(
        [simd.sum(ramp), simd.smallest(ramp), simd.largest(ramp)],
        [276.0, 0.0, 255.0]
    );
    assert!((0..256).all(|bits| simd.mask(bits).bits() == bits));

    let ints = simd.load_ints(&[0, 4, 5, 6, 1 << 24, i32::MAX as u32, 1 << 31, u32::MAX]);
    assert_eq!(ints.int_lt(simd.splat_int(5)).bits(), 0b1100_0011);
    let lanes = simd.load_ints(&[10, 11, 12, 13, 14, 15, 16, u32::MAX]);
    let choices = simd.load_ints(&[7, 0, 4, 4, 3, 8 + 1, u32::MAX - 1, 0x3f80_0002]);
    assert_eq!(
        simd.to_ints(simd.pick(lanes, choices)),
        [u32::MAX, 10, 14, 14, 13, 11, 16, 12]
    );

    let bytes = simd.load_ints(&std::array::from_fn(|i| {
        0x0302_0100 + 0x0404_0404 * i as u32
    }));
    let picker = simd.load_ints(&[0, 1, 7, 12, 0, 0, 5, 12]).word_picker();
    let first_bytes = [0, 1, 7, 12, 16, 16, 21, 28];
    let words = first_bytes.map(|byte| 0x0302_0100 + 0x0101_0101 * byte);
    assert_eq!(simd.to_ints(bytes.pick_words(picker)), words);

    let looked_up = simd.look_up_nibbles(
        b"0123456789abcdef",
        &(0xc521_u128 | 0xf << 116).to_le_bytes(),
    );
    assert_eq!(&looked_up[..6], b"125c00");
    assert_eq!(looked_up[29], b'f');
}

#[test]
fn lanes_move_and_convert_as_documented() {
    for backend in backends() {
        dispatch!(backend, |simd| check_movement(simd));
        dispatch_large!(backend, |simd| check_movement(simd));
    }
}

#[test]
fn pack_keeps_the_selected_lanes_in_order() {
    let values = [7, u32::MAX, 0, 0x7f80_0001, 1 << 31, 5, 0x0102_0304, 9];
    for backend in backends() {
        for bits in 0..=u8::MAX {
            let mut out = [std::mem::MaybeUninit::new(0); 8];
            let count = dispatch!(backend, |simd| {
                simd.pack(simd.load_ints(&values), bits, &mut out)
            });
            // SAFETY: every element started initialised, and `pack` writes only numbers.
            let packed = out.map(|value| unsafe { value.assume_init() });
            let selected = (0..8).filter(|lane| bits >> lane & 1 == 1);
            assert!(
                selected
                    .clone()
                    .map(|lane| &values[lane])
                    .eq(&packed[..count])
            );
            let positions = dispatch!(backend, |simd| simd.to_ints(simd.positions(bits)));
            assert!(
                selected
                    .chain([0; 8])
                    .take(8)
                    .eq(positions.map(|lane| lane as usize))
            );
        }
    }
}
