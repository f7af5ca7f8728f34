//! Small files, a builder for more, and checks.

use base64::{Engine, engine::general_purpose::STANDARD};
use boxbone::clip::{self, Clip, OpenOptions, Rounding};
use boxbone::import::{Animation, ImportError, Options, load_bytes};
use boxbone::{Error, Transform};
use glam::{DAffine3, Mat4, Quat, Vec3};
use serde_json::{Value, json};
use std::alloc::{GlobalAlloc, Layout, System};
use std::{cell::Cell, fs, path::Path, path::PathBuf};

/// Three joints with 6, 3 and 6 channels. Its frames are on lines 24 to 26.
pub const ARM: &str = include_str!("files/arm.bvh");
/// A matrix, a skin, every interpolation, a sparse and a normalised accessor, and morph weights.
pub const WAVE: &str = include_str!("files/wave.gltf");

pub type Imported = Result<Vec<Animation>, ImportError>;

pub fn read(file: impl AsRef<[u8]>) -> Imported {
    load_bytes(file.as_ref(), None, &Options::default())
}

pub fn read_with(file: impl AsRef<[u8]>, change: impl FnOnce(&mut Options)) -> Imported {
    let mut options = Options::default();
    change(&mut options);
    load_bytes(file.as_ref(), None, &options)
}

pub fn skeleton_of(file: impl AsRef<[u8]>) -> Animation {
    only(read_with(file, |options| options.skeleton_only = true))
}

pub fn read_onto(file: impl AsRef<[u8]>, skeleton: &Animation) -> Imported {
    read_with(file, |options| {
        options.skeleton = Some(skeleton.clone().into())
    })
}

/// `skeleton`, with what the file adds to it.
pub fn united(skeleton: &Animation, file: impl AsRef<[u8]>) -> Animation {
    only(read_with(file, |options| {
        (options.skeleton, options.skeleton_only) = (Some(skeleton.clone().into()), true);
    }))
}

pub fn read_at(file: impl AsRef<[u8]>, rate: f64) -> Imported {
    read_with(file, |options| options.sample_rate = Some(rate))
}

/// A file of `files/cases`, each of which has one irregularity or one awkward set of keys.
pub fn case(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/import/files/cases");
    fs::read(folder.join(name)).unwrap()
}

/// With the defaults.
pub fn compress(animation: &Animation) -> Clip<'static> {
    let compressed = clip::compress(&animation.raw_clip(), &animation.compress_options());
    Clip::open_copy(&compressed.unwrap().bytes, &OpenOptions::default()).unwrap()
}

pub fn play(clip: &Clip, time: f64) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; clip.info().joint_count];
    clip.decode(time, Rounding::Interpolate, &mut pose).unwrap();
    pose
}

/// Each joint in object space.
pub fn objects(pose: &[Transform], parents: &[i32]) -> Vec<DAffine3> {
    let mut objects: Vec<DAffine3> = Vec::new();
    for (local, &parent) in pose.iter().zip(parents) {
        let [scale, translation] = [local.scale, local.translation].map(|it| Vec3::from(it).into());
        let rotation = Quat::from_array(local.rotation).as_dquat().normalize();
        let above = usize::try_from(parent).map_or(DAffine3::IDENTITY, |parent| objects[parent]);
        objects
            .push(above * DAffine3::from_scale_rotation_translation(scale, rotation, translation));
    }
    objects
}

/// 998 times from 0 to `end`, none but the ends on a frame.
pub fn times_to(end: f64) -> impl Iterator<Item = f64> {
    (0..=997).map(move |step| f64::from(step) / 997.0 * end)
}

/// A joint's x at each sample.
pub fn track(animation: &Animation, joint: usize) -> Vec<f32> {
    let samples = 0..animation.sample_count;
    samples
        .map(|sample| animation.pose(sample)[joint].translation[0])
        .collect()
}

#[track_caller]
pub fn only(imported: Imported) -> Animation {
    let [animation] = imported.unwrap().try_into().unwrap();
    animation
}

