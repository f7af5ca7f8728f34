//! Poses that stay in lanes: joints 0 to 7 are the first group, 8 to 15 the next, and so on.

use super::eight::{Eight, Separated, each_lane, load_rows, to_rows};
use super::group_set::GroupSet;
use crate::Transform;
use crate::clip::math::algebra::{Local, Quat, Vec3};
use crate::memory::Output;
use crate::simd::{Backend, F8, Simd, dispatch};

/// Eight transforms, a lane each.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(in crate::clip) struct Group {
    pub rotation: [[f32; 8]; 4],
    pub translation: [[f32; 8]; 3],
    /// Meaningless in a group that is known to have no scale.
    pub scale: [[f32; 8]; 3],
}

/// A derived one would be built on the stack and copied.
impl Default for Group {
    #[inline(always)]
    fn default() -> Self {
        Self {
            rotation: [[0.0; 8]; 4],
            translation: [[0.0; 8]; 3],
            scale: [[0.0; 8]; 3],
        }
    }
}

impl Group {
    pub fn new(transforms: [Transform; 8]) -> Self {
        let (mut group, lanes) = (Self::default(), transforms.map(|one| one.to_array()));
        *group.rows_mut() = std::array::from_fn(|float| lanes.map(|floats| floats[float]));
        group
    }

    /// An assignment would be a call of `memcpy`.
    #[inline(always)]
    pub fn copy_from<S: Simd>(&mut self, simd: S, other: &Self) {
        self.rotation = to_rows::<S, 4>(load_rows(simd, &other.rotation));
        self.translation = to_rows::<S, 3>(load_rows(simd, &other.translation));
        self.scale = to_rows::<S, 3>(load_rows(simd, &other.scale));
    }

    /// In the order of a transform's floats.
    #[inline(always)]
    pub fn rows(&self) -> &[[f32; 8]; 10] {
        // SAFETY: the struct is `repr(C)`, and these ten rows with no padding.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [[f32; 8]; 10] {
        // SAFETY: as in `rows`.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }

    #[inline(always)]
    pub fn rotation_of(&self, lane: usize) -> Quat<f32> {
        Quat(self.rotation.each_ref().map(|row| row[lane]))
    }

    #[inline(always)]
    pub fn set_rotation(&mut self, lane: usize, rotation: Quat<f32>) {
        for (row, value) in self.rotation.iter_mut().zip(rotation.0) {
            row[lane] = value;
        }
    }

    #[inline(always)]
    pub fn transform(&self, lane: usize) -> Transform {
        Transform {
            rotation: self.rotation_of(lane).0,
            translation: self.translation.each_ref().map(|row| row[lane]),
            scale: self.scale.each_ref().map(|row| row[lane]),
        }
    }

    #[inline(always)]
    pub fn set_translation(&mut self, lane: usize, translation: [f32; 3]) {
        for (row, value) in self.translation.iter_mut().zip(translation) {
            row[lane] = value;
        }
    }

    #[inline(always)]
    fn normalize<S: Simd>(&mut self, simd: S) {
        self.rotation = to_rows::<S, 4>(Quat(load_rows(simd, &self.rotation)).normalized().0);
    }

    #[inline(always)]
    pub fn local<S: Simd>(&self, simd: S, scaled: bool) -> Local<F8<S>> {
        Local {
            rotation: Quat(load_rows(simd, &self.rotation)),
            translation: Vec3(load_rows(simd, &self.translation)),
            scale: Vec3(match scaled {
                true => load_rows(simd, &self.scale),
                false => [simd.splat(1.0); 3],
            }),
        }
    }
}

/// Gives every rotation unit length.
#[inline(never)]
pub(in crate::clip) fn normalize(backend: Backend, pose: &mut [Group]) {
    dispatch!(backend, |simd| for group in pose {
        group.normalize(simd);
    });
}

/// The same, in the groups that are `wanted`.
#[inline(never)]
pub(in crate::clip) fn normalize_some(
    backend: Backend,
    rosters: &[Roster],
    pose: &mut [Group],
    wanted: GroupSet,
) {
    dispatch!(
        backend,
        |simd| for (group, roster) in pose.iter_mut().zip(rosters) {
            if wanted.has(roster.group()) {
                group.normalize(simd);
            }
        }
    );
}

/// Writes the joints of each roster from its group.
#[inline(never)]
pub(in crate::clip) fn write(
    backend: Backend,
    rosters: &[Roster],
    groups: &[Group],
    scaled: GroupSet,
    pose: &mut Output<Transform>,
) {
    dispatch!(
        backend,
        |simd| for (roster, group) in rosters.iter().zip(groups) {
            let mut pose = pose.part(0, roster.end()).expect("every joint fits");
            roster.write(
                simd,
                &group.local(simd, scaled.has(roster.group())),
                #[inline(always)]
                |joint, own| pose.set(joint, own),
            );
        }
    );
}

/// The joints of one group that are wanted. There is at least one.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Roster {
    group: u16,
    lanes: u8,
    /// Where each lane's transform is from the group's first, in units of [`Self::UNIT`] bytes. A
    /// lane that is not wanted repeats one that is, so that no other joint is ever read.
    offsets: [u8; 8],
}

impl Roster {
    /// The largest factor that an address can have on x86_64.
    const UNIT: usize = 8;

    /// `lanes` has a bit for each joint of the group that is wanted.
    #[inline(always)]
    pub fn new(group: usize, lanes: u8) -> Self {
        assert!(lanes != 0);
        let mut offsets = [0; 8];
        for (lane, offset) in (0..).zip(&mut offsets) {
            let read = match lanes >> lane & 1 {
                1 => lane,
                _ => lanes.trailing_zeros() as usize,
            };
            *offset = (read * size_of::<Transform>() / Self::UNIT) as u8;
        }
        Self {
            group: group as u16,
            lanes,
            offsets,
        }
    }

    /// All of a group's joints that are below `joints`.
    #[inline(always)]
    pub fn below(joints: usize, group: usize) -> Self {
        match joints - 8 * group {
            8.. => Self::new(group, u8::MAX),
            left => Self::new(group, (1 << left) - 1),
        }
    }

    #[inline(always)]
    pub fn group(&self) -> usize {
        self.group.into()
    }

    #[inline(always)]
    pub fn lanes(&self) -> u8 {
        self.lanes
    }

    /// The joint after the last that is wanted.
    #[inline(always)]
    pub fn end(&self) -> usize {
        8 * self.group() + 8 - self.lanes.leading_zeros() as usize
    }

    /// The joints in `pose`.
    ///
    /// # Safety
    /// Those that are wanted must be initialised there, and not be written for `'a`.
    #[inline(always)]
    pub unsafe fn read<'a>(&self, pose: *const Transform) -> Eight<'a> {
        // SAFETY: every offset is that of a wanted joint.
        Eight::new(|lane| unsafe {
            &*(pose.add(8 * self.group())).byte_add(Self::UNIT * usize::from(self.offsets[lane]))
        })
    }

    /// Hands out each wanted joint, and its transform in `local`.
    #[inline(always)]
    pub fn write<S: Simd>(
        &self,
        simd: S,
        local: &Local<F8<S>>,
        mut write: impl FnMut(usize, Transform),
    ) {
        let (transforms, first) = (Separated::new(simd, local), 8 * self.group());
        each_lane(
            #[inline(always)]
            |lane| {
                if self.lanes >> lane & 1 == 1 {
                    write(first + lane, transforms.get(lane));
                }
            },
        );
    }
}
