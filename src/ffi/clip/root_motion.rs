//! Root motion: how a clip carries its character.

use super::bxb_clip;
use super::handle::read_diagnosed;
use super::skeleton::bxb_skeleton;
use crate::Error;
use crate::clip::{RootMotion, RootMotionOptions, Turning};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::code::{Code, codes};
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_allocator, bxb_diagnostic, bxb_status, bxb_transform, pointers};

/// One joint's motion through a clip, split into the character's path and a pose that stays in
/// place, where the rest pose stands. It never changes, and refers to neither the clip nor the
/// skeleton.
pub struct bxb_root_motion {}

/// In the `along` bits: movement along the x axis of object space.
pub const BXB_ALONG_X: u32 = 1;
/// In the `along` bits: movement along y.
pub const BXB_ALONG_Y: u32 = 2;
/// In the `along` bits: movement along z.
pub const BXB_ALONG_Z: u32 = 4;
/// In place of the `along` bits: movement along the two axes that are not up.
pub const BXB_ALONG_GROUND: u32 = 8;

/// One of the `BXB_TURN_` values: which part of a joint's turning belongs to the character.
pub type bxb_turning = u32;
/// None of it.
pub const BXB_TURN_NONE: bxb_turning = 0;
/// Its heading about the x axis of object space, which is up if no axes are stated.
pub const BXB_TURN_X: bxb_turning = 1;
/// The same about y.
pub const BXB_TURN_Y: bxb_turning = 2;
/// The same about z.
pub const BXB_TURN_Z: bxb_turning = 3;
/// All of it.
pub const BXB_TURN_ALL: bxb_turning = 4;
/// Its heading about the up axis: the skeleton's, or else the clip's, or else y.
pub const BXB_TURN_UP: bxb_turning = 5;

codes! {
    Turning {
        BXB_TURN_NONE = [Turning::None],
        BXB_TURN_X = [Turning::AboutX],
        BXB_TURN_Y = [Turning::AboutY],
        BXB_TURN_Z = [Turning::AboutZ],
        BXB_TURN_ALL = [Turning::All],
        BXB_TURN_UP = [Turning::AboutUp],
    }
}

/// Which motion is taken out of a clip. The defaults suit a walk.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_root_motion_options {
    /// Set by `bxb_root_motion_options_init`.
    pub size: u32,
    /// `BXB_ALONG_` bits: the movement that is taken. The default is `BXB_ALONG_GROUND`.
    pub along: u32,
    /// The turning that is taken. The default is `BXB_TURN_UP`.
    pub turning: bxb_turning,
    /// A flag that loops a clamped clip whose last sample is the first of the next loop. A wrapped
    /// clip always loops.
    pub repeat: u32,
    /// For the result.
    pub allocator: bxb_allocator,
    /// A flag that turns the pose in place so that it starts facing as the rest pose does. By
    /// default it faces as it does in the clip.
    pub face_forward: u32,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_root_motion_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, face_forward);
}

impl Default for bxb_root_motion_options {
    fn default() -> Self {
        Self {
            size: 0,
            along: BXB_ALONG_GROUND,
            turning: Turning::default().to_c(),
            repeat: 0,
            allocator: bxb_allocator::default(),
            face_forward: 0,
            reserved: 0,
        }
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_root_motion_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_options_init(
    options: *mut bxb_root_motion_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Decodes `joint` and its ancestors at every sample of a plain clip. A wrapped clip that was given
/// its `loop_end` knows how far the joint goes from its last sample to the next loop's first. In any
/// other, that step is taken to be the mean of the two steps beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_create(
    skeleton: *const bxb_skeleton,
    clip: *const bxb_clip,
    joint: usize,
    options: *const bxb_root_motion_options,
    root_motion: *mut *mut bxb_root_motion,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        read_diagnosed(clip, diagnostic, |clip| {
            let (output, given) = (pointers::output(root_motion)?, sized::read(options)?);
            let along = match given.along {
                BXB_ALONG_GROUND => RootMotionOptions::default().along,
                bits @ ..BXB_ALONG_GROUND => {
                    [BXB_ALONG_X, BXB_ALONG_Y, BXB_ALONG_Z].map(|bit| bits & bit != 0)
                }
                _ => return Err(Error::InvalidArgument.into()),
            };
            let options = RootMotionOptions {
                along,
                along_ground: given.along == BXB_ALONG_GROUND,
                turning: Code::from_c(given.turning)?,
                repeat: pointers::flag(given.repeat)?,
                face_forward: pointers::flag(given.face_forward)?,
                allocator: given.allocator.to_allocator()?,
            };
            let made = RootMotion::new(Handle::borrow(skeleton.cast())?, clip, joint, &options)?;
            output.write(Handle::create(options.allocator, made)?.cast());
            Ok(())
        })
    }
}

/// Frees the root motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_destroy(root_motion: *mut bxb_root_motion) -> bxb_status {
    // SAFETY: the conventions; a `bxb_root_motion` is always a `Handle<RootMotion>`.
    unsafe { Handle::<RootMotion>::destroy(root_motion.cast()) }
}

/// How the character moves from one time to another, through any number of loops, and backward
/// too. It is in the character's space at `start`, so the new world transform is `world * motion`.
/// This does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_between(
    root_motion: *const bxb_root_motion,
    start: f64,
    end: f64,
    motion: *mut bxb_transform,
) -> bxb_status {
    // SAFETY: the conventions; the handle is as above, and `Transform` has the layout of
    // `bxb_transform`.
    unsafe {
        Handle::read(root_motion.cast(), |root_motion: &RootMotion| {
            let output = pointers::output(motion.cast())?;
            output.write(
                root_motion
                    .between(start, end)
                    .map_err(|error| error.kind)?,
            );
            Ok(())
        })
    }
}

/// Where the character stands at `time` in the clip's own space. This times the pose in place is
/// the clip. It does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_root_motion_at(
    root_motion: *const bxb_root_motion,
    time: f64,
    place: *mut bxb_transform,
) -> bxb_status {
    // SAFETY: as in `bxb_root_motion_between`.
    unsafe {
        Handle::read(root_motion.cast(), |root_motion: &RootMotion| {
            let output = pointers::output(place.cast())?;
            output.write(root_motion.at(time).map_err(|error| error.kind)?);
            Ok(())
        })
    }
}