#[track_caller]
pub fn assert_refused(imported: Imported, kind: Error, words: &str) {
    let error = imported.map(|animations| animations.len()).unwrap_err();
    assert!(error.to_string().contains(words), "{error}\nlacks: {words}");
    assert_eq!(error.kind(), kind, "{error}");
}

/// The animation has one warning for each of `words`, in order.
#[track_caller]
pub fn assert_warns(animation: &Animation, words: &[&str]) {
    let found = &animation.warnings;
    let fits = found
        .iter()
        .zip(words)
        .all(|(it, words)| it.contains(words));
    assert!(
        fits && found.len() == words.len(),
        "{found:?}\nis not {words:?}"
    );
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert_within(found, expected, 1e-6);
}

pub fn object_matrix(animation: &Animation, sample: usize, joint: usize) -> Mat4 {
    glam::DMat4::from(objects(animation.pose(sample), &animation.parents)[joint]).as_mat4()
}

pub fn position(animation: &Animation, sample: usize, joint: usize) -> [f32; 3] {
    object_matrix(animation, sample, joint)
        .w_axis
        .truncate()
        .into()
}

pub fn joint(animation: &Animation, name: &str) -> usize {
    let found = animation.joint_names.iter().position(|it| it == name);
    found.unwrap_or_else(|| panic!("{name} is not in {:?}", animation.joint_names))
}

/// Where a joint is in the last sample.
pub fn ends_at(animation: &Animation, name: &str) -> [f32; 3] {
    position(
        animation,
        animation.sample_count - 1,
        joint(animation, name),
    )
}

#[track_caller]
pub fn assert_within<const N: usize>(found: [f32; N], expected: [f32; N], most: f32) {
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() < most);
    assert!(is_near, "{found:?} is not {expected:?}");
}

pub fn about_z(degrees: f32) -> [f32; 4] {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sine, cosine]
}

/// A Biovision file at 10 Hz.
pub fn bvh(roots: &str, frames: &[&str]) -> String {
    let (count, rows) = (frames.len(), frames.join("\n"));
    format!("HIERARCHY\n{roots}\nMOTION\nFrames: {count}\nFrame Time: 0.1\n{rows}\n")
}

/// A Biovision file at 10 Hz, whose one joint goes through these values of x.
pub fn sliding_through(xs: &[i32]) -> String {
    let rows = Vec::from_iter(xs.iter().map(i32::to_string));
    let root = "ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Xposition }";
    bvh(root, &Vec::from_iter(rows.iter().map(String::as_str)))
}

/// An empty folder of this test's own.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("import")
        .join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

