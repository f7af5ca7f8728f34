//! Decoding a set of joints, at a cost that follows their number.
//!
//! Rotations still go through lanes, with the arithmetic of a whole pose. A run of eight tracks
//! starts at each wanted one that the run before did not reach.

use super::pose::{ball_rotations, hinge_rotations};
use super::sink::Sink;
use super::tracks::{Tracks, short_translation, xyz};
use super::window::{Storage, WindowOnSome};
use crate::clip::format::{Bitmap, Kind, Layout, floats_at};
use crate::clip::lanes::eight::{four, separate};
use crate::clip::math::algebra::Quat;
use crate::simd::Simd;

/// Whether picking out `wanted` of a clip's joints is faster than decoding them all.
#[inline]
pub(in crate::clip) fn is_worth_picking(wanted: usize, joints: usize) -> bool {
    3 * wanted <= joints
}

/// Joints, one bit each, from joint `64 * first_word` on. No bit is set past the clip's joints.
#[derive(Clone, Copy)]
pub(super) struct JointSet<'a> {
    pub first_word: usize,
    pub words: &'a [u64],
}

/// The tracks of one kind that belong to a set of joints.
struct Picks<'a> {
    bitmap: Bitmap<'a>,
    words: std::slice::Iter<'a, u64>,
    /// The first joint of the word after the present one, and the first track of the present one.
    next_joint: usize,
    first_track: usize,
    /// In the present word: the joints with such a track, and those that are still to be given.
    stored: u64,
    left: u64,
}

impl<'a> Picks<'a> {
    #[inline(always)]
    fn new(tracks: &Tracks<'a>, kind: Kind, set: JointSet<'a>) -> Self {
        let bitmap = tracks.layout.joints(tracks.bytes, kind);
        let present = tracks.layout.count(kind) > 0;
        Self {
            bitmap,
            words: if present { set.words } else { &[] }.iter(),
            next_joint: 64 * set.first_word,
            first_track: match present && set.first_word > 0 {
                true => bitmap.rank(64 * set.first_word),
                false => 0,
            },
            stored: 0,
            left: 0,
        }
    }

    /// The next joint, and its track among those of the kind.
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        while self.left == 0 {
            let wanted = self.words.next()?;
            self.first_track += self.stored.count_ones() as usize;
            self.stored = self.bitmap.word(self.next_joint);
            self.left = self.stored & wanted;
            self.next_joint += 64;
        }
        let before = self.stored & (self.left - 1) & !self.left;
        let joint = self.next_joint - 64 + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some((joint, self.first_track + before.count_ones() as usize))
    }
}

/// Writes the constant tracks of the set's joints, after a [`reset`].
#[inline(always)]
pub(super) fn constants<S: Simd>(simd: S, tracks: &Tracks, set: JointSet, sink: &mut impl Sink) {
    // As in a whole pose, a local copy can stay in registers.
    let tracks = &{ *tracks };
    rotations(simd, tracks, Kind::RotationShort, set, None, sink);
    short_translations(simd, tracks, Kind::TranslationAlong, set, sink);
    short_translations(simd, tracks, Kind::TranslationShort, set, sink);
    stored_in_full(
        tracks,
        [
            Kind::RotationExact,
            Kind::TranslationExact,
            Kind::ScaleExact,
        ],
        set,
        sink,
    );
}

/// Gives each joint of the set the value that its tracks have when they are not stored.
#[inline(always)]
pub(super) fn reset(tracks: &Tracks, set: JointSet, sink: &mut impl Sink) {
    let neutral = tracks.neutral();
    for (index, &word) in set.words.iter().enumerate() {
        let mut left = word;
        while left != 0 {
            let joint = 64 * (set.first_word + index) + left.trailing_zeros() as usize;
            sink.transform(
                joint,
                tracks.rest_pose.map_or(&neutral, |pose| &pose[joint]),
            );
            left &= left - 1;
        }
    }
}

