//! Decoding every joint, eight rotations at a time.

use super::preload;
use super::rotation::{Blend, Hinge, Turn};
use super::sink::{Packed, Sink};
use super::tracks::{Tracking, Tracks, eight_shorts, short_translation, xyz};
use super::window::{Storage, View, WindowOnAll};
use crate::Transform;
use crate::clip::format::{Kind, Members, floats_at};
use crate::clip::lanes::eight::{self, each_lane, separate};
use crate::clip::math::algebra::{Quat, Vec3};
use crate::memory::Output;
use crate::simd::{Backend, F8, Simd, dispatch, order};

/// The one copy of the kernel for plain transforms.
#[inline(never)]
pub(super) fn write(backend: Backend, tracks: &Tracks, which: Tracking, pose: Output<Transform>) {
    dispatch!(backend, |simd| decode(
        simd,
        tracks,
        which,
        Packed::new(pose)
    ));
}

#[inline(always)]
pub(super) fn decode<S: Simd>(simd: S, tracks: &Tracks, which: Tracking, mut sink: impl Sink) {
    // A local copy of `tracks` can stay in registers. The original would be loaded again after
    // each store to the sink, since the compiler cannot rule out that the two overlap.
    let (tracks, sink) = (&{ *tracks }, &mut sink);
    let (bytes, layout) = (tracks.bytes, tracks.layout);
    if which == Tracking::All {
        preload::tables(bytes, layout, tracks.position.first);
    }
    if which == Tracking::All || bytes.len() > preload::CACHED_BYTES {
        preload::rows(bytes, &layout.joint_stream, tracks.position.first);
    }
    let mut storage = Storage::new();
    let window = &mut WindowOnAll::new(bytes, &layout.joint_stream, tracks.position, &mut storage);

    let blend = &tracks.blend();
    if which == Tracking::All {
        sink.reset(simd, tracks);
        constant_rotations(simd, tracks, sink);
        short_translations(simd, tracks, Kind::TranslationAlong, sink);
        short_translations(simd, tracks, Kind::TranslationShort, sink);
        exact_vectors(tracks, Kind::TranslationExact, sink);
    }
    // Most clips lack several kinds, and finding a kind's tables takes checks.
    let stores = |kind| layout.header.kinds.contains(kind);
    if stores(Kind::RotationHinge) {
        hinges(simd, tracks, blend, window, sink);
    }
    ball_joints(simd, tracks, blend, window, sink);
    if layout.raw_row > 0 {
        raw_tracks(&{ *tracks }, sink);
    }
    if stores(Kind::TranslationMoving) {
        moving_vectors(simd, tracks, Kind::TranslationMoving, window, sink);
    }
    if stores(Kind::ScaleMoving) {
        moving_vectors(simd, tracks, Kind::ScaleMoving, window, sink);
    }
    if which == Tracking::All {
        exact_vectors(tracks, Kind::ScaleExact, sink);
    }
}

#[inline(always)]
fn joints_of<'a>(tracks: &Tracks<'a>, kind: Kind) -> (usize, Members<'a>) {
    (
        tracks.layout.count(kind),
        tracks.layout.joints(tracks.bytes, kind).members(),
    )
}

#[inline(always)]
fn scatter<S: Simd>(
    simd: S,
    rotations: Quat<F8<S>>,
    count: usize,
    joints: &mut Members,
    sink: &mut impl Sink,
) {
    let rotations = separate(simd, sink.arrange(rotations.0));
    each_lane(
        #[inline(always)]
        |lane| {
            if lane < count {
                sink.arranged_rotation(joints.pop(), rotations[lane].to_array());
            }
        },
    );
}

#[inline(always)]
fn constant_rotations<S: Simd>(simd: S, tracks: &Tracks, sink: &mut impl Sink) {
    let (count, mut joints) = joints_of(tracks, Kind::RotationShort);
    let parameters = tracks.short_rotations();
    for group in 0..count.div_ceil(8) {
        let rotations = Quat::unit_from_parameters(parameters.eight(simd, 8 * group));
        scatter(simd, rotations, count - 8 * group, &mut joints, sink);
    }
    let (count, mut joints) = joints_of(tracks, Kind::RotationExact);
    for value in &tracks.values(Kind::RotationExact).as_chunks::<16>().0[..count] {
        sink.rotation(joints.pop(), floats_at(value, 0));
    }
}

