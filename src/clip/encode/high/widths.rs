//! Changing one channel's width for a segment, and mending what that does.

use super::moves::Mender;
use crate::clip::encode::channels::middle_code;
use crate::clip::encode::ranking::{self, Ranked};
use crate::clip::format::SEGMENT;
use crate::simd::Simd;
use crate::{Buffer, Error};

/// How many channels may get another bit before finer steps for all are the cheaper cure.
const MOST_WIDENINGS: usize = 3;
/// A channel is not tried a bit narrower if that would cut more steps than this off a residual.
const DEEPEST_CUT: f32 = 3.0;
const WIDEST: u8 = 15;

/// Mends the first `rows` samples, and says whether all are then within the limits. `may_widen`
/// allows a few channels another bit.
pub(super) fn mend_all<S: Simd>(mender: &mut Mender<S>, rows: usize, may_widen: bool) -> bool {
    let mut widenings = 0..if may_widen { MOST_WIDENINGS } else { 0 };
    let mut sample = 0;
    while sample < rows {
        mender.keep();
        let Err(place) = mender.mend(sample, 0..mender.model.groups) else {
            sample += 1;
            continue;
        };
        mender.undo();
        match widenings
            .next()
            .and_then(|_| most_clamped(mender, sample, place))
        {
            Some(channel) => widen(mender, rows, channel),
            None => return false,
        }
        sample = 0;
    }
    true
}

/// The channel whose range falls shortest at `sample`, among those that move the joint at `place`.
fn most_clamped<S: Simd>(mender: &Mender<S>, sample: usize, place: Option<usize>) -> Option<usize> {
    let (mut most, mut found) = (0.0, None);
    for (channel, codes) in mender.codes.iter().enumerate() {
        let influence = &mender.family.influences[channel];
        let moved = influence.start..influence.end;
        // Rounding alone errs by half a step, and one bit gets that down to a quarter at best.
        let fair = if codes.nibble == 0 { 0.25 } else { 0.5 };
        let short = mender.ideal_level(sample, channel).abs() - codes.middle - fair;
        let matters = place.map_or(!moved.is_empty(), |place| moved.contains(&place));
        if short > most && codes.nibble < WIDEST && matters {
            (most, found) = (short, Some(channel));
        }
    }
    found
}

fn widen<S: Simd>(mender: &mut Mender<S>, rows: usize, channel: usize) {
    let narrow = mender.codes[channel];
    mender.codes[channel].set_width(narrow.nibble + 1);
    let middle = mender.codes[channel].middle;
    for sample in 0..rows {
        let ideal = mender.ideal_level(sample, channel);
        if ideal.abs() >= narrow.middle {
            let nearest = libm::floorf(ideal) + 0.5;
            mender.set_level(sample, channel, nearest.min(middle).max(-middle));
        }
    }
}

/// Takes a bit from each channel whose clamped residuals the other channels can make up for, the
/// likeliest first. `order` is scratch space.
pub(super) fn narrow_all<S: Simd>(
    mender: &mut Mender<S>,
    rows: usize,
    order: &mut Buffer<Ranked>,
) -> Result<(), Error> {
    order.clear();
    for (channel, codes) in mender.codes.iter().enumerate() {
        if codes.nibble > 0 && !mender.family.influences[channel].groups().is_empty() {
            let sizes = (0..rows).map(|sample| mender.ideal_level(sample, channel).abs());
            let cut = sizes.fold(0.0, f32::max) - middle_code(codes.nibble - 1);
            if cut < DEEPEST_CUT {
                order.push(Ranked::smallest_first(cut.max(0.0), channel))?;
            }
        }
    }
    ranking::sort(order);
    for channel in order.iter() {
        if mender.work_left > 0 {
            narrow(mender, rows, channel.index);
        }
    }
    Ok(())
}

fn narrow<S: Simd>(mender: &mut Mender<S>, rows: usize, channel: usize) {
    let wide = mender.codes[channel];
    mender.keep();
    mender.codes[channel].set_width(wide.nibble - 1);
    let (middle, groups) = (
        mender.codes[channel].middle,
        mender.family.influences[channel].groups(),
    );
    // The sample that is cut the most is the likeliest to fail, so it goes first.
    let mut samples: [_; SEGMENT] =
        std::array::from_fn(|sample| Ranked::largest_first(wide.levels[sample].abs(), sample));
    ranking::sort(&mut samples[..rows]);
    for sample in (samples[..rows].iter().map(|sample| sample.index))
        .take_while(|&sample| wide.levels[sample].abs() > middle)
    {
        mender.set_level(sample, channel, wide.levels[sample].clamp(-middle, middle));
        if mender.mend(sample, groups.clone()).is_err() {
            mender.undo();
            mender.codes[channel].set_width(wide.nibble);
            return;
        }
    }
}
