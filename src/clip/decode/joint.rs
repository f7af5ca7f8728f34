//! Decoding one joint, with the arithmetic of a whole pose.

use super::rotation::{Hinge, Turn};
use super::sink::{Packed, Sink};
use super::three::{three_channels, three_channels_apart};
use super::tracks::{Tracks, short_translation, xyz};
use crate::Transform;
use crate::clip::format::{Kind, floats_at};
use crate::clip::math::algebra::{Quat, Vec3};
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};
use std::convert::identity;

#[inline(always)]
pub(super) fn write(backend: Backend, tracks: &Tracks, joint: usize, transform: Output<Transform>) {
    dispatch!(backend, |simd| decode(
        simd,
        tracks,
        joint,
        &mut Packed::new(transform)
    ));
}

/// Writes `joint` as the sink's first transform.
#[inline(always)]
fn decode<S: Simd>(simd: S, tracks: &Tracks, joint: usize, sink: &mut impl Sink) {
    // The common kinds come first. Moving rotations start first too, since they take longest.
    const TURNING: [Kind; 3] = [
        Kind::RotationFree,
        Kind::RotationHinge,
        Kind::RotationFramed,
    ];
    let (layout, bytes) = (tracks.layout, tracks.bytes);
    let track_of = identity(
        #[inline(always)]
        |kind| layout.track_of(bytes, kind, joint as u16),
    );
    match tracks.rest_pose {
        Some(pose) => sink.transform(0, &pose[joint]),
        None => sink.transform(0, &tracks.neutral()),
    }
    let mut turning = None;
    for kind in TURNING {
        if let Some(track) = track_of(kind) {
            turning = Some((kind, track));
            break;
        }
    }
    if let Some((kind, track)) = turning {
        let channel = layout.table(kind).first_channel as usize + track * kind.channels();
        let channels = three_channels(simd, bytes, &layout.joint_stream, tracks.position, channel);
        sink.rotation(0, moving_rotation(tracks, kind, track, channels));
    } else if let Some(track) = track_of(Kind::RotationShort) {
        sink.rotation(
            0,
            Quat::unit_from_parameters(tracks.short_rotations().one(track)).0,
        );
    } else if let Some(track) = track_of(Kind::RotationExact) {
        sink.rotation(0, floats_at(tracks.values(Kind::RotationExact), 16 * track));
    } else if let Some(track) = track_of(Kind::RotationRaw) {
        sink.rotation(0, { *tracks }.raw_rotation(track));
    }
    // A joint has at most one kind for each part, so each search ends at the first. Each kind gets
    // code of its own, in which its tables' places are constants.
    let mut write = identity(
        #[inline(always)]
        |kind| {
            let Some(track) = track_of(kind) else {
                return false;
            };
            sink.vector(kind, 0, vector(simd, tracks, kind, track));
            true
        },
    );
    let _ = write(Kind::TranslationAlong)
        || write(Kind::TranslationShort)
        || write(Kind::TranslationMoving)
        || write(Kind::TranslationExact)
        || write(Kind::TranslationRaw);
    let _ = write(Kind::ScaleExact) || write(Kind::ScaleMoving) || write(Kind::ScaleRaw);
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
fn vector<S: Simd>(simd: S, tracks: &Tracks, kind: Kind, track: usize) -> [f32; 3] {
    match kind {
        Kind::TranslationAlong | Kind::TranslationShort => xyz::<S>(short_translation(
            simd,
            kind,
            tracks.values(kind),
            track,
            tracks.short_steps(simd, kind),
        )),
        Kind::TranslationExact | Kind::ScaleExact => floats_at(tracks.values(kind), 12 * track),
        Kind::TranslationRaw | Kind::ScaleRaw => { *tracks }.raw_vector(kind, track),
        _ => {
            let (bytes, stream) = (tracks.bytes, &tracks.layout.joint_stream);
            let channel = tracks.layout.table(kind).first_channel as usize + 3 * track;
            let [[ax, ay, az], [bx, by, bz]] =
                three_channels_apart(simd, bytes, stream, tracks.position, channel);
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
