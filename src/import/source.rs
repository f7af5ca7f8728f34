//! A file that is read once, and whose animations are then sampled one by one.

use super::clock::{self, Clock};
use super::contents::Contents;
use super::sampler::Sampler;
use super::take::Take;
use super::trace::{Moment, Tracer};
use super::work::{self, Ledger};
use super::{Animation, ImportError, Options, formats, limits, mapping, refine, rest, seam, unit};
use crate::Error;
use std::{fmt, path::Path, path::PathBuf};

/// A file's own curves. [`super::load`] samples them all alike; with a `Source`, each animation
/// can have options of its own, and be compared with its curves.
///
/// An `index` past the last animation is [`Error::OutOfRange`]. All the animations that are
/// sampled or traced share one [`limits::MAX_EVALUATIONS`], towards which each counts once.
pub struct Source {
    contents: Contents,
    path: Option<PathBuf>,
    /// That of the first animation which has a rate of its own.
    usual_rate: Option<f64>,
    ledger: Ledger,
}

/// What an animation takes at its starting rate.
struct Needs {
    index: usize,
    bytes: u64,
    work: u64,
}

impl Source {
    /// Reads a file, which has an animation unless `options` asks for the skeleton only. Give the
    /// rate here too if the file may be a Biovision file that states none.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ImportError> {
        let path = path.as_ref();
        options.check()?;
        formats::read_file(path, options)
            .and_then(|contents| Self::new(contents, Some(path.to_owned())))
            .map_err(|error| error.in_file(path))
    }

    /// Like [`Self::open`], for a file's contents. Without a `folder`, no file is opened.
    pub fn from_bytes(
        bytes: &[u8],
        folder: Option<&Path>,
        options: &Options,
    ) -> Result<Self, ImportError> {
        options.check()?;
        limits::FILE.check(bytes.len() as u64)?;
        Self::new(formats::read_bytes(bytes, folder, options)?, None)
    }

    fn new(contents: Contents, path: Option<PathBuf>) -> Result<Self, ImportError> {
        Ok(Self {
            usual_rate: contents.takes.iter().find_map(clock::own_rate),
            ledger: Ledger::new(&contents)?,
            contents,
            path,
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

    /// The same, or else a guess from the skeleton's size: `assumed` if that makes it from 0.5 to
    /// 4 m across, and otherwise what makes it a person. The default precision assumes 0.01.
    pub fn likely_meters_per_unit(&self, assumed: f64) -> f64 {
        self.meters_per_unit()
            .unwrap_or_else(|| unit::likely(self.skeleton_size(), assumed, 1.0))
    }

    /// The longest side of the box round the first root's joints at the start, in the file's unit.
    pub fn skeleton_size(&self) -> f64 {
        rest::size(&self.contents)
    }

    /// The file's own skeleton, as an animation of one sample: its rest pose. It has the file's name.
    pub fn skeleton(&self, options: &Options) -> Result<Animation, ImportError> {
        options.check()?;
        let rest = limits::RESULT.check(self.contents.rig.result_bytes(1));
        let rest =
            rest.and_then(|_| mapping::prune(rest::skeleton(&self.contents, options)?, options));
        let name = self
            .path
            .as_deref()
            .and_then(Path::file_name)
            .unwrap_or_default();
        Ok(Animation {
            name: name.to_string_lossy().into_owned(),
            ..rest.map_err(|error| self.locate(error))?
        })
    }

    /// [`Options::skeleton`] with the joints, skins, meshes and scalar tracks that this file adds.
    /// It keeps its unit and axes. Without that option, this is [`Self::skeleton`].
    pub fn united_skeleton(&self, options: &Options) -> Result<Animation, ImportError> {
        options.check()?;
        let Some(skeleton) = &options.skeleton else {
            return self.skeleton(options);
        };
        let united = mapping::unite(&self.contents, skeleton, options);
        let united = united.and_then(|united| mapping::prune(united, options));
        united.map_err(|error| self.locate(error))
    }

    /// The names of this file's skinned joints, or of its bones if it has no skin, that are not in
    /// `skeleton`. There are none if that can be the same character's.
    pub fn bones_missing_from(&self, skeleton: &Animation) -> Result<Vec<String>, ImportError> {
        super::options::check_skeleton(skeleton)?;
        mapping::missing_bones(&self.contents, skeleton).map_err(|error| self.locate(error))
    }

    /// The rate and the number of samples that [`Self::sample`] gives, before it drops a repeated
    /// end. Unless the rate is named or [`Options::between`] is infinite, that takes as long.
    pub fn timing(&self, index: usize, options: &Options) -> Result<(f64, usize), ImportError> {
        self.with_final_clock(index, options, |_, clock| Ok((clock.rate, clock.count)))
    }

    /// Refuses these animations if together they are past the limits of one file, as
    /// [`super::load`] does before it samples any. One that fails alone is not counted: sampling it
    /// gives its error at once.
    pub fn check_limits(&self, indices: &[usize], options: &Options) -> Result<(), ImportError> {
        options.check()?;
        let needs = indices.iter().map(|&index| self.needs(index, options));
        self.admit(&Vec::from_iter(needs.flatten())).map(drop)
    }

    /// One animation.
    pub fn sample(&self, index: usize, options: &Options) -> Result<Animation, ImportError> {
        self.sample_within(index, options, 0)
    }

    /// Visits the curves that [`Self::sample`] samples, in order of time: at every key, at every
    /// sample, and at three times between each of those and the next. A time that counts as a
    /// sample ([`crate::clip::SAMPLE_TOLERANCE`]) is not visited apart from it.
    pub fn trace(
        &self,
        index: usize,
        options: &Options,
        mut visit: impl FnMut(Moment),
    ) -> Result<(), ImportError> {
        self.with_final_clock(index, options, |take, clock| {
            self.charge(index, clock, options)?;
            let mut sampler = Sampler::new(&self.contents, take, options)?;
            let mut tracer = Tracer::new(&mut sampler, clock);
            (0..clock.count)
                .try_for_each(|sample| tracer.visit(sample, &mut |_, moment| visit(moment)))
        })
    }

    /// The file's other animations take `taken` of the bytes that a result may have.
    fn sample_within(
        &self,
        index: usize,
        options: &Options,
        taken: u64,
    ) -> Result<Animation, ImportError> {
        self.with_clock(index, options, |_, clock| {
            let mut animation = self.refined(index, clock, options, taken)?;
            seam::close(&mut animation, clock.own_rate, options);
            Ok(animation)
        })
        .map(|animation| *animation)
    }

    fn refined(
        &self,
        index: usize,
        clock: &Clock,
        options: &Options,
        taken: u64,
    ) -> Result<Box<Animation>, ImportError> {
        let check = |samples| limits::RESULT.check(taken + self.result_bytes(samples, options));
        check(clock.count)?;
        self.charge(index, clock, options)?;
        let room = refine::Room {
            fits: &|clock| {
                check(clock.count).is_ok()
                    && self.work(index, clock, options) <= limits::MAX_MEASURED as u64
            },
            charge: &|clock| self.charge(index, clock, options),
        };
        let mut sampler = Sampler::new(&self.contents, &self.contents.takes[index], options)?;
        refine::sample(&mut sampler, clock, options, &room)
    }

    /// Checks the size and the work of the whole result, before any of it is made.
    pub(super) fn sample_all(&self, options: &Options) -> Result<Vec<Animation>, ImportError> {
        if options.skeleton_only {
            return Ok(vec![self.united_skeleton(options)?]);
        }
        let count = self.contents.takes.len();
        let mut needs = limits::with_room(count)?;
        for index in 0..count {
            needs.push(self.needs(index, options)?);
        }
        let (mut total, mut animations) = (self.admit(&needs)?, limits::with_room(count)?);
        for Needs { index, bytes, .. } in needs {
            total -= bytes;
            let animation = self.sample_within(index, options, total)?;
            total += self.result_bytes(animation.sample_count, options);
            animations.push(animation);
        }
        Ok(animations)
    }

    /// Fails if the animation alone is past a limit.
    fn needs(&self, index: usize, options: &Options) -> Result<Needs, ImportError> {
        self.with_clock(index, options, |_, clock| {
            let bytes = self.result_bytes(clock.count, options);
            let work = self.work(index, clock, options);
            limits::RESULT.check(bytes)?;
            limits::EVALUATIONS.check(work)?;
            Ok(Needs { index, bytes, work })
        })
    }

    /// Charges the work of all these animations, and returns their bytes.
    fn admit(&self, needs: &[Needs]) -> Result<u64, ImportError> {
        let bytes = needs.iter().map(|it| it.bytes).sum();
        let work = Vec::from_iter(needs.iter().map(|it| (it.index, it.work)));
        let admitted = (limits::RESULT.check(bytes)).and_then(|_| self.ledger.charge(&work));
        admitted.map(|()| bytes).map_err(|error| self.locate(error))
    }

    fn work(&self, index: usize, clock: &Clock, options: &Options) -> u64 {
        let Contents { rig, takes, .. } = &self.contents;
        work::of_take(rig, &takes[index], clock, options)
    }

    fn charge(&self, index: usize, clock: &Clock, options: &Options) -> Result<(), ImportError> {
        let work = self.work(index, clock, options);
        self.ledger.charge(&[(index, work)])
    }

    fn result_bytes(&self, samples: usize, options: &Options) -> u64 {
        let rig = &self.contents.rig;
        let Some(skeleton) = &options.skeleton else {
            return rig.result_bytes(samples);
        };
        let skins = skeleton.skins.iter();
        let skins = skins.map(|skin| limits::skin_bytes(&skin.name, skin.joints.len()));
        let scalars = if skeleton.rest_scalars.is_empty() {
            &rig.scalars.names
        } else {
            &skeleton.scalar_names
        };
        limits::result_bytes(samples, &skeleton.joint_names, scalars) + skins.sum::<u64>()
    }

    /// As [`Self::with_clock`], once the rate has been raised.
    fn with_final_clock<T>(
        &self,
        index: usize,
        options: &Options,
        work: impl FnOnce(&Take, &Clock) -> Result<T, ImportError>,
    ) -> Result<T, ImportError> {
        self.with_clock(index, options, |take, clock| {
            if !options.follows_curves() {
                return work(take, clock);
            }
            let rate = self.refined(index, clock, options, 0)?.sample_rate;
            work(
                take,
                &clock
                    .clone()
                    .multiplied((rate / clock.rate).round(), options)?,
            )
        })
    }

    fn with_clock<T>(
        &self,
        index: usize,
        options: &Options,
        work: impl FnOnce(&Take, &Clock) -> Result<T, ImportError>,
    ) -> Result<T, ImportError> {
        options.check()?;
        let take = self.contents.takes.get(index).ok_or(Error::OutOfRange)?;
        let done = Clock::new(take, self.usual_rate, options).and_then(|clock| work(take, &clock));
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
