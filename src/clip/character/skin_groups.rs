//! Which evaluated joint gives each skinning matrix, laid out for lanes.

use super::skins::{Skin, Skins};
use crate::clip::forest::Forest;
use crate::clip::lanes::eight::MatrixRows;
use crate::clip::math::matrix::Matrix;
use crate::{Buffer, Error, Transform};

/// Eight of a skin's matrices. The last one fills the lanes that are left.
#[derive(Clone, Copy, Debug)]
pub(super) struct SkinGroup {
    /// From the mesh to the space of each of `joints`.
    pub inverse_binds: MatrixRows,
    /// Evaluated joints, or none for matrices that stay put in object space.
    pub joints: Option<[u16; 8]>,
    /// Each one's place in the skin, in rising order.
    pub slots: [u16; 8],
    /// The lanes that are not such repeats.
    pub count: u8,
}

/// The nearest evaluated joint at or above a joint, and where that joint rests in its space.
#[derive(Clone, Copy)]
struct Carrier {
    joint: Option<usize>,
    offset: Matrix,
}

/// A joint that is not evaluated follows its nearest ancestor that is, as it lies in the rest pose.
pub(super) fn group_skins(
    skins: &Skins,
    forest: Forest,
    rest_pose: &[Transform],
    is_evaluated: impl Fn(usize) -> bool,
) -> Result<Buffer<SkinGroup>, Error> {
    let allocator = skins.allocator();
    let origin = Carrier {
        joint: None,
        offset: Matrix::IDENTITY,
    };
    let mut carriers = Buffer::filled(allocator, rest_pose.len(), origin)?;
    forest.for_each(|joint| {
        let above = forest
            .parent(joint)
            .map_or(origin, |parent| carriers[parent]);
        carriers[joint] = match is_evaluated(joint) {
            true => Carrier {
                joint: Some(joint),
                ..origin
            },
            false => Carrier {
                offset: above.offset.times(&Matrix::from(&rest_pose[joint])),
                ..above
            },
        };
    });
    let has_rest_pose = rest_pose.iter().any(|rest| *rest != Transform::IDENTITY);
    let mut binds = Buffer::filled(allocator, rest_pose.len(), None)?;
    let mut slots = Buffer::new(allocator);
    for Skin {
        joints,
        inverse_binds,
        ..
    } in skins.iter()
    {
        let members = joints.iter().map(|&it| it as usize).zip(inverse_binds);
        members
            .clone()
            .for_each(|(joint, bind)| binds[joint] = Some(bind));
        for (joint, bind) in members.clone() {
            let carrier = &carriers[joint];
            let bind = match carrier.joint.and_then(|above| binds[above]) {
                _ if is_evaluated(joint) => *bind,
                // Without a rest pose, only the inverse binds say where the joints lie.
                Some(carriers_bind) if !has_rest_pose => *carriers_bind,
                _ => carrier.offset.times(bind),
            };
            slots.push((slots.len(), carrier.joint, bind))?;
        }
        members.for_each(|(joint, _)| binds[joint] = None);
    }
    slots.sort_unstable_by_key(|&(slot, joint, _)| (joint.is_none(), slot));
    let (carried, fixed) = slots.split_at(slots.partition_point(|slot| slot.1.is_some()));
    let groups = carried.chunks(8).chain(fixed.chunks(8)).map(|members| {
        let eight: [_; 8] = std::array::from_fn(|lane| members[lane.min(members.len() - 1)]);
        SkinGroup {
            inverse_binds: MatrixRows(std::array::from_fn(|float| {
                eight.map(|(.., bind)| bind.to_columns().as_flattened()[float])
            })),
            joints: (eight[0].1)
                .map(|first| eight.map(|(_, joint, _)| joint.unwrap_or(first) as u16)),
            slots: eight.map(|(slot, ..)| slot as u16),
            count: members.len() as u8,
        }
    });
    Buffer::collect(allocator, groups)
}
