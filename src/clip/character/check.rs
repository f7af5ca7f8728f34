//! Checking a character before any of it is written.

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
pub(crate) struct Checker<'s, L> {
    skeleton: &'s Skeleton,
    /// The layers of the last character, which passed. A crowd's mostly differ only in their
    /// weights and times.
    last: Option<L>,
}

impl<'s, 'a, L: Layers<'a>> Checker<'s, L> {
    #[inline]
    pub fn new(skeleton: &'s Skeleton, scratch: &Output<u8>) -> Result<Self, ClipError> {
        require(
            scratch.len() >= skeleton.scratch_bytes(),
            Error::BufferTooSmall,
            "there is too little scratch memory",
        )?;
        Ok(Self {
            skeleton,
            last: None,
        })
    }

    /// After this succeeds for every character, [`Skeleton::write`] cannot fail.
    #[inline(always)]
    pub fn check(&mut self, layers: L, targets: Targets) -> Result<(), ClipError> {
        let (skeleton, objects) = (self.skeleton, targets.objects);
        let (joints, scalars) = (
            skeleton.joint_count(),
            targets.scalars.as_ref().map(Output::len),
        );
        let mut shared = Shared::default();
        for index in 0..layers.count() {
            let checked = self.check_layer(&layers, index, scalars, &mut shared);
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
        self.last = Some(layers);
        Ok(())
    }

    #[inline(always)]
    fn check_layer(
        &self,
        layers: &L,
        index: usize,
        scalars: Option<usize>,
        shared: &mut Shared,
    ) -> Result<(), ClipError> {
        if !(self.last.as_ref()).is_some_and(|last| layers.has_parts_of(last, index)) {
            check_parts(self.skeleton, layers, index)?;
        }
        let layer = layers.again(index);
        if let Some(clip) = layer.clip() {
            let tracks = usize::from(clip.header().scalars);
            require(
                scalars.is_none_or(|scalars| tracks == 0 || scalars == tracks),
                Error::InvalidArgument,
                "the clip and the output have different numbers of scalar tracks",
            )?;
            shared.admit(clip, scalars.is_some())?;
        }
        layer.check_numbers()
    }
}

/// All of a layer that depends neither on its weight and time nor on the other layers.
#[inline(never)]
fn check_parts<'a>(
    skeleton: &Skeleton,
    layers: &impl Layers<'a>,
    index: usize,
) -> Result<(), ClipError> {
    let (layer, joints) = (layers.layer(index)?, skeleton.joint_count());
    let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
    valid(
        layer.mask.is_none_or(|mask| mask.len() == joints),
        "the mask needs one weight for each joint",
    )?;
    match layer.clip() {
        Some(clip) => skeleton.check_clip(clip)?,
        None => valid(
            layer.pose().len() == joints,
            "the layer needs a clip, or a pose with one transform for each joint",
        )?,
    }
    layer.check_parts()
}
