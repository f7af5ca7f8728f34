//! A file that is read once, and whose animations are then sampled one by one.

use super::clock::Clock;
use super::sampler::{self, Moment, Sampler};
use super::take::{Contents, Take};
use super::{Animation, ImportError, Options, formats, limits};
use crate::Error;
use std::{fmt, path::Path, path::PathBuf};

/// A file's own curves. [`super::load`] samples them all alike; with a `Source`, each animation
/// can have options of its own, and be compared with its curves.
///
/// An `index` past the last animation is [`Error::OutOfRange`].
pub struct Source {
    contents: Contents,
    path: Option<PathBuf>,
}

impl Source {
    /// Reads a file, which has an animation unless `options` asks for the skeleton only. Give the
    /// rate here too if the file may be a Biovision file that states none.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ImportError> {
        let path = path.as_ref();
        options.check()?;
        Ok(Self {
            contents: formats::read_file(path, options).map_err(|error| error.in_file(path))?,
            path: Some(path.to_owned()),
        })
    }

    /// Like [`Self::open`], for a file's contents. Without a `folder`, no file is opened.
    pub fn from_bytes(
        bytes: &[u8],
        folder: Option<&Path>,
        options: &Options,
    ) -> Result<Self, ImportError> {
        options.check()?;
        limits::FILE.check(bytes.len() as u64)?;
        Ok(Self {
            contents: formats::read_bytes(bytes, "", folder, options)?,
            path: None,
        })
    }

    /// Each animation's name, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.contents.takes.iter().map(|take| take.name.as_str())
    }

    /// The length of the file's own unit. Biovision files do not state it.
    pub fn meters_per_unit(&self) -> Option<f64> {
        self.contents.rig.meters_per_unit
    }

    /// The file's own skeleton, as an animation of one sample: its rest pose.
    pub fn skeleton(&self, options: &Options) -> Result<Animation, ImportError> {
        options.check()?;
        let rest = limits::RESULT.check(self.contents.rig.result_bytes(1));
        let rest = rest.and_then(|_| sampler::at_rest(&self.contents, options));
        rest.map_err(|error| self.locate(error))
    }

    /// The rate and the number of samples that [`Self::sample`] gives, before it drops a repeated
    /// end. Nothing is sampled.
    pub fn timing(&self, index: usize, options: &Options) -> Result<(f64, usize), ImportError> {
        self.with_clock(index, options, |_, clock| Ok((clock.rate, clock.count)))
    }

    /// One animation.
    pub fn sample(&self, index: usize, options: &Options) -> Result<Animation, ImportError> {
        self.with_clock(index, options, |take, clock| {
            limits::RESULT.check(self.result_bytes(clock.count, options))?;
            Sampler::new(&self.contents, take, options)?.animation(clock)
        })
    }

    /// Visits the curves that [`Self::sample`] samples, in order of time: at every key, at every
    /// sample, and at three times between each of those and the next.
    pub fn trace(
        &self,
        index: usize,
        options: &Options,
        mut visit: impl FnMut(Moment),
    ) -> Result<(), ImportError> {
        self.with_clock(index, options, |take, clock| {
            Sampler::new(&self.contents, take, options)?.trace(clock, &mut visit)
        })
    }

    /// Checks the size of the whole result, before any of it is made.
    pub(super) fn sample_all(&self, options: &Options) -> Result<Vec<Animation>, ImportError> {
        if options.skeleton_only {
            return Ok(vec![self.skeleton(options)?]);
        }
        let (indices, mut bytes) = (0..self.contents.takes.len(), 0);
        for index in indices.clone() {
            self.with_clock(index, options, |_, clock| {
                bytes += self.result_bytes(clock.count, options);
                limits::RESULT.check(bytes)
            })?;
        }
        let mut animations = limits::with_room(indices.len())?;
        for index in indices {
            animations.push(self.sample(index, options)?);
        }
        Ok(animations)
    }

    fn result_bytes(&self, samples: usize, options: &Options) -> u64 {
        let rig = &self.contents.rig;
        let Some(skeleton) = &options.skeleton else {
            return rig.result_bytes(samples);
        };
        let skins = skeleton.skins.iter();
        let skins = skins.map(|skin| limits::skin_bytes(&skin.name, skin.joints.len()));
        limits::result_bytes(samples, &skeleton.joint_names, &rig.scalar_names) + skins.sum::<u64>()
    }

    fn with_clock<T>(
        &self,
        index: usize,
        options: &Options,
        work: impl FnOnce(&Take, &Clock) -> Result<T, ImportError>,
    ) -> Result<T, ImportError> {
        options.check()?;
        let take = self.contents.takes.get(index).ok_or(Error::OutOfRange)?;
        let done = Clock::new(take, options).and_then(|clock| work(take, &clock));
        done.map_err(|error| self.locate(take.locate(error)))
    }

    fn locate(&self, error: ImportError) -> ImportError {
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = out.debug_struct("Source");
        fields.field("path", &self.path).finish_non_exhaustive()
    }
}
