//! A file's own skeleton, at rest.

use super::contents::Contents;
use super::survey::Survey;
use super::take::{Frame, Time};
use super::{Animation, ImportError, Options, Skin, anatomy, matrix, unit};

/// How far across the skeleton is at the start, in the file's unit. Positions may come from
/// channels, so this is not taken from the rest pose where there is a take.
pub(super) fn size(contents: &Contents) -> f64 {
    let rig = &contents.rig;
    let Ok(mut frame) = rig.rest_frame(1.0) else {
        return 0.0;
    };
    if let Some(take) = contents.takes.first() {
        // A fault in the take is reported when it is sampled.
        let _ = take.curves.player(rig, 1.0)(Time::exactly(take.start), &mut frame);
    }
    unit::size(&frame.pose, &rig.parents)
}

/// As an animation of one sample.
pub(super) fn skeleton(contents: &Contents, options: &Options) -> Result<Animation, ImportError> {
    let (rig, scale) = (&contents.rig, options.length_scale);
    let Frame { pose, scalars, .. } = rig.rest_frame(scale)?;
    let skins = rig.skins.iter().map(|skin| {
        let binds = skin
            .inverse_binds
            .iter()
            .map(|bind| matrix::round(bind, scale));
        Ok(Skin {
            name: skin.name.clone(),
            joints: skin.joints.clone(),
            inverse_binds: binds.collect::<Result<_, ImportError>>()?,
        })
    });
    let mut skeleton = Animation {
        mesh_boxes: rig.carried.boxes(scale),
        scalar_names: rig.scalars.names.clone(),
        stepped_scalars: vec![false; scalars.len()],
        rest_scalars: scalars.clone(),
        scalar_joints: rig.scalars.joints.clone(),
        scalar_spans: rig.scalars.spans.clone(),
        scalars,
        meters_per_unit: rig.meters_per_unit.map(|unit| unit / scale),
        axes: rig.axes,
        skins: skins.collect::<Result<_, ImportError>>()?,
        warnings: contents.warnings.clone(),
        ..Animation::from_skeleton(rig.joint_names.clone(), rig.parents.clone(), pose)
    };
    set_tolerances(&mut skeleton, options, || {
        unit::likely(size(contents), unit::CENTIMETER, scale)
    });
    Ok(skeleton)
}

/// Sets the precision and the shell. `likely_unit` stands for a unit that is not stated.
pub(super) fn set_tolerances(
    animation: &mut Animation,
    options: &Options,
    likely_unit: impl FnOnce() -> f64,
) {
    let meters = animation.meters_per_unit.unwrap_or_else(likely_unit);
    animation.precision = unit::tolerance(options.precision.unwrap_or(unit::PRECISION / meters));
    animation.object_shell = unit::tolerance(options.object_shell.unwrap_or(unit::SHELL / meters));
}

/// For each joint, whether it is part of the character, and no camera, control or exporter's node.
/// Those are the skinned joints; or else the bones; or else what moves from the hips down.
pub(super) fn body(contents: &Contents, own: &Animation) -> Vec<bool> {
    if let Some(skinned) = anatomy::skinned(own) {
        return skinned;
    }
    let bones = &contents.rig.bones;
    if bones.contains(&true) {
        return bones.clone();
    }
    let mut body = anatomy::body(own);
    let Survey { turns, slides, .. } = contents.survey();
    let moves = |&joint: &usize| body[joint] && (turns[joint] || slides[joint]);
    if let Some(top) = (0..body.len()).find(moves) {
        body[..top].fill(false);
    }
    body
}
