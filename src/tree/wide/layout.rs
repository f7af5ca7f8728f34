//! The wide node.

use super::{building::SLOTS, upkeep::Upkeep};
use crate::tree::nodes::{Node, Width};

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Wide;

const _: () = assert!(size_of::<Node<Wide>>() == 256);

impl Width for Wide {
    const SLOTS: usize = SLOTS;
    type Slots<T: Copy + Send + Sync> = [T; 8];
    type State = Upkeep;

    #[inline(always)]
    fn repeat<T: Copy + Send + Sync>(value: T) -> [T; 8] {
        [value; 8]
    }

    #[inline(always)]
    fn widen<T: Copy + Send + Sync>(slots: &[T; 8], _padding: T) -> [T; 8] {
        *slots
    }
}
