//! One output of eight characters, written from lanes.

use super::scratch::CROWD;
use super::targets::MatrixLayout;
use crate::Transform;
use crate::clip::lanes::eight::{MatrixRows, Separated, each_lane, load_rows, separate};
use crate::clip::math::algebra::Local;
use crate::clip::math::matrix::Matrix;
use crate::memory::Output;
use crate::simd::{F8, Simd};
use std::{marker::PhantomData, ptr::NonNull};

/// Lanes may share their room, and then the last one's values stay.
#[derive(Clone, Copy)]
pub(super) struct Spread<'a, T: Copy> {
    /// Where each lane's `len` elements start.
    starts: [NonNull<T>; CROWD],
    len: usize,
    borrow: PhantomData<Output<'a, T>>,
}

impl<'a, T: Copy> Spread<'a, T> {
    /// Every lane writes to `first`. Panics if that is shorter than `len`, as [`Self::set`] does.
    #[inline(always)]
    pub fn new(first: Output<'a, T>, len: usize) -> Self {
        Self {
            starts: [Self::start(first, len); CROWD],
            len,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, room: Output<'a, T>) {
        self.starts[lane] = Self::start(room, self.len);
    }

    #[inline(always)]
    fn start(mut room: Output<'a, T>, len: usize) -> NonNull<T> {
        assert!(len <= room.len());
        room.start()
    }

    /// Sets one element in each lane's room.
    #[inline(always)]
    fn write(&self, index: usize, value: impl Fn(usize) -> T) {
        assert!(index < self.len);
        each_lane(
            #[inline(always)]
            // SAFETY: the element is inside the room, which is ours alone to write.
            |lane| unsafe { self.starts[lane].add(index).write(value(lane)) },
        );
    }
}

impl Spread<'_, Transform> {
    #[inline(always)]
    pub fn write_transform<S: Simd>(&self, simd: S, index: usize, transforms: &Local<F8<S>>) {
        let transforms = Separated::new(simd, transforms);
        self.write(
            index,
            #[inline(always)]
            |lane| transforms.get(lane),
        );
    }
}

impl Spread<'_, Matrix> {
    #[inline(always)]
    pub fn write_matrix<S: Simd>(&self, simd: S, index: usize, matrices: &MatrixRows) {
        assert!(index < self.len);
        // A `Matrix` is `repr(C)` and twelve floats.
        let runs = Runs {
            starts: self.starts.map(NonNull::cast),
            first: 12 * index,
            count: 3,
            borrow: PhantomData,
        };
        for (index, rows) in matrices.0.as_chunks().0.iter().enumerate() {
            runs.write_run(simd, index, load_rows(simd, rows));
        }
    }
}

impl Spread<'_, f32> {
    /// The skinning matrix in a slot.
    #[inline(always)]
    pub fn matrix(&self, slot: u16, layout: MatrixLayout) -> Runs<'_> {
        let first = usize::from(slot) * layout.floats();
        assert!(first + layout.floats() <= self.len);
        Runs {
            starts: self.starts,
            first,
            count: layout.floats() / 4,
            borrow: PhantomData,
        }
    }
}

/// In each lane's room, `count` runs of four floats from the float `first` on.
pub(super) struct Runs<'a> {
    starts: [NonNull<f32>; CROWD],
    first: usize,
    count: usize,
    borrow: PhantomData<Output<'a, f32>>,
}

impl Runs<'_> {
    #[inline(always)]
    pub fn write_run<S: Simd>(&self, simd: S, index: usize, run: [F8<S>; 4]) {
        assert!(index < self.count);
        let (run, at) = (separate(simd, run), self.first + 4 * index);
        each_lane(
            #[inline(always)]
            // SAFETY: the floats are inside the room, which is ours alone to write.
            |lane| unsafe { (self.starts[lane].add(at).cast()).write(run[lane].to_array()) },
        );
    }
}
