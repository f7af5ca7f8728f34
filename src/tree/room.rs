//! How much room a tree's arrays keep.

use crate::{Buffer, Error};

/// An eighth to spare saves the next few edits from copying all of an array.
fn with_spare(total: usize) -> usize {
    total + total / 8
}

/// Makes room for `total` elements. Growing by a quarter keeps a large tree's slack small.
#[inline]
pub(super) fn make_room<T: Copy>(buffer: &mut Buffer<T>, total: usize) -> Result<(), Error> {
    if total <= buffer.capacity() {
        return Ok(());
    }
    grow(buffer, total)
}

#[cold]
#[inline(never)]
fn grow<T: Copy>(buffer: &mut Buffer<T>, total: usize) -> Result<(), Error> {
    let capacity = buffer.capacity();
    let wanted = with_spare(total).max(capacity + capacity / 4 + 4);
    buffer.reserve_exact(wanted - buffer.len())
}

/// Keeps only the room that [`make_room`] would have made for `total` elements.
pub(super) fn give_back<T: Copy>(buffer: &mut Buffer<T>, total: usize) {
    buffer.shrink_to(with_spare(total));
}
