//! Object space and skinning for eight characters, a lane each. Every sum and product is the one
//! that `outputs` has for a character alone, so the bits are the same.

use super::plan::{Link, Plan};
use super::scratch::{CROWD, ObjectRoom};
use super::skin_plan::SkinGroup;
use super::spread::Spread;
use super::targets::{MatrixLayout, ObjectTargets};
use crate::Transform;
use crate::clip::Additive;
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::eight::{Affine, MatrixRows, each_lane, gather, load_rows, select, to_rows};
use crate::clip::group::Group;
use crate::clip::matrix::Matrix;
use crate::simd::{Backend, F8, Simd, dispatch};
use std::iter::repeat_n;

/// The local poses of up to eight characters.
pub(super) struct Abreast<'a> {
    plan: &'a Plan,
    backend: Backend,
    /// The joint in lane `l` of roster `r` is at `l` times the number of rosters, plus `r`.
    joints: &'a [Group],
    scaled: bool,
}

/// The world matrices of those characters that have one.
struct Worlds {
    rows: MatrixRows,
    lanes: u8,
}

impl<'a> Abreast<'a> {
    /// Transposes `poses`, which has room for eight, in place. The first `count` are in use, and
    /// `scaled` has a bit for each that holds scales.
    #[inline]
    pub fn new(
        plan: &'a Plan,
        backend: Backend,
        poses: &'a mut [Group],
        count: usize,
        scaled: u8,
    ) -> Self {
        let groups = plan.rosters().len();
        for character in (0..count).filter(|character| scaled != 0 && scaled >> character & 1 == 0)
        {
            for group in &mut poses[character * groups..][..groups] {
                group.scale = [[1.0; 8]; 3];
            }
        }
        // Lanes with no character get a real pose, since what was left there could be slow to
        // compute with.
        for character in count..CROWD {
            poses.copy_within(..groups, character * groups);
        }
        dispatch!(backend, |simd| turn_over(simd, poses, scaled != 0));
        Self {
            plan,
            backend,
            joints: poses,
            scaled: scaled != 0,
        }
    }

    /// `targets` has one for each character.
    #[inline]
    pub fn write(&self, targets: &mut [ObjectTargets], room: &mut ObjectRoom) {
        let slots = (room.rows).fill(repeat_n(MatrixRows::default(), self.plan.slot_count()));
        let (joints, skinned) = (self.plan.joint_count(), self.plan.skin_order().len());
        let transforms = Spread::take(targets, joints, |one| one.transforms.take());
        if transforms.is_wanted() {
            self.write_transforms(&transforms, slots);
        }
        let worlds = Worlds::new(targets);
        // One pass serves all the object matrices, and the characters of one layout.
        loop {
            let layout = targets
                .iter()
                .find_map(|one| Some(one.skinning.as_ref()?.0));
            let layout = layout.unwrap_or_default();
            let matrices = Spread::take(targets, joints, |one| one.matrices.take());
            let skinning = Spread::take(targets, skinned * layout.floats(), |one| {
                Some(one.skinning.take_if(|own| own.0 == layout)?.1)
            });
            if !matrices.is_wanted() && !skinning.is_wanted() {
                return;
            }
            self.write_matrices(
                &matrices,
                &Skinner {
                    floats: skinning,
                    layout,
                    worlds: &worlds,
                },
                slots,
            );
        }
    }

    #[inline(always)]
    fn local<S: Simd>(&self, simd: S, link: &Link) -> Local<F8<S>> {
        let seat = usize::from(link.seat);
        self.joints[seat % 8 * self.plan.rosters().len() + seat / 8].local(simd, self.scaled)
    }

