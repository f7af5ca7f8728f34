//! Splitting a mirror into rotation and scale as the skeleton does.
//!
//! Negating two axes of a scale and turning half round the third leaves a matrix as it is. But
//! blending the two forms takes those axes through zero.

use crate::Transform;

/// The axis to turn half round, which gives `scale` the signs of `rest`, if one does.
pub(super) fn axis(scale: [f32; 3], rest: [f32; 3]) -> Option<usize> {
    let differs = [0, 1, 2].map(|axis| scale[axis] * rest[axis] < 0.0);
    let count = differs.iter().filter(|&&differs| differs).count();
    differs
        .iter()
        .position(|&differs| !differs)
        .filter(|_| count == 2)
}

/// The same matrix, with the other two axes of its scale negated.
pub(super) fn turn(local: &mut Transform, axis: usize) {
    let (q, [next, last]) = (local.rotation, [(axis + 1) % 3, (axis + 2) % 3]);
    // The rotation times the unit quaternion of that axis.
    (local.rotation[axis], local.rotation[3]) = (q[3], -q[axis]);
    (local.rotation[next], local.rotation[last]) = (q[last], -q[next]);
    (local.scale[next], local.scale[last]) = (-local.scale[next], -local.scale[last]);
}
