//! One file for a character: its skeleton, stored once, and its named clips.
//!
//! `docs/pack-format.md` describes the bytes. `head` reads them, `write` makes them, and `rig`
//! does both for the skeleton.

mod head;
mod rig;
mod write;

pub use head::PACK_FORMAT_VERSION;

use super::decode::Held;
use super::format::{Section, intact, with_sections};
use super::{Axes, Clip, ClipError, Names, OpenOptions, Skeleton};
use crate::{Allocator, Buffer, Error};
use head::Head;

/// A character's skeleton and clips. It never changes, so threads may share it.
///
/// ```
/// use boxbone::Transform;
/// use boxbone::clip::{self, Clip, OpenOptions, Pack, RawClip, Skeleton};
///
/// let skeleton = Skeleton::new(&[-1], &Default::default())?;
/// let raw = RawClip::new(&[Transform::IDENTITY; 2], &[-1], 2, 30.0);
/// let idle = clip::compress(&raw, &Default::default())?;
/// let idle = Clip::open(&idle.bytes, &OpenOptions::default())?;
/// let stored = Pack::new(&skeleton, &[("idle", &idle)])?.bytes().to_vec();
///
/// let pack = Pack::open(&stored, &OpenOptions::default())?;
/// assert_eq!(pack.skeleton().joint_count(), 1);
/// assert_eq!(pack.clip("idle")?.info().sample_count, 2);
/// # Ok::<(), clip::ClipError>(())
/// ```
#[derive(Debug)]
pub struct Pack<'a> {
    bytes: Held<'a, u8>,
    head: Head,
    skeleton: Skeleton,
    /// For its clips, which also get the skeleton's rest pose.
    options: OpenOptions<'static>,
}

impl Pack<'static> {
    /// Stores a skeleton and clips of its joints, in the order given and under names that differ.
    ///
    /// The clips lose their own names, parents and axes, which the pack holds. Compress them with
    /// the skeleton's rest pose to leave that out too. The pack has the clips' unit, their axes if
    /// the skeleton has none, and the skeleton's allocator and SIMD level.
    pub fn new(skeleton: &Skeleton, clips: &[(&str, &Clip)]) -> Result<Self, ClipError> {
        let options = OpenOptions {
            skip_checksum: true,
            simd: Some(skeleton.simd()),
            allocator: skeleton.allocator(),
            ..OpenOptions::default()
        };
        Self::open_held(Held::Owned(write::write(skeleton, clips)?), &options)
    }

    /// As [`Pack::open`], but keeps its own copy of the bytes.
    pub fn open_copy(bytes: &[u8], options: &OpenOptions) -> Result<Self, ClipError> {
        let copy = Buffer::from_slice(options.allocator, head::delimit(bytes)?)?;
        Self::open_held(Held::Owned(copy), options)
    }
}

impl<'a> Pack<'a> {
    /// Checks the skeleton and the list of clips, and borrows the bytes, which may be at any
    /// address. No clip's own bytes are read until that clip is opened. The options also apply to
    /// the clips, except for `rest_pose`, which is not used.
    pub fn open(bytes: &'a [u8], options: &OpenOptions) -> Result<Self, ClipError> {
        Self::open_held(Held::Borrowed(head::delimit(bytes)?), options)
    }

    fn open_held(bytes: Held<'a, u8>, options: &OpenOptions) -> Result<Self, ClipError> {
        let (head, skeleton) = Head::read(&bytes, options)?;
        Ok(Self {
            bytes,
            head,
            skeleton,
            options: OpenOptions {
                rest_pose: None,
                looping: options.looping,
                skip_checksum: options.skip_checksum,
                simd: options.simd,
                allocator: options.allocator,
            },
        })
    }

    /// The bytes to store.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The skeleton, ready to evaluate the pack's clips.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Metres in one unit of length, when a clip stated it.
    pub fn meters_per_unit(&self) -> Option<f32> {
        self.head.unit
    }

