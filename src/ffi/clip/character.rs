//! Characters: from layers of clips to skinning matrices.

use super::bxb_clip;
use super::decode::{bxb_pose_layout, read_layout};
use super::modes::{bxb_additive, bxb_rounding};
use super::root_motion::bxb_root_motion;
use super::skeleton::bxb_skeleton;
use crate::Error;
use crate::clip::{
    Checker, ClipError, Layer, LayerMode, LayerSource, Layers, MatrixLayout, ObjectTargets,
    Skeleton, Targets, advance_each, root_motion_of,
};
use crate::ffi::boundary::Handle;
use crate::ffi::c_types::c_void;
use crate::ffi::code::{Code, codes};
use crate::ffi::diagnostic::diagnosed;
use crate::ffi::{bxb_diagnostic, bxb_matrix, bxb_status, bxb_transform, pointers};
use crate::memory::Output;

/// One of the `BXB_LAYER_` values: how a layer joins the others.
pub type bxb_layer_mode = u32;
/// Averaged with the other blend layers, in any order, with the weights normalised for each joint.
/// A joint with no weight takes the rest pose.
pub const BXB_LAYER_BLEND: bxb_layer_mode = 0;
/// Then, in the order given: moves the pose toward its own by its weight, as `bxb_pose_blend` does.
pub const BXB_LAYER_OVERRIDE: bxb_layer_mode = 1;
/// In that same order: is put on top of the pose. Its weight scales its angles and its other
/// differences from neutral, also above 1 and below 0. Additive clips and poses go in these layers
/// and no others.
pub const BXB_LAYER_ADDITIVE: bxb_layer_mode = 2;
/// As `BXB_LAYER_OVERRIDE`, but rotations move toward the layer's in object space, so that an aim
/// stays level whatever the joints above it do. It reads those joints too, even where its mask is
/// 0.
pub const BXB_LAYER_OVERRIDE_OBJECT: bxb_layer_mode = 3;

/// One of the `BXB_MATRIX_` values: the order of a skinning matrix's floats. The translation is
/// the last column.
pub type bxb_matrix_layout = u32;
/// Four columns of three, as in `bxb_matrix`.
pub const BXB_MATRIX_COLUMNS_3X4: bxb_matrix_layout = 0;
/// Three rows of four.
pub const BXB_MATRIX_ROWS_3X4: bxb_matrix_layout = 1;
/// Four columns of four, as in glTF and OpenGL.
pub const BXB_MATRIX_COLUMNS_4X4: bxb_matrix_layout = 2;
/// Four rows of four.
pub const BXB_MATRIX_ROWS_4X4: bxb_matrix_layout = 3;

codes! {
    LayerMode {
        BXB_LAYER_BLEND = [LayerMode::Blend],
        BXB_LAYER_OVERRIDE = [LayerMode::Override],
        BXB_LAYER_ADDITIVE = [LayerMode::Additive],
        BXB_LAYER_OVERRIDE_OBJECT = [LayerMode::OverrideObject],
    }
    MatrixLayout {
        BXB_MATRIX_COLUMNS_3X4 = [MatrixLayout::Columns3x4],
        BXB_MATRIX_ROWS_3X4 = [MatrixLayout::Rows3x4],
        BXB_MATRIX_COLUMNS_4X4 = [MatrixLayout::Columns4x4],
        BXB_MATRIX_ROWS_4X4 = [MatrixLayout::Rows4x4],
    }
}

/// A clip or a pose, and how much of it each joint takes. Start from zeros, and set the weight.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_layer {
    /// A clip with the skeleton's joints, or null when there is a `pose`.
    pub clip: *const bxb_clip,
    /// Optional: the clip's own root motion, which is taken out so that the clip plays in place.
    pub root_motion: *const bxb_root_motion,
    /// In place of a clip: one local transform for each joint. Its values are not checked.
    pub pose: *const bxb_transform,
    /// Optional: a factor of the weight for each joint, up to 1e18. From -0.01 to 0 counts as 0.
    pub mask: *const f32,
    /// In seconds.
    pub time: f64,
    /// The time at the last update. `bxb_layers_advance` sets it, and `bxb_root_motion_of_layers`
    /// reads it.
    pub previous_time: f64,
    /// Finite. Only an additive layer's may be negative; in another, -0.01 to 0 counts as 0. A
    /// layer with no weight is checked, but not decoded.
    pub weight: f32,
    /// How the layer joins the others.
    pub mode: bxb_layer_mode,
    /// What a time between two samples gives.
    pub rounding: bxb_rounding,
    /// Set when `pose` is additive. A clip has its own mode.
    pub pose_additive: bxb_additive,
    /// The skeleton's joint count, or 0 when `pose` is null.
    pub pose_count: u32,
    /// The skeleton's joint count, or 0 when `mask` is null.
    pub mask_count: u32,
}

