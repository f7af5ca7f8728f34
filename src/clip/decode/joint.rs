//! Decoding one joint, with the arithmetic of a whole pose.

use super::rotation::{Hinge, Turn, blend};
use super::tracks::{Tracks, short_translation, xyz};
use super::window::three_channels;
use crate::Transform;
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::format::{Kind, floats_at};
use crate::simd::Simd;

#[inline(always)]
pub(super) fn decode<S: Simd>(simd: S, tracks: &Tracks, joint: usize) -> Transform {
    let mut transform = tracks
        .rest_pose
        .map_or(tracks.neutral(), |pose| pose[joint]);
    let kinds = tracks.layout.kinds_of(tracks.bytes, joint);
    if let Some(kind) = kinds.for_part(0) {
        transform.rotation = rotation(simd, tracks, kind, joint);
    }
    if let Some(kind) = kinds.for_part(1) {
        transform.translation = vector(simd, tracks, kind, joint);
    }
    if let Some(kind) = kinds.for_part(2) {
        transform.scale = vector(simd, tracks, kind, joint);
    }
    transform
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
    let (blends, alpha) = (tracks.blends(kind, track), tracks.position.alpha);
    let track = tracks.layout.table(kind).first_track as usize + track;
    let turn = if kind == Kind::RotationHinge {
        let first = Hinge::from_parameter(first[0]);
        let hinge = if blends {
            first.blend(Hinge::from_parameter(second[0]), alpha)
        } else {
            first
        };
        Turn::hinge(hinge, bases.one(track))
    } else {
        let first = Quat::from_parameters(Vec3(first));
        let turn = if blends {
            blend(first, Quat::from_parameters(Vec3(second)), alpha)
        } else {
            first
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
