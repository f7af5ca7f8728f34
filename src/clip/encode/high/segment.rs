//! Quantising one segment at the high effort.

use super::family::Family;
use super::model::Model;
use super::moves::{Codes, Limits, Mender};
use super::widths::{mend_all, narrow_all};
use crate::clip::encode::Mode;
use crate::clip::encode::caution::{Setback, Stop};
use crate::clip::encode::ranking::Ranked;
use crate::clip::encode::source::blocks_of;
use crate::clip::encode::splines::Curves;
use crate::clip::encode::steps::{Simulator, Spread};
use crate::clip::format::SEGMENT;
use crate::clip::format::codes::SCALE;
use crate::simd::Simd;
use crate::{Buffer, Error};

/// How often the model's result may miss the measured one, and be mended again.
const CORRECTIONS: usize = 3;
/// The model aims this far under the limit, for what it leaves out.
const MODEL_MARGIN: f32 = 0.997;
/// [`Mender::work_left`] for each joint of a segment. Real characters need about a quarter of it.
const WORK_PER_JOINT: usize = 2000;
/// The scale falls by one more code each time that this many have failed.
const PATIENCE: u8 = 4;

/// How near to the bound a segment goes.
#[derive(Clone, Copy)]
pub(super) struct Daring {
    /// The code of the scale to try first.
    pub scale: u8,
    /// In precisions, on each point's error.
    pub limit: f32,
    /// In precisions, on the RMS error that a point would have if nothing cancelled.
    pub guard: f32,
}

pub(super) struct SegmentEncoder<S: Simd> {
    spread: Spread<S>,
    mender: Mender<S>,
    order: Buffer<Ranked>,
    rows: usize,
}

enum Outcome {
    Passed,
    /// No moves could be found.
    Unmended,
    /// The model was content, but the measured error is too large.
    Misled,
}

impl<S: Simd> SegmentEncoder<S> {
    pub fn new(simulator: &Simulator<S>, spread: Spread<S>) -> Result<Self, Error> {
        let (simd, job) = (simulator.stage.simd, simulator.stage.job);
        let family = Family::new(job, simulator.scheme, simulator.channels.count())?;
        let model = Model::new(simulator, &family)?;
        Ok(Self {
            spread,
            mender: Mender::new(simd, job, family, model)?,
            order: Buffer::new(job.allocator),
            rows: 0,
        })
    }

    /// Leaves the segment's codes in the simulator's strips, and returns the code of its scale.
    pub fn encode(
        &mut self,
        simulator: &mut Simulator<S>,
        curves: &Curves,
        segment: usize,
        daring: Daring,
    ) -> Result<u8, Stop> {
        let (job, mender) = (simulator.stage.job, &mut self.mender);
        simulator.load(blocks_of(segment), Some(curves));
        if simulator.sensitivity.steers() {
            simulator.analyse();
        }
        self.spread.find_axes(simulator);
        mender.model.load(simulator, &self.spread, &mender.family);
        self.rows = (job.samples() - segment * SEGMENT).min(SEGMENT);
        mender.work_left = WORK_PER_JOINT * job.joints();
        mender.limits = Limits {
            error: (MODEL_MARGIN * daring.limit) * (MODEL_MARGIN * daring.limit),
            variance: daring.guard * daring.guard,
        };

        let (mut scale, mut failures, mut narrows) = (daring.scale, 0, true);
        loop {
            match self.attempt(simulator, SCALE.value(scale), daring.limit, narrows)? {
                Outcome::Passed => return Ok(scale),
                Outcome::Misled if narrows => narrows = false,
                Outcome::Misled | Outcome::Unmended => {
                    let finer = scale.checked_sub(1 + failures / PATIENCE);
                    (scale, failures) = (finer.ok_or(Stop::Retry(Setback::Segment))?, failures + 1);
                }
            }
        }
    }

    fn attempt(
        &mut self,
        simulator: &mut Simulator<S>,
        scale: f32,
        limit: f32,
        narrows: bool,
    ) -> Result<Outcome, Error> {
        simulator.run(scale, f32::INFINITY);
        for (channel, codes) in self.mender.codes.iter_mut().enumerate() {
            *codes = Codes::of(
                &simulator.strips[channel],
                simulator.channels.step(channel) * scale,
            );
        }
        self.update_model(simulator);
        // A steered channel is not meant to be near its source, so its clamping cannot be judged.
        let may_widen = simulator.stage.job.options.mode == Mode::BlendSafe;
        if !mend_all(&mut self.mender, self.rows, may_widen) {
            return Ok(Outcome::Unmended);
        }
        if narrows {
            narrow_all(&mut self.mender, self.rows, &mut self.order)?;
        }
        for _ in 0..CORRECTIONS {
            for (codes, strip) in self.mender.codes.iter().zip(simulator.strips.iter_mut()) {
                codes.store(self.rows, strip);
            }
            if simulator.measure_codes(scale) <= limit {
                return Ok(Outcome::Passed);
            }
            self.update_model(simulator);
            if !mend_all(&mut self.mender, self.rows, may_widen) {
                break;
            }
        }
        Ok(Outcome::Misled)
    }

    /// Gives the model the errors of the codes that the simulator ran last.
    fn update_model(&mut self, simulator: &Simulator<S>) {
        let (simd, mender) = (simulator.stage.simd, &mut self.mender);
        simd.enter(
            #[inline(always)]
            || {
                for (channel, strip) in simulator.strips.iter().enumerate() {
                    let decoded = strip.decode(simd, mender.codes[channel].step);
                    for (half, decoded) in decoded.into_iter().enumerate() {
                        self.spread.deviations[channel][half] =
                            decoded - simd.load(&strip.values[half]);
                    }
                }
            },
        );
        self.spread.sum(simulator);
        mender
            .model
            .take_errors(simulator, &self.spread, &mender.family);
    }
}
