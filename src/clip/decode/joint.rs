//! Decoding one joint, with the arithmetic of a whole pose.

use super::rotation::{Hinge, Turn};
use super::sink::Sink;
use super::tracks::{Tracks, short_translation, xyz};
use super::window::three_channels;
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::format::{Kind, Part, floats_at};
use crate::simd::Simd;

/// Writes `joint` as the sink's first transform.
#[inline(always)]
pub(super) fn decode<S: Simd>(simd: S, tracks: &Tracks, joint: usize, sink: &mut impl Sink) {
    match tracks.rest_pose {
        Some(pose) => sink.transform(0, &pose[joint]),
        None => sink.transform(0, &tracks.neutral()),
    }
    // A joint has at most one kind for each part, so the search ends at the first. The common
    // kinds come first, and each gets code of its own, in which its tables' places are constants.
    let _ = track(simd, tracks, Kind::RotationFree, joint, sink)
        || track(simd, tracks, Kind::RotationShort, joint, sink)
        || track(simd, tracks, Kind::RotationHinge, joint, sink)
        || track(simd, tracks, Kind::RotationFramed, joint, sink)
        || track(simd, tracks, Kind::RotationExact, joint, sink)
        || track(simd, tracks, Kind::RotationRaw, joint, sink);
    let _ = track(simd, tracks, Kind::TranslationAlong, joint, sink)
        || track(simd, tracks, Kind::TranslationShort, joint, sink)
        || track(simd, tracks, Kind::TranslationMoving, joint, sink)
        || track(simd, tracks, Kind::TranslationExact, joint, sink)
        || track(simd, tracks, Kind::TranslationRaw, joint, sink);
    let _ = track(simd, tracks, Kind::ScaleExact, joint, sink)
        || track(simd, tracks, Kind::ScaleMoving, joint, sink)
        || track(simd, tracks, Kind::ScaleRaw, joint, sink);
}

/// Writes the joint's track of this kind, and returns whether it has one.
#[inline(always)]
fn track<S: Simd>(
    simd: S,
    tracks: &Tracks,
    kind: Kind,
    joint: usize,
    sink: &mut impl Sink,
) -> bool {
    let layout = tracks.layout;
    if layout.count(kind) == 0 || !layout.joints(tracks.bytes, kind).contains(joint) {
        return false;
    }
    match kind.part() {
        Part::Rotation => sink.rotation(0, rotation(simd, tracks, kind, joint)),
        _ => sink.vector(kind, 0, vector(simd, tracks, kind, joint)),
    }
    true
}

#[inline(always)]
fn channels<S: Simd>(simd: S, tracks: &Tracks, kind: Kind, track: usize) -> [[f32; 3]; 2] {
    let channel = tracks.layout.table(kind).first_channel as usize + track * kind.channels();
    three_channels(
        simd,
        tracks.bytes,
        &tracks.layout.joint_stream,
        tracks.position,
        channel,
    )
}

#[inline(always)]
fn rotation<S: Simd>(simd: S, tracks: &Tracks, kind: Kind, joint: usize) -> [f32; 4] {
    let track = tracks.layout.joints(tracks.bytes, kind).rank(joint);
    match kind {
        Kind::RotationShort => Quat::unit_from_parameters(tracks.short_rotations().one(track)).0,
        Kind::RotationExact => floats_at(tracks.values(kind), 16 * track),
        Kind::RotationRaw => tracks.raw_rotation(track),
        _ => moving_rotation(tracks, kind, track, channels(simd, tracks, kind, track)),
    }
}

#[inline(always)]
fn moving_rotation(
    tracks: &Tracks,
    kind: Kind,
    track: usize,
    [first, second]: [[f32; 3]; 2],
) -> [f32; 4] {
    let [references, bases] = tracks.references_and_bases();
    let blends = tracks.blends(kind, track);
    let track = tracks.layout.table(kind).first_track as usize + track;
    let turn = if kind == Kind::RotationHinge {
        let hinge = match blends {
            true => tracks.blend().of_hinges(first[0], second[0]),
            false => Hinge::from_parameter(first[0]),
        };
        Turn::hinge(hinge, bases.one(track))
    } else {
        let turn = match blends {
            true => tracks.blend().of_balls(Vec3(first), Vec3(second)),
            false => Quat::from_parameters(Vec3(first)),
        };
        if kind == Kind::RotationFramed {
            Turn::new(turn).before(bases.one(track))
        } else {
            Turn::new(turn)
        }
    };
    turn.after(references.one(track)).0
}

#[inline(always)]
fn vector<S: Simd>(simd: S, tracks: &Tracks, kind: Kind, joint: usize) -> [f32; 3] {
    let track = tracks.layout.joints(tracks.bytes, kind).rank(joint);
    match kind {
        Kind::TranslationAlong | Kind::TranslationShort => xyz::<S>(short_translation(
            simd,
            kind,
            tracks.values(kind),
            track,
            tracks.short_steps(simd, kind),
        )),
        Kind::TranslationExact | Kind::ScaleExact => floats_at(tracks.values(kind), 12 * track),
        Kind::TranslationRaw | Kind::ScaleRaw => tracks.raw_vector(kind, track),
        _ => {
            let [[ax, ay, az], [bx, by, bz]] = channels(simd, tracks, kind, track);
            tracks.moving_vector(
                simd,
                kind,
                track,
                [
                    simd.load4(&[ax, ay, az, 0.0]),
                    simd.load4(&[bx, by, bz, 0.0]),
                ],
            )
        }
    }
}
