//! What a channel drives.

use super::document::{self, Document, Whole};
use crate::import::{ImportError, error::quoted};
use serde::Deserialize;

const POINTER: &str = "KHR_animation_pointer";
pub(super) const LIGHTS: &str = "KHR_lights_punctual";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Rotation(usize),
    Translation(usize),
    Scale(usize),
    /// A node's morph weights, or with a pointer perhaps only one of them.
    Weights(usize, Option<usize>),
    Number(Number),
}

/// Any other number or vector on a node, a camera or a light.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Number {
    pub owner: Owner,
    /// A JSON pointer from that, such as `/perspective/yfov`.
    pub path: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Node(usize),
    Camera(usize),
    Light(usize),
}

impl Target {
    /// The node whose transform this is a part of.
    pub(super) fn moved_node(&self) -> Option<usize> {
        match *self {
            Self::Rotation(node) | Self::Translation(node) | Self::Scale(node) => Some(node),
            Self::Weights(..) | Self::Number(_) => None,
        }
    }
}

/// The JSON pointer of a target that has one.
pub(super) fn pointer(target: &document::Target) -> Option<String> {
    #[derive(Deserialize)]
    struct Pointer {
        pointer: String,
    }
    let json = target.extensions.by_name().remove(POINTER);
    let pointer = serde_json::from_str::<Pointer>(json.filter(|_| target.path == "pointer")?.get());
    Some(pointer.ok()?.pointer)
}

/// What a channel drives, or else why it is of no use.
pub(super) fn find(
    document: &Document,
    target: &document::Target,
) -> Result<Result<Target, String>, ImportError> {
    let pointer = pointer(target);
    let unknown = || {
        let what = quoted(pointer.as_ref().unwrap_or(&target.path));
        Ok(Err(format!(
            "drives {what}, which is not on a node, a camera or a light"
        )))
    };
    let number = |owner, path: &str| {
        Ok(Ok(Target::Number(Number {
            owner,
            path: format!("/{path}"),
        })))
    };
    let within = |array: &str| split(pointer.as_deref()?, array);
    if let Some((camera, path)) = within("/cameras/") {
        return number(Owner::Camera(camera.get()), path);
    }
    if let Some((light, path)) = within(&format!("/extensions/{LIGHTS}/lights/")) {
        return number(Owner::Light(light.get()), path);
    }
    let (index, path) = match (within("/nodes/"), &pointer, target.node) {
        (Some(found), ..) => found,
        (None, Some(_), _) => return unknown(),
        (None, None, Some(node)) => (node, target.path.as_str()),
        (None, None, None) => return Ok(Err("has no node".to_owned())),
    };
    let (node, weight) = (
        index.get(),
        path.strip_prefix("weights/").and_then(|it| it.parse().ok()),
    );
    let is_own =
        pointer.is_some() && (path.starts_with("extras/") || path.starts_with("extensions/"));
    let found = match path {
        "rotation" => Target::Rotation(node),
        "translation" => Target::Translation(node),
        "scale" => Target::Scale(node),
        _ if path == "weights" || weight.is_some() => Target::Weights(node, weight),
        _ if is_own && node < document.nodes.len() => return number(Owner::Node(node), path),
        _ => {
            return Ok(Err(format!(
                "drives {}, which is no number of a node",
                quoted(path)
            )));
        }
    };
    let has_mesh = document.nodes.find(index, "node")?.mesh.is_some();
    if matches!(found, Target::Weights(..)) && !has_mesh {
        return Ok(Err(format!(
            "drives the weights of node {node}, which has no mesh"
        )));
    }
    Ok(Ok(found))
}

/// `/nodes/3/rotation` as 3 and `rotation`, for the array `/nodes/`.
fn split<'a>(pointer: &'a str, array: &str) -> Option<(Whole, &'a str)> {
    let (index, path) = pointer.strip_prefix(array)?.split_once('/')?;
    Some((f64::from(index.parse::<u32>().ok()?).try_into().ok()?, path))
}
