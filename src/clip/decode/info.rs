//! What a clip says about itself.

use super::Clip;
use super::unpacked::Unpacked;
use crate::clip::format::{Bitmap, Kind, NO_PARENT, Section, Travel, floats_at};
use crate::clip::math::algebra::Local;
use crate::clip::measure::allowance;
use crate::clip::measure::surface::Shell;
use crate::clip::{
    Additive, Axes, ByteCounts, Looping, MAX_SAMPLES, Names, Promise, ScaleComposition,
};
use crate::{SimdLevel, Stepped, Transform};

/// A clip's shape and settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// The version of the stored format.
    pub format_version: u16,
    /// The number of joints.
    pub joint_count: usize,
    /// The number of scalar tracks.
    pub scalar_count: usize,
    /// The number of samples.
    pub sample_count: usize,
    /// Samples per second.
    pub sample_rate: f64,
    /// In seconds, under `looping`.
    pub duration: f64,
    /// The stored way of looping, unless opening replaced it.
    pub looping: Looping,
    /// How scale was composed when the error was measured.
    pub scale_composition: ScaleComposition,
    /// Set when the poses are additive.
    pub additive: Option<Additive>,
    /// The precision of all joints, or the smallest when they differ.
    pub precision: f32,
    /// The shell distance of all joints, or the largest when they differ.
    pub shell_distance: f32,
    /// Metres in one unit of length, when the encoder was told.
    pub meters_per_unit: Option<f32>,
    /// Whether the rest pose was stripped, so that decoding needs it.
    pub needs_rest_pose: bool,
    /// Samples between the joints' spline knots, or 0 for no spline.
    pub knot_spacing: usize,
    /// Of the three tracks of each joint, how many store nothing.
    pub default_tracks: usize,
    /// How many joint tracks store one value.
    pub constant_tracks: usize,
    /// How many joint tracks are quantised over time.
    pub moving_tracks: usize,
    /// How many joint tracks are stored in full.
    pub raw_tracks: usize,
    /// The level that decodes this clip.
    pub simd: SimdLevel,
    /// When the clip is within a bound of its source.
    pub promise: Promise,
    /// The bound between samples, when it is not ten precisions.
    pub between: Option<f32>,
    /// Whether the bound covers the vertices of the source's meshes.
    pub covers_mesh: bool,
    /// Those of its object space, when the encoder was told.
    pub axes: Option<Axes>,
    /// The memory that [`crate::clip::Skeleton::unpack`] added to the stored bytes, or else 0.
    pub unpacked_bytes: usize,
}

impl Info {
    /// How far a joint with this precision may be from its source between samples. It is infinite
    /// under [`Promise::Samples`].
    pub fn joint_bound_between(&self, precision: f32) -> f64 {
        match self.promise {
            Promise::Samples => f64::INFINITY,
            Promise::AnyTime => allowance::for_joint(precision.into(), self.between.map(f64::from)),
        }
    }

    /// The same for a scalar track.
    pub fn scalar_bound_between(&self, precision: f32) -> f64 {
        match self.promise {
            Promise::Samples => f64::INFINITY,
            Promise::AnyTime => allowance::for_scalar(precision.into()),
        }
    }
}

