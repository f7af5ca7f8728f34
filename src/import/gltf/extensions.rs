//! Required extensions. One refuses a file only where it is on something that animation reads.

use super::document::{Document, Extensions};
use crate::import::ImportError;
use crate::import::error::{Warnings, quoted};
use std::collections::BTreeSet;

/// Extensions, and families of them, that are read or are known to leave keys alone.
const KNOWN_PREFIXES: [&str; 30] = [
    "ADOBE_materials_",
    "CESIUM_",
    "EXT_instance_features",
    "EXT_lights_",
    "EXT_mesh_",
    "EXT_meshopt_compression",
    "EXT_structural_metadata",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_physics_",
    "KHR_techniques_webgl",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_audio_",
    "MSFT_lod",
    "MSFT_packing_",
    "MSFT_texture_",
    "NV_materials_",
    "OMI_",
    "VRM",
];

pub(super) struct Required<'a>(BTreeSet<&'a str>);

fn is_known(name: &str) -> bool {
    KNOWN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl<'a> Required<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self(
            document
                .extensions_required
                .iter()
                .map(String::as_str)
                .collect(),
        )
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Refuses an object whose meaning depends on an unknown extension.
    pub(super) fn check(&self, extensions: &Extensions) -> Result<(), ImportError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut names = extensions.by_name().into_keys();
        let unknown = names.find(|name| self.has(name) && !is_known(name));
        unknown.map_or(Ok(()), |name| {
            let message = format!("the required extension {} is not supported", quoted(&name));
            Err(ImportError::unsupported(message))
        })
    }

    pub(super) fn warn(&self, warnings: &mut Warnings) {
        for name in self.0.iter().filter(|name| !is_known(name)) {
            let cause = || format!("the required extension {} is unknown", quoted(name));
            warnings.add(cause, "no animation data uses it, so it is passed over");
        }
    }
}
