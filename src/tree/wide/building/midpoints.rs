//! Planning a bulk build, on one thread or in jobs. Both give the same nodes.

use super::splitter::{Loose, SLOTS, SMALLEST_NODE, Splitter};
use crate::{
    Error,
    simd::{Backend, dispatch},
    tree::{
        bodies::MAX_BODIES,
        jobs::{JobSystem, MOST_JOBS},
        nodes::{Entry, Key, MAX_HEIGHT, Plan, Run},
    },
};
use std::mem::take;

/// Midpoints can peel off one entry at a time, so past this depth the splits are at medians.
const MOST_MIDPOINT_LEVELS: u32 = 32;
/// For jobs, the keys are cut until no part has more than one in this many.
const FEWEST_PARTS: usize = 20;
/// Bounds the nodes that join the parts, and their members: each part leaves a node's worth loose.
const TRUNK_ROOM: usize = 2 * SLOTS * MOST_JOBS;

// Each level of splits adds at most one level of nodes.
const _: () = assert!((MOST_MIDPOINT_LEVELS + MAX_BODIES.ilog2()) as usize + 2 <= MAX_HEIGHT);

/// The most nodes over so many entries, the top one aside.
fn most_nodes(entries: usize) -> usize {
    entries / (SMALLEST_NODE - 1)
}

/// Plans the nodes over `entries`, and returns the number of levels.
pub(crate) fn plan_by_midpoints(
    backend: Backend,
    jobs: JobSystem,
    entries: &[Entry],
    plan: &mut Plan,
) -> Result<usize, Error> {
    let (count, jobs) = (entries.len(), jobs.for_size(entries.len()));
    let spare = if jobs.is_parallel() { TRUNK_ROOM } else { 1 };
    let (keys, nodes) = plan.start(count, most_nodes(count) + spare)?;
    let index_bits = count.next_power_of_two().ilog2();
    let mut splitter = Splitter {
        nodes,
        index_mask: (1 << index_bits) - 1,
    };
    jobs.append(keys, count, |at| splitter.key(at as u32, &entries[at]));
    let midpoint_levels = (2 * index_bits).min(MOST_MIDPOINT_LEVELS);
    if jobs.is_parallel() {
        let mut runs = [Run::default(); MOST_JOBS];
        let (mut top, parts) = split_in_jobs(
            backend,
            jobs,
            &mut splitter,
            keys,
            midpoint_levels,
            &mut runs,
        );
        splitter.close(&mut top);
        plan.trunk = splitter.nodes.run();
        return plan
            .branches
            .extend_from_slice(&runs[..parts])
            .map(|()| top.height);
    }
    let mut top = if count <= SLOTS {
        splitter.list(keys)
    } else {
        dispatch!(backend, |simd| splitter.split(simd, keys, midpoint_levels))
    };
    splitter.close(&mut top);
    plan.trunk = splitter.nodes.run();
    Ok(top.height)
}

/// The keys on one side of each of the first few cuts.
#[derive(Default)]
struct Part<'a> {
    keys: &'a mut [Key],
    /// The number of those cuts.
    depth: u32,
    /// Where the keys are cut next, or 0.
    cut: usize,
    splitter: Splitter<'a>,
    loose: Loose,
}

/// As [`Splitter::split`], with a job for each part. It also returns how many `runs` it planned.
#[inline(never)]
fn split_in_jobs<'a>(
    backend: Backend,
    jobs: JobSystem,
    trunk: &mut Splitter<'a>,
    keys: &'a mut [Key],
    midpoint_levels: u32,
    runs: &mut [Run; MOST_JOBS],
) -> (Loose, usize) {
    let largest = keys.len() / FEWEST_PARTS;
    let levels_of = |part: &Part| midpoint_levels.saturating_sub(part.depth);
    let mut parts: [Part; MOST_JOBS] = std::array::from_fn(|_| Part::default());
    let mut len = 1;
    parts[0].keys = keys;
    loop {
        let is_large = |part: &Part| part.keys.len() > largest;
        let large = parts[..len].iter().filter(|part| is_large(part)).count();
        if large == 0 || len + large > MOST_JOBS {
            break;
        }
        jobs.for_each(&mut parts[..len], |_, part| {
            if is_large(part) {
                let levels = levels_of(part);
                part.cut = dispatch!(backend, |simd| trunk.cut(simd, part.keys, levels));
            }
        });
        divide(&mut parts[..len + large], len);
        len += large;
    }

    let parts = &mut parts[..len];
    for part in parts.iter_mut() {
        let count = part.keys.len();
        part.splitter = Splitter {
            nodes: trunk.nodes.split_off(count, most_nodes(count)),
            index_mask: trunk.index_mask,
        };
    }
    jobs.for_each(parts, |_, part| {
        // A copy on this job's stack, whose counts share no cache line with another job's.
        let (mut splitter, levels) = (take(&mut part.splitter), levels_of(part));
        part.loose = dispatch!(backend, |simd| splitter.side(simd, part.keys, levels));
        part.splitter = splitter;
    });
    for (run, part) in runs.iter_mut().zip(parts.iter()) {
        *run = part.splitter.nodes.run();
    }
    (join(trunk, &mut &*parts, 0), len)
}

/// Replaces each of the first `len` parts that was cut with its two sides, which fills `parts`.
fn divide(parts: &mut [Part], len: usize) {
    let mut end = parts.len();
    for at in (0..len).rev() {
        let Part {
            keys, depth, cut, ..
        } = take(&mut parts[at]);
        let (low, high) = keys.split_at_mut(cut);
        for keys in [high, low].into_iter().filter(|keys| !keys.is_empty()) {
            end -= 1;
            (parts[end].keys, parts[end].depth) = (keys, depth + u32::from(cut > 0));
        }
    }
}

/// Takes the parts under one cut at this depth off the front, and joins them as the cuts made them.
fn join(trunk: &mut Splitter, parts: &mut &[Part], depth: u32) -> Loose {
    if let [first, rest @ ..] = parts
        && first.depth == depth
    {
        *parts = rest;
        return first.loose;
    }
    let low = join(trunk, parts, depth + 1);
    let high = join(trunk, parts, depth + 1);
    trunk.join(low, high)
}