#[inline(always)]
fn short_translations<S: Simd>(simd: S, tracks: &Tracks, kind: Kind, sink: &mut impl Sink) {
    let (count, mut joints) = joints_of(tracks, kind);
    if count == 0 {
        return;
    }
    let (values, steps) = (tracks.values(kind), tracks.short_steps(simd, kind));
    if tracks.rest_pose.is_some() {
        for track in 0..count {
            sink.vector(
                kind,
                joints.pop(),
                xyz::<S>(short_translation(simd, kind, values, track, steps)),
            );
        }
        return;
    }
    // No scale has been decoded yet, so every joint still has the neutral one.
    // Adding negative zero changes no bits.
    let scale_x = simd.load4(&[-0.0, -0.0, -0.0, tracks.neutral().scale[0]]);
    if kind == Kind::TranslationShort {
        // Each load takes the next track's first value too, which the fourth step makes zero.
        let mut rest = &values[..6 * count + 2];
        while let Some(shorts) = rest.first_chunk() {
            let shorts = simd.widen_i16(u64::from_le_bytes(*shorts));
            rest = &rest[6..];
            let translation = shorts.int_to_float() * steps + scale_x;
            sink.translation_and_scale_x(joints.pop(), translation.to_array());
        }
        return;
    }
    // Eight values become floats at once. The fourth step is zero, which leaves the scale.
    let (eights, rest) = values[..2 * count].as_chunks::<16>();
    for shorts in eights {
        for length in eight_shorts(simd, shorts).to_array() {
            let translation = simd.splat4(length) * steps + scale_x;
            sink.translation_and_scale_x(joints.pop(), translation.to_array());
        }
    }
    for &short in rest.as_chunks().0 {
        let translation = simd.splat4(i16::from_le_bytes(short).into()) * steps + scale_x;
        sink.translation_and_scale_x(joints.pop(), translation.to_array());
    }
}

#[inline(always)]
fn exact_vectors(tracks: &Tracks, kind: Kind, sink: &mut impl Sink) {
    if tracks.layout.count(kind) == 0 {
        return;
    }
    let (count, mut joints) = joints_of(tracks, kind);
    for value in &tracks.values(kind).as_chunks::<12>().0[..count] {
        sink.vector(kind, joints.pop(), floats_at(value, 0));
    }
}

#[inline(always)]
fn select<S: Simd, const N: usize>(
    simd: S,
    lanes: u32,
    yes: [F8<S>; N],
    no: [F8<S>; N],
) -> [F8<S>; N] {
    eight::select::<S, N>(simd.mask(lanes), yes, no)
}

#[inline(always)]
fn hinges<S: Simd>(
    simd: S,
    tracks: &Tracks,
    blend: &Blend,
    window: &mut WindowOnAll,
    sink: &mut impl Sink,
) {
    let (count, mut joints) = joints_of(tracks, Kind::RotationHinge);
    for group in 0..count.div_ceil(8) {
        let track = 8 * group;
        let channels = window.take(simd, (count - track).min(8));
        let rotations = hinge_rotations(simd, tracks, blend, track, channels);
        scatter(simd, rotations, count - track, &mut joints, sink);
    }
}

/// The eight hinges from `track` on, from both samples' channels.
#[inline(always)]
pub(super) fn hinge_rotations<S: Simd>(
    simd: S,
    tracks: &Tracks,
    blend: &Blend,
    track: usize,
    [first, second]: [&View; 2],
) -> Quat<F8<S>> {
    let [references, bases] = tracks.references_and_bases();
    let from = simd.load(floats(first, 0));
    let first = Hinge::from_parameter(from);
    let mut hinge = first;
    if tracks.position.is_between() {
        hinge = blend.of_hinges(from, simd.load(floats(second, 0)));
        if let held @ 1.. = tracks.held(track) {
            hinge = Hinge(select(simd, held, first.0, hinge.0));
        }
    }
    Turn::hinge(hinge, bases.eight(simd, track)).after(references.eight(simd, track))
}

