//! Geometry, so that a viewer has something to draw. None of it is a joint.

use super::{decoded::Decoded, glb::Glb};
use glam::{DQuat, DVec3, Vec3};
use serde_json::json;

/// The vertices of `triangles`.
pub const VERTEX_COUNT: usize = 24;

/// An octahedron from the origin to y = 1, widest near its start.
pub fn triangles() -> Vec<[f32; 3]> {
    const WAIST: f32 = 0.1;
    let ring = [[WAIST, 0.0], [0.0, -WAIST], [-WAIST, 0.0], [0.0, WAIST]]
        .map(|[x, z]| [x, 2.0 * WAIST, z]);
    let sides = (0..ring.len()).map(|side| (ring[side], ring[(side + 1) % ring.len()]));
    sides
        .flat_map(|(a, b)| [a, b, [0.0, 1.0, 0.0], b, a, [0.0; 3]])
        .collect()
}

/// Hangs a bone from each parent towards each child, and a short one on each leaf. Joint `i` must
/// be node `i`.
pub fn add(glb: &mut Glb, decoded: &Decoded, positions: usize) {
    if decoded.parents.is_empty() {
        return;
    }
    let mesh = glb.add(
        "meshes",
        json!({"name": "bone", "primitives": [{"attributes": {"POSITION": positions}}]}),
    );
    let mut add_bone = |joint: usize, reach: DVec3| {
        let Some(direction) = reach.try_normalize() else {
            return;
        };
        let rotation = DQuat::from_rotation_arc(DVec3::Y, direction)
            .as_quat()
            .to_array();
        let bone = json!({"mesh": mesh, "rotation": rotation, "scale": vec![reach.length(); 3]});
        let bone = glb.add("nodes", bone);
        glb.add_child(joint, bone);
    };
    let offset = |joint: usize| Vec3::from(decoded.poses[joint].translation).as_dvec3();
    let mut is_leaf = vec![true; decoded.parents.len()];
    for (joint, &parent) in decoded.parents.iter().enumerate() {
        if let Ok(parent) = usize::try_from(parent) {
            is_leaf[parent] = false;
            add_bone(parent, offset(joint));
        }
    }
    for leaf in (0..is_leaf.len()).filter(|&joint| is_leaf[joint]) {
        // A share of the bone before suits a scaled armature, which a fixed length would not.
        let is_hung = decoded.parents[leaf] >= 0 && offset(leaf) != DVec3::ZERO;
        add_bone(
            leaf,
            if is_hung {
                offset(leaf) / 3.0
            } else {
                DVec3::Y * f64::from(decoded.shell_distance)
            },
        );
    }
}