/// Writes the animated tracks of the set's joints, after their [`constants`].
#[inline(always)]
pub(super) fn animated<S: Simd>(simd: S, tracks: &Tracks, set: JointSet, sink: &mut impl Sink) {
    let tracks = &{ *tracks };
    let stream = &tracks.layout.joint_stream;
    if stream.channels > 0 {
        let mut storage = Storage::new();
        let window = &mut WindowOnSome::new(tracks.bytes, stream, tracks.position, &mut storage);
        rotations(simd, tracks, Kind::RotationHinge, set, Some(window), sink);
        rotations(simd, tracks, Kind::RotationFramed, set, Some(window), sink);
        for kind in [Kind::TranslationMoving, Kind::ScaleMoving] {
            let mut picks = Picks::new(tracks, kind, set);
            while let Some((joint, track)) = picks.next() {
                let channel = tracks.layout.table(kind).first_channel as usize + 3 * track;
                let [first, second] = window.read(simd, channel, 3);
                let channels = [four(simd, first, 0), four(simd, second, 0)];
                sink.vector(
                    kind,
                    joint,
                    tracks.moving_vector(simd, kind, track, channels),
                );
            }
        }
    }
    stored_in_full(tracks, Layout::RAW, set, sink);
}

#[inline(always)]
fn stored_in_full(tracks: &Tracks, kinds: [Kind; 3], set: JointSet, sink: &mut impl Sink) {
    for kind in kinds {
        if !tracks.layout.header.kinds.contains(kind) {
            continue;
        }
        let (mut picks, values) = (Picks::new(tracks, kind, set), tracks.values(kind));
        while let Some((joint, track)) = picks.next() {
            match kind {
                Kind::RotationExact => sink.rotation(joint, floats_at(values, 16 * track)),
                Kind::RotationRaw => sink.rotation(joint, tracks.raw_rotation(track)),
                Kind::TranslationExact | Kind::ScaleExact => {
                    sink.vector(kind, joint, floats_at(values, 12 * track));
                }
                _ => sink.vector(kind, joint, tracks.raw_vector(kind, track)),
            }
        }
    }
}

#[inline(always)]
fn short_translations<S: Simd>(
    simd: S,
    tracks: &Tracks,
    kind: Kind,
    set: JointSet,
    sink: &mut impl Sink,
) {
    let (values, steps) = (tracks.values(kind), tracks.short_steps(simd, kind));
    let mut picks = Picks::new(tracks, kind, set);
    while let Some((joint, track)) = picks.next() {
        let translation = short_translation(simd, kind, values, track, steps);
        sink.vector(kind, joint, xyz::<S>(translation));
    }
}

/// Short constants, hinges, or with [`Kind::RotationFramed`], both kinds of three channels.
#[inline(always)]
fn rotations<S: Simd>(
    simd: S,
    tracks: &Tracks,
    kind: Kind,
    set: JointSet,
    mut window: Option<&mut WindowOnSome>,
    sink: &mut impl Sink,
) {
    let framed = kind == Kind::RotationFramed;
    let own = tracks.layout.count(kind);
    let count = own + usize::from(framed) * tracks.layout.count(Kind::RotationFree);
    // The rotations of the present run, and the track after its last.
    let (mut run, mut end) = ([simd.splat4(0.0); 8], 0);
    for (bitmap, before) in [(kind, 0), (Kind::RotationFree, own)] {
        let mut picks = Picks::new(tracks, bitmap, set);
        picks.first_track += before;
        while let Some((joint, track)) = picks.next() {
            if track >= end {
                let rotations = match &mut window {
                    None => Quat::unit_from_parameters(tracks.short_rotations().eight(simd, track)),
                    Some(window) => {
                        let start = tracks.layout.table(kind).first_channel as usize;
                        let (each, length) = (kind.channels(), (count - track).min(8));
                        let channels = window.read(simd, start + each * track, each * length);
                        match framed {
                            true => ball_rotations(simd, tracks, &tracks.blend(), track, channels),
                            false => {
                                hinge_rotations(simd, tracks, &tracks.blend(), track, channels)
                            }
                        }
                    }
                };
                (run, end) = (separate(simd, sink.arrange(rotations.0)), track + 8);
            }
            sink.arranged_rotation(joint, run[(track + 8 - end) % 8].to_array());
        }
        if !framed {
            break;
        }
    }
}
