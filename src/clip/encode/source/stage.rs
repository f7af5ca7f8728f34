//! The stage holds the two blocks of the source that are being worked on, in lanes and in object
//! space. `half` picks one of the two.

use crate::clip::encode::job::Job;
use crate::clip::lanes::eight::Eight;
use crate::clip::math::algebra::{Frame, Local, Mat3, Vec3};
use crate::clip::{Additive, ScaleComposition};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error, Transform};

/// The two blocks of a segment.
pub(in crate::clip::encode) fn blocks_of(segment: usize) -> [usize; 2] {
    [2 * segment, 2 * segment + 1]
}

#[derive(Clone, Copy)]
pub(in crate::clip::encode) struct Source<T> {
    /// As the caller gave it, without an additive base.
    pub input: Local<T>,
    /// Its orientation and scale in object space.
    pub frame: Frame<T>,
}

#[derive(Clone, Copy)]
struct OnBase<T> {
    base: Local<T>,
    /// The input on top of it.
    local: Local<T>,
}

pub(in crate::clip::encode) struct Stage<'a, S: Simd> {
    pub simd: S,
    pub job: &'a Job<'a>,
    pub composition: ScaleComposition,
    /// For each joint and block. One more entry, the origin, is the parent of every root.
    pub sources: Buffer<[Source<F8<S>>; 2]>,
    /// Empty unless the clip is additive.
    bases: Buffer<[OnBase<F8<S>>; 2]>,
}

impl<'a, S: Simd> Stage<'a, S> {
    pub fn new(simd: S, job: &'a Job<'a>) -> Result<Self, Error> {
        simd.enter(
            #[inline(always)]
            || {
                let input = Local::constant(simd.splat(0.0), &Transform::IDENTITY);
                let origin = Source {
                    input,
                    frame: Frame::identity(simd.splat(0.0)),
                };
                let on_base = OnBase {
                    base: input,
                    local: input,
                };
                Ok(Self {
                    simd,
                    job,
                    composition: job.options.scale_composition,
                    sources: job.filled(job.joints() + 1, [origin; 2])?,
                    bases: job
                        .filled(job.raw.additive.map_or(0, |_| job.joints()), [on_base; 2])?,
                })
            },
        )
    }

    pub fn load(&mut self, blocks: [usize; 2]) {
        let (simd, job) = (self.simd, self.job);
        simd.enter(
            #[inline(always)]
            || {
                for &joint in job.order.iter() {
                    for (half, block) in blocks.into_iter().enumerate() {
                        self.sources[joint][half].input = gather(simd, job, joint, block);
                        if let Some(mode) = job.raw.additive {
                            let bases =
                                samples_of(job, block).map(|sample| job.raw.base(sample, joint));
                            let base = Eight::first_of(&bases).locals(simd);
                            let local = base.with_additive(&self.sources[joint][half].input, mode);
                            self.bases[joint][half] = OnBase { base, local };
                        }
                        let parent = &self.sources[self.parent(joint)][half].frame;
                        self.sources[joint][half].frame =
                            parent.child(self.local(joint, half), self.composition);
                    }
                }
            },
        );
    }

    /// An index into `sources`.
    #[inline(always)]
    pub fn parent(&self, joint: usize) -> usize {
        self.job.forest.parent(joint).unwrap_or(self.job.joints())
    }

    #[inline(always)]
    pub fn axes(&self, joint: usize, half: usize) -> Mat3<F8<S>> {
        self.sources[joint][half].frame.axes(self.composition)
    }

    /// From the joint's parent to the joint, in object space.
    #[inline(always)]
    pub fn bone(&self, joint: usize, half: usize) -> Vec3<F8<S>> {
        let translation = self.local(joint, half).translation;
        self.axes(self.parent(joint), half).apply(translation)
    }

    /// From the joint to one of its sets of three points, in object space.
    #[inline(always)]
    pub fn arms(&self, joint: usize, half: usize, triple: usize) -> Mat3<F8<S>> {
        self.points_under(&self.axes(joint, half), joint, triple)
    }

    /// What `matrix` makes of one of a joint's sets of three points.
    #[inline(always)]
    pub fn points_under(&self, matrix: &Mat3<F8<S>>, joint: usize, triple: usize) -> Mat3<F8<S>> {
        let like = self.simd.splat(self.job.surfaces[joint].shell);
        if triple == 0 {
            return matrix.with_columns_scaled(Vec3([like; 3]));
        }
        let [x, y, z] = self.job.corners[joint][triple - 1].0;
        matrix.times(Mat3([
            Vec3::constant(like, x.0),
            Vec3::constant(like, y.0),
            Vec3::constant(like, z.0),
        ]))
    }

    #[inline(always)]
    pub fn base(&self, joint: usize, half: usize) -> Option<(&Local<F8<S>>, Additive)> {
        self.job
            .raw
            .additive
            .map(|mode| (&self.bases[joint][half].base, mode))
    }

    /// `input` on top of the additive base, if there is one.
    #[inline(always)]
    pub fn on_base(&self, joint: usize, half: usize, input: &Local<F8<S>>) -> Local<F8<S>> {
        match self.base(joint, half) {
            Some((base, mode)) => base.with_additive(input, mode),
            None => *input,
        }
    }

    /// What a change in the input's translation does to the local transform.
    #[inline(always)]
    pub fn shift_on_base(&self, joint: usize, half: usize, shift: Vec3<F8<S>>) -> Vec3<F8<S>> {
        match self.base(joint, half) {
            Some((base, Additive::Relative)) => base.turn_and_scale(shift),
            _ => shift,
        }
    }

    /// The source's local transform.
    #[inline(always)]
    pub fn local(&self, joint: usize, half: usize) -> &Local<F8<S>> {
        match self.bases.get(joint) {
            Some(halves) => &halves[half].local,
            None => &self.sources[joint][half].input,
        }
    }
}

#[inline(always)]
pub(in crate::clip::encode) fn samples_of(job: &Job, block: usize) -> [usize; 8] {
    std::array::from_fn(|lane| (8 * block + lane).min(job.samples() - 1))
}

/// One joint's input over one block.
#[inline(always)]
pub(in crate::clip::encode) fn gather<S: Simd>(
    simd: S,
    job: &Job,
    joint: usize,
    block: usize,
) -> Local<F8<S>> {
    let samples = samples_of(job, block);
    Eight::new(|lane| job.raw.transform(samples[lane], joint)).locals(simd)
}
