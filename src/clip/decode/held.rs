//! An array that a clip or a pack either borrows or owns.

use crate::{Allocator, Buffer, Error};
use std::ops::Deref;

#[derive(Debug)]
pub(in crate::clip) enum Held<'a, T: Copy> {
    Borrowed(&'a [T]),
    Owned(Buffer<T>),
}

impl<T: Copy> Held<'_, T> {
    pub fn copy(&self, allocator: Allocator) -> Result<Held<'static, T>, Error> {
        Buffer::from_slice(allocator, self).map(Held::Owned)
    }
}

impl<T: Copy> Deref for Held<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed(values) => values,
            Self::Owned(values) => values,
        }
    }
}
