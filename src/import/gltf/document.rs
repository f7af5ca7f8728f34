//! The parts of a glTF document that animation needs.
//!
//! Materials, images and geometry are skipped unread, so a fault in them does not matter.

use crate::Error;
use crate::import::{ImportError, error::quoted, limits, text};
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt, marker::PhantomData, ops::Deref};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
pub(super) struct Document<'a> {
    asset: Option<Asset>,
    #[serde(default)]
    pub extensions_required: List<String>,
    #[serde(default)]
    pub nodes: List<Node>,
    #[serde(default)]
    pub skins: List<Skin>,
    /// Parsed only where an animation names their morph weights.
    #[serde(default, borrow)]
    pub meshes: List<&'a RawValue>,
    #[serde(default)]
    pub animations: List<Animation>,
    #[serde(default)]
    pub accessors: List<Accessor>,
    #[serde(default)]
    pub buffer_views: List<BufferView>,
    #[serde(default, borrow)]
    pub buffers: List<Buffer<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    name: Option<String>,
    #[serde(default)]
    pub children: List<Whole>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub rotation: Option<Box<[f64; 4]>>,
    pub translation: Option<Box<[f64; 3]>>,
    pub scale: Option<Box<[f64; 3]>>,
    pub mesh: Option<Whole>,
    pub weights: Option<List<f32>>,
}

#[derive(Deserialize)]
pub(super) struct Skin {
    pub joints: List<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: List<Channel>,
    pub samplers: List<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<Whole>,
    pub path: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub ext_meshopt: Option<IgnoredAny>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub khr_meshopt: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Option<Uri<'a>>,
    pub byte_length: Whole,
}

/// Borrowed where it can be, because it may hold a whole buffer.
#[derive(Deserialize)]
pub(super) struct Uri<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a> Document<'a> {
    pub(super) fn parse(json: &'a str) -> Result<Self, ImportError> {
        check_list_lengths(json)?;
        let document: Self = serde_json::from_str(json).map_err(|error| {
            // Version 1 has objects where version 2 has arrays. Say so, and not that.
            #[derive(Deserialize)]
            struct OnlyAsset {
                asset: Asset,
            }
            let error = describe(&error, json);
            let only =
                (error.kind() == Error::InvalidFile).then(|| serde_json::from_str(json).ok());
            only.flatten()
                .and_then(|only: OnlyAsset| only.asset.check().err())
                .unwrap_or(error)
        })?;
        let not_gltf = || ImportError::unsupported("this JSON is not glTF: it has no \"asset\"");
        document.asset.as_ref().ok_or_else(not_gltf)?.check()?;
        Ok(document)
    }
}

impl Asset {
    fn check(&self) -> Result<(), ImportError> {
        let needed = self
            .min_version
            .as_ref()
            .filter(|version| *version != "2.0");
        if needed.is_some() || self.version.split('.').next() != Some("2") {
            let version = quoted(needed.unwrap_or(&self.version));
            let message = format!("the file needs glTF version {version}; only 2.0 is read");
            return Err(ImportError::unsupported(message));
        }
        Ok(())
    }
}

impl Node {
    pub(super) fn name(&self, index: usize) -> String {
        let name = self.name.as_deref().filter(|name| !name.is_empty());
        name.map_or_else(|| format!("node_{index}"), text::name)
    }
}

/// Skipping entries is far cheaper than building them, so a huge document is counted first.
fn check_list_lengths(json: &str) -> Result<(), ImportError> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Skipped {
        nodes: List<IgnoredAny>,
        skins: List<IgnoredAny>,
        animations: List<IgnoredAny>,
        accessors: List<IgnoredAny>,
        buffer_views: List<IgnoredAny>,
    }
    // A list past the limit has at least this many commas.
    if json
        .matches(',')
        .nth(limits::MAX_ARRAY_ENTRIES - 1)
        .is_none()
    {
        return Ok(());
    }
    match serde_json::from_str::<Skipped>(json).map_err(|error| describe(&error, json)) {
        Err(error) if error.kind() == Error::LimitExceeded => Err(error),
        // The full parse explains other faults better.
        _ => Ok(()),
    }
}

fn describe(error: &serde_json::Error, json: &str) -> ImportError {
    /// A longer cause quotes a long string from the file.
    const LONGEST: usize = 200;
    let full = error.to_string();
    let cause = full
        .rsplit_once(" at line ")
        .map_or(full.as_str(), |(cause, _)| cause);
    // The parser counts only LF as a line end.
    let lines_before = json
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let before = &json.as_bytes()[..offset.min(json.len())];

    // A `List` can only hand its own errors to the parser as text.
    let own = [too_long(), Error::OutOfMemory.into()]
        .into_iter()
        .find(|own| own.to_string() == cause);
    let cause = &cause[..cause.floor_char_boundary(LONGEST)];
    let kind = if error.is_data() { "glTF" } else { "JSON" };
    own.unwrap_or_else(|| {
        let in_line = |byte: &&u8| !b"\r\n".contains(byte);
        let column = 1 + before.iter().rev().take_while(in_line).count();
        ImportError::invalid(format!("not valid {kind} at column {column}: {cause}"))
    })
    .at_line(text::last_line(before))
}

fn too_long() -> ImportError {
    limits::ARRAY_ENTRIES.exceeded(limits::MAX_ARRAY_ENTRIES as u64 + 1)
}

/// An index, a count or an offset. The specification lets it be written as `3.0` too.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(u32);

impl Whole {
    pub(super) fn get(self) -> usize {
        self.0 as usize
    }

    pub(super) fn wide(self) -> u64 {
        self.0.into()
    }
}

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if f64::from(value as u32) != value {
            return Err(format!(
                "{value:?} is not a whole number from 0 to {}",
                u32::MAX
            ));
        }
        Ok(Self(value as u32))
    }
}

/// An array that stops at the limit on entries.
pub(super) struct List<T>(Box<[T]>);

impl<T> List<T> {
    /// The entry that another part of the file refers to. `kind` is what an entry is called.
    pub(super) fn find(&self, index: Whole, kind: &str) -> Result<&T, ImportError> {
        let (index, count) = (index.get(), self.len());
        let missing = || format!("{kind} {index} does not exist; there are {count}");
        self.get(index)
            .ok_or_else(|| ImportError::invalid(missing()))
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<List<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(entry) = entries.next_element()? {
            if list.len() == limits::MAX_ARRAY_ENTRIES {
                return Err(de::Error::custom(too_long()));
            }
            list.try_reserve(1)
                .map_err(|_| de::Error::custom(Error::OutOfMemory))?;
            list.push(entry);
        }
        Ok(List(list.into()))
    }
}