impl Clip<'_> {
    /// The clip's shape and settings.
    pub fn info(&self) -> Info {
        let (layout, header) = (&self.layout, &self.layout.header);
        let tracks = |kinds: &[Kind]| kinds.iter().map(|&kind| layout.count(kind)).sum::<usize>();
        let (stored, animated, raw) = (
            tracks(&Kind::ALL),
            tracks(&Kind::ANIMATED),
            tracks(&super::Layout::RAW),
        );
        Info {
            format_version: header.version,
            joint_count: header.joints.into(),
            scalar_count: header.scalars.into(),
            sample_count: header.samples as usize,
            sample_rate: header.sample_rate,
            duration: self.duration(),
            looping: self.looping,
            scale_composition: header.scale_composition,
            additive: header.additive,
            precision: header.precision,
            shell_distance: header.shell_distance,
            meters_per_unit: (header.unit > 0.0).then_some(header.unit),
            needs_rest_pose: header.rest_pose.is_some(),
            knot_spacing: layout
                .joint_stream
                .spline
                .map_or(0, |spline| spline.spacing.into()),
            default_tracks: 3 * self.joint_count() - stored,
            constant_tracks: stored - animated,
            moving_tracks: animated - raw,
            raw_tracks: raw,
            simd: self.backend.level(),
            promise: header.promise,
            between: header.between,
            covers_mesh: header.mesh,
            axes: self.axes,
            unpacked_bytes: self.unpacked.as_deref().map_or(0, Unpacked::bytes),
        }
    }

    #[inline]
    pub(in crate::clip) fn duration(&self) -> f64 {
        let header = &self.layout.header;
        self.looping.intervals(header.samples as usize) as f64 / header.sample_rate
    }

    /// The stored bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where the bytes go.
    pub fn byte_counts(&self) -> ByteCounts {
        self.layout.byte_counts(self.bytes.len())
    }

    /// The clip's name, when it was stored.
    pub fn name(&self) -> Option<&str> {
        Names::new(self.section(Section::ClipName)?).next()
    }

    /// Each joint's name, when they were stored.
    pub fn joint_names(&self) -> Option<Names<'_>> {
        self.section(Section::JointNames).map(Names::new)
    }

    /// Each scalar track's name, when they were stored.
    pub fn scalar_names(&self) -> Option<Names<'_>> {
        let names = self.section(Section::ScalarNames);
        names
            .or(self.packed_scalar_names.as_deref())
            .map(Names::new)
    }

    /// Takes the pose of the first sample to where the next loop starts. That moves the roots of a
    /// loop that travels, if the clip was given its [`crate::clip::RawClip::loop_end`].
    pub fn add_loop_travel(&self, first_pose: &mut [Transform]) {
        if let Some(travel) = self.travel() {
            for (joint, transform) in first_pose.iter_mut().enumerate() {
                *transform = travel.carry(joint, Local::from(&*transform)).rounded();
            }
        }
    }

    pub(in crate::clip) fn travel(&self) -> Option<Travel<'_>> {
        self.section(Section::Travel).map(Travel)
    }

    /// Each joint's parent or -1, when they were stored. Whatever uses them checks for cycles.
    pub fn parents(&self) -> Option<impl ExactSizeIterator<Item = i32>> {
        let parents = self.section(Section::Parents)?.as_chunks().0.iter();
        Some(parents.map(|&parent| match u16::from_le_bytes(parent) {
            NO_PARENT => -1,
            parent => parent.into(),
        }))
    }

    /// Each joint's precision and shell distance.
    pub fn joint_tolerances(&self) -> impl ExactSizeIterator<Item = (f32, f32)> {
        let (header, section) = (&self.layout.header, self.section(Section::Tolerances));
        let shared = (header.precision, header.shell_distance);
        (0..self.joint_count())
            .map(move |joint| section.map_or(shared, |body| floats_at::<2>(body, 8 * joint).into()))
    }

    /// Each joint's shell distance, and how it is meant.
    pub(in crate::clip) fn shells(&self) -> impl ExactSizeIterator<Item = Shell> {
        let header = &self.layout.header;
        let named = self.section(Section::NamedShells);
        self.joint_tolerances()
            .enumerate()
            .map(move |(joint, (_, distance))| {
                match named.is_some_and(|named| Bitmap(named).contains(joint)) {
                    true => Shell::Named(distance),
                    false if header.object_shell => Shell::Object(distance),
                    false => Shell::Local(distance),
                }
            })
    }

    /// Each scalar track's precision.
    pub fn scalar_precisions(&self) -> impl ExactSizeIterator<Item = f32> {
        let values = self.layout.scalars.values as usize;
        (0..usize::from(self.layout.header.scalars))
            .map(move |scalar| floats_at::<2>(&self.bytes, values + 8 * scalar)[1])
    }

    /// Each joint's stepped tracks. A track that does not move never counts as stepped.
    pub fn stepped(&self) -> impl ExactSizeIterator<Item = Stepped> {
        (0..self.joint_count()).map(|joint| self.tracks_in(self.layout.stepped(), joint))
    }

    /// Each joint's tracks that hold from `sample` to the next, because they are stepped or have a
    /// cut there. Past the last sample, that leaves the stepped ones.
    pub fn held(&self, sample: usize) -> impl ExactSizeIterator<Item = Stepped> {
        (0..self.joint_count()).map(move |joint| self.held_of(sample, joint))
    }

    /// The same for each scalar track.
    pub fn held_scalars(&self, sample: usize) -> impl ExactSizeIterator<Item = bool> {
        let at = self
            .layout
            .held_scalars(&self.bytes, sample.min(MAX_SAMPLES));
        let held = Bitmap(&self.bytes[at as usize..]);
        (0..usize::from(self.layout.header.scalars)).map(move |scalar| held.contains(scalar))
    }

    /// Those of a joint's held tracks that are not stepped.
    pub(in crate::clip) fn cuts_of(&self, sample: usize, joint: usize) -> Stepped {
        let stepped = self.tracks_in(self.layout.stepped(), joint);
        Stepped(self.held_of(sample, joint).0 & !stepped.0)
    }

    fn held_of(&self, sample: usize, joint: usize) -> Stepped {
        self.tracks_in(
            self.layout.held(&self.bytes, sample.min(MAX_SAMPLES)),
            joint,
        )
    }

    /// A joint's tracks that have their bit set in the bitmap of animated tracks at `bitmap`.
    fn tracks_in(&self, bitmap: Option<u32>, joint: usize) -> Stepped {
        let (layout, bytes) = (&self.layout, self.bytes());
        let Some(bitmap) = bitmap.map(|at| Bitmap(&bytes[at as usize..])) else {
            return Stepped::NONE;
        };
        let kinds = layout.kinds_of(bytes, joint);
        let is_set = |kind: Kind| {
            let first = layout.table(kind).first_track as usize;
            bitmap.contains(first + layout.joints(bytes, kind).rank(joint))
        };
        let set = Kind::ANIMATED
            .into_iter()
            .filter(|&kind| kinds.contains(kind) && is_set(kind));
        Stepped(set.map(|kind| kind.part().stepped().0).sum())
    }

    /// Whether each scalar track is stepped.
    pub fn stepped_scalars(&self) -> impl ExactSizeIterator<Item = bool> {
        let stepped = Bitmap(&self.bytes[self.layout.scalars.stepped as usize..]);
        (0..usize::from(self.layout.header.scalars)).map(move |scalar| stepped.contains(scalar))
    }

    #[inline]
    pub(super) fn section(&self, section: Section) -> Option<&[u8]> {
        let sections = &self.bytes[self.layout.sections as usize..self.layout.padding as usize];
        (section.find(sections)).filter(|_| section.is_in(self.layout.header.version))
    }
}
