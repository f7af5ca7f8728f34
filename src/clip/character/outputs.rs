//! From one character's pose in lanes to the caller's arrays. Only the seating's joints are
//! written, but the whole skin.

use super::scratch::ObjectRoom;
use super::seating::Seating;
use super::targets::{MatrixLayout, ObjectTargets};
use crate::clip::PoseLayout;
use crate::clip::decode::CallerLayout;
use crate::clip::lanes::compose::Objects;
use crate::clip::lanes::eight::{Affine, MatrixRows, each_lane, separate};
use crate::clip::lanes::group::{self, Group};
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::math::matrix::Matrix;
use crate::clip::pose::child_in_object_space;
use crate::memory::Output;
use crate::simd::{Backend, F8, Simd, dispatch};
use crate::{Error, Transform};

/// A finished local pose.
pub(super) struct Pose<'a> {
    pub backend: Backend,
    pub seating: &'a Seating,
    /// One for each of the seating's rosters.
    pub groups: &'a [Group],
    pub scaled: GroupSet,
}

impl Pose<'_> {
    #[inline]
    pub fn write_locals(
        &self,
        local: Option<Output<Transform>>,
        fields: Option<(PoseLayout, Output<u8>)>,
    ) -> Result<(), Error> {
        if let Some(mut local) = local {
            self.write_local(&mut local);
        }
        if let Some((layout, bytes)) = fields {
            let (mut fields, _) = CallerLayout::new(&layout, self.seating.joint_count(), bytes)?;
            fields.write_groups(
                self.backend,
                self.seating.rosters(),
                self.groups,
                self.scaled,
            );
        }
        Ok(())
    }

    #[inline]
    pub fn write_objects(&self, targets: &mut ObjectTargets, room: &mut ObjectRoom) {
        if let Some(transforms) = &mut targets.transforms {
            self.write_transforms(transforms);
        }
        if targets.matrices.is_none() && targets.skinning.is_none() {
            return;
        }
        let joints = self.seating.joint_count();
        let matrices = match &mut targets.matrices {
            Some(matrices) => matrices.part(0, joints),
            None => room.matrices.part(0, joints),
        };
        let objects = self.write_matrices(matrices.expect("every joint fits"), &mut room.rows);
        if let Some((layout, floats)) = &mut targets.skinning {
            // SAFETY: `write_matrices` has set every joint of the seating.
            unsafe { self.write_skinning(&objects, targets.world, *layout, floats) };
        }
    }

    #[inline]
    fn write_local(&self, local: &mut Output<Transform>) {
        group::write(
            self.backend,
            self.seating.rosters(),
            self.groups,
            self.scaled,
            local,
        );
    }

    fn write_transforms(&self, object: &mut Output<Transform>) {
        assert!(
            self.groups.len() == self.seating.rosters().len()
                && object.len() >= self.seating.joint_count()
        );
        self.write_local(object);
        let start = object.as_mut_ptr();
        for link in self.seating.links() {
            if let Ok(parent) = usize::try_from(link.parent) {
                // SAFETY: both are joints of the seating, which `write_local` has just written.
                unsafe {
                    let joint = start.add(link.joint.into());
                    joint.write(child_in_object_space(&*start.add(parent), &*joint));
                }
            }
        }
    }

    #[inline(never)]
    fn write_matrices<'b>(
        &self,
        object: Output<'b, Matrix>,
        locals: &mut Output<MatrixRows>,
    ) -> Objects<'b> {
        let (seating, groups, scaled) = (self.seating, self.groups, self.scaled);
        assert!(groups.len() == seating.rosters().len() && object.len() >= seating.joint_count());
        let mut objects = Objects::new(object);
        dispatch!(self.backend, |simd| {
            for (index, (group, roster)) in groups.iter().zip(seating.rosters()).enumerate() {
                locals.set(
                    index,
                    MatrixRows::of_locals(simd, &group.local(simd, scaled.has(roster.group()))),
                );
            }
            let (locals, mut chain) = (locals.as_mut_ptr(), objects.chain(simd));
            for link in seating.links() {
                let seat = usize::from(link.seat);
                // SAFETY: the loop above wrote each roster's group. The seating's joints are inside
                // the room, and parents come first.
                unsafe {
                    chain.add(
                        link.joint.into(),
                        link.parent,
                        &*locals.add(seat / 8),
                        seat % 8,
                    )
                };
            }
        });
        objects
    }

    /// # Safety
    /// Every joint of the seating must have been set in `objects`.
    #[inline(never)]
    unsafe fn write_skinning(
        &self,
        objects: &Objects,
        world: Option<&Matrix>,
        layout: MatrixLayout,
        floats: &mut Output<f32>,
    ) {
        dispatch!(self.backend, |simd| {
            // Local copies are not loaded again after each store.
            let (world, layout, len) = (world, layout, floats.len());
            let floats = &mut floats.part(0, len).expect("it is all of them");
            for group in self.seating.skin() {
                let object = match &group.joints {
                    // SAFETY: the skin names only joints of the seating.
                    Some(joints) => unsafe { objects.eight(simd, joints) },
                    None => MatrixRows::IDENTITY.load(simd),
                };
                let mut skinning = object.times(&group.inverse_binds.load(simd));
                if let Some(world) = world {
                    skinning = splat(simd, world).times(&skinning);
                }
                let (skinning, slots) = (skinning.to_floats(), group.slots);
                layout.arrange(
                    simd,
                    #[inline(always)]
                    |row, column| skinning[3 * column + row],
                    #[inline(always)]
                    |index, run| scatter(simd, run, [index, layout.floats() / 4], &slots, floats),
                );
            }
        });
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, matrix: &Matrix) -> Affine<S> {
    let mut floats = [simd.splat(0.0); 12];
    for (lanes, &float) in floats.iter_mut().zip(matrix.to_columns().as_flattened()) {
        *lanes = simd.splat(float);
    }
    Affine::from_floats(floats)
}

/// Writes each lane's four floats as run `index` of the matrix in its slot, which has `runs`.
#[inline(always)]
fn scatter<S: Simd>(
    simd: S,
    run: [F8<S>; 4],
    [index, runs]: [usize; 2],
    slots: &[u16; 8],
    floats: &mut Output<f32>,
) {
    // Slots rise, so the last is the largest.
    assert!(index < runs && (usize::from(slots[7]) + 1) * 4 * runs <= floats.len());
    let (start, run) = (floats.as_mut_ptr().cast::<[f32; 4]>(), separate(simd, run));
    each_lane(
        #[inline(always)]
        // SAFETY: the matrix of the largest slot fits.
        |lane| unsafe {
            (start.add(usize::from(slots[lane]) * runs + index)).write(run[lane].to_array())
        },
    );
}
