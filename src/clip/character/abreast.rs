//! Object space and skinning for eight characters, a lane each. Every sum and product is the one
//! that `outputs` has for a character alone, so the bits are the same.

use super::scratch::CROWD;
use super::seating::Seating;
use super::skin_groups::SkinGroup;
use super::spread::Spread;
use super::targets::MatrixLayout;
use super::transposed::Transposed;
use crate::Transform;
use crate::clip::Additive;
use crate::clip::lanes::eight::{Affine, MatrixRows, load_rows, to_rows};
use crate::clip::lanes::group::Group;
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::math::algebra::{Local, Mat3, Quat, Vec3};
use crate::clip::math::matrix::Matrix;
use crate::simd::{Backend, F8, Simd, dispatch};
use std::{convert::identity, hint::black_box};

/// The local poses of eight characters, which need not all differ.
pub(super) struct Abreast<'a> {
    pub seating: &'a Seating,
    pub backend: Backend,
    pub poses: [&'a [Group]; CROWD],
    pub scaled: GroupSet,
}

/// What the characters' skinning matrices need. They share a layout, and all have a world or none.
#[derive(Clone, Copy)]
pub(super) struct Skinner<'a> {
    pub floats: Spread<'a, f32>,
    pub layout: MatrixLayout,
    pub worlds: Option<&'a MatrixRows>,
}

impl Abreast<'_> {
    /// Both of these take the seating's slots.
    #[inline(never)]
    pub fn write_transforms(&self, transforms: &Spread<Transform>, slots: &mut [MatrixRows]) {
        dispatch!(self.backend, |simd| self
            .walk_transforms(simd, transforms, slots));
    }

    /// A slot holds a transform's ten floats here.
    #[inline(always)]
    fn walk_transforms<S: Simd>(
        &self,
        simd: S,
        transforms: &Spread<Transform>,
        slots: &mut [MatrixRows],
    ) {
        let mut window = Transposed::new(&self.poses, self.scaled);
        for link in self.seating.links() {
            let ([own, parent], mut object) = (
                link.slots.map(usize::from),
                window
                    .joint(simd, link)
                    .0
                    .local(simd, self.scaled.has(usize::from(link.joint) / 8)),
            );
            if link.parent >= 0 {
                let [a, b, c, d, x, y, z, sx, sy, sz, ..] = load_rows(simd, &slots[parent].0);
                let parent = Local {
                    rotation: Quat([a, b, c, d]),
                    translation: Vec3([x, y, z]),
                    scale: Vec3([sx, sy, sz]),
                };
                object = parent.with_additive(&object, Additive::Relative);
            }
            let Local {
                rotation: Quat([a, b, c, d]),
                translation: Vec3([x, y, z]),
                scale: Vec3([sx, sy, sz]),
            } = object;
            slots[own] = MatrixRows(to_rows::<S, 12>([a, b, c, d, x, y, z, sx, sy, sz, sz, sz]));
            transforms.write_transform(simd, link.joint.into(), &object);
        }
    }

    #[inline(never)]
    pub fn write_matrices(
        &self,
        matrices: &Option<Spread<Matrix>>,
        skinner: &Option<Skinner>,
        slots: &mut [MatrixRows],
    ) {
        dispatch!(self.backend, |simd| self
            .walk_matrices(simd, matrices, skinner, slots));
    }

    #[inline(always)]
    fn walk_matrices<S: Simd>(
        &self,
        simd: S,
        matrices: &Option<Spread<Matrix>>,
        skinner: &Option<Skinner>,
        slots: &mut [MatrixRows],
    ) {
        // A local copy is not loaded again after each store.
        let (scaled, skinner, matrices) = (self.scaled, *skinner, *matrices);
        let (skin, mut seats) = (self.seating.skin(), self.seating.skin_order());
        let mut window = Transposed::new(&self.poses, scaled);
        for link in self.seating.links() {
            let (joint, factor) = window.joint(simd, link);
            let local = joint.local(simd, true);
            let mut axes = local.rotation.to_matrix_with(factor);
            if scaled.has(usize::from(link.joint) / 8) {
                axes = axes.with_columns_scaled(local.scale);
            }
            let [slot, parent] = link.slots.map(usize::from);
            if link.parent < 0 {
                slots[slot] = MatrixRows::of(&Affine::<S>(axes, local.translation));
            } else {
                compose(simd, slots, [slot, parent], axes, joint);
            }
            // This keeps the compiler from holding twelve registers, which it would have to spill.
            let object = black_box(&slots[slot]);
            if let Some(matrices) = &matrices {
                matrices.write_matrix(simd, link.joint.into(), object);
            }
            if let Some(skinner) = &skinner {
                for &seat in seats
                    .split_off(..link.skinned.into())
                    .expect("the seating counted them")
                {
                    skinner.write(simd, skin, seat, object);
                }
            }
        }
        if let Some(skinner) = &skinner {
            for &seat in seats {
                skinner.write(simd, skin, seat, &MatrixRows::IDENTITY);
            }
        }
    }
}

/// Sets one slot to its parent's times the joint's `axes` and translation. It goes row by row,
/// which needs few registers and lets the two slots be the same.
#[inline(always)]
fn compose<S: Simd>(
    simd: S,
    slots: &mut [MatrixRows],
    [slot, parent]: [usize; 2],
    axes: Mat3<F8<S>>,
    joint: &Group,
) {
    assert!(slot < slots.len() && parent < slots.len());
    for row in 0..3 {
        let above = slots[parent].row(simd, row);
        for column in 0..3 {
            slots[slot].0[3 * column + row] = above.dot(axes.0[column]).to_array();
        }
        let offset = above.dot(Vec3(load_rows(simd, &joint.translation)));
        slots[slot].0[9 + row] = (simd.load(&slots[parent].0[9 + row]) + offset).to_array();
    }
}

impl Skinner<'_> {
    /// The matrix at `seat` of the skin, which follows the joint `object`.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, skin: &[SkinGroup], seat: u32, object: &MatrixRows) {
        let (group, lane) = (&skin[seat as usize / 8], seat as usize % 8);
        let bind = identity(
            #[inline(always)]
            |float: usize| simd.splat(group.inverse_binds.0[float][lane]),
        );
        let floats = self.floats.matrix(group.slots[lane], self.layout);
        let skinning = identity(
            #[inline(always)]
            |row, column| object.times(simd, &bind, row, column),
        );
        let write = identity(
            #[inline(always)]
            |index, run| floats.write_run(simd, index, run),
        );
        match self.worlds {
            None => self.layout.arrange(simd, skinning, write),
            Some(worlds) => {
                let skinning = MatrixRows::from_fn::<S>(skinning);
                let skinning = black_box(&skinning);
                let float = identity(
                    #[inline(always)]
                    |float: usize| simd.load(&skinning.0[float]),
                );
                self.layout.arrange(
                    simd,
                    #[inline(always)]
                    |row, column| worlds.times(simd, &float, row, column),
                    write,
                );
            }
        }
    }
}
