//! The parts of a glTF document that animation needs.
//!
//! Materials and images are skipped unread, and meshes are parsed later, so a fault in them refuses
//! nothing.

use crate::Error;
use crate::import::{ImportError, error::quoted, limits, text};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, collections::BTreeMap, fmt, marker::PhantomData, ops::Deref};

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
    /// Parsed only where a joint carries them, or an animation names their morph weights.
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
    #[serde(default)]
    pub extensions: Extensions,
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
    pub weights: Option<Box<List<f32>>>,
    /// Parsed with the mesh.
    pub skin: Option<Box<RawValue>>,
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Skin {
    pub joints: List<Whole>,
    /// These two are parsed later, so that a fault in them costs only a warning.
    pub name: Option<Box<RawValue>>,
    #[serde(rename = "inverseBindMatrices")]
    pub inverse_binds: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: List<Channel>,
    pub samplers: List<Sampler>,
    pub extras: Option<Box<RawValue>>,
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: Target,
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<Whole>,
    pub path: String,
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
    #[serde(default)]
    pub extensions: Extensions,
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
    /// Parsed only for vertices whose data is in a form that is not read.
    pub min: Option<Box<RawValue>>,
    pub max: Option<Box<RawValue>>,
    #[serde(default)]
    pub extensions: Extensions,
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
    pub extensions: Extensions,
}

/// An object's extensions, which are parsed only when animation uses the object.
#[derive(Default, Deserialize)]
pub(super) struct Extensions(Option<Box<RawValue>>);

impl Extensions {
    /// Each one's JSON. Anything but an object counts as none.
    pub(super) fn by_name(&self) -> BTreeMap<String, &RawValue> {
        let parsed = self.0.as_ref().map(|json| serde_json::from_str(json.get()));
        parsed.and_then(Result::ok).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Option<Uri<'a>>,
    pub byte_length: Whole,
    #[serde(default)]
    pub extensions: Extensions,
}

/// Borrowed where it can be, because it may hold a whole buffer.
#[derive(Deserialize)]
pub(super) struct Uri<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a> Document<'a> {
    pub(super) fn parse(json: &'a str) -> Result<Self, ImportError> {
        let document: Self = serde_json::from_str(json).map_err(|error| {
            // A glTF 1.0 file fails here, as it has objects where 2.0 has arrays. Its version is
            // the more useful thing to report.
            #[derive(Deserialize)]
            struct OnlyAsset {
                asset: Asset,
            }
            let only = serde_json::from_str::<OnlyAsset>(json).ok();
            only.and_then(|only| only.asset.check().err())
                .unwrap_or_else(|| describe(&error, json))
        })?;
        document.check_lists()?;
        let not_gltf = || ImportError::unsupported("this JSON is not glTF: it has no \"asset\"");
        document.asset.as_ref().ok_or_else(not_gltf)?.check()?;
        Ok(document)
    }

    fn check_lists(&self) -> Result<(), ImportError> {
        self.extensions_required.check("extensionsRequired")?;
        self.nodes.check("nodes")?;
        self.skins.check("skins")?;
        self.meshes.check("meshes")?;
        self.animations.check("animations")?;
        self.accessors.check("accessors")?;
        self.buffer_views.check("bufferViews")?;
        self.buffers.check("buffers")?;
        for node in self.nodes.iter() {
            node.children.check("a node's children")?;
            node.weights
                .iter()
                .try_for_each(|weights| weights.check("a node's weights"))?;
        }
        for skin in self.skins.iter() {
            skin.joints.check("a skin's joints")?;
        }
        for animation in self.animations.iter() {
            animation.channels.check("an animation's channels")?;
            animation.samplers.check("an animation's samplers")?;
        }
        Ok(())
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

/// Gives a fault in the JSON the line and column that an editor shows.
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

    let cause = &cause[..cause.floor_char_boundary(LONGEST)];
    let language = if error.is_data() { "glTF" } else { "JSON" };
    let in_line = |byte: &&u8| !b"\r\n".contains(byte);
    let column = 1 + before.iter().rev().take_while(in_line).count();
    ImportError::invalid(format!("not valid {language} at column {column}: {cause}"))
        .at_line(text::last_line(before))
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

/// An array that keeps no more than the limit on entries.
///
/// serde's errors carry only text, so an array that cannot be kept parses without an error, and
/// reads as empty. Whoever parses a `List` must then call [`Self::check`].
pub(super) enum List<T> {
    Kept(Box<[T]>),
    /// It has this many entries.
    TooLong(u64),
    OutOfMemory,
}

impl<T> List<T> {
    /// Fails if the entries were not kept. `name` is what the array is called.
    pub(super) fn check(&self, name: &str) -> Result<(), ImportError> {
        match *self {
            Self::Kept(_) => Ok(()),
            Self::TooLong(count) => Err(limits::ARRAY_ENTRIES.exceeded(count).about(name)),
            Self::OutOfMemory => Err(Error::OutOfMemory.into()),
        }
    }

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
        Self::Kept(Box::default())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Kept(entries) => entries,
            _ => &[],
        }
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
            let is_full = list.len() == limits::MAX_ARRAY_ENTRIES;
            if is_full || list.try_reserve(1).is_err() {
                let mut count = list.len() as u64 + 1;
                while entries.next_element::<IgnoredAny>()?.is_some() {
                    count += 1;
                }
                return Ok(if is_full {
                    List::TooLong(count)
                } else {
                    List::OutOfMemory
                });
            }
            list.push(entry);
        }
        Ok(List::Kept(list.into()))
    }
}
