//! Any input to the encoder gives a clear error, or the same verified clip at every SIMD level.

use super::{clip_source::Source, input::Input};
use boxbone::clip::{self, Clip, OpenOptions, Options, RawClip};
use boxbone::{Error, SimdLevel};

pub fn run(bytes: &mut [u8]) -> bool {
    // The disturbances come first, so that a change to the rig leaves them as they are.
    let (disturbances, rest) = bytes.split_at(bytes.len().min(64));
    let mut source = Source::read(&mut Input(rest));
    let input = &mut Input(disturbances);
    (0..input.below(5)).for_each(|_| source.disturb(input));

    let (raw, mut options) = (source.raw(), source.options());
    let mut outcomes = SimdLevel::available().map(|level| {
        options.simd = Some(level);
        clip::compress(&raw, &options).map(|clip| (clip.bytes.to_vec(), clip.report))
    });
    let outcome = outcomes.next().unwrap();
    assert!(outcomes.all(|other| other == outcome), "the levels differ");
    match &outcome {
        Ok((bytes, _)) => check_clip(bytes, &raw, &source.options()),
        Err(error) => {
            use Error::*;
            let blames_input = matches!(
                error.kind,
                InvalidArgument
                    | InvalidParents
                    | InvalidPrecision
                    | InvalidRotation
                    | LimitExceeded
                    | NotFinite
            );
            assert!(blames_input && !source.is_valid, "{error}");
        }
    }
    outcome.is_ok()
}

fn check_clip(bytes: &[u8], raw: &RawClip, options: &Options) {
    let mut opening = OpenOptions::default();
    opening.rest_pose = options.rest_pose;
    let clip = Clip::open(bytes, &opening).unwrap();

    // The measurement takes its tolerances from the clip, so they have to be the requested ones.
    let own = |values: &[f32], index: usize, shared| values.get(index).copied().unwrap_or(shared);
    for (joint, stored) in clip.joint_tolerances().enumerate() {
        let precision = own(options.joint_precisions, joint, options.precision);
        let shell_distance = own(options.joint_shell_distances, joint, options.shell_distance);
        assert_eq!(stored, (precision, shell_distance));
    }
    for (scalar, stored) in clip.scalar_precisions().enumerate() {
        let precision = own(options.scalar_precisions, scalar, options.scalar_precision);
        assert_eq!(stored, precision);
    }
    let report = clip::measure_error(&clip, raw, None).unwrap();
    assert!(report.within_precision(), "{report:?}");

    assert_eq!(clip.name().unwrap_or_default(), raw.name);
    let joint_names = clip.joint_names().into_iter().flatten();
    assert!(joint_names.eq(raw.joint_names.iter().copied()));
    let scalar_names = clip.scalar_names().into_iter().flatten();
    assert!(scalar_names.eq(raw.scalar_names.iter().copied()));
}
