//! The encoder's options, as the command line spells them.

use super::markers::{self, NamedTimes};
use super::patterns::{ForNames, resolve, unmatched};
use crate::length::{Length, parse_positive};
use crate::{modes::Named, subject::Subject};
use anyhow::{Result, anyhow};
use boxbone::clip::{
    self, Additive, Compressed, Effort, Estimate, Looping, Mode, Options, ScaleComposition,
};
use boxbone::import::{self, Animation};
use boxbone::{SimdLevel, Transform};

pub const PRECISION: Length = Length { meters: 1e-4 };
pub const SHELL: Length = Length { meters: 0.03 };

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Encoder")]
pub struct Settings {
    /// How far any vertex may move at a sample [default: 0.1mm]
    #[arg(long, value_name = "LENGTH")]
    pub precision: Option<Length>,
    /// Bound points at this distance from each joint, in place of the mesh [default: the mesh, and
    /// points at 3cm]
    #[arg(long, value_name = "LENGTH")]
    pub shell: Option<Length>,
    /// The precision of the joints whose names match, as in '*Hand*=0.02mm'. May be repeated
    #[arg(long, value_name = "PATTERN=LENGTH", value_parser = for_joints)]
    joint_precision: Vec<ForNames<Length>>,
    /// The shell distance of the joints whose names match. May be repeated
    #[arg(long, value_name = "PATTERN=LENGTH", value_parser = for_joints)]
    joint_shell: Vec<ForNames<Length>>,
    /// How far a morph weight may move. For any other scalar track, it is a share of its range
    #[arg(long, value_name = "NUMBER", value_parser = parse_positive, default_value = "0.001")]
    scalar_precision: f64,
    /// The precision of the scalar tracks whose names match. May be repeated
    #[arg(long, value_name = "PATTERN=NUMBER", value_parser = for_scalars)]
    scalar_track_precision: Vec<ForNames<f64>>,
    /// With `smallest`, joints cancel each other's error, which blending poses undoes
    #[arg(long, value_parser = Mode::parser(), default_value = Mode::default().word())]
    mode: Mode,
    /// With `high`, take several times as long, for clips that are about a tenth smaller
    #[arg(long, value_parser = Effort::parser(), default_value = Effort::default().word())]
    effort: Effort,
    /// Leave out the splines, for faster decoding and larger clips
    #[arg(long)]
    fast_decode: bool,
    /// How the encoder first guesses its steps. The bound holds with each
    #[arg(long, value_parser = Estimate::parser(), default_value = Estimate::default().word())]
    estimate: Estimate,
    /// How your engine composes non-uniform scale: as glTF does, or apart, as Unreal does while no
    /// scale is negative
    #[arg(long, value_name = "WAY", value_parser = ScaleComposition::parser())]
    #[arg(default_value = ScaleComposition::default().word())]
    pub scale_composition: ScaleComposition,
    /// With `wrap`, make a seamless loop: start at the first key, drop a repeated end, and lead back
    /// to the first sample
    #[arg(long, value_name = "WAY", value_parser = Looping::parser())]
    #[arg(default_value = Looping::default().word())]
    pub looping: Looping,
    /// What `--looping wrap` does anyway
    #[arg(long)]
    pub drop_repeated_end: bool,
    /// Store named times, in seconds from the clip's start, as in left_foot=0.1 or step=0.1,0.6.
    /// May be repeated
    #[arg(long, value_name = "NAME=SECONDS")]
    markers: Vec<NamedTimes>,
    /// Store the difference from a base, to be applied in this way
    #[arg(long, value_name = "WAY", value_parser = Additive::parser())]
    pub additive: Option<Additive>,
    /// Leave out tracks that stay at the source's rest pose. Playing the clip then needs that pose
    #[arg(long, conflicts_with = "additive")]
    strip_rest_pose: bool,
    /// Leave out the names of the clip, its joints and its scalar tracks
    #[arg(long)]
    pub no_names: bool,
    /// Leave out the joints' parents, which playing a clip does not need
    #[arg(long)]
    no_parents: bool,
    /// The instructions to encode with. All give the same bytes [default: the fastest]
    #[arg(long, value_name = "LEVEL", value_parser = SimdLevel::parser())]
    simd: Option<SimdLevel>,
}

fn for_joints(text: &str) -> Result<ForNames<Length>, String> {
    ForNames::parse(text, str::parse)
}

fn for_scalars(text: &str) -> Result<ForNames<f64>, String> {
    ForNames::parse(text, parse_positive)
}

