//! The rotations of an override in object space.
//!
//! Let `B` be a joint's rotation in object space before the layer, `L` the layer's, and `w` its
//! weight. The joint gets `R = mix(E·B, L, w)`, where `E = Rₚ · mix(Bₚ, Lₚ, min(w, wₚ))⁻¹` is how
//! much further its parent has turned than its own weight accounts for. So where the weight is
//! even, or grows down a chain, each joint goes just its share of the way. Where the weight falls,
//! a joint is carried by its parent too, and one with no weight keeps its local rotation.

use super::layer::Layer;
use super::plan::Plan;
use super::scratch::Rotations;
use crate::Transform;
use crate::clip::algebra::Quat;
use crate::clip::group::Group;
use crate::memory::Output;

/// `B`, `L` and `R` above a root.
const ORIGIN: Rotations = [Transform::IDENTITY.rotation; 3];

/// Sets the rotations that have weight, and leaves them to be normalised. `aim` is the layer's
/// pose.
#[inline(never)]
pub(super) fn turn(
    plan: &Plan,
    groups: &mut [Group],
    layer: &Layer,
    aim: &[Group],
    room: &mut Output<Rotations>,
) {
    let objects = room.fill(std::iter::repeat(ORIGIN));
    let weight_of =
        |joint: usize| layer.weight * layer.mask.map_or(1.0, |mask| mask[joint].max(0.0));
    for link in plan.links() {
        let (joint, parent) = (usize::from(link.joint), usize::try_from(link.parent).ok());
        let at = usize::from(link.seat);
        let [base_above, layer_above, result_above] =
            parent.map_or(ORIGIN, |it| objects[it]).map(Quat);
        let (group, lane, weight) = (&mut groups[at / 8], at % 8, weight_of(joint));
        let local = group.rotation_of(lane);
        let base = base_above * local;
        let wanted = layer_above * aim[at / 8].rotation_of(lane);
        let result = if weight == 0.0 {
            result_above * local
        } else if weight == 1.0 {
            wanted
        } else {
            let shared = weight.min(parent.map_or(0.0, weight_of));
            let carried = result_above * toward(base_above, layer_above, shared).conjugate();
            toward(carried * base, wanted, weight)
        };
        if weight > 0.0 {
            group.set_rotation(lane, result_above.conjugate() * result);
        }
        objects[joint] = [base.0, wanted.0, result.0];
    }
}

#[inline(always)]
fn toward(from: Quat<f32>, to: Quat<f32>, weight: f32) -> Quat<f32> {
    from.mix(1.0 - weight, to, weight).normalized()
}