/// One character's layers and outputs. Start from zeros: an output that is null is not wanted.
/// Each needs room for all the skeleton's joints, or all of its skin, even for a subset.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_character {
    /// With none, the character takes the rest pose.
    pub layers: *const bxb_layer,
    /// The length of `layers`.
    pub layer_count: usize,
    /// Optional: places the skinning matrices, and nothing else, in the world.
    pub world: *const bxb_matrix,
    /// The local pose.
    pub local: *mut bxb_transform,
    /// In transforms.
    pub local_capacity: usize,
    /// The local pose in your own structs, as `bxb_clip_decode_into` writes them.
    pub local_into: *mut c_void,
    /// The size of `local_into`.
    pub local_into_bytes: usize,
    /// Describes `local_into`. Null is the default layout.
    pub local_into_layout: *const bxb_pose_layout,
    /// Object space, composed as matrices, which is `BXB_SCALE_MATRIX`.
    pub object_matrices: *mut bxb_matrix,
    /// In matrices.
    pub object_matrix_capacity: usize,
    /// Object space, with rotation and scale kept apart, which is `BXB_SCALE_SEPARATE`.
    pub object_transforms: *mut bxb_transform,
    /// In transforms.
    pub object_transform_capacity: usize,
    /// `world * object * inverse bind` for each of the skin's joints. It is never read, so it may
    /// be a mapped graphics buffer.
    pub skinning: *mut f32,
    /// In floats, of which a matrix has 12 or 16.
    pub skinning_capacity: usize,
    /// The blended scalar tracks. A mask applies through each track's joint in the skeleton. A
    /// layer that has no tracks takes no part.
    pub scalars: *mut f32,
    /// The skeleton and each clip must have exactly this many scalar tracks, or none.
    pub scalar_count: u32,
    /// The order of each skinning matrix's floats.
    pub skinning_layout: bxb_matrix_layout,
}

/// # Safety
/// The layer's pointers must follow the conventions for `'a`.
#[inline(always)]
unsafe fn read_layer<'a>(given: &bxb_layer) -> Result<Layer<'a>, ClipError> {
    // SAFETY: the caller's contract. Each opaque pointer is the `Handle` of its Rust type, and
    // `Transform` has the layout of `bxb_transform`.
    unsafe {
        let source = if given.clip.is_null() {
            let pose = pointers::array(given.pose.cast(), given.pose_count as usize)?;
            match Code::from_c(given.pose_additive)? {
                Some(mode) => LayerSource::AdditivePose(pose, mode),
                None => LayerSource::Pose(pose),
            }
        } else if given.pose.is_null() {
            LayerSource::Clip(Handle::borrow(given.clip.cast())?)
        } else {
            let detail = "the layer has both a clip and a pose";
            return Err(ClipError::new(Error::InvalidArgument, detail));
        };
        let mask = pointers::array(given.mask, given.mask_count as usize)?;
        Ok(Layer {
            source,
            time: given.time,
            previous_time: given.previous_time,
            rounding: Code::from_c(given.rounding)?,
            weight: given.weight,
            mask: (!given.mask.is_null()).then_some(mask),
            mode: Code::from_c(given.mode)?,
            root_motion: Handle::borrow_optional(given.root_motion.cast())?,
        })
    }
}

/// Layers whose pointers follow the conventions for `'a`.
struct CallerLayers<'a>(&'a [bxb_layer]);

impl<'a> Layers<'a> for CallerLayers<'a> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError> {
        // SAFETY: the type's contract.
        unsafe { read_layer(&self.0[index]) }
    }

    #[inline(always)]
    fn has_parts_of(&self, other: &Self, index: usize) -> bool {
        let parts = |it: &bxb_layer| {
            let counts = (it.pose_count, it.mask_count);
            (
                it.clip,
                it.root_motion,
                it.pose,
                it.mask,
                it.mode,
                it.rounding,
                it.pose_additive,
                counts,
            )
        };
        (other.0.get(index)).is_some_and(|other| parts(other) == parts(&self.0[index]))
    }

    /// Nothing here can fail, so the compiler drops the work for each field that goes unused.
    #[inline(always)]
    fn again(&self, index: usize) -> Layer<'a> {
        let given = &self.0[index];
        // SAFETY: as in `read_layer`, by the type's contract.
        unsafe {
            let pose = pointers::array(given.pose.cast(), given.pose_count as usize);
            let (pose, additive) = (pose.unwrap_or_default(), Code::from_c(given.pose_additive));
            let mask = pointers::array(given.mask, given.mask_count as usize).unwrap_or_default();
            Layer {
                source: match (Handle::peek(given.clip.cast()), additive) {
                    (Some(clip), _) => LayerSource::Clip(clip),
                    (None, Ok(Some(mode))) => LayerSource::AdditivePose(pose, mode),
                    (None, _) => LayerSource::Pose(pose),
                },
                time: given.time,
                previous_time: given.previous_time,
                rounding: Code::from_c(given.rounding).unwrap_or_default(),
                weight: given.weight,
                mask: (!given.mask.is_null()).then_some(mask),
                mode: Code::from_c(given.mode).unwrap_or_default(),
                root_motion: Handle::peek(given.root_motion.cast()),
            }
        }
    }

    #[inline(always)]
    fn blend_weight(&self, index: usize) -> f32 {
        let given = &self.0[index];
        if given.mode == BXB_LAYER_BLEND {
            given.weight
        } else {
            0.0
        }
    }
}

