//! A stored clip that opens is safe to use, and decodes the same through every call and level.
//!
//! An input is two bytes that seed the calls, and then the clip.

use super::clip_source::{Source, rest_pose};
use super::input::{Input, Random};
use boxbone::clip::{
    self, BoundsOptions, Clip, ClipBounds, Looping, OpenOptions, PoseLayout, Rounding,
};
use boxbone::{Error, SimdLevel, Transform};

const LENGTH_AT: usize = 8;
/// Bounding decodes a whole clip, and a few bytes can hold millions of samples.
const MOST_BOUNDED_TRANSFORMS: usize = 600;

pub fn seed(random: &mut Random) -> Vec<u8> {
    let source = Source::read(&mut Input(&random.bytes(1024)));
    let compressed = clip::compress(&source.raw(), &source.options()).unwrap();
    [&random.bytes(2)[..2], &compressed.bytes].concat()
}

pub fn run(bytes: &mut [u8]) -> bool {
    let Some((calls, blob)) = bytes.split_first_chunk_mut() else {
        return false;
    };
    let random = &mut Random(u16::from_le_bytes(*calls).into());
    if random.below(16) > 0 {
        repair(blob);
    }
    let mut options = OpenOptions::default();
    options.skip_checksum = random.below(2) == 0;
    options.looping = random.pick(&[None, Some(Looping::Clamp), Some(Looping::Wrap)]);
    let clip = match Clip::open(blob, &options) {
        Ok(clip) => clip,
        Err(error) => {
            assert!(matches!(error.kind, Error::Corrupt | Error::NewerFormat));
            return false;
        }
    };
    check_getters(&clip);

    let info = clip.info();
    let rest = rest_pose(info.joint_count);
    options.rest_pose = Some(&rest);
    if let Err(error) = Clip::open(blob, &options) {
        assert!(error.kind == Error::RestPose && info.needs_rest_pose);
        options.rest_pose = None;
    }
    let calls = random.bits();
    let mut outputs = SimdLevel::available().map(|level| {
        options.simd = Some(level);
        play(&Clip::open(blob, &options).unwrap(), &mut Random(calls))
    });
    let first = outputs.next().unwrap();
    assert!(outputs.all(|other| other == first), "the levels differ");

    if info.joint_count.max(1) * info.sample_count <= MOST_BOUNDED_TRANSFORMS {
        options.simd = Some(Input(&[calls as u8]).simd());
        bound(&Clip::open_copy(blob, &options).unwrap(), random);
    }
    true
}

