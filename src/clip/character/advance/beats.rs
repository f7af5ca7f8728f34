//! Which markers a set of gaits keep step by. Their weights play no part, so that the choice does
//! not change as one fades into another.

use super::gait::Gait;

/// The gaits that have the most widespread name keep step by every name that they all have, as far
/// as those come in the same order. Any other gait borrows the beats of the first of them,
/// stretched to its own length. If no two share a name, none has beats.
pub(super) fn choose(gaits: &mut [Gait]) {
    let holders_of = |gaits: &[Gait], name: &[u8]| {
        (gaits.iter().rev()).fold(0u32, |set, gait| {
            set << 1 | u32::from(gait.bit_of(name) != 0)
        })
    };
    let (mut holders, marked) = (
        0u32,
        gaits.iter().filter(|it| it.markers.count() > 0).count(),
    );
    for name in gaits.iter().flat_map(Gait::names) {
        if holders.count_ones() as usize == marked {
            break;
        }
        holders = std::cmp::max_by_key(holders_of(gaits, name), holders, |set| set.count_ones());
    }
    if holders.count_ones() < 2 {
        return;
    }
    let first = holders.trailing_zeros() as usize;
    let holds = |index: usize| holders >> index & 1 == 1;
    // Makes a name a beat or takes it back, if all the holders have it.
    let toggle = |gaits: &mut [Gait], name: &[u8]| {
        if holders_of(gaits, name) & holders == holders {
            let holding = gaits.iter_mut().enumerate().filter(|&(at, _)| holds(at));
            holding.for_each(|(_, gait)| gait.beats ^= gait.bit_of(name));
        }
    };
    let agree = |gaits: &[Gait]| {
        let (first_gait, mut others) = (
            &gaits[first],
            (first + 1..gaits.len()).filter(|&at| holds(at)),
        );
        let beat = first_gait.last_beat();
        others.all(|at| gaits[at].matching(first_gait, beat, 0.0).is_some())
    };
    let names = gaits[first].names();
    names.clone().for_each(|name| toggle(gaits, name));
    if !agree(gaits) {
        // A walk lifts one foot after it plants the other, and a run before. So take the names that
        // do agree one at a time, each time the one that divides the loops most evenly.
        gaits.iter_mut().for_each(|gait| gait.beats = 0);
        loop {
            let fitting = names.clone().filter_map(|name| {
                let before = gaits[first].beats;
                toggle(gaits, name);
                let fits = gaits[first].beats > before && agree(gaits);
                let gaps = fits.then(|| gaits.iter().map(Gait::longest_span).sum::<f64>());
                toggle(gaits, name);
                Some((gaps?, name))
            });
            match fitting.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, name)) => toggle(gaits, name),
                None => break,
            }
        }
    }
    let lender = gaits[first];
    for (_, gait) in gaits.iter_mut().enumerate().filter(|&(at, _)| !holds(at)) {
        (gait.markers, gait.beats) = (lender.markers, lender.beats);
        gait.stretch = gait.duration / lender.duration;
    }
}