/// # Safety
/// As for [`pointers::output_array`].
#[inline(always)]
unsafe fn wanted<'a, T: Copy>(start: *mut T, count: usize) -> Result<Option<Output<'a, T>>, Error> {
    match start.is_null() {
        true => Ok(None),
        // SAFETY: the caller's contract.
        false => unsafe { pointers::output_array(start, count) }.map(Some),
    }
}

/// # Safety
/// The character's pointers must follow the conventions for `'a`.
#[inline(always)]
unsafe fn read<'a>(given: &bxb_character) -> Result<(CallerLayers<'a>, Targets<'a>), Error> {
    // SAFETY: the caller's contract; the Rust types have the layouts of the C ones.
    unsafe {
        let layout = Code::from_c(given.skinning_layout)?;
        let targets = Targets {
            local: wanted(given.local.cast(), given.local_capacity)?,
            local_into: match wanted(given.local_into.cast(), given.local_into_bytes)? {
                Some(bytes) => Some((read_layout(given.local_into_layout)?, bytes)),
                None => None,
            },
            objects: ObjectTargets {
                world: pointers::optional_array(given.world.cast(), 1)?.first(),
                matrices: wanted(given.object_matrices.cast(), given.object_matrix_capacity)?,
                transforms: wanted(
                    given.object_transforms.cast(),
                    given.object_transform_capacity,
                )?,
                skinning: wanted(given.skinning, given.skinning_capacity)?
                    .map(|room| (layout, room)),
            },
            scalars: wanted(given.scalars, given.scalar_count as usize)?,
        };
        Ok((
            CallerLayers(pointers::array(given.layers, given.layer_count)?),
            targets,
        ))
    }
}

/// Evaluates the layers of `count` characters into their outputs. `scratch` is at least the
/// `scratch_bytes` of `bxb_skeleton_get_info`, at any address, and each thread needs its own. This
/// keeps no state and does not allocate. Every character is checked first, so a call that fails
/// writes nothing; the diagnostic's message names the character and the layer. Several characters
/// in one call take less time than each alone, and get the same bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_evaluate(
    skeleton: *const bxb_skeleton,
    characters: *const bxb_character,
    count: usize,
    scratch: *mut c_void,
    scratch_bytes: usize,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let skeleton: &Skeleton = Handle::borrow(skeleton.cast())?;
            let characters = pointers::array(characters, count)?;
            let scratch = &mut pointers::output_array(scratch.cast(), scratch_bytes)?;
            let mut checker = Checker::new(skeleton, scratch)?;
            for (index, character) in characters.iter().enumerate() {
                read(character)
                    .map_err(ClipError::from)
                    .and_then(|(layers, targets)| checker.check(layers, targets))
                    .map_err(|error| error.at_character(index, count))?;
            }
            skeleton.write(
                characters.iter().map(
                    #[inline(always)]
                    |one| read(one).expect("it was read above"),
                ),
                scratch,
            )
        })
    }
}

/// Moves each layer on by `seconds`, which may be negative, and sets its `previous_time`. Blend
/// layers that loop move together, at their weighted speed: from marker to marker where their names
/// agree, and over the whole loop otherwise. One that is out of step is first brought to the
/// heaviest one's phase, also if it has no weight. There may be 32 of them. This does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_layers_advance(
    layers: *mut bxb_layer,
    count: usize,
    seconds: f64,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    let write = |layer: &mut bxb_layer, times| [layer.previous_time, layer.time] = times;
    // SAFETY: the conventions.
    unsafe {
        diagnosed(diagnostic, || {
            let layers = pointers::array_mut(layers, count)?;
            advance_each(layers, seconds, |layer| read_layer(layer), write)
        })
    }
}

/// How a character moves while each layer goes from its `previous_time` to its `time`, in the form
/// of `bxb_root_motion_between`. The layers' motions are blended and overridden as the joint that
/// carries them is. A layer with no root motion stands still, and additive layers are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_of_layers(
    layers: *const bxb_layer,
    count: usize,
    motion: *mut bxb_transform,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let output = pointers::output(motion.cast())?;
            output.write(root_motion_of(&CallerLayers(pointers::array(
                layers, count,
            )?))?);
            Ok(())
        })
    }
}
