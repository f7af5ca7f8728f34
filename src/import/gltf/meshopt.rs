//! Buffer views that meshoptimizer has compressed, as `gltfpack -c` writes them.

use super::document::Whole;
use crate::import::ImportError;
use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's object: where the compressed bytes are, and what they hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), expect(dead_code))]
pub(super) struct Stream {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: String,
    filter: Option<String>,
}

impl Stream {
    pub(super) fn parse(json: &RawValue) -> Result<Self, ImportError> {
        serde_json::from_str(json.get())
            .map_err(|_| ImportError::invalid("a member is missing or malformed"))
    }

    pub(super) fn decoded_bytes(&self) -> u64 {
        self.count.wide() * self.byte_stride.wide()
    }

    #[cfg(not(feature = "meshopt"))]
    pub(super) fn decode(&self, _: &[u8]) -> Result<Vec<u8>, ImportError> {
        Err(ImportError::unsupported(
            "this build of Boxbone lacks the feature `meshopt`",
        ))
    }

    /// `decoded_bytes` must be within the limits.
    #[cfg(feature = "meshopt")]
    pub(super) fn decode(&self, packed: &[u8]) -> Result<Vec<u8>, ImportError> {
        let shape = (self.count.get(), self.byte_stride.get());
        let filter = self.filter.as_deref().unwrap_or("NONE");
        super::meshopt_codec::decode(packed, shape, &self.mode, filter)
    }
}
