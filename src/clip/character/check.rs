//! Checking a character before any of it is written.

use super::layer::{Layer, check_mask};
use super::layers::Layers;
use super::skeleton::Skeleton;
use super::targets::Targets;
use crate::Error;
use crate::clip::decode::CallerLayout;
use crate::clip::error::require;
use crate::clip::{Axis, Clip, ClipError};
use crate::memory::Output;

/// What a character's clips have stated so far. They must agree even where the skeleton is silent.
#[derive(Default)]
struct Shared {
    up: Option<Axis>,
    scalar_names_hash: Option<u32>,
}

impl Shared {
    #[inline(always)]
    fn admit(&mut self, clip: &Clip, wants_scalars: bool) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            (clip.axes).is_none_or(|axes| *self.up.get_or_insert(axes.up()) == axes.up()),
            "the clip has another up axis than those before it; import all onto one skeleton",
        )?;
        // The tracks of format 1 match by position.
        let names = clip
            .scalar_names_hash
            .filter(|_| wants_scalars && clip.header().version > 1);
        valid(
            names.is_none_or(|hash| *self.scalar_names_hash.get_or_insert(hash) == hash),
            "the clip has other scalar tracks than those before it; import all onto one skeleton",
        )
    }
}

/// Checks the characters of one call.
pub(crate) struct Checker<'s, 'a> {
    skeleton: &'s Skeleton,
    /// The last mask that passed. A crowd shares its masks.
    mask: &'a [f32],
}

impl<'s, 'a> Checker<'s, 'a> {
    #[inline]
    pub fn new(skeleton: &'s Skeleton, scratch: &Output<u8>) -> Result<Self, ClipError> {
        require(
            scratch.len() >= skeleton.scratch_bytes(),
            Error::BufferTooSmall,
            "there is too little scratch memory",
        )?;
        Ok(Self {
            skeleton,
            mask: &[],
        })
    }

    /// After this succeeds for every character, [`Skeleton::write`] cannot fail.
    #[inline(always)]
    pub fn check(&mut self, layers: &impl Layers<'a>, targets: Targets) -> Result<(), ClipError> {
        let (skeleton, objects) = (self.skeleton, targets.objects);
        let (joints, scalars) = (
            skeleton.joint_count(),
            targets.scalars.as_ref().map(Output::len),
        );
        let mut shared = Shared::default();
        for index in 0..layers.count() {
            let checked = layers
                .layer(index)
                .and_then(|layer| self.check_layer(&layer, scalars, &mut shared));
            checked.map_err(|error| error.at_layer(index))?;
        }
        require(
            skeleton.scalar_count() == 0
                || scalars.is_none_or(|room| room == skeleton.scalar_count()),
            Error::InvalidArgument,
            "the skeleton and the output have different numbers of scalar tracks",
        )?;
        require(
            objects.world.is_none_or(|world| world.is_finite()),
            Error::NotFinite,
            "the world matrix is NaN or infinite",
        )?;
        let fits = |holds, detail| require(holds, Error::BufferTooSmall, detail);
        fits(
            targets.local.is_none_or(|room| room.len() >= joints)
                && objects.matrices.is_none_or(|room| room.len() >= joints)
                && objects.transforms.is_none_or(|room| room.len() >= joints),
            "an output has no room for every joint",
        )?;
        fits(
            (objects.skinning).is_none_or(|(layout, room)| {
                room.len() >= layout.floats() * skeleton.skin_joints().len()
            }),
            "the skinning output has no room for every matrix",
        )?;
        if let Some((layout, room)) = targets.local_into {
            CallerLayout::new(&layout, joints, room)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_layer(
        &mut self,
        layer: &Layer<'a>,
        scalars: Option<usize>,
        shared: &mut Shared,
    ) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            layer
                .mask
                .is_none_or(|mask| mask.len() == self.skeleton.joint_count()),
            "the mask needs one weight for each joint",
        )?;
        match layer.clip() {
            Some(clip) => {
                self.skeleton.check_clip(clip)?;
                let tracks = usize::from(clip.header().scalars);
                valid(
                    tracks == 0 || scalars.is_none_or(|scalars| scalars == tracks),
                    "the clip and the output have different numbers of scalar tracks",
                )?;
                shared.admit(clip, scalars.is_some())?;
            }
            None => valid(
                layer.pose().len() == self.skeleton.joint_count(),
                "the layer needs a clip, or a pose with one transform for each joint",
            )?,
        }
        layer.check_all_but_mask()?;
        if let Some(mask) = layer.mask.filter(|&mask| !std::ptr::eq(mask, self.mask)) {
            check_mask(mask)?;
            self.mask = mask;
        }
        Ok(())
    }
}
