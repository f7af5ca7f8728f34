//! The rotations of an override in object space.
//!
//! Let `B` be a joint's rotation in object space before the layer, `L` the layer's, and `w` its
//! weight. The joint gets `R = mix(E·B, L, w)`, where `E = Rₚ · mix(Bₚ, Lₚ, min(w, wₚ))⁻¹` is how
//! much further its parent has turned than its own weight accounts for. So where the weight is
//! even, or grows down a chain, each joint goes just its share of the way. Where the weight falls,
//! a joint is carried by its parent too, and one with no weight keeps its local rotation.
//!
//! Until the weight falls, `E` is the identity, and a joint need not wait for its parent's result.

use super::layer::Layer;
use super::scratch::InObjectSpace;
use super::seating::{Link, Seating};
use crate::Transform;
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::Quat;
use crate::memory::Output;

const ABOVE_A_ROOT: InObjectSpace = InObjectSpace {
    base: Transform::IDENTITY.rotation,
    wanted: Transform::IDENTITY.rotation,
    result: Transform::IDENTITY.rotation,
    weight: 0.0,
    is_carried: 0,
};

/// Sets the rotations that have weight, and leaves them to be normalised. `aim` is the layer's
/// pose.
#[inline(never)]
pub(super) fn turn(
    seating: &Seating,
    groups: &mut [Group],
    layer: &Layer,
    aim: &[Group],
    room: &mut Output<InObjectSpace>,
) {
    let objects = room.fill(std::iter::repeat(ABOVE_A_ROOT));
    let above = |objects: &[InObjectSpace], link: &Link| {
        usize::try_from(link.parent).map_or(ABOVE_A_ROOT, |parent| objects[parent])
    };
    let seat = |link: &Link| (usize::from(link.seat) / 8, usize::from(link.seat) % 8);
    // In three short loops, more joints are under way at once.
    for link in seating.links() {
        let (above, (group, lane)) = (above(objects, link), seat(link));
        let own = &mut objects[usize::from(link.joint)];
        own.base = (Quat(above.base) * groups[group].rotation_of(lane)).0;
        own.wanted = (Quat(above.wanted) * aim[group].rotation_of(lane)).0;
    }
    for link in seating.links() {
        let (above, (group, lane), joint) =
            (above(objects, link), seat(link), usize::from(link.joint));
        let (own, weight) = (
            &mut objects[joint],
            layer.weight * layer.mask.map_or(1.0, |mask| mask[joint].max(0.0)),
        );
        let is_carried = weight != 1.0 && (weight < above.weight || above.is_carried != 0);
        let (base, wanted) = (Quat(own.base), Quat(own.wanted));
        let result = if weight == 0.0 {
            Quat(above.result) * groups[group].rotation_of(lane)
        } else if weight == 1.0 {
            wanted
        } else if is_carried {
            let shared = toward(
                Quat(above.base),
                Quat(above.wanted),
                weight.min(above.weight),
            );
            toward(
                Quat(above.result) * shared.conjugate() * base,
                wanted,
                weight,
            )
        } else {
            toward(base, wanted, weight)
        };
        (own.result, own.weight, own.is_carried) = (result.0, weight, is_carried.into());
    }
    for link in seating.links() {
        let (own, (group, lane)) = (&objects[usize::from(link.joint)], seat(link));
        if own.weight > 0.0 {
            groups[group].set_rotation(
                lane,
                Quat(above(objects, link).result).conjugate() * Quat(own.result),
            );
        }
    }
}

#[inline(always)]
fn toward(from: Quat<f32>, to: Quat<f32>, weight: f32) -> Quat<f32> {
    from.mix(1.0 - weight, to, weight).normalized()
}
