//! From local matrices in lanes to object space: one product for each joint, a column at a time.

use super::eight::{Affine, Eight, MatrixRows, four, gather};
use crate::Transform;
use crate::clip::math::algebra::Local;
use crate::clip::math::matrix::Matrix;
use crate::memory::Output;
use crate::simd::{F4, F8, Simd, order};
use std::{marker::PhantomData, mem::MaybeUninit};

/// The groups whose local matrices are made in one go, so that their divisions overlap.
const BLOCK: usize = 12;

/// Each joint's object-space matrix, in memory that starts uninitialised.
pub(in crate::clip) struct Objects<'a> {
    start: *mut [f32; 12],
    len: usize,
    borrow: PhantomData<&'a mut [Matrix]>,
}

impl<'a> Objects<'a> {
    #[inline(always)]
    pub fn new(mut room: Output<'a, Matrix>) -> Self {
        Self {
            // A `Matrix` is `repr(C)` and twelve floats.
            start: room.as_mut_ptr().cast(),
            len: room.len(),
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn chain<S: Simd>(&mut self, simd: S) -> Chain<'_, S> {
        Chain {
            simd,
            objects: Objects { ..*self },
            previous: usize::MAX,
            columns: [simd.splat4(0.0); 4],
        }
    }

    /// Sets each joint, in order, to its parent's matrix times its local one. `locals` gives those
    /// for a group of eight. `links` gives each joint and its parent, or -1 for a root.
    ///
    /// # Safety
    /// Each joint must be inside the room, and its parent must have been set before it.
    #[inline(always)]
    unsafe fn compose<S: Simd>(
        &mut self,
        simd: S,
        locals: impl Fn(usize) -> Local<F8<S>>,
        mut links: impl ExactSizeIterator<Item = (usize, i32)>,
    ) {
        let mut chain = self.chain(simd);
        let (mut room, count) = ([MaybeUninit::uninit(); BLOCK], links.len());
        for start in (0..count).step_by(8 * BLOCK) {
            let block = &mut room[..(count - start).div_ceil(8).min(BLOCK)];
            for (group, rows) in block.iter_mut().enumerate() {
                rows.write(MatrixRows::of_locals(simd, &locals(start / 8 + group)));
            }
            for rows in block {
                for lane in 0..8 {
                    let Some((joint, parent)) = links.next() else {
                        return;
                    };
                    // SAFETY: the loop above wrote this group, and the rest is the caller's
                    // contract.
                    unsafe { chain.add(joint, parent, rows.assume_init_ref(), lane) };
                }
            }
        }
    }

    /// The matrices of eight joints.
    ///
    /// # Safety
    /// They must have been set.
    #[inline(always)]
    pub unsafe fn eight<S: Simd>(&self, simd: S, joints: &[u16; 8]) -> Affine<S> {
        let mut rows: [&[f32]; 8] = [&[]; 8];
        for (row, &joint) in rows.iter_mut().zip(joints) {
            // SAFETY: the caller's contract.
            *row = unsafe { &*self.start.add(joint.into()) };
        }
        let [a, b, c, d] = gather(simd, &rows, 0);
        let [e, f, g, h] = gather(simd, &rows, 4);
        let [i, x, y, z] = gather(simd, &rows, 8);
        Affine::from_floats([a, b, c, d, e, f, g, h, i, x, y, z])
    }
}

/// Sets one joint after another. Most hang from the one before, whose columns are then still in
/// registers.
pub(in crate::clip) struct Chain<'a, S: Simd> {
    simd: S,
    /// A copy is not loaded again after each store.
    objects: Objects<'a>,
    previous: usize,
    columns: [F4<S>; 4],
}