    #[inline(never)]
    fn write_transforms(&self, transforms: &Spread<Transform>, slots: &mut [MatrixRows]) {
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
        for link in self.plan.links() {
            let ([own, parent], mut object) = (link.slots.map(usize::from), self.local(simd, link));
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
    fn write_matrices(
        &self,
        matrices: &Spread<Matrix>,
        skinner: &Skinner,
        slots: &mut [MatrixRows],
    ) {
        dispatch!(self.backend, |simd| self
            .walk_matrices(simd, matrices, skinner, slots));
    }

    #[inline(always)]
    fn walk_matrices<S: Simd>(
        &self,
        simd: S,
        matrices: &Spread<Matrix>,
        skinner: &Skinner,
        slots: &mut [MatrixRows],
    ) {
        let (skin, mut seats) = (self.plan.skin(), self.plan.skin_order());
        for link in self.plan.links() {
            let (own, parent) = (usize::from(link.slots[0]), usize::from(link.slots[1]));
            let local = self.local(simd, link);
            let mut object = Affine(local.rotation.to_matrix(), local.translation);
            if self.scaled {
                object.0 = object.0.with_columns_scaled(local.scale);
            }
            if link.parent >= 0 {
                object = slots[parent].load(simd).times(&object);
            }
            slots[own] = MatrixRows::of(&object);
            if matrices.is_wanted() {
                matrices.write_matrix(simd, link.joint.into(), &object);
            }
            if skinner.floats.is_wanted() {
                for &seat in seats
                    .split_off(..link.skinned.into())
                    .expect("the plan counted them")
                {
                    skinner.write(simd, skin, seat, Some(&slots[own]));
                }
            }
        }
        if skinner.floats.is_wanted() {
            for &seat in seats {
                skinner.write(simd, skin, seat, None);
            }
        }
    }
}

/// Writes the skinning matrices of the characters that share a layout.
struct Skinner<'a> {
    floats: Spread<'a, f32>,
    layout: MatrixLayout,
    worlds: &'a Worlds,
}

impl Skinner<'_> {
    /// The matrix at `seat` of the skin, which follows the joint `object` or else stays put.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, skin: &[SkinGroup], seat: u32, object: Option<&MatrixRows>) {
        let (group, lane) = (&skin[seat as usize / 8], seat as usize % 8);
        let mut bind = [simd.splat(0.0); 12];
        for float in 0..12 {
            bind[float] = simd.splat(group.inverse_binds.0[float][lane]);
        }
        let mut skinning = Affine::<S>::from_floats(bind);
        if let Some(object) = object {
            skinning = object.load(simd).times(&skinning);
        }
        if self.worlds.lanes != 0 {
            let placed = self.worlds.rows.load(simd).times(&skinning);
            skinning = match self.worlds.lanes {
                u8::MAX => placed,
                lanes => Affine::from_floats(select::<S, 12>(
                    simd.mask(lanes.into()),
                    placed.to_floats(),
                    skinning.to_floats(),
                )),
            };
        }
        let slot = usize::from(group.slots[lane]);
        self.layout.arrange(
            simd,
            &skinning,
            #[inline(always)]
            |index, run| {
                self.floats
                    .write_run(simd, slot * self.layout.floats() + 4 * index, run)
            },
        );
    }
}

impl Worlds {
    fn new(targets: &[ObjectTargets]) -> Self {
        // A lane that has no character may as well have a world.
        let mut worlds = Self {
            rows: MatrixRows::default(),
            lanes: u8::MAX,
        };
        for (lane, one) in targets.iter().enumerate() {
            match one.world {
                Some(world) => {
                    for (row, &float) in worlds
                        .rows
                        .0
                        .iter_mut()
                        .zip(world.to_columns().as_flattened())
                    {
                        row[lane] = float;
                    }
                }
                None => worlds.lanes &= !(1 << lane),
            }
        }
        if targets.iter().all(|one| one.world.is_none()) {
            worlds.lanes = 0;
        }
        worlds
    }
}

/// Transposes each group's rows among eight poses, but for the scales unless they are `scaled`.
#[inline(always)]
fn turn_over<S: Simd>(simd: S, poses: &mut [Group], scaled: bool) {
    let (groups, mut rest) = (poses.len() / CROWD, poses);
    let mut poses: [_; CROWD] =
        std::array::from_fn(|_| rest.split_off_mut(..groups).expect("it is an eighth"));
    for group in 0..groups {
        let mut eight = poses.each_mut().map(|pose| pose[group].rows_mut());
        for row in 0..if scaled { 10 } else { 7 } {
            let rows = eight.each_ref().map(|rows| &rows[row][..]);
            let ([a, b, c, d], [e, f, g, h]) = (gather(simd, &rows, 0), gather(simd, &rows, 4));
            let lanes = [a, b, c, d, e, f, g, h];
            each_lane(
                #[inline(always)]
                |lane| eight[lane][row] = lanes[lane].to_array(),
            );
        }
    }
}
