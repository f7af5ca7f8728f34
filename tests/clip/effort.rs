//! The high effort: smaller clips with the same promises.

use crate::oracle::{compress_checked, worst_blend};
use crate::rigs::{Random, Rig, Scenario, Shape, seeds};
use boxbone::SimdLevel;
use boxbone::clip::{self, Effort, Mode, Options};

pub fn high(mut options: Options) -> Options {
    options.effort = Effort::High;
    options
}

#[test]
fn every_kind_of_clip_keeps_the_bound_and_is_never_larger() {
    let mut totals = [0; 2];
    for seed in seeds(120) {
        let scenario = Scenario::new(seed);
        let (raw, options) = (scenario.raw(), scenario.options());
        let normal = clip::compress(&raw, &options).unwrap().bytes.len();
        let smaller = compress_checked(&raw, &high(options)).bytes().len();
        assert!(smaller <= normal, "{smaller} bytes against {normal}");
        totals = [totals[0] + smaller, totals[1] + normal];
    }
    assert!(totals[0] < totals[1], "{totals:?}");
}

#[test]
fn a_character_is_smaller_in_every_mode() {
    let rig = Rig::new(&mut Random(5), Shape::character(30, 70));
    for mode in [Mode::BlendSafe, Mode::Smallest] {
        for fast_decode in [false, true] {
            let mut options = Options::default();
            (options.mode, options.fast_decode) = (mode, fast_decode);
            let [normal, smaller] = [options, high(options)]
                .map(|options| compress_checked(&rig.raw(), &options).bytes().len());
            assert!(smaller < normal, "{mode:?}: {smaller} against {normal}");
        }
    }
}

#[test]
fn even_blends_of_any_two_samples_stay_within_one_and_a_half_precisions() {
    for seed in seeds(12).take(500) {
        let random = &mut Random(seed);
        let shape = Shape {
            chain: random.pick(&[0.5, 0.8, 1.0]),
            ..Shape::character(random.pick(&[6, 20]), random.pick(&[9, 40, 90]))
        };
        let (rig, options) = (Rig::new(random, shape), high(Options::default()));
        let clip = compress_checked(&rig.raw(), &options);
        let pairs = (0..rig.samples).flat_map(|late| (0..late).map(move |early| [early, late]));
        let worst = worst_blend(&clip, &rig.raw(), &options, pairs);
        assert!(worst <= 1.5, "{worst}");
    }
}

/// It changes whenever the encoder's choices do, and must then agree on x86_64 and aarch64.
const HASH: u32 = 2_488_032_947;

#[test]
fn every_level_writes_the_same_bytes() {
    for level in SimdLevel::available() {
        let mut hasher = crc32fast::Hasher::new();
        for scenario in (1000..1020).map(Scenario::new) {
            let mut options = high(scenario.options());
            options.simd = Some(level);
            let bytes = clip::compress(&scenario.raw(), &options).unwrap().bytes;
            // A clip ends in its own CRC, which would cancel what it adds to this one.
            hasher.update(&bytes[..bytes.len() - 4]);
        }
        assert_eq!(hasher.finalize(), HASH, "{level:?}");
    }
}
