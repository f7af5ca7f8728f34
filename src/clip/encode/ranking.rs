//! The encoder's one sort. Each other type or comparison would add about 5 KB to a program.

/// An index, and the key that it is sorted by. Equal keys go by their indices.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked {
    key: u64,
    pub index: usize,
}

impl Ranked {
    pub fn new(key: u64, index: usize) -> Self {
        Self { key, index }
    }

    /// `value` is not negative, so its bits sort as it does.
    pub fn smallest_first(value: f32, index: usize) -> Self {
        Self::new(value.to_bits().into(), index)
    }

    /// `value` is not negative.
    pub fn largest_first(value: f32, index: usize) -> Self {
        Self::new((!value.to_bits()).into(), index)
    }
}

#[inline(never)]
pub(super) fn sort(items: &mut [Ranked]) {
    items.sort_unstable();
}
