//! Which required extensions can be passed over.

use super::document::{BufferView, Document};
use crate::import::{ImportError, error::quoted};

const EXT_MESHOPT: &str = "EXT_meshopt_compression";
const KHR_MESHOPT: &str = "KHR_meshopt_compression";

/// Extensions, and families of them, that change only how things look.
const HARMLESS_PREFIXES: [&str; 14] = [
    "EXT_lights_",
    "EXT_mesh_",
    "EXT_texture_",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_techniques_webgl",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_packing_",
    "MSFT_texture_",
];

/// Refuses a required extension unless it is known to leave animation alone.
pub(super) fn check_required(document: &Document) -> Result<(), ImportError> {
    let matters = |name: &&String| {
        // These two matter only in a view that an animation reads.
        ![EXT_MESHOPT, KHR_MESHOPT].contains(&name.as_str())
            && !HARMLESS_PREFIXES
                .iter()
                .any(|prefix| name.starts_with(prefix))
    };
    let found = document.extensions_required.iter().find(matters);
    found.map_or(Ok(()), |name| Err(unsupported(name)))
}

/// Refuses a compressed view, unless the extension is optional and so has plain data beside it.
pub(super) fn check_view(document: &Document, view: &BufferView) -> Result<(), ImportError> {
    let used = [
        (EXT_MESHOPT, view.extensions.ext_meshopt),
        (KHR_MESHOPT, view.extensions.khr_meshopt),
    ];
    for (name, extension) in used {
        if extension.is_some()
            && document
                .extensions_required
                .iter()
                .any(|other| other == name)
        {
            return Err(unsupported(name));
        }
    }
    Ok(())
}

fn unsupported(name: &str) -> ImportError {
    let name = quoted(name);
    ImportError::unsupported(format!("the required extension {name} is not supported"))
}
