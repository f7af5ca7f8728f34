//! The encoder's settings and its report.

use crate::clip::measure::allowance::SCALAR_PRECISION;
use crate::clip::{Looping, MeasureReport, ScaleComposition};
use crate::{Allocator, Buffer, SimdLevel, Transform};
use std::fmt;

/// Whether joints may cancel each other's error. Both modes keep the bound at every sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Each joint is close to its own source, so blends of poses stay close too.
    #[default]
    BlendSafe,
    /// Children are steered to cancel their parents' error. Clips are smaller, but blending two
    /// poses undoes the cancellation and can show many times the precision.
    Smallest,
}

/// How long the encoder looks for a smaller clip. The bound and the format are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Quick enough to run on every save.
    #[default]
    Normal,
    /// Takes several times as long, for clips that are about a tenth smaller and never larger.
    High,
}

/// How phase 1 guesses each channel's step. Phase 2 then measures and keeps the bound regardless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimate {
    /// From the points of all descendants at once. This gives the smallest clips.
    #[default]
    AllDescendants,
    /// From the bone lengths and shell distances summed down to the furthest descendant.
    FurthestDescendant,
    /// From the joint's own shell distance alone. It is kept as a baseline.
    OwnShell,
}

/// How to compress. Lengths are in the clip's unit, and the defaults assume metres.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// How far any point of a joint's shell or mesh may move. The default is 0.1 mm.
    pub precision: f32,
    /// How far from a joint its skin is. The default is 3 cm, or the raw clip's own shell and mesh.
    /// Any other value replaces those, and the clip's promise is then about its samples.
    pub shell_distance: f32,
    /// Optional: replaces `precision` for each joint.
    pub joint_precisions: &'a [f32],
    /// Optional: names a shell for each joint, even one of 3 cm. If the raw clip has an
    /// `object_shell`, 0 leaves a joint that shell and its mesh.
    pub joint_shell_distances: &'a [f32],
    /// How far a scalar track's value may move. The default is 0.001.
    pub scalar_precision: f32,
    /// Optional: replaces `scalar_precision` for each track.
    pub scalar_precisions: &'a [f32],
    /// Whether joints may cancel each other's error.
    pub mode: Mode,
    /// How long to look for a smaller clip.
    pub effort: Effort,
    /// Leaves out the splines, for faster decoding and larger clips.
    pub fast_decode: bool,
    /// How phase 1 guesses the steps.
    pub estimate: Estimate,
    /// How the engine composes scale, which is how the error is measured.
    pub scale_composition: ScaleComposition,
    /// Stored for playback.
    pub looping: Looping,
    /// When set, tracks that stay at this pose are not stored, and opening the clip needs it.
    pub rest_pose: Option<&'a [Transform]>,
    /// Stores the parents, which decoding does not need but tools do.
    pub store_parents: bool,
    /// Metres in one unit of length, stored for tools.
    pub meters_per_unit: Option<f32>,
    /// The level to encode with; the best by default. All give the same bytes.
    pub simd: Option<SimdLevel>,
    /// For the result and all scratch memory.
    pub allocator: Allocator,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            precision: 1e-4,
            shell_distance: 0.03,
            joint_precisions: &[],
            joint_shell_distances: &[],
            scalar_precision: SCALAR_PRECISION,
            scalar_precisions: &[],
            mode: Mode::default(),
            effort: Effort::default(),
            fast_decode: false,
            estimate: Estimate::default(),
            scale_composition: ScaleComposition::default(),
            looping: Looping::default(),
            rest_pose: None,
            store_parents: false,
            meters_per_unit: None,
            simd: None,
            allocator: Allocator::default(),
        }
    }
}

/// What the encoder reached, and what that took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The size of the poses and scalars that went in.
    pub raw_bytes: usize,
    /// The size of the clip.
    pub bytes: usize,
    /// Measured on the finished bytes.
    pub error: MeasureReport,
    /// The largest error that phase 1's guess left for phase 2, as a multiple of the precision.
    pub starting_ratio: f64,
    /// How often phase 2 measured one joint over one segment in object space.
    pub evaluations: u64,
    /// Set when `f32` cannot round some tracks within the precision, so that they are stored in
    /// full and the clip is large.
    pub warning: Option<SizeWarning>,
}

/// Why some tracks are stored in full. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SizeWarning {
    /// How many tracks are stored in full for this reason.
    pub tracks: usize,
    /// The joint that asks the most of them: it is far from its parent, greatly scaled, or held to
    /// a very fine precision.
    pub joint: usize,
    /// The sample at which it does.
    pub sample: usize,
}

impl fmt::Display for SizeWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            tracks,
            joint,
            sample,
        } = self;
        let plural = if *tracks == 1 { "" } else { "s" };
        write!(
            out,
            "joint {joint} at sample {sample} reaches too far for its precision, which forces \
             {tracks} track{plural} to be stored in full"
        )
    }
}

/// A verified clip.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compressed {
    /// What to store, and to open with [`crate::clip::Clip::open`].
    pub bytes: Buffer<u8>,
    /// What the encoder reached.
    pub report: Report,
}