impl<S: Simd> Chain<'_, S> {
    /// Sets `joint` to the matrix of its `parent`, or -1, times the one in a `lane` of `locals`.
    ///
    /// # Safety
    /// The joint must be inside the room, and its parent must have been set.
    #[inline(always)]
    pub unsafe fn add(&mut self, joint: usize, parent: i32, locals: &MatrixRows, lane: usize) {
        let (simd, Objects { start, len, .. }) = (self.simd, &self.objects);
        debug_assert!(joint < *len && parent < *len as i32);
        if parent < 0 {
            self.columns = columns_of(simd, &lane_of(&locals.0, lane));
        } else {
            if parent as usize != self.previous {
                // SAFETY: the parent was set, so it is inside the room and initialised.
                self.columns = columns_of(simd, unsafe { &*start.add(parent as usize) });
            }
            let [x, y, z, origin] = self.columns;
            for (column, local) in self.columns.iter_mut().zip(locals.0.as_chunks::<3>().0) {
                *column = x * local[0][lane] + y * local[1][lane] + z * local[2][lane];
            }
            self.columns[3] = origin + self.columns[3];
        }
        self.previous = joint;
        // SAFETY: the joint is inside the room, and three runs of four are its floats.
        unsafe { (start.add(joint).cast::<[[f32; 4]; 3]>()).write(pack::<S>(self.columns)) };
    }
}

/// Composes a pose in which every parent comes before its children. Panics for any other.
#[inline(always)]
pub(in crate::clip) fn in_order<S: Simd>(
    simd: S,
    local: &[Transform],
    parents: &[i32],
    object: Output<Matrix>,
) {
    assert!(local.len() == parents.len() && local.len() <= object.len());
    let links = parents.iter().enumerate().map(|(joint, &parent)| {
        assert!(parent < joint as i32);
        (joint, parent)
    });
    // SAFETY: joints are set in rising order, and `links` asserts that each parent is lower.
    unsafe {
        Objects::new(object).compose(
            simd,
            #[inline(always)]
            |group| Eight::first_of(&local[8 * group..]).locals(simd),
            links,
        );
    }
}

/// Sets each of `joints` again, in order, from its parent's matrix. Panics if one is out of range.
#[inline(always)]
pub(in crate::clip) fn again<S: Simd>(
    simd: S,
    local: &[Transform],
    parents: &[i32],
    joints: &[u16],
    object: &mut [Matrix],
) {
    let count = object.len();
    let links = joints.iter().map(|&joint| {
        let (joint, parent) = (usize::from(joint), parents[usize::from(joint)]);
        assert!(joint < count && i64::from(parent) < count as i64);
        (joint, parent)
    });
    // SAFETY: `links` asserts that each joint and parent is inside `object`, all of which is set.
    unsafe {
        Objects::new(object.into()).compose(
            simd,
            #[inline(always)]
            |group| {
                let joint = |lane: usize| joints[(8 * group + lane).min(joints.len() - 1)];
                Eight::new(|lane| &local[usize::from(joint(lane))]).locals(simd)
            },
            links,
        );
    }
}

#[inline(always)]
fn lane_of(rows: &[[f32; 8]; 12], lane: usize) -> [f32; 12] {
    let mut floats = [0.0; 12];
    for (float, row) in floats.iter_mut().zip(rows) {
        *float = row[lane];
    }
    floats
}

/// A matrix's columns; their fourth lanes mean nothing. The loads match the stores of [`pack`],
/// since a load that spans two recent stores stalls.
#[inline(always)]
fn columns_of<S: Simd>(simd: S, matrix: &[f32; 12]) -> [F4<S>; 4] {
    let (a, b, c) = (
        four(simd, matrix, 0),
        four(simd, matrix, 4),
        four(simd, matrix, 8),
    );
    let seam = a.shuffle::<{ order(3, 3, 0, 0) }>(b);
    [
        a,
        seam.shuffle::<{ order(0, 2, 1, 2) }>(b),
        b.shuffle::<{ order(2, 3, 0, 1) }>(c),
        c.shuffle::<{ order(1, 2, 3, 0) }>(c),
    ]
}

#[inline(always)]
fn pack<S: Simd>([x, y, z, origin]: [F4<S>; 4]) -> [[f32; 4]; 3] {
    let first_seam = x.shuffle::<{ order(2, 2, 0, 0) }>(y);
    let last_seam = z.shuffle::<{ order(2, 2, 0, 0) }>(origin);
    [
        x.shuffle::<{ order(0, 1, 0, 2) }>(first_seam).to_array(),
        y.shuffle::<{ order(1, 2, 0, 1) }>(z).to_array(),
        last_seam
            .shuffle::<{ order(0, 2, 1, 2) }>(origin)
            .to_array(),
    ]
}
