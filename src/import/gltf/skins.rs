//! Each skin's joints and inverse bind matrices.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, Skin, Whole};
use super::skeleton::Skeleton;
use crate::import::error::Warnings;
use crate::import::take::ExactSkin;
use crate::import::{ImportError, Options, limits, matrix, text};
use glam::{DAffine3, DMat4};

/// Animation does not depend on the matrices, so a fault in them is only a warning.
pub(super) fn read(
    document: &Document,
    buffers: &Buffers,
    skeleton: &Skeleton,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Vec<ExactSkin>, ImportError> {
    let sizes = document
        .skins
        .iter()
        .map(|skin| limits::skin_bytes("", skin.joints.len()));
    limits::RESULT.check(sizes.sum())?;
    let skins = document.skins.iter().enumerate().map(|(index, skin)| {
        let name = skin
            .name
            .as_ref()
            .map(|json| serde_json::from_str::<String>(json.get()));
        let joints = skin
            .joints
            .iter()
            .map(|node| skeleton.joint_of(node.get()) as u32);
        let binds = inverse_binds(document, buffers, skin, options.length_scale);
        ExactSkin {
            name: text::name(&name.and_then(Result::ok).unwrap_or_default()),
            joints: joints.collect(),
            inverse_binds: binds.unwrap_or_else(|error| {
                let cause = || format!("skin {index}: {error}");
                warnings.add(cause, "its inverse bind matrices are left out");
                Vec::new()
            }),
        }
    });
    Ok(skins.collect())
}

fn inverse_binds(
    document: &Document,
    buffers: &Buffers,
    skin: &Skin,
    length_scale: f64,
) -> Result<Vec<DAffine3>, ImportError> {
    let count = skin.joints.len();
    let mut binds = limits::with_room(count)?;
    let Some(index) = &skin.inverse_binds else {
        binds.resize(count, DAffine3::IDENTITY);
        return Ok(binds);
    };
    let index: Whole = serde_json::from_str(index.get())
        .map_err(|_| ImportError::invalid("inverseBindMatrices is not an index"))?;
    let matrices = Accessor::new(document, buffers, index, 16)?;
    if matrices.count < count {
        let message = format!("it has {count} joints, but {} matrices", matrices.count);
        return Err(ImportError::invalid(message));
    }
    for joint in 0..count {
        let bind = DAffine3::from_mat4(DMat4::from_cols_array(&matrices.get(joint)));
        matrix::round(&bind, length_scale)?;
        binds.push(bind);
    }
    Ok(binds)
}
