//! Every SIMD level, on every platform, gives the same bytes, poses and boxes.

use crate::oracle::{bits, open, pose_at};
use crate::rigs::Scenario;
use boxbone::SimdLevel;
use boxbone::clip::{self, BoundsOptions, ClipBounds, Rounding};
use crc32fast::Hasher;

/// They change whenever the encoder's choices do, and must then agree on x86_64 and aarch64.
const HASHES: [u32; 3] = [4_093_233_030, 1_158_272_094, 4_066_354_567];

#[test]
fn blobs_poses_and_bounds_have_the_same_hashes_at_every_level() {
    for level in SimdLevel::available() {
        let [mut blobs, mut poses, mut boxes] = [(); 3].map(|()| Hasher::new());
        for seed in 1000..1060 {
            let scenario = Scenario::new(seed);
            let mut options = scenario.options();
            options.simd = Some(level);
            let bytes = clip::compress(&scenario.raw(), &options).unwrap().bytes;
            // A clip ends in its own CRC, which would cancel what it adds to this one.
            blobs.update(&bytes[..bytes.len() - 4]);

            let clip = open(&bytes, &options);
            assert_eq!(clip.info().simd, level);
            let mut bounds = BoundsOptions::default();
            bounds.additive_base = &scenario.base;
            let parents = &scenario.rig.parents;
            let bounds =
                ClipBounds::new(&clip, parents, &vec![scenario.bone; parents.len()], &bounds)
                    .unwrap();
            let mut scalars = vec![0.0; clip.info().scalar_count];
            for time in (0..40).map(|step| f64::from(step) * 0.047) {
                clip.decode_scalars(time, Rounding::Interpolate, &mut scalars)
                    .unwrap();
                let pose = bits(&pose_at(&clip, time, Rounding::Interpolate));
                pose.into_iter()
                    .chain(scalars.iter().map(|value| value.to_bits()))
                    .for_each(|word| poses.update(&word.to_le_bytes()));
                let bounds = bounds.over(time, time + 0.1).unwrap();
                bounds
                    .min
                    .iter()
                    .chain(&bounds.max)
                    .for_each(|value| boxes.update(&value.to_le_bytes()));
            }
        }
        assert_eq!(
            [blobs, poses, boxes].map(Hasher::finalize),
            HASHES,
            "{level:?}"
        );
    }
}