/// The rotations with three channels. Those with a basis and those without share their groups.
#[inline(always)]
fn ball_joints<S: Simd>(
    simd: S,
    tracks: &Tracks,
    blend: &Blend,
    window: &mut WindowOnAll,
    sink: &mut impl Sink,
) {
    let (framed, mut joints) = joints_of(tracks, Kind::RotationFramed);
    let (free, free_joints) = joints_of(tracks, Kind::RotationFree);
    for group in 0..(framed + free).div_ceil(8) {
        let done = 8 * group;
        let count = (framed + free - done).min(8);
        let rotations = ball_rotations(simd, tracks, blend, done, window.take(simd, 3 * count));
        if done + 8 <= framed || (done > framed && count == 8) {
            scatter(simd, rotations, 8, &mut joints, sink);
            continue;
        }
        let rotations = separate(simd, sink.arrange(rotations.0));
        each_lane(
            #[inline(always)]
            |lane| {
                if lane < count {
                    if done + lane == framed {
                        joints = free_joints;
                    }
                    sink.arranged_rotation(joints.pop(), rotations[lane].to_array());
                }
            },
        );
    }
}

/// The eight rotations with three channels that follow the first `done`.
#[inline(always)]
pub(super) fn ball_rotations<S: Simd>(
    simd: S,
    tracks: &Tracks,
    blend: &Blend,
    done: usize,
    [first, second]: [&View; 2],
) -> Quat<F8<S>> {
    let framed = tracks.layout.count(Kind::RotationFramed);
    let track = tracks.layout.count(Kind::RotationHinge) + done;
    let [references, bases] = tracks.references_and_bases();
    let from = deinterleave(simd, first);
    let first = Quat::from_parameters(from);
    let mut turn = first;
    if tracks.position.is_between() {
        turn = blend.of_balls(from, deinterleave(simd, second));
        if let held @ 1.. = tracks.held(track) {
            turn = Quat(select(simd, held, first.0, turn.0));
        }
    }
    let mut turn = Turn::new(turn);
    if done < framed {
        let mut with_basis = turn.before(bases.eight(simd, track));
        if let left @ ..8 = framed - done {
            let lanes = (1 << left) - 1;
            with_basis.rotation = Quat(select(simd, lanes, with_basis.rotation.0, turn.rotation.0));
            [with_basis.length] = select(simd, lanes, [with_basis.length], [turn.length]);
        }
        turn = with_basis;
    }
    turn.after(references.eight(simd, track))
}

#[inline(always)]
fn floats<const N: usize>(view: &View, at: usize) -> &[f32; N] {
    view[at..at + N].try_into().expect("the range has N values")
}

/// From eight triples to all the x, all the y and all the z.
#[inline(always)]
fn deinterleave<S: Simd>(simd: S, view: &View) -> Vec3<F8<S>> {
    let xyzx = simd.join(simd.load4(floats(view, 0)), simd.load4(floats(view, 12)));
    let yzxy = simd.join(simd.load4(floats(view, 4)), simd.load4(floats(view, 16)));
    let zxyz = simd.join(simd.load4(floats(view, 8)), simd.load4(floats(view, 20)));
    let yzyz = xyzx.shuffle::<{ order(1, 2, 0, 1) }>(yzxy);
    let xyxy = yzxy.shuffle::<{ order(2, 3, 1, 2) }>(zxyz);
    Vec3([
        xyzx.shuffle::<{ order(0, 3, 0, 2) }>(xyxy),
        yzyz.shuffle::<{ order(0, 2, 1, 3) }>(xyxy),
        yzyz.shuffle::<{ order(1, 3, 0, 3) }>(zxyz),
    ])
}

#[inline(always)]
fn moving_vectors<S: Simd>(
    simd: S,
    tracks: &Tracks,
    kind: Kind,
    window: &mut WindowOnAll,
    sink: &mut impl Sink,
) {
    let (count, mut joints) = joints_of(tracks, kind);
    for track in 0..count {
        let [first, second] = window.take(simd, 3);
        let channels = [simd.load4(floats(first, 0)), simd.load4(floats(second, 0))];
        sink.vector(
            kind,
            joints.pop(),
            tracks.moving_vector(simd, kind, track, channels),
        );
    }
}

#[inline(always)]
fn raw_tracks(tracks: &Tracks, sink: &mut impl Sink) {
    let (count, mut joints) = joints_of(tracks, Kind::RotationRaw);
    for track in 0..count {
        sink.rotation(joints.pop(), tracks.raw_rotation(track));
    }
    for kind in [Kind::TranslationRaw, Kind::ScaleRaw] {
        let (count, mut joints) = joints_of(tracks, kind);
        (0..count)
            .for_each(|track| sink.vector(kind, joints.pop(), tracks.raw_vector(kind, track)));
    }
}