pub fn push(array: &mut Value, entry: Value) -> usize {
    let array = array.as_array_mut().unwrap();
    array.push(entry);
    array.len() - 1
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "nodes": nodes,
            "animations": [], "accessors": [], "bufferViews": [],
        });
        Self {
            json,
            data: Vec::new(),
        }
        .next_animation()
    }

    /// One node that moves along x, which equals the time at each key.
    pub fn sliding(times: &[f32]) -> Self {
        Self::new(json!([{}])).slide(0, times)
    }

    pub fn wave() -> Self {
        Self::parse(WAVE.as_bytes())
    }

    /// The floats of an accessor that fills its view.
    pub fn accessor(&self, index: usize) -> Vec<f32> {
        let whole = |value: &Value| value.as_u64().unwrap_or(0) as usize;
        let view = &self.json["bufferViews"][whole(&self.json["accessors"][index]["bufferView"])];
        let bytes = &self.data[whole(&view["byteOffset"])..][..whole(&view["byteLength"])];
        let words = bytes.as_chunks().0.iter();
        words.copied().map(f32::from_le_bytes).collect()
    }

    /// The buffer must be embedded.
    pub fn parse(text: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(text).unwrap();
        let (_, data) = json["buffers"][0]["uri"]
            .as_str()
            .unwrap()
            .split_once(',')
            .unwrap();
        let data = STANDARD.decode(data).unwrap();
        Self { json, data }
    }

    pub fn next_animation(mut self) -> Self {
        push(
            &mut self.json["animations"],
            json!({"channels": [], "samplers": []}),
        );
        self
    }

    pub fn slide(self, node: usize, times: &[f32]) -> Self {
        let values: Vec<f32> = times.iter().flat_map(|&time| [time, 0.0, 0.0]).collect();
        self.channel(node, "translation", "LINEAR", times, &values)
    }

    /// Adds a channel to the last animation: an accessor of times, then one of values.
    pub fn channel(
        mut self,
        node: usize,
        path: &str,
        how: &str,
        times: &[f32],
        values: &[f32],
    ) -> Self {
        let input = self.floats(times, "SCALAR", 1);
        let output = match path {
            "rotation" => self.floats(values, "VEC4", 4),
            "weights" => self.floats(values, "SCALAR", 1),
            _ => self.floats(values, "VEC3", 3),
        };
        let animation = self.json["animations"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap();
        let sampler = json!({"input": input, "output": output, "interpolation": how});
        let sampler = push(&mut animation["samplers"], sampler);
        let channel = json!({"sampler": sampler, "target": {"node": node, "path": path}});
        push(&mut animation["channels"], channel);
        self
    }

    /// Adds a channel that drives a JSON pointer, whose value has `width` parts.
    #[cfg(feature = "fbx")]
    pub fn pointer(mut self, pointer: &str, width: usize, times: &[f32], values: &[f32]) -> Self {
        self = self.channel(0, "weights", "LINEAR", times, values);
        let accessor = self.json["accessors"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap();
        accessor["type"] = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1].into();
        accessor["count"] = (values.len() / width).into();
        let animation = self.json["animations"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap();
        animation["channels"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap()["target"] = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        self
    }

    /// Gives the file one skin.
    pub fn skin(mut self, joints: &[usize], inverse_binds: &[Mat4]) -> Self {
        let floats = Vec::from_iter(inverse_binds.iter().flat_map(Mat4::to_cols_array));
        let matrices = self.floats(&floats, "MAT4", 16);
        self.with(
            "/skins",
            json!([{"joints": joints, "inverseBindMatrices": matrices}]),
        )
    }

    pub fn floats(&mut self, values: &[f32], shape: &str, width: usize) -> usize {
        let view = self.view(
            &values
                .iter()
                .flat_map(|v| v.to_le_bytes())
                .collect::<Vec<_>>(),
        );
        let count = values.len() / width;
        let accessor =
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape});
        push(&mut self.json["accessors"], accessor)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        push(&mut self.json["bufferViews"], view)
    }

    /// Sets the member or entry that a JSON pointer names.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(parent).unwrap() {
            Value::Array(entries) => entries[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        self
    }

    /// The text, with the buffer at `uri`.
    pub fn naming(&self, uri: Option<&str>) -> String {
        let buffers = json!([{"uri": uri, "byteLength": self.data.len()}]);
        self.clone().with("/buffers", buffers).json.to_string()
    }

    pub fn text(&self) -> String {
        let data = STANDARD.encode(&self.data);
        self.naming(Some(&format!("data:application/gltf-buffer;base64,{data}")))
    }

    pub fn binary(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], mut data: Vec<u8>, padding| {
            data.resize(data.len().next_multiple_of(4), padding);
            [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
        };
        let json = chunk(b"JSON", self.naming(None).into(), b' ');
        let data = chunk(b"BIN\0", self.data.clone(), 0);
        let length = (12 + json.len() + data.len()) as u32;
        [b"glTF\x02\0\0\0", &length.to_le_bytes()[..], &json, &data].concat()
    }
}

/// Runs `call`, and also returns the largest block that it asked for.
pub fn largest_allocation<T>(call: impl FnOnce() -> T) -> (T, usize) {
    LARGEST.set(0);
    (call(), LARGEST.get())
}

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watching;

#[global_allocator]
static ALLOCATOR: Watching = Watching;

// SAFETY: every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(block, layout) }
    }
}
