//! A set of pairs in which those of one body can be found without looking at the others.

use crate::{
    Allocator, Buffer, Error,
    tree::{
        bodies::END,
        copy::copy_fields,
        room::{give_back, make_room},
    },
};

/// Two record indices, the lower first.
pub(crate) type IndexPair = [u32; 2];

#[inline(always)]
pub(super) fn sort_key(&[first, second]: &IndexPair) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

/// So that `2 * position + 1` fits in a `u32`, and is not `END`.
const MOST_PAIRS: usize = (1 << 31) - 1;

/// One member of a pair, as an element of that body's doubly linked list. Member `side` of the
/// pair at `position` is element `2 * position + side`.
#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    next: u32,
}

const UNLINKED: Link = Link {
    previous: END,
    next: END,
};

/// The order of the pairs is part of a tree's state. The order within a list is not.
pub(super) struct PairSet {
    pairs: Buffer<IndexPair>,
    links: Buffer<Link>,
    /// For each record, the first element of its list. It may end before the records do.
    heads: Buffer<u32>,
    /// Whether `links` and `heads` are up to date.
    has_lists: bool,
}

copy_fields!([] PairSet, [pairs, links, heads], [has_lists]);

impl PairSet {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            pairs: Buffer::new(allocator),
            links: Buffer::new(allocator),
            heads: Buffer::new(allocator),
            has_lists: true,
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.pairs.allocated_bytes() + self.links.allocated_bytes() + self.heads.allocated_bytes()
    }

    #[inline(always)]
    pub(super) fn pairs(&self) -> &[IndexPair] {
        &self.pairs
    }

    /// Makes room for `total` pairs among `records` records.
    pub(super) fn reserve(&mut self, total: usize, records: u32) -> Result<(), Error> {
        if total > MOST_PAIRS {
            return Err(Error::LimitExceeded);
        }
        if total > 0 {
            make_room(&mut self.pairs, total)?;
            make_room(&mut self.links, 2 * total)?;
            make_room(&mut self.heads, records as usize)?;
            self.heads.resize(records as usize, END)?;
        }
        Ok(())
    }

    pub(super) fn shrink_to(&mut self, total: usize) {
        give_back(&mut self.pairs, total);
        give_back(&mut self.links, 2 * total);
        if total == 0 && self.pairs.is_empty() {
            self.heads.clear();
        }
        self.heads.shrink_to(0);
    }

    pub(super) fn has_lists(&self) -> bool {
        self.has_lists
    }

    /// Makes edits cheaper, until `restore_lists`.
    pub(super) fn drop_lists(&mut self) {
        self.has_lists = false;
    }

    pub(super) fn restore_lists(&mut self) {
        if !std::mem::replace(&mut self.has_lists, true) {
            self.heads.fill(END);
            (0..self.pairs.len() as u32).for_each(|position| self.link(position));
        }
    }

    /// The position of each pair that a record is in. The set must have its lists.
    #[inline(always)]
    pub(super) fn positions_of(&self, record: u32) -> impl Iterator<Item = u32> {
        let mut element = self.heads.get(record as usize).copied().unwrap_or(END);
        std::iter::from_fn(move || {
            let next = self.links.get(element as usize)?.next;
            Some(std::mem::replace(&mut element, next) / 2)
        })
    }

    /// Adds a pair, in room that was reserved.
    #[inline(always)]
    pub(super) fn push(&mut self, pair: IndexPair) {
        self.pairs.push_reserved(pair);
        self.links.push_reserved(UNLINKED);
        self.links.push_reserved(UNLINKED);
        self.link(self.pairs.len() as u32 - 1);
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, position: u32, pair: IndexPair) {
        self.unlink(position);
        self.pairs[position as usize] = pair;
        self.link(position);
    }

    /// Removes a pair. The last one takes its position.
    #[inline(always)]
    pub(super) fn swap_remove(&mut self, position: u32) {
        let last = self.pairs.len() - 1;
        self.unlink(last as u32);
        if position as usize != last {
            self.replace(position, self.pairs[last]);
        }
        self.pairs.truncate(last);
        self.links.truncate(2 * last);
    }

    #[inline(always)]
    fn link(&mut self, position: u32) {
        if !self.has_lists {
            return;
        }
        for (record, element) in self.pairs[position as usize]
            .into_iter()
            .zip(2 * position..)
        {
            let next = std::mem::replace(&mut self.heads[record as usize], element);
            self.links[element as usize] = Link {
                previous: END,
                next,
            };
            if let Some(after) = self.links.get_mut(next as usize) {
                after.previous = element;
            }
        }
    }

    #[inline(always)]
    fn unlink(&mut self, position: u32) {
        if !self.has_lists {
            return;
        }
        for (record, element) in self.pairs[position as usize]
            .into_iter()
            .zip(2 * position..)
        {
            let Link { previous, next } = self.links[element as usize];
            match self.links.get_mut(previous as usize) {
                Some(before) => before.next = next,
                None => self.heads[record as usize] = next,
            }
            if let Some(after) = self.links.get_mut(next as usize) {
                after.previous = previous;
            }
        }
    }

    /// Whether each pair is in the set once.
    pub(super) fn has_no_repeats(&self) -> Result<bool, Error> {
        // Sorted by their first members, a repeat shows as a second member that was just seen.
        let allocator = self.pairs.allocator();
        let mut places = Buffer::filled(allocator, self.heads.len(), 0u32)?;
        let mut sorted = Buffer::filled(allocator, self.pairs.len(), [END; 2])?;
        self.pairs
            .iter()
            .for_each(|pair| places[pair[0] as usize] += 1);
        let mut start = 0;
        for place in places.iter_mut() {
            start += std::mem::replace(place, start);
        }
        for &pair in self.pairs.iter() {
            let place = &mut places[pair[0] as usize];
            (sorted[*place as usize], *place) = (pair, *place + 1);
        }
        let mut last_partners = places;
        last_partners.fill(END);
        Ok(sorted.iter().all(|&[first, second]| {
            std::mem::replace(&mut last_partners[second as usize], first) != first
        }))
    }

    /// Whether each member of each pair is in its own body's list, and nothing else is in a list.
    pub(super) fn is_consistent(&self) -> bool {
        if !self.has_lists {
            return true;
        }
        let (members, mut listed) = (self.pairs.as_flattened(), 0);
        for (&head, record) in self.heads.iter().zip(0..) {
            let (mut previous, mut element) = (END, head);
            while let Some(link) = self.links.get(element as usize) {
                if link.previous != previous || members.get(element as usize) != Some(&record) {
                    return false;
                }
                (previous, element, listed) = (element, link.next, listed + 1);
            }
        }
        listed == members.len()
    }
}
