//! One output of eight characters, written from lanes.

use super::scratch::CROWD;
use crate::Transform;
use crate::clip::algebra::Local;
use crate::clip::eight::{Affine, Separated, each_lane, separate};
use crate::clip::matrix::Matrix;
use crate::memory::Output;
use crate::simd::{F8, Simd};
use std::{marker::PhantomData, ptr::NonNull};

pub(super) struct Spread<'a, T: Copy> {
    /// For each character that wants this output, where its `len` elements start.
    starts: [Option<NonNull<T>>; CROWD],
    len: usize,
    is_wanted: bool,
    borrow: PhantomData<Output<'a, T>>,
}

impl<'a, T: Copy> Spread<'a, T> {
    /// Takes the `output` of each character that has one. Panics if one is shorter than `len`.
    #[inline]
    pub fn take<C>(
        characters: &mut [C],
        len: usize,
        mut output: impl FnMut(&mut C) -> Option<Output<'a, T>>,
    ) -> Self {
        let mut starts = [None; CROWD];
        for (start, character) in starts.iter_mut().zip(characters) {
            if let Some(mut room) = output(character) {
                assert!(len <= room.len());
                *start = NonNull::new(room.as_mut_ptr());
            }
        }
        Self {
            starts,
            len,
            is_wanted: starts != [None; CROWD],
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    /// Writes each lane's `value` over the elements from `first` on.
    ///
    /// # Safety
    /// `V` must be as aligned as `T`, and its bytes must be valid for those elements.
    #[inline(always)]
    unsafe fn write<V>(&self, first: usize, value: impl Fn(usize) -> V) {
        assert!(first < self.len && size_of::<V>() / size_of::<T>() <= self.len - first);
        each_lane(
            #[inline(always)]
            |lane| {
                if let Some(start) = self.starts[lane] {
                    // SAFETY: the elements are inside the room, which is ours alone to write.
                    unsafe { start.add(first).cast().write(value(lane)) };
                }
            },
        );
    }
}

impl Spread<'_, Transform> {
    #[inline(always)]
    pub fn write_transform<S: Simd>(&self, simd: S, index: usize, transforms: &Local<F8<S>>) {
        let transforms = Separated::new(simd, transforms);
        // SAFETY: the value is an element.
        unsafe {
            self.write(
                index,
                #[inline(always)]
                |lane| transforms.get(lane),
            )
        };
    }
}

impl Spread<'_, Matrix> {
    #[inline(always)]
    pub fn write_matrix<S: Simd>(&self, simd: S, index: usize, matrices: &Affine<S>) {
        let [a, b, c, d, e, f, g, h, i, x, y, z] = matrices.to_floats();
        let runs = [
            separate(simd, [a, b, c, d]),
            separate(simd, [e, f, g, h]),
            separate(simd, [i, x, y, z]),
        ];
        // SAFETY: a `Matrix` is `repr(C)` and these twelve floats.
        unsafe {
            self.write(
                index,
                #[inline(always)]
                |lane| {
                    [
                        runs[0][lane].to_array(),
                        runs[1][lane].to_array(),
                        runs[2][lane].to_array(),
                    ]
                },
            )
        };
    }
}

impl Spread<'_, f32> {
    /// Writes four floats.
    #[inline(always)]
    pub fn write_run<S: Simd>(&self, simd: S, first: usize, run: [F8<S>; 4]) {
        let run = separate(simd, run);
        // SAFETY: the value is four elements.
        unsafe {
            self.write(
                first,
                #[inline(always)]
                |lane| run[lane].to_array(),
            )
        };
    }
}
