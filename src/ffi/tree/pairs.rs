//! Pair searches, and the begin and end events.

use super::{arguments::mirrors, bxb_id, bxb_tree, bxb_visits, handle::*, output::*};
use crate::ffi::c_types::c_void;
use crate::{
    Error,
    ffi::{boundary::result_of, bxb_status, callback::flow, pointers},
    float_traps::Host,
    tree::{Pair, PairSearch, Tree},
};
use std::ptr;

/// Two bodies whose stored boxes overlap, whose filters match, and that are not both static.
/// Within one tree, the same two always come in the same order.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_pair {
    /// Their ids.
    pub ids: [bxb_id; 2],
    /// Their user data, in the same order.
    pub user_data: [u64; 2],
}

mirrors! {
    bxb_pair = Pair;
}

/// One of the `BXB_PAIRS_` values.
pub type bxb_pair_mode = u32;

/// Every pair.
pub const BXB_PAIRS_ALL: bxb_pair_mode = 0;
/// The pairs with a member that is marked as moved.
pub const BXB_PAIRS_MOVED: bxb_pair_mode = 1;

/// Takes one pair, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
pub type bxb_pair_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, pair: *const bxb_pair) -> u32>;

fn search_from_c(mode: bxb_pair_mode, part: u32, parts: u32) -> Result<PairSearch, Error> {
    match mode {
        BXB_PAIRS_ALL => Ok(PairSearch::ALL.part(part, parts)),
        BXB_PAIRS_MOVED => Ok(PairSearch::MOVED.part(part, parts)),
        _ => Err(Error::InvalidArgument),
    }
}

/// Searches `tree` against `other`, or else against itself.
unsafe fn find(
    tree: *const bxb_tree,
    other: Option<*const bxb_tree>,
    search: Result<PairSearch, Error>,
    output: (*mut bxb_pair, usize, *mut usize),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            let search = search?;
            let collect = |other: Option<&Tree>| {
                filling(output, visits, |pairs| {
                    tree.collect_pairs(other, search, pairs)
                })
            };
            match other {
                Some(other) => result_of(read(other, |other| collect(Some(other)))),
                None => collect(None),
            }
        })
    }
}

/// As [`find`], with a callback.
unsafe fn find_each(
    tree: *const bxb_tree,
    other: Option<*const bxb_tree>,
    search: Result<PairSearch, Error>,
    (callback, context): (bxb_pair_callback, *mut c_void),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_guarded(tree, |tree| {
            let (search, callback) = (search?, callback.ok_or(Error::NullPointer)?);
            let host = Host::current();
            let visit =
                |pair: &Pair| flow(host.call(|| callback(context, ptr::from_ref(pair).cast())));
            match other {
                Some(other) => result_of(read_guarded(other, |other| {
                    reporting(visits, || tree.find_pairs_with_each(other, search, visit))
                })),
                None => reporting(visits, || tree.find_pairs_each(search, visit)),
            }
        })
    }
}

unsafe fn copy_events(
    tree: *const bxb_tree,
    events_of: fn(&Tree) -> &[Pair],
    (pairs, capacity, count): (*mut bxb_pair, usize, *mut usize),
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            let (events, output) = (events_of(tree), (pairs.cast(), capacity, count));
            listing(output, events.len(), |mut pairs| pairs.copy_from(0, events))
        })
    }
}

/// Finds pairs, each once. It changes nothing, so it can be repeated.
///
/// The search is split into `part_count` shares, and this call runs share `part`; pass 0 and 1 for
/// the whole. Each pair is in exactly one share, and the shares can run at once on your threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_find_pairs(
    tree: *const bxb_tree,
    mode: bxb_pair_mode,
    part: u32,
    part_count: u32,
    pairs: *mut bxb_pair,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    let (search, output) = (
        search_from_c(mode, part, part_count),
        (pairs, capacity, count),
    );
    // SAFETY: the conventions.
    unsafe { find(tree, None, search, output, visits) }
}

/// As `bxb_tree_find_pairs`, with a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_find_pairs_each(
    tree: *const bxb_tree,
    mode: bxb_pair_mode,
    part: u32,
    part_count: u32,
    callback: bxb_pair_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    let (search, output) = (search_from_c(mode, part, part_count), (callback, context));
    // SAFETY: the conventions.
    unsafe { find_each(tree, None, search, output, visits) }
}

/// As `bxb_tree_find_pairs`, for pairs of a body of `tree`, which comes first, and a body of
/// `other`. The two must be different trees, and may have different layouts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_find_pairs_with(
    tree: *const bxb_tree,
    other: *const bxb_tree,
    mode: bxb_pair_mode,
    part: u32,
    part_count: u32,
    pairs: *mut bxb_pair,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    let (search, output) = (
        search_from_c(mode, part, part_count),
        (pairs, capacity, count),
    );
    // SAFETY: the conventions.
    unsafe { find(tree, Some(other), search, output, visits) }
}

/// As `bxb_tree_find_pairs_with`, with a callback, inside which neither tree can be changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_find_pairs_with_each(
    tree: *const bxb_tree,
    other: *const bxb_tree,
    mode: bxb_pair_mode,
    part: u32,
    part_count: u32,
    callback: bxb_pair_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    let (search, output) = (search_from_c(mode, part, part_count), (callback, context));
    // SAFETY: the conventions.
    unsafe { find_each(tree, Some(other), search, output, visits) }
}

/// Commits a step without keeping pairs: it clears the moved marks. A later `bxb_tree_update_pairs`
/// is still right, at the cost of one search for all pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_clear_moved(tree: *mut bxb_tree) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            tree.clear_moved();
            Ok(())
        })
    }
}

/// Commits a step: finds the pairs that began or ended since the last update, and clears the moved
/// marks. The tree keeps the pairs from the first call on. The counts may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_update_pairs(
    tree: *mut bxb_tree,
    began_count: *mut usize,
    ended_count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        write(tree, |tree| {
            let began = pointers::optional_output(began_count)?;
            let ended = pointers::optional_output(ended_count)?;
            tree.update_pairs()?;
            for (count, events) in [(began, tree.began_pairs()), (ended, tree.ended_pairs())] {
                if let Some(count) = count {
                    count.write(events.len());
                }
            }
            Ok(())
        })
    }
}

/// Copies the pairs that began in the last update, sorted by `ids[0]` and then by `ids[1]`. So
/// their order does not depend on that of the moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_began_pairs(
    tree: *const bxb_tree,
    pairs: *mut bxb_pair,
    capacity: usize,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { copy_events(tree, Tree::began_pairs, (pairs, capacity, count)) }
}

/// Copies the pairs that ended in the last update, sorted likewise. A removed member has its old id
/// and user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_get_ended_pairs(
    tree: *const bxb_tree,
    pairs: *mut bxb_pair,
    capacity: usize,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { copy_events(tree, Tree::ended_pairs, (pairs, capacity, count)) }
}