    /// The number of clips.
    pub fn clip_count(&self) -> usize {
        self.head.clips
    }

    /// Each clip's name, in the order of their indices.
    pub fn names(&self) -> Names<'_> {
        Names::new(&self.bytes[self.head.names.clone()])
    }

    /// One clip's name. In the pack's bytes, a NUL follows it.
    pub fn name(&self, index: usize) -> Option<&str> {
        let name = (index < self.clip_count()).then(|| self.head.name(&self.bytes, index));
        str::from_utf8(name?).ok()
    }

    /// The index of the clip with this name, in time logarithmic in the number of clips.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.head.find(&self.bytes, name.as_bytes())
    }

    /// [`Self::clip_at`] for the clip with this name, or else [`Error::NotFound`].
    pub fn clip(&self, name: &str) -> Result<Clip<'_>, ClipError> {
        let missing = ClipError::new(Error::NotFound, "the pack has no clip of this name");
        self.clip_at(self.find(name).ok_or(missing)?)
    }

    /// Checks one clip, and borrows it from the pack. This does not allocate.
    pub fn clip_at(&self, index: usize) -> Result<Clip<'_>, ClipError> {
        self.open_clip(index).map_err(|error| error.at_clip(index))
    }

    /// A copy of one clip that outlives the pack, and has its names, parents and axes again.
    pub fn extract(&self, index: usize) -> Result<Clip<'static>, ClipError> {
        let clip = self.clip_at(index)?;
        let joint_names = &self.bytes[self.head.joint_names.clone()];
        let name = self.head.name_with_nul(&self.bytes, index);
        let axes = self.skeleton.axes().map(Axes::to_bytes);
        let sections = [
            (Section::Axes, axes.as_ref().map(|axes| &axes[..])),
            (Section::Parents, Some(self.parents())),
            (Section::ClipName, Some(name)),
            (
                Section::JointNames,
                Some(joint_names).filter(|names| !names.is_empty()),
            ),
            (Section::ScalarNames, clip.packed_scalar_names.as_deref()),
        ];
        let changed = sections.len() - usize::from(clip.packed_scalar_names.is_none());
        let bytes = with_sections(clip.bytes(), &sections[..changed], self.allocator())?;
        Clip::open_owned(bytes, &self.clip_options())
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.options.allocator
    }

    /// As a clip would store them.
    fn parents(&self) -> &[u8] {
        &self.bytes[self.head.parents.clone()]
    }

    fn clip_options(&self) -> OpenOptions<'_> {
        OpenOptions {
            rest_pose: Some(self.skeleton.rest_pose()),
            ..self.options
        }
    }

    fn open_clip(&self, index: usize) -> Result<Clip<'_>, ClipError> {
        const MISFIT: &str = "the clip does not fit the pack's skeleton";
        if index >= self.clip_count() {
            return Err(ClipError::new(
                Error::OutOfRange,
                "the pack has no such clip",
            ));
        }
        let bytes = &self.bytes[self.head.clip(&self.bytes, index)];
        let opened = Clip::open(bytes, &self.clip_options());
        let mut clip = opened.map_err(|error| match error.kind {
            Error::RestPose => ClipError::new(Error::Corrupt, MISFIT),
            _ => error,
        })?;
        intact(self.skeleton.check_fit(&clip).is_ok(), MISFIT)?;
        // Another character's skeleton then refuses the clip, as if that stored its parents.
        clip.parents_hash = Some(self.skeleton.parents_hash);
        clip.axes = self.skeleton.axes();
        let scalars = &self.skeleton.scalars;
        if scalars.names_hash.is_some() && clip.header().scalars > 0 {
            clip.scalar_names_hash = scalars.names_hash;
            clip.packed_scalar_names = Some(Held::Borrowed(&scalars.names));
        }
        Ok(clip)
    }
}
