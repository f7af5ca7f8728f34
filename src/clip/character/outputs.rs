//! From a pose in lanes to the caller's arrays. Only the plan's joints are written, but the whole
//! skin.

use super::group::Group;
use super::plan::Plan;
use super::targets::MatrixLayout;
use crate::Transform;
use crate::clip::compose::Objects;
use crate::clip::decode::CallerLayout;
use crate::clip::eight::{Affine, Separated, load_rows, separate};
use crate::clip::matrix::Matrix;
use crate::clip::pose::child_in_object_space;
use crate::memory::Output;
use crate::simd::{Backend, F8, Simd, dispatch};

/// A finished local pose.
pub(super) struct Pose<'a> {
    pub backend: Backend,
    pub plan: &'a Plan,
    /// One for each of the plan's groups.
    pub groups: &'a [Group],
    pub scaled: bool,
}

/// The object-space matrices of all of a plan's joints.
pub(super) struct ObjectPose<'a> {
    backend: Backend,
    plan: &'a Plan,
    objects: Objects<'a>,
}

impl<'a> Pose<'a> {
    #[inline(always)]
    fn for_each<S: Simd>(&self, simd: S, mut write: impl FnMut(usize, Transform)) {
        for (group, joints) in self.groups.iter().zip(self.plan.joints()) {
            let transforms = Separated::new(simd, &group.local(simd, self.scaled));
            for (lane, &joint) in joints.iter().enumerate() {
                write(joint.into(), transforms.get(lane));
            }
        }
    }

    pub fn write_local(&self, local: &mut Output<Transform>) {
        dispatch!(self.backend, |simd| self
            .for_each(simd, |joint, transform| local.set(joint, transform)));
    }

    pub fn write_fields(&self, mut fields: CallerLayout) {
        dispatch!(self.backend, |simd| self
            .for_each(simd, |joint, transform| fields.set(joint, &transform)));
    }

    pub fn write_object_transforms(&self, object: &mut Output<Transform>) {
        assert!(
            self.groups.len() == self.plan.joints().len()
                && object.len() >= self.plan.joint_count()
        );
        self.write_local(object);
        let (start, joints) = (object.as_mut_ptr(), self.plan.joints().as_flattened());
        for (&joint, &parent) in joints[..self.plan.count()]
            .iter()
            .zip(self.plan.parents().as_flattened())
        {
            if let Ok(parent) = usize::try_from(parent) {
                // SAFETY: both are joints of the plan, which `write_local` has just written.
                unsafe {
                    let joint = start.add(joint.into());
                    joint.write(child_in_object_space(&*start.add(parent), &*joint));
                }
            }
        }
    }

    pub fn write_object_matrices(&self, object: Output<'a, Matrix>) -> ObjectPose<'a> {
        let plan = self.plan;
        assert!(self.groups.len() == plan.joints().len() && object.len() >= plan.joint_count());
        let mut objects = Objects::new(object);
        let joints = &plan.joints().as_flattened()[..plan.count()];
        let parents = &plan.parents().as_flattened()[..joints.len()];
        let (groups, scaled) = (self.groups, self.scaled);
        // SAFETY: the plan's joints are inside the room, and parents come first.
        dispatch!(self.backend, |simd| unsafe {
            objects.compose(
                simd,
                #[inline(always)]
                |group| Affine::of(&groups[group].local(simd, scaled)),
                joints
                    .iter()
                    .zip(parents)
                    .map(|(&joint, &parent)| (joint.into(), parent)),
            );
        });
        ObjectPose {
            backend: self.backend,
            plan,
            objects,
        }
    }
}

impl ObjectPose<'_> {
    pub fn write_skinning(
        &self,
        world: Option<&Matrix>,
        layout: MatrixLayout,
        mut floats: Output<f32>,
    ) {
        dispatch!(self.backend, |simd| {
            let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
            for group in self.plan.skin() {
                let mut skinning = Affine::from_floats(load_rows(simd, &group.inverse_binds));
                if let Some(joints) = &group.joints {
                    // SAFETY: the skin names only joints of the plan, and all of those were set.
                    skinning = unsafe { self.objects.eight(simd, joints) }.times(&skinning);
                }
                if let Some(world) = world {
                    skinning = splat(simd, world).times(&skinning);
                }
                let [a, b, c, d, e, f, g, h, i, x, y, z] = skinning.to_floats();
                let (slots, floats) = (&group.slots, &mut floats);
                match layout {
                    MatrixLayout::Columns3x4 => scatter(
                        simd,
                        [[a, b, c, d], [e, f, g, h], [i, x, y, z]],
                        slots,
                        floats,
                    ),
                    MatrixLayout::Rows3x4 => scatter(
                        simd,
                        [[a, d, g, x], [b, e, h, y], [c, f, i, z]],
                        slots,
                        floats,
                    ),
                    MatrixLayout::Columns4x4 => {
                        let columns = [
                            [a, b, c, zero],
                            [d, e, f, zero],
                            [g, h, i, zero],
                            [x, y, z, one],
                        ];
                        scatter(simd, columns, slots, floats);
                    }
                    MatrixLayout::Rows4x4 => {
                        let rows = [
                            [a, d, g, x],
                            [b, e, h, y],
                            [c, f, i, z],
                            [zero, zero, zero, one],
                        ];
                        scatter(simd, rows, slots, floats);
                    }
                }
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

/// Writes each lane's matrix, of `N` runs of four floats, to its slot.
#[inline(always)]
fn scatter<S: Simd, const N: usize>(
    simd: S,
    runs: [[F8<S>; 4]; N],
    slots: &[u16; 8],
    floats: &mut Output<f32>,
) {
    // Slots rise, so the last is the largest.
    assert!((usize::from(slots[7]) + 1) * 4 * N <= floats.len());
    let start = floats.as_mut_ptr().cast::<[f32; 4]>();
    for (index, &run) in runs.iter().enumerate() {
        let run = separate(simd, run);
        for lane in 0..8 {
            // SAFETY: the matrix of the largest slot fits.
            unsafe {
                start
                    .add(usize::from(slots[lane]) * N + index)
                    .write(run[lane].to_array())
            };
        }
    }
}
