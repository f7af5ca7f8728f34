//! The original and the decoded skeleton, drawn over each other.

use crate::subject::Subject;
use crate::summary::Summary;
use anyhow::Result;
use boxbone::Transform;
use boxbone::clip::{Axes, Clip, ScaleComposition};
use glam::{DAffine3, DQuat, DVec2, DVec3, Mat3, Vec3, Vec3Swizzles};

/// The side of a view, and the part of it that the skeleton fills, in the picture's own units.
const SIDE: f64 = 300.0;
const FILLED: f64 = 260.0;
/// The magnified error is at most this share of the skeleton, which keeps its shape readable.
const MAGNIFIED: f64 = 0.05;

/// Draws the sample with the largest error. The clip must have joints.
pub fn draw(summary: &Summary, clip: &Clip, subject: &Subject) -> Result<String> {
    let (animation, sample) = (subject.animation, summary.fidelity.at_samples.sample);
    let mut decoded = vec![Transform::IDENTITY; animation.joint_count()];
    clip.decode_sample(sample, &mut decoded)?;
    subject.complete(sample as f64, &mut decoded)?;
    let upright = animation.axes.unwrap_or(Axes::Y_UP).matrix_to(Axes::Y_UP);
    let upright = Mat3::from_cols_array_2d(&upright).as_dmat3();
    let place = |pose: &[Transform]| {
        let joints = positions(pose, &animation.parents, summary.info.scale_composition);
        Vec::from_iter(joints.into_iter().map(|joint| upright * joint))
    };
    let (original, decoded) = (place(animation.pose(sample)), place(&decoded));

    let (low, high) = bounds(&[&original[..], &decoded].concat());
    let size = (high - low)
        .max_element()
        .max(summary.info.shell_distance.into());
    let view = View {
        centre: low.midpoint(high),
        zoom: FILLED / size,
        parents: &animation.parents,
        original: &original,
        worst: summary.fidelity.at_samples.joint,
    };
    let factor = magnification(MAGNIFIED * size / summary.fidelity.at_samples.max_error);
    let magnified = original
        .iter()
        .zip(&decoded)
        .map(|(from, to)| from.lerp(*to, factor));
    Ok(format!(
        "<div class=\"views\">\n{}{}{}</div>\n<p class=\"note\">The original is wide and blue, and \
         the decoded skeleton thin and orange. The ring marks the joint with the largest error.</p>\n",
        view.figure("front", DVec3::xy, &decoded),
        view.figure("side", DVec3::zy, &decoded),
        view.figure(
            &format!("front, with the error × {factor}"),
            DVec3::xy,
            &magnified.collect::<Vec<_>>()
        ),
    ))
}

/// The largest of 1, 2, 5, 10, 20 and so on that is within `most`.
fn magnification(most: f64) -> f64 {
    let steps = (0..6).flat_map(|power| [1, 2, 5].map(|digit| f64::from(digit * 10u32.pow(power))));
    steps.rev().find(|&step| step <= most).unwrap_or(1.0)
}

struct View<'a> {
    centre: DVec3,
    zoom: f64,
    parents: &'a [i32],
    original: &'a [DVec3],
    worst: usize,
}

impl View<'_> {
    fn figure(&self, caption: &str, flatten: fn(DVec3) -> DVec2, decoded: &[DVec3]) -> String {
        let project = |point: DVec3| {
            flatten(point - self.centre) * DVec2::new(self.zoom, -self.zoom) + SIDE / 2.0
        };
        // A root is a line of no length, which round caps draw as a dot.
        let bones = |joints: &[DVec3]| -> String {
            let bones = joints.iter().zip(self.parents).map(|(&joint, &parent)| {
                let start = usize::try_from(parent).map_or(joint, |parent| joints[parent]);
                let (from, to) = (project(start), project(joint));
                format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y)
            });
            bones.collect()
        };
        let DVec2 { x, y } = project(self.original[self.worst]);
        format!(
            "<figure><svg role=\"img\" aria-label=\"{caption}\" viewBox=\"0 0 {SIDE} {SIDE}\">\n\
             <path class=\"original\" d=\"{}\"/>\n<path class=\"decoded\" d=\"{}\"/>\n\
             <circle class=\"worst\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"8\"/>\n\
             </svg><figcaption>{caption}</figcaption></figure>\n",
            bones(self.original),
            bones(decoded),
        )
    }
}

/// Where each joint is. Parents must come before their children.
fn positions(pose: &[Transform], parents: &[i32], composition: ScaleComposition) -> Vec<DVec3> {
    let mut objects: Vec<DAffine3> = Vec::with_capacity(pose.len());
    let mut apart: Vec<(DQuat, DVec3)> = Vec::new();
    for (local, &parent) in pose.iter().zip(parents) {
        let mut rotation = DQuat::from_array(local.rotation.map(f64::from)).normalize();
        let [mut scale, translation] =
            [local.scale, local.translation].map(|v| Vec3::from(v).as_dvec3());
        let parent = usize::try_from(parent).ok();
        let above = parent.map_or(DAffine3::IDENTITY, |parent| objects[parent]);
        if composition != ScaleComposition::Separate {
            objects.push(
                above * DAffine3::from_scale_rotation_translation(scale, rotation, translation),
            );
            continue;
        }
        if let Some((turned, scaled)) = parent.map(|parent| apart[parent]) {
            (rotation, scale) = (turned * rotation, scaled * scale);
        }
        apart.push((rotation, scale));
        let position = above.transform_point3(translation);
        objects.push(DAffine3::from_scale_rotation_translation(
            scale, rotation, position,
        ));
    }
    objects.iter().map(|joint| joint.translation).collect()
}

/// The smallest and the largest corner of the box around some points.
fn bounds(points: &[DVec3]) -> (DVec3, DVec3) {
    let corner = |pick| points.iter().copied().reduce(pick).unwrap_or_default();
    (
        corner(DVec3::min as fn(DVec3, DVec3) -> DVec3),
        corner(DVec3::max),
    )
}
