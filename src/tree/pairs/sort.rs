//! Sorting events by id. When everything moves, a comparison sort would be a sixth of the update.

use super::pair::Pair;
use crate::Buffer;

/// Fewer events are sorted by comparison, which then costs less than clearing the counts.
const FEWEST_FOR_RADIX: usize = 256;
/// The counts of one digit then fit in the first cache, and in 4 KB of stack.
const MOST_DIGIT_BITS: u32 = 10;

/// Sorts by first id and then by second. `spare` must have room for as many as there are events.
pub(super) fn sort_events(events: &mut [Pair], spare: &mut Buffer<Pair>) {
    if events.len() < FEWEST_FOR_RADIX {
        return events.sort_unstable_by_key(|event| event.ids);
    }
    while spare.len() < events.len() {
        spare.push_reserved(Pair::default());
    }
    let first = events[0].ids[0].0;
    let varying = events
        .iter()
        .fold(0, |bits, event| bits | (event.ids[0].0 ^ first));
    let (mut sorted, mut other) = (&mut *events, &mut spare[..]);
    other = &mut other[..sorted.len()];
    let mut is_in_spare = false;
    // An id is an index and a generation, and only the low bits of each differ among the events.
    for half in [0, u32::BITS] {
        let bits = u32::BITS - ((varying >> half) as u32).leading_zeros();
        let digits = bits.div_ceil(MOST_DIGIT_BITS);
        for digit in 0..digits {
            let width = bits.div_ceil(digits);
            sort_by_digit(sorted, other, half + digit * width, width);
            (sorted, other, is_in_spare) = (other, sorted, !is_in_spare);
        }
    }
    if is_in_spare {
        other.copy_from_slice(sorted);
    }
    for run in events.chunk_by_mut(|a, b| a.ids[0] == b.ids[0]) {
        run.sort_unstable_by_key(|event| event.ids[1]);
    }
}

/// A stable counting sort by `width` bits of the first id, from bit `shift` up.
fn sort_by_digit(from: &[Pair], to: &mut [Pair], shift: u32, width: u32) {
    let mut places = [0u32; 1 << MOST_DIGIT_BITS];
    let mask = ((1 << width) - 1) & (places.len() - 1);
    let digit = |event: &Pair| (event.ids[0].0 >> shift) as usize & mask;
    from.iter().for_each(|event| places[digit(event)] += 1);
    let mut start = 0;
    for place in &mut places[..=mask] {
        start += std::mem::replace(place, start);
    }
    for event in from {
        let place = &mut places[digit(event)];
        to[*place as usize] = *event;
        *place += 1;
    }
}
