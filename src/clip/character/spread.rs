//! One output of eight characters, written from lanes.

use super::scratch::CROWD;
use super::targets::MatrixLayout;
use crate::Transform;
use crate::clip::algebra::Local;
use crate::clip::eight::{MatrixRows, Separated, each_lane, load_rows, separate};
use crate::clip::matrix::Matrix;
use crate::memory::Output;
use crate::simd::{F8, Simd};
use std::{marker::PhantomData, ptr::NonNull};

/// A type that is just so many floats, any values of which are valid.
pub(super) trait Floats: Copy {
    const FLOATS: usize = size_of::<Self>() / size_of::<f32>();
}

impl Floats for f32 {}
impl Floats for Matrix {}
impl Floats for Transform {}

#[derive(Clone, Copy)]
pub(super) struct Spread<'a, T: Floats> {
    /// For each character that wants this output, where its `len` elements start.
    starts: [Option<NonNull<f32>>; CROWD],
    len: usize,
    is_wanted: bool,
    borrow: PhantomData<Output<'a, T>>,
}

impl<'a, T: Floats> Spread<'a, T> {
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
                *start = NonNull::new(room.as_mut_ptr().cast());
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

    /// The `count` elements from `first` on.
    #[inline(always)]
    fn runs(&self, first: usize, count: usize) -> Runs<'_> {
        assert!(first <= self.len && count <= self.len - first);
        Runs {
            starts: &self.starts,
            first: first * T::FLOATS,
            count: count * T::FLOATS / 4,
        }
    }
}

impl Spread<'_, Transform> {
    #[inline(always)]
    pub fn write_transform<S: Simd>(&self, simd: S, index: usize, transforms: &Local<F8<S>>) {
        assert!(index < self.len);
        let transforms = Separated::new(simd, transforms);
        each_lane(
            #[inline(always)]
            |lane| {
                if let Some(start) = self.starts[lane] {
                    // SAFETY: the element is inside the room, which is ours alone to write.
                    unsafe {
                        start
                            .cast::<Transform>()
                            .add(index)
                            .write(transforms.get(lane))
                    };
                }
            },
        );
    }
}

impl Spread<'_, Matrix> {
    #[inline(always)]
    pub fn write_matrix<S: Simd>(&self, simd: S, index: usize, matrices: &MatrixRows) {
        let runs = self.runs(index, 1);
        for (index, rows) in matrices.0.as_chunks().0.iter().enumerate() {
            runs.write_run(simd, index, load_rows(simd, rows));
        }
    }
}

impl Spread<'_, f32> {
    /// The skinning matrix in a slot.
    #[inline(always)]
    pub fn matrix(&self, slot: usize, layout: MatrixLayout) -> Runs<'_> {
        self.runs(slot * layout.floats(), layout.floats())
    }
}

/// The same elements of each character's output, as runs of four floats.
pub(super) struct Runs<'a> {
    starts: &'a [Option<NonNull<f32>>; CROWD],
    first: usize,
    count: usize,
}

impl Runs<'_> {
    #[inline(always)]
    pub fn write_run<S: Simd>(&self, simd: S, index: usize, run: [F8<S>; 4]) {
        assert!(index < self.count);
        let run = separate(simd, run);
        each_lane(
            #[inline(always)]
            |lane| {
                if let Some(start) = self.starts[lane] {
                    // SAFETY: the floats are inside the room, which is ours alone to write.
                    unsafe {
                        (start.add(self.first + 4 * index).cast()).write(run[lane].to_array())
                    };
                }
            },
        );
    }
}
