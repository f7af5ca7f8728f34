//! Finding the characters that want the same outputs, and giving each a lane.

use super::abreast::{Abreast, Skinner};
use super::scratch::{CROWD, ObjectRoom};
use super::seating::Seating;
use super::spread::Spread;
use super::targets::{MatrixLayout, ObjectTargets};
use crate::clip::lanes::eight::MatrixRows;
use crate::clip::lanes::group::Group;
use crate::clip::lanes::group_set::GroupSet;
use crate::memory::Output;
use crate::simd::Backend;

/// Fewer characters than this take less time one by one than in eight lanes.
pub(super) const FEWEST_ABREAST: usize = 6;

/// The local poses of up to eight characters, one after another. Its calls take each output that
/// they write out of its targets.
pub(super) struct Batch<'a> {
    pub seating: &'a Seating,
    pub backend: Backend,
    pub poses: &'a [Group],
    pub scaled: GroupSet,
}

/// The character in each lane. The first stands in for those that are missing.
struct Lanes {
    characters: [usize; CROWD],
    count: usize,
}

impl Lanes {
    /// The characters that `belong`, if they are enough.
    #[inline(always)]
    fn of(targets: &[ObjectTargets], belongs: impl Fn(&ObjectTargets) -> bool) -> Option<Self> {
        let first = targets.iter().position(&belongs)?;
        let mut lanes = Self {
            characters: [first; CROWD],
            count: 0,
        };
        for character in (first..targets.len()).filter(|&it| belongs(&targets[it])) {
            lanes.characters[lanes.count] = character;
            lanes.count += 1;
        }
        (lanes.count >= FEWEST_ABREAST).then_some(lanes)
    }

    /// Takes one `output` of `len` elements from each character. The other lanes write to `spare`.
    /// Without one, all must want it, and the lanes that are left write to the first's.
    #[inline(always)]
    fn spread<'a, 'b: 'a, T: Copy + 'b>(
        &self,
        targets: &mut [ObjectTargets<'b>],
        (spare, len): (Option<Output<'a, T>>, usize),
        output: impl Fn(&mut ObjectTargets<'b>) -> Option<Output<'b, T>>,
    ) -> Option<Spread<'a, T>> {
        let mut rooms = (0..)
            .zip(&self.characters[..self.count])
            .filter_map(|(lane, &it)| Some((lane, output(&mut targets[it])?)));
        let (lane, room) = rooms.next()?;
        let mut spread = match spare {
            Some(spare) => {
                let mut spread = Spread::new(spare, len);
                spread.set(lane, room);
                spread
            }
            None => Spread::new(room, len),
        };
        rooms.for_each(|(lane, room)| spread.set(lane, room));
        Some(spread)
    }
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn pose(&self, character: usize) -> &'a [Group] {
        let groups = self.seating.rosters().len();
        &self.poses[character * groups..][..groups]
    }

    #[inline(always)]
    fn abreast(&self, lanes: &Lanes, first: usize) -> Abreast<'a> {
        Abreast {
            seating: self.seating,
            backend: self.backend,
            poses: lanes
                .characters
                .map(|character| self.pose(first + character)),
            scaled: self.scaled,
        }
    }

    #[inline]
    pub fn write_transforms(&self, targets: &mut [ObjectTargets], room: &mut ObjectRoom) {
        let Some(lanes) = Lanes::of(targets, |one| one.transforms.is_some()) else {
            return;
        };
        let len = self.seating.joint_count();
        if let Some(transforms) = lanes.spread(targets, (None, len), |one| one.transforms.take()) {
            let slots = room.rows.afresh(self.seating.slot_count());
            self.abreast(&lanes, 0).write_transforms(&transforms, slots);
        }
    }

    /// Serves those who are skinned as the first of `targets` is, which is character `first`.
    #[inline]
    pub fn write_matrices(
        &self,
        targets: &mut [ObjectTargets],
        first: usize,
        room: &mut ObjectRoom,
    ) {
        let Some(style @ Style::Wanted(skinning)) = targets.first().map(Style::of) else {
            return;
        };
        let Some(lanes) = Lanes::of(targets, |one| Style::of(one) == style) else {
            return;
        };
        let (joints, skinned) = (self.seating.joint_count(), self.seating.skin_order().len());
        let (layout, has_world) = skinning.unwrap_or_default();
        let worlds = has_world.then(|| worlds(targets, &lanes));
        let matrices = lanes.spread(targets, (room.matrices.part(0, joints), joints), |one| {
            one.matrices.take()
        });
        let floats = lanes.spread(targets, (None, skinned * layout.floats()), |one| {
            Some(one.skinning.take()?.1)
        });
        let skinner = floats.map(|floats| Skinner {
            floats,
            layout,
            worlds: worlds.as_ref(),
        });
        let slots = room.rows.afresh(self.seating.slot_count());
        self.abreast(&lanes, first)
            .write_matrices(&matrices, &skinner, slots);
    }
}

/// What characters must agree on to have their matrices made together.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    NoMatrices,
    /// If they are skinned, the layout and whether they have a world.
    Wanted(Option<(MatrixLayout, bool)>),
}

impl Style {
    #[inline(always)]
    fn of(targets: &ObjectTargets) -> Self {
        match (&targets.skinning, &targets.matrices) {
            (Some((layout, _)), _) => Self::Wanted(Some((*layout, targets.world.is_some()))),
            (None, Some(_)) => Self::Wanted(None),
            (None, None) => Self::NoMatrices,
        }
    }
}

fn worlds(targets: &[ObjectTargets], lanes: &Lanes) -> MatrixRows {
    let mut worlds = MatrixRows::default();
    for (lane, &character) in lanes.characters.iter().enumerate() {
        let columns = targets[character]
            .world
            .map(|world| world.to_columns())
            .unwrap_or_default();
        for (row, &float) in worlds.0.iter_mut().zip(columns.as_flattened()) {
            row[lane] = float;
        }
    }
    worlds
}
