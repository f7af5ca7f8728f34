//! Measuring even blends of two samples of a finished clip against the same blends of its source.

use crate::clip::encode::classify::Scheme;
use crate::clip::encode::job::Job;
use crate::clip::encode::verify::open;
use crate::clip::format::Part;
use crate::clip::lanes::eight::Eight;
use crate::clip::math::algebra::{Frame, Local, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error, Transform};

/// Halfway between two rotations that are half a turn apart could be on either side, so a pair is
/// left out when a joint's two quaternions have a dot product nearer to zero than this.
const OPPOSITE: f32 = 0.05;

/// One joint of eight blends, in object space.
#[derive(Clone, Copy)]
struct Placed<T> {
    source: Frame<T>,
    decoded: Frame<T>,
    /// The decoded position minus the source's.
    offset: Vec3<T>,
}

/// The tracks of a joint that have one value throughout, both in the source and in the clip. Most
/// do, and they need no blending.
#[derive(Clone, Copy, Default)]
struct Still {
    rotation: bool,
    translation_and_scale: bool,
}

impl Still {
    fn of(job: &Job, scheme: &Scheme, joint: usize) -> Self {
        let (first, tracks) = (job.raw.transform(0, joint), &scheme.joints[joint]);
        let all = || (0..job.samples()).map(|sample| job.raw.transform(sample, joint));
        Self {
            rotation: !tracks.moves(Part::Rotation)
                && all().all(|it| it.rotation == first.rotation),
            translation_and_scale: !tracks.moves(Part::Translation)
                && !tracks.moves(Part::Scale)
                && all().all(|it| (it.translation, it.scale) == (first.translation, first.scale)),
        }
    }
}

pub(super) struct Blender<'a, S: Simd> {
    simd: S,
    job: &'a Job<'a>,
    scheme: &'a Scheme,
    /// The clip's own poses.
    decoded: Buffer<Transform>,
    stills: Buffer<Still>,
    /// Scratch space, whose last entry is the origin.
    object: Buffer<Placed<F8<S>>>,
}

impl<'a, S: Simd> Blender<'a, S> {
    pub fn new(simd: S, job: &'a Job<'a>, scheme: &'a Scheme) -> Result<Self, Error> {
        let zero = simd.splat(0.0);
        let origin = Placed {
            source: Frame::identity(zero),
            decoded: Frame::identity(zero),
            offset: Vec3([zero; 3]),
        };
        let still = |joint| Still::of(job, scheme, joint);
        Ok(Self {
            simd,
            job,
            scheme,
            decoded: job.filled(job.raw.poses.len(), Transform::IDENTITY)?,
            stills: Buffer::collect(job.allocator, (0..job.joints()).map(still))?,
            object: job.filled(job.joints() + 1, origin)?,
        })
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let clip = open(self.job, bytes)?;
        clip.decode_samples(0, self.job.samples(), &mut self.decoded)
    }

    /// Gives `visit` each pair of samples and its squared error, in precisions.
    pub fn measure(
        &mut self,
        pairs: &mut dyn Iterator<Item = [usize; 2]>,
        visit: &mut dyn FnMut([usize; 2], f32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        loop {
            let (mut batch, mut count) = ([[0; 2]; 8], 0);
            for pair in (&mut *pairs).take(8) {
                (batch[count], count) = (pair, count + 1);
            }
            if count == 0 {
                return Ok(());
            }
            let errors = self.errors([0, 1].map(|side| batch.map(|pair| pair[side])));
            (0..count).try_for_each(|lane| visit(batch[lane], errors[lane]))?;
        }
    }

    /// The squared error of eight blends, in precisions.
    fn errors(&mut self, pairs: [[usize; 8]; 2]) -> [f32; 8] {
        let (simd, job, composition) = (self.simd, self.job, self.job.options.scale_composition);
        simd.enter(
            #[inline(always)]
            || {
                let (mut worst, mut least_agreement) = (simd.splat(0.0), simd.splat(1.0));
                for &joint in job.order.iter() {
                    let (mut source, agreement) = self.halfway_in(job.raw.poses, pairs, joint);
                    let mut decoded = self.halfway_in(&self.decoded, pairs, joint).0;
                    least_agreement = agreement.min(least_agreement);
                    if let Some(mode) = job.raw.additive {
                        let [a, b] = pairs.map(|side| side.map(|at| job.raw.base(at, joint)));
                        let base = halfway(
                            simd,
                            [Eight::first_of(&a), Eight::first_of(&b)],
                            Still::default(),
                            &a[0],
                        )
                        .0;
                        source = base.with_additive(&source, mode);
                        decoded = base.with_additive(&decoded, mode);
                    }
                    let above = &self.object[job.forest.parent(joint).unwrap_or(job.joints())];
                    let axes = above.decoded.axes(composition);
                    let drift = axes.minus(above.source.axes(composition));
                    let mut placed = Placed {
                        source: above.source.child(&source, composition),
                        decoded: above.decoded.child(&decoded, composition),
                        offset: above.offset
                            + drift.apply(source.translation)
                            + axes.apply(decoded.translation - source.translation),
                    };
                    if self.scheme.joints[joint].verbatim {
                        placed.offset = Vec3([simd.splat(0.0); 3]);
                    }

                    let strictness = 1.0 / (job.precision(joint) * job.precision(joint));
                    let turn = placed.decoded.axes(composition);
                    let turn = turn.minus(placed.source.axes(composition));
                    let error = job.surfaces[joint].squared_error(placed.offset, &turn);
                    worst = (error * strictness).max(worst);
                    self.object[joint] = placed;
                }
                (worst & simd.splat(OPPOSITE).le(least_agreement)).to_array()
            },
        )
    }

    /// [`halfway`] for one joint of a clip's poses.
    #[inline(always)]
    fn halfway_in(
        &self,
        poses: &[Transform],
        pairs: [[usize; 8]; 2],
        joint: usize,
    ) -> (Local<F8<S>>, F8<S>) {
        let joints = self.job.joints();
        let first = Eight::new(|lane| &poses[pairs[0][lane] * joints + joint]);
        let second = Eight::new(|lane| &poses[pairs[1][lane] * joints + joint]);
        halfway(
            self.simd,
            [first, second],
            self.stills[joint],
            &poses[joint],
        )
    }
}

/// Eight even blends, whose rotations are not normalised, and the size of the dot product of each
/// pair of rotations. The tracks that are `still` come from `constant`.
#[inline(always)]
fn halfway<S: Simd>(
    simd: S,
    [a, b]: [Eight; 2],
    still: Still,
    constant: &Transform,
) -> (Local<F8<S>>, F8<S>) {
    let half = simd.splat(0.5);
    let (mut blend, mut agreement) = (Local::constant(half, constant), simd.splat(1.0));
    if !still.rotation {
        let (from, to) = (
            a.rotations(simd).normalized(),
            b.rotations(simd).normalized(),
        );
        (blend.rotation, agreement) = (from.mix(half, to, half), from.dot(to).abs());
    }
    if !still.translation_and_scale {
        blend.translation = a.translations(simd).lerp(b.translations(simd), half);
        blend.scale = a.scales(simd).lerp(b.scales(simd), half);
    }
    (blend, agreement)
}
