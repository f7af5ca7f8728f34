//! Checking even blends of two poses of the finished clip.
//!
//! Moves let the errors of one pose cancel. A blend changes the pose, and so undoes some of that.
//! A short clip has every pair of its samples checked. That would take a long one quadratic time.
//! But the blends that err most nearly all involve a few risky samples. So there each sample first
//! meets a fixed number of others, which ranks the samples by their worst blends, and then the
//! riskiest meet each other.

use super::blender::Blender;
use crate::clip::encode::classify::Scheme;
use crate::clip::encode::job::Job;
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::encode::ranking::{self, Ranked};
use crate::clip::format::SEGMENT;
use crate::simd::Simd;
use crate::{Buffer, Error};

/// In precisions, when every pair is checked.
const LIMIT: f32 = 1.5;
/// When not, this leaves room for the pairs that are passed over.
const SAMPLED_LIMIT: f32 = 1.35;
/// Up to this many samples, checking every pair takes about as long as ranking them would.
const SHORT_CLIP: usize = 192;
/// Each sample of a long clip is first blended with this many later ones, counting on from the
/// start after the end.
const PARTNERS: usize = 24;
/// Two samples then meet if the product of their ranks is at most this many times the number of
/// samples. That makes about twice as many pairs again.
const RANK_PRODUCT: usize = 12;

pub(super) struct BlendCheck<'a, S: Simd> {
    job: &'a Job<'a>,
    blender: Blender<'a, S>,
    /// For each sample of a long clip, the sum of the eighth powers of its errors with its partners.
    /// That follows the worst few.
    risks: Buffer<f32>,
}

impl<'a, S: Simd> BlendCheck<'a, S> {
    #[inline(never)]
    pub fn new(simd: S, job: &'a Job<'a>, scheme: &'a Scheme) -> Result<Self, Error> {
        Ok(Self {
            job,
            blender: Blender::new(simd, job, scheme)?,
            risks: job.filled(job.samples(), 0.0)?,
        })
    }

    /// Checks the blends that have a sample in a `changed` segment, and sets `failed` for the
    /// segments of those beyond the limit. `headroom` is the share of the limit that `f32` rounding
    /// leaves.
    #[inline(never)]
    pub fn run(
        &mut self,
        bytes: &[u8],
        headroom: f32,
        changed: &[bool],
        failed: &mut [bool],
        progress: &mut Progress,
    ) -> Result<(), Error> {
        let (job, samples) = (self.job, self.job.samples());
        self.blender.load(bytes)?;
        let is_changed = |sample: usize| changed[sample / SEGMENT];
        let is_new = |pair: &[usize; 2]| pair.iter().copied().any(is_changed);
        let is_short = samples <= SHORT_CLIP;
        let limit = headroom * if is_short { LIMIT } else { SAMPLED_LIMIT };
        let mut judge =
            |sample: usize, error: f32| failed[sample / SEGMENT] |= error > limit * limit;
        // Past the number of pairs that is expected, the share starts over.
        let expected = 3 * PARTNERS * samples;
        let mut counter = (0..expected).cycle();
        let mut advance = || progress.count(Phase::Blends, counter.next().unwrap_or(0), expected);

        if is_short {
            let all = (0..samples).flat_map(|late| (0..late).map(move |early| [late, early]));
            return self
                .blender
                .measure(&mut all.filter(is_new), &mut |pair, error| {
                    pair.into_iter().for_each(|sample| judge(sample, error));
                    advance()
                });
        }

        for sample in (0..samples).filter(|&sample| is_changed(sample)) {
            self.risks[sample] = 0.0;
        }
        // From the next sample, as in playback, to the one half the clip away.
        let gaps = (0..PARTNERS).map(|partner| 1 + partner * (samples / 2 - 1) / (PARTNERS - 1));
        let partners = |first| {
            gaps.clone()
                .map(move |gap| [first, (first + gap) % samples])
        };
        let spread = &mut (0..samples).flat_map(partners).filter(is_new);
        self.blender.measure(spread, &mut |pair, error| {
            for sample in pair.into_iter().filter(|&sample| is_changed(sample)) {
                self.risks[sample] += (error * error) * (error * error);
                judge(sample, error);
            }
            advance()
        })?;

        let by_risk = |sample| Ranked::largest_first(self.risks[sample], sample);
        let mut ranked = Buffer::collect(job.allocator, (0..samples).map(by_risk))?;
        ranking::sort(&mut ranked);
        let rivals = |(rank, &first): (usize, &Ranked)| {
            let others = ranked.iter().take(RANK_PRODUCT * samples / (rank + 1));
            others
                .skip(rank + 1)
                .map(move |second| [first.index, second.index])
        };
        let risky = &mut ranked.iter().enumerate().flat_map(rivals).filter(is_new);
        // One risky sample can fail with many others, so it alone is blamed.
        self.blender.measure(risky, &mut |[riskier, _], error| {
            judge(riskier, error);
            advance()
        })
    }
}
