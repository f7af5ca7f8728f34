//! The high effort: a second encoding of a clip that the normal effort has finished, which is kept
//! only if it is smaller and passes every check.
//!
//! The normal effort makes a whole segment's steps fine enough for its unluckiest sample. This one
//! chooses coarser steps (`steps/refine.rs`), fits the knots to them (`splines/tight.rs`), and then
//! mends each sample that breaks the bound by moving a few of its codes by one (`moves`). The same
//! moves let some channels do with a bit less (`widths`).
//!
//! Moves make errors cancel, which a blend undoes. So in the blend-safe mode a *guard* limits the
//! error that each point would have if nothing cancelled, blends of the finished clip are measured
//! (`blends`), and the segments that fail are encoded again with less daring.

mod blender;
mod blends;
mod family;
mod model;
mod moves;
mod segment;
mod stream;
mod widths;

use super::caution::{Caution, Stop};
use super::classify::classify;
use super::progress::Progress;
use super::source::{Leverage, Stage};
use super::steps::Simulator;
use super::verify::verify;
use super::write::assemble;
use super::{Compressed, Effort, Mode, Report, scalars};
use crate::Error;
use crate::simd::Simd;
use blends::BlendCheck;
use stream::{JointStream, Strategy};

/// How often the failed segments are encoded again. Few segments are left after the second time.
const MOST_ROUNDS: usize = 8;

/// Returns a smaller clip than `normal`, or `normal` itself. `caution` is what that one needed.
#[inline(never)]
pub(super) fn improve<S: Simd>(
    stage: &mut Stage<S>,
    leverage: &[Leverage],
    caution: &Caution,
    normal: Compressed,
    progress: &mut Progress,
) -> Result<Compressed, Error> {
    let strategies: &[Strategy] = match stage.job.options.mode {
        Mode::BlendSafe => &[Strategy::BySpread, Strategy::AsNormal],
        Mode::Smallest => &[Strategy::AsNormal],
    };
    for &strategy in strategies {
        match attempt(stage, leverage, caution, strategy, &normal.report, progress) {
            Ok(Outcome::Smaller(smaller)) => return Ok(smaller),
            Ok(Outcome::NoSmaller) | Err(Stop::Retry(_)) => {}
            Ok(Outcome::FailedChecks) => break,
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
    Ok(normal)
}

enum Outcome {
    Smaller(Compressed),
    NoSmaller,
    /// It was smaller at first, so other steps would only fail in the same way.
    FailedChecks,
}

fn attempt<S: Simd>(
    stage: &mut Stage<S>,
    leverage: &[Leverage],
    caution: &Caution,
    strategy: Strategy,
    normal: &Report,
    progress: &mut Progress,
) -> Result<Outcome, Stop> {
    let (simd, job) = (stage.simd, stage.job);
    let scalars = scalars::encode(simd, job, caution, Effort::High, progress)?;
    let (scheme, channels) = classify(simd, job, leverage, caution, progress)?;
    let simulator = Simulator::new(stage, &scheme, channels)?;
    let mut stream = JointStream::new(simulator, leverage, caution, strategy, progress)?;
    let blend_safe = job.options.mode == Mode::BlendSafe;
    let blends = blend_safe.then(|| BlendCheck::new(simd, job, &scheme));
    let mut blends = blends.transpose()?;
    let mut to_encode = job.filled(job.segments(), true)?;
    let mut failed = job.filled(job.segments(), false)?;
    for round in 0..MOST_ROUNDS {
        let bytes = assemble(job, &scheme, stream.encode(&to_encode, progress)?, &scalars)?;
        if bytes.len() >= normal.bytes {
            return Ok(if round == 0 {
                Outcome::NoSmaller
            } else {
                Outcome::FailedChecks
            });
        }
        failed.fill(false);
        if let Some(blends) = &mut blends {
            blends.run(&bytes, stream.limit, &to_encode, &mut failed, progress)?;
        }
        if failed.contains(&true) {
            stream.retreat(&failed);
            to_encode.copy_from_slice(&failed);
            continue;
        }
        let verified = verify(job, &bytes, false, progress)?;
        if verified.ratio <= 1.0 {
            let report = Report {
                bytes: bytes.len(),
                error: verified.at_samples,
                evaluations: normal.evaluations + stream.evaluations(),
                ..*normal
            };
            return Ok(Outcome::Smaller(Compressed { bytes, report }));
        }
        stream.lower_limit(verified.ratio as f32);
        to_encode.fill(true);
    }
    Ok(Outcome::FailedChecks)
}