fn repair(blob: &mut [u8]) {
    let length = blob.len() as u32;
    if let Some((body, checksum)) = blob.split_last_chunk_mut()
        && let Some(field) = body.get_mut(LENGTH_AT..LENGTH_AT + 4)
    {
        field.copy_from_slice(&length.to_le_bytes());
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
}

fn check_getters(clip: &Clip) {
    let info = clip.info();
    let (joints, scalars) = (info.joint_count, info.scalar_count);
    let tracks = info.default_tracks + info.constant_tracks + info.moving_tracks + info.raw_tracks;
    assert!(tracks == 3 * joints && info.duration.is_finite());
    assert!(clip.byte_counts().header <= clip.bytes().len());
    assert!(clip.name().is_none_or(|name| !name.contains('\0')));
    for (names, count) in [(clip.joint_names(), joints), (clip.scalar_names(), scalars)] {
        assert!(names.is_none_or(|names| names.count() == count));
    }
    assert!(clip.parents().is_none_or(|all| all.count() == joints));
    assert_eq!(clip.joint_tolerances().count(), joints);
    assert_eq!(clip.stepped().filter(|bits| bits.0 < 8).count(), joints);
    assert_eq!(clip.scalar_precisions().count(), scalars);
    assert_eq!(clip.stepped_scalars().count(), scalars);
    assert!(clip.markers().is_sorted_by_key(|marker| marker.time));
}

/// Hostile floats may decode to NaN, and a NaN's bits depend on the order of operands.
fn bits(value: f32) -> u32 {
    if value.is_nan() { !0 } else { value.to_bits() }
}

fn transform_bits(transform: &Transform) -> [u32; 10] {
    transform.to_array().map(bits)
}

fn pick_time(clip: &Clip, random: &mut Random) -> f64 {
    let info = clip.info();
    let inside = info.duration * f64::from(random.between(-1.0, 1.0).abs());
    let near_end = info.duration - 0.5 / info.sample_rate;
    let outside = random.pick(&[-inside, 3.0 * inside, f64::MAX, f64::MIN, 1e-320]);
    random.pick(&[inside, inside, inside, near_end, info.duration, outside])
}

/// Makes every decode call, and returns the bits of what they gave.
fn play(clip: &Clip, random: &mut Random) -> Vec<u32> {
    use Rounding::*;
    let info = clip.info();
    let (joints, scalars, samples) = (info.joint_count, info.scalar_count, info.sample_count);
    let mut poses = vec![Transform::IDENTITY; 2 * joints];
    let mut values = vec![0.0; 2 * scalars];
    let mut output = Vec::new();
    let decodes = |outcome: Result<(), Error>| {
        assert!(outcome.is_ok() || outcome == Err(Error::RestPose) && info.needs_rest_pose);
        outcome.is_ok()
    };
    for _ in 0..3 {
        let time = pick_time(clip, random);
        let rounding = random.pick(&[Interpolate, Interpolate, Floor, Ceiling, Nearest]);
        if decodes(clip.decode(time, rounding, &mut poses[..joints])) && joints > 0 {
            let joint = random.below(joints);
            let alone = clip.decode_joint(time, rounding, joint).unwrap();
            assert_eq!(transform_bits(&alone), transform_bits(&poses[joint]));
            check_layout(clip, time, rounding, &poses[..joints], random);
        }
        clip.decode_scalars(time, rounding, &mut values[..scalars])
            .unwrap();
        if scalars > 0 {
            let scalar = random.below(scalars);
            let alone = clip.decode_scalar(time, rounding, scalar).unwrap();
            assert_eq!(bits(alone), bits(values[scalar]));
        }
        output.extend(poses[..joints].iter().flat_map(transform_bits));
        output.extend(values[..scalars].iter().copied().map(bits));
    }

    // The last samples are the nearest to the end of the bytes.
    let count = samples.min(2);
    decodes(clip.decode_samples(samples - count, count, &mut poses));
    clip.decode_scalar_samples(samples - count, count, &mut values)
        .unwrap();
    if samples > 0 {
        decodes(clip.decode_sample(random.below(samples), &mut poses));
    }
    let past_the_end = clip.decode_sample(samples, &mut poses);
    assert_eq!(past_the_end, Err(Error::OutOfRange));
    output.extend(poses.iter().flat_map(transform_bits));
    output.extend(values.into_iter().map(bits));
    output
}

/// Decodes every joint in reverse order, or one alone, which takes another path.
fn check_layout(
    clip: &Clip,
    time: f64,
    rounding: Rounding,
    pose: &[Transform],
    random: &mut Random,
) {
    let joint = random.below(pose.len());
    let mut slots: Vec<u32> = (0..pose.len() as u32).rev().collect();
    if random.below(2) == 0 {
        slots.fill(PoseLayout::SKIP);
        slots[joint] = 0;
    }
    let mut layout = PoseLayout::default();
    layout.slots = &slots;
    let mut bytes = vec![0; size_of_val(pose)];
    clip.decode_into(time, rounding, &layout, &mut bytes)
        .unwrap();
    let floats = &bytes[slots[joint] as usize * layout.stride..].as_chunks().0[..10];
    let written = floats.iter().map(|&float| bits(f32::from_ne_bytes(float)));
    assert!(written.eq(transform_bits(&pose[joint])));
}

fn bound(clip: &Clip, random: &mut Random) {
    let info = clip.info();
    let joints = info.joint_count;
    let chain = || (-1..joints as i32 - 1).collect();
    let parents: Vec<i32> = clip.parents().map_or_else(chain, Iterator::collect);
    let base = rest_pose(info.additive.map_or(0, |_| joints));
    let mut options = BoundsOptions::default();
    options.additive_base = &base;
    let bounds = match ClipBounds::new(clip, &parents, &vec![0.5; joints], &options) {
        Ok(bounds) => bounds,
        Err(error) => {
            use Error::*;
            let expected = matches!(error.kind, InvalidParents | RestPose | NotFinite);
            return assert!(expected, "{error}");
        }
    };
    let (time, other) = (pick_time(clip, random), pick_time(clip, random));
    let over_span = bounds.over(time.min(other), time.max(other)).unwrap();
    if let Some(root) = parents.iter().position(|&parent| parent == -1)
        && info.additive.is_none()
    {
        let root = clip.decode_joint(time, Rounding::Interpolate, root);
        let position = root.unwrap().translation;
        let is_outside = (0..3).any(|axis| {
            position[axis] < over_span.min[axis] || position[axis] > over_span.max[axis]
        });
        assert!(!is_outside, "{position:?} is outside {over_span:?}");
    }
}