impl Settings {
    /// Takes over one option from `other`, by its name on the command line. Patterns and markers
    /// add to those that are there. Says whether one clip can have this option to itself.
    pub fn take(&mut self, option: &str, other: &Self) -> bool {
        let other = other.clone();
        match option {
            "precision" => self.precision = other.precision,
            "shell" => self.shell = other.shell,
            "joint-precision" => self.joint_precision.extend(other.joint_precision),
            "joint-shell" => self.joint_shell.extend(other.joint_shell),
            "scalar-precision" => self.scalar_precision = other.scalar_precision,
            "scalar-track-precision" => self
                .scalar_track_precision
                .extend(other.scalar_track_precision),
            "mode" => self.mode = other.mode,
            "effort" => self.effort = other.effort,
            "fast-decode" => self.fast_decode = other.fast_decode,
            "estimate" => self.estimate = other.estimate,
            "scale-composition" => self.scale_composition = other.scale_composition,
            "looping" => self.looping = other.looping,
            "drop-repeated-end" => self.drop_repeated_end = other.drop_repeated_end,
            "markers" => self.markers.extend(other.markers),
            "additive" => self.additive = other.additive,
            _ => return false,
        }
        true
    }

    /// Sets what each of `rig`'s tracks is held to, in `unit`. `stature` scales the default lengths.
    pub fn aim(&self, aim: &mut import::Options, rig: &Animation, unit: Length, stature: f64) {
        let precision = self.precision.unwrap_or(PRECISION.times(stature));
        let for_each_joint = |rules, default| {
            let lengths =
                resolve(rules, &rig.joint_names, vec![default; rig.joint_count()]).into_iter();
            Vec::from_iter(lengths.map(|length: Length| length.over(unit) as f32))
        };
        let unnamed = Length { meters: 0.0 };
        aim.precision = Some(precision.over(unit));
        aim.object_shell = Some(SHELL.times(stature).over(unit));
        aim.joint_precisions = for_each_joint(&self.joint_precision, precision);
        aim.joint_shell_distances =
            for_each_joint(&self.joint_shell, self.shell.unwrap_or(unnamed));
        let shared = rig
            .scalar_spans
            .iter()
            .map(|&span| self.scalar_precision * f64::from(span));
        let scalars = resolve(
            &self.scalar_track_precision,
            &rig.scalar_names,
            shared.collect(),
        );
        aim.scalar_precisions = Vec::from_iter(scalars.into_iter().map(|value| value as f32));
    }

    /// `aim` is what the subject was sampled for, and `unit` is that of its lengths. A clip for a
    /// pack leaves out what the pack holds, which includes `pack_rest_pose`. `advance` is told the
    /// share of the work done.
    pub fn compress(
        &self,
        subject: &Subject,
        aim: &import::Options,
        unit: Length,
        pack_rest_pose: Option<&[Transform]>,
        advance: &mut dyn FnMut(f64),
    ) -> Result<Compressed> {
        let animation = subject.animation;
        let mut options = Options::default();
        options.precision = animation.precision;
        options.shell_distance = animation.object_shell;
        options.joint_precisions = &aim.joint_precisions;
        options.joint_shell_distances = &aim.joint_shell_distances;
        options.scalar_precisions = &aim.scalar_precisions;
        options.mode = self.mode;
        options.effort = self.effort;
        options.fast_decode = self.fast_decode;
        options.estimate = self.estimate;
        options.scale_composition = self.scale_composition;
        options.looping = self.looping;
        let stripped = self.strip_rest_pose.then_some(&animation.rest_pose[..]);
        options.rest_pose = (pack_rest_pose.or(stripped)).filter(|_| self.additive.is_none());
        options.store_parents = !self.no_parents && pack_rest_pose.is_none();
        options.meters_per_unit = Some(unit.meters as f32);
        options.simd = self.simd;

        let mut raw = subject.raw();
        let markers = markers::for_clip(&self.markers, &raw, self.looping)?;
        raw.markers = &markers;
        if !aim.joint_shell_distances.contains(&0.0) {
            (raw.object_shell, raw.mesh_boxes) = (None, &[]);
        }
        let [joint_names, scalar_names] = [&animation.joint_names, &animation.scalar_names]
            .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        if pack_rest_pose.is_some() {
            raw.axes = None;
        } else if !self.no_names {
            (raw.name, raw.joint_names, raw.scalar_names) =
                (&animation.name, &joint_names, &scalar_names);
        }
        let compressed = clip::compress_with_progress(&raw, &options, &mut |done| {
            advance(done);
            true
        });
        compressed.map_err(
            |error| match error.joint.and_then(|joint| joint_names.get(joint)) {
                Some(name) => anyhow!("{error} (the joint is {name:?})"),
                None => error.into(),
            },
        )
    }

    /// A warning for each pattern that has no effect, which is usually a typing mistake.
    pub fn unmatched_patterns(&self, animation: &Animation) -> Vec<String> {
        let joints = [&self.joint_precision, &self.joint_shell]
            .map(|rules| unmatched(rules, &animation.joint_names));
        let joints = joints
            .into_iter()
            .flatten()
            .map(|pattern| ("joint", pattern));
        let scalars = unmatched(&self.scalar_track_precision, &animation.scalar_names);
        let all = joints.chain(scalars.map(|pattern| ("scalar track", pattern)));
        all.map(|(kind, pattern)| format!("no {kind} matches {pattern:?}"))
            .collect()
    }
}
