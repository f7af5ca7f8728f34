//! Copying one tree's state over another's, in two halves so that a failure changes nothing.

use crate::{Buffer, Error};

pub(crate) trait CopyFrom {
    fn reserve_to_copy(&mut self, source: &Self) -> Result<(), Error>;
    /// Needs the room that `reserve_to_copy` made.
    fn copy_reserved(&mut self, source: &Self);
}

impl<T: Copy> CopyFrom for Buffer<T> {
    fn reserve_to_copy(&mut self, source: &Self) -> Result<(), Error> {
        self.reserve(source.len().saturating_sub(self.len()))
    }

    fn copy_reserved(&mut self, source: &Self) {
        self.clear();
        self.extend_from_slice(source).expect("there is room");
    }
}

/// Implements [`CopyFrom`] for a struct. The first list names the fields that implement it too,
/// and the second those that are plain values. Any other field stays as it is.
macro_rules! copy_fields {
    ([$($generics:tt)*] $type:ty, [$($nested:ident),*], [$($plain:ident),*]) => {
        impl<$($generics)*> $crate::tree::copy::CopyFrom for $type {
            fn reserve_to_copy(&mut self, source: &Self) -> Result<(), $crate::Error> {
                $(self.$nested.reserve_to_copy(&source.$nested)?;)*
                Ok(())
            }

            fn copy_reserved(&mut self, source: &Self) {
                $(self.$nested.copy_reserved(&source.$nested);)*
                $(self.$plain = source.$plain;)*
            }
        }
    };
}
pub(super) use copy_fields;
