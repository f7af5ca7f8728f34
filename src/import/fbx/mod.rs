//! FBX, binary and text. The `ufbx` crate parses the file and evaluates its curves.

mod curves;
mod helpers;
mod inherit;
mod layers;
mod meshes;
mod nodes;
mod player;
mod rig;
mod scalars;
mod track;
mod wiring;

use super::contents::Contents;
use super::error::{Warnings, quoted};
use super::{ImportError, Options, limits};
use crate::Error;
use std::sync::Arc;
use ufbx::{ErrorType, WarningType};

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Contents, ImportError> {
    let mut warnings = Warnings::default();
    let scene = parse(bytes, true).or_else(|error| {
        let scene = parse(bytes, false)?;
        // Before version 6000, a skin is part of its mesh.
        let outcome = match scene.metadata.version {
            ..6000 => "the error bound does not cover them, and their skins are left out",
            _ => "the error bound does not cover them",
        };
        warnings.add(|| format!("its meshes cannot be read: {error}"), outcome);
        Ok::<_, ImportError>(scene)
    })?;
    if scene.metadata.ascii && has_open_block(bytes) {
        return Err(cut_off());
    }
    limits::ARRAY_ENTRIES
        .check(scene.elements.len() as u64)
        .map_err(|error| error.about("its objects"))?;
    note_irregularities(&scene, &mut warnings);
    let wiring = Arc::new(wiring::Wiring::new(&scene, &mut warnings));
    let is_animated = wiring.all().next().is_some() && !scene.anim_stacks.is_empty();
    let mixes = scene
        .anim_stacks
        .iter()
        .map(|stack| layers::Mix::new(&scene, stack, wiring.clone()));
    let mixes = mixes.collect::<Result<Vec<_>, _>>()?;
    let keys = curves::keys(&scene, &mixes)?;
    let (mut rig, parts) = rig::read(&scene, wiring, &mixes, &keys, options, &mut warnings)?;
    meshes::read(&scene, &parts, &mut rig, &mut warnings);
    note_aimed_joints(&scene, &parts, &mut warnings);
    // The parser's own warning on this also covers paths and other text that is never used.
    let names = rig.joint_names.iter().chain(&rig.scalars.names);
    for name in names.filter(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        let cause = || format!("the name {} is not UTF-8", quoted(name));
        warnings.add(cause, "its other bytes are replaced");
    }
    if !is_animated && !options.skeleton_only {
        let message = "the file holds no animation of a node, a blend shape, a camera or a light";
        return Err(ImportError::new(Error::NoAnimation, message));
    }
    let takes = curves::takes(scene, parts, mixes, keys)?;
    Ok(Contents::new(rig, takes, warnings.sentences()))
}

fn cut_off() -> ImportError {
    ImportError::invalid("the FBX file is cut off")
}

/// The parser takes the end of the text for the end of every block, and so would pass over the
/// curves that a cut file has lost.
fn has_open_block(text: &[u8]) -> bool {
    let (mut depth, mut skipping_to) = (0, None);
    for &byte in text {
        match (skipping_to, byte) {
            (Some(end), _) if byte == end => skipping_to = None,
            (None, b'"') => skipping_to = Some(b'"'),
            (None, b';') => skipping_to = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}

/// No other file is opened, and embedded media are skipped.
fn parse(bytes: &[u8], with_geometry: bool) -> Result<ufbx::SceneRoot, ImportError> {
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: limits::MAX_RESULT_BYTES,
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: !with_geometry,
        skip_skin_vertices: true,
        skip_mesh_parts: true,
        ignore_embedded: true,
        node_depth_limit: limits::MAX_DEPTH as u32,
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| {
        let over = |limit: usize, what| {
            let message = format!("it is over the limit of {limit} {what}");
            ImportError::new(Error::LimitExceeded, message)
        };
        match error.type_ {
            ErrorType::OutOfMemory => Error::OutOfMemory.into(),
            ErrorType::MemoryLimit => over(limits::MAX_RESULT_BYTES, "bytes of parsed FBX"),
            ErrorType::NodeDepthLimit => over(limits::MAX_DEPTH, "levels of nested joints"),
            ErrorType::UnsupportedVersion => {
                ImportError::unsupported("this version of FBX is not supported")
            }
            ErrorType::TruncatedFile => cut_off(),
            _ => ImportError::invalid(format!(
                "the FBX file is damaged or cut off: {}",
                quoted(&error.description)
            )),
        }
    })
}

/// What the parser mended or passed over, apart from geometry.
fn note_irregularities(scene: &ufbx::Scene, warnings: &mut Warnings) {
    for warning in scene.metadata.warnings.iter() {
        let matters = matches!(
            warning.type_,
            WarningType::UnsupportedVersion
                | WarningType::BadElementConnectedToRoot
                | WarningType::DuplicateObjectId
        );
        if matters {
            let cause = || format!("the file is irregular: {}", quoted(&warning.description));
            warnings.add(cause, "it is read as well as it can be");
        }
    }
    for cache in scene.cache_deformers.iter() {
        let cause = || {
            format!(
                "the vertex cache {} moves a mesh",
                quoted(&cache.element.name)
            )
        };
        warnings.add(
            cause,
            "only joints and scalar tracks are read, so it is left out",
        );
    }
    for constraint in scene
        .constraints
        .iter()
        .filter(|it| it.active && it.node.is_some())
    {
        let cause = || {
            format!(
                "constraint {} is not evaluated",
                quoted(&constraint.element.name)
            )
        };
        warnings.add(
            cause,
            "bake it into keys when exporting, unless that was done",
        );
    }
}

/// A camera or a light can be aimed at another node, in place of being turned by keys.
fn note_aimed_joints(scene: &ufbx::Scene, parts: &rig::Parts, warnings: &mut Warnings) {
    for node in parts.nodes.iter().map(|part| &scene.nodes[part.index]) {
        let mut connections = node.element.connections_dst.iter();
        if connections.any(|it| &*it.dst_prop == "LookAtProperty") {
            let cause = || {
                format!(
                    "node {} is aimed at a target",
                    quoted(&nodes::name_of(node))
                )
            };
            warnings.add(cause, "it has only the rotation of its own keys");
        }
    }
}
