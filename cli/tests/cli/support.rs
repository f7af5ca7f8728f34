//! A folder to work in, and the command.

use base64::{Engine, engine::general_purpose::STANDARD};
use boxbone::Transform;
use boxbone::clip::{Clip, OpenOptions};
use boxbone::import::{self, Animation};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde_json::{Value, json};
use std::{env, fs, path::Path, path::PathBuf, process::Command};
use tempfile::TempDir;

/// Three joints with every kind of glTF track, and two morph weights.
pub const WAVE: &str = include_str!("../../../tests/import/files/wave.gltf");

/// A model with no animation.
pub const PROP: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "rock"}]}"#;

/// A chain of three joints, 160 units tall, that sways for 40 frames at 30 Hz.
pub fn sway(degrees: f64) -> String {
    let frames = (0..40).map(|frame| {
        let time = f64::from(frame);
        let turns = (1..=6).map(|channel| degrees * (0.07 * time * f64::from(channel)).sin());
        format!(
            "{} {}\n",
            3.0 * time,
            turns
                .map(|turn| turn.to_string())
                .collect::<Vec<_>>()
                .join(" ")
        )
    });
    format!(
        "HIERARCHY
         ROOT Hips {{ OFFSET 0 10 0 CHANNELS 4 Xposition Zrotation Xrotation Yrotation
         JOINT Spine {{ OFFSET 0 90 0 CHANNELS 2 Zrotation Xrotation
         JOINT Head {{ OFFSET 0 70 0 CHANNELS 1 Yrotation }} }} }}
         MOTION\nFrames: 40\nFrame Time: 0.0333333\n{}",
        frames.collect::<String>()
    )
}

/// A Biovision file at 10 Hz, whose one joint goes through these values of x.
pub fn sliding(xs: &[f64]) -> String {
    let rows = String::from_iter(xs.iter().map(|x| format!("{x}\n")));
    let root = "ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Xposition }";
    format!(
        "HIERARCHY {root} MOTION\nFrames: {}\nFrame Time: 0.1\n{rows}",
        xs.len()
    )
}

/// `WAVE`, with its animation repeated under each name. Each copy has one channel fewer.
pub fn waves(names: &[&str]) -> String {
    let mut json: Value = serde_json::from_str(WAVE).unwrap();
    let copies = names.iter().enumerate().map(|(index, name)| {
        let mut copy = json["animations"][0].clone();
        copy["name"] = (*name).into();
        copy["channels"].as_array_mut().unwrap().drain(..index % 4);
        copy
    });
    json["animations"] = copies.collect();
    json.to_string()
}

/// A glTF file whose animation "move" has one channel, on node 0. With three values for each key,
/// that is a cubic spline.
pub fn gltf(nodes: Value, path: &str, times: &[f32], values: &[f32]) -> String {
    let (shape, width) = if path == "rotation" {
        ("VEC4", 4)
    } else {
        ("VEC3", 3)
    };
    let count = values.len() / width;
    let how = if count == times.len() {
        "LINEAR"
    } else {
        "CUBICSPLINE"
    };
    let bytes = Vec::from_iter(times.iter().chain(values).flat_map(|it| it.to_le_bytes()));
    let uri = format!(
        "data:application/gltf-buffer;base64,{}",
        STANDARD.encode(&bytes)
    );
    let animation = json!({
        "name": "move",
        "samplers": [{"input": 0, "output": 1, "interpolation": how}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
    });
    let accessors = json!([
        {"bufferView": 0, "componentType": 5126, "count": times.len(), "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 4 * times.len(), "componentType": 5126, "count": count, "type": shape},
    ]);
    let file = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "animations": [animation], "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    });
    file.to_string()
}

/// Holds `sway.bvh` and `wave.gltf` from the start.
pub struct Folder(TempDir);

pub struct Output {
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("sway.bvh", sway(25.0));
        folder.write("wave.gltf", WAVE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies in a file from the importers' tests, under its own name.
    pub fn fetch(&self, path: &str) {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/import/files");
        self.write(
            path.rsplit('/').next().unwrap(),
            fs::read(files.join(path)).unwrap(),
        );
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every file below a subfolder, hidden ones too, apart from the records of past runs.
    pub fn list(&self, name: &str) -> Vec<String> {
        let root = self.path(name);
        let entries = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let is_record = |path: &Path| {
            path.parent().unwrap().ends_with(".boxbone")
                && path.extension() == Some("json".as_ref())
        };
        let files = entries.filter(|it| it.file_type().is_file() && !is_record(it.path()));
        let relative = |path: &Path| {
            path.strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        };
        files.map(|entry| relative(entry.path())).collect()
    }

    /// Runs a command line, split at spaces, and checks its exit status.
    #[track_caller]
    pub fn run(&self, status: i32, line: &str) -> Output {
        self.run_words(status, &line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn run_words(&self, status: i32, words: &[&str]) -> Output {
        let output = boxbone().args(words).current_dir(&self.0).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{words:?}\n{out}{err}");
        Output { out, err }
    }

    /// The first clip in a successful command's JSON.
    #[track_caller]
    pub fn first(&self, line: &str) -> Value {
        self.run(0, &format!("{line} --json")).json()["clips"][0].take()
    }

    pub fn clip(&self, name: &str) -> Clip<'static> {
        Clip::open_copy(&self.read(name), &OpenOptions::default()).unwrap()
    }

    /// A file's first animation, with its lengths multiplied.
    pub fn load(&self, name: &str, length_scale: f64) -> Animation {
        let mut options = import::Options::default();
        options.length_scale = length_scale;
        import::load(self.path(name), &options).unwrap().remove(0)
    }
}

impl Output {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn complains(&self, words: &str) -> &Self {
        assert!(self.err.contains(words), "{}\nlacks: {words}", self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.out.contains(words), "{}\nlacks: {words}", self.out);
        self
    }
}

/// The command, behind Cargo's runner when it was built for another processor.
pub fn boxbone() -> Command {
    let prefix = format!("CARGO_TARGET_{}_", env::consts::ARCH.to_uppercase());
    let runner =
        env::vars().find(|(name, _)| name.starts_with(&prefix) && name.ends_with("_RUNNER"));
    let runner = runner.map(|(_, runner)| runner).unwrap_or_default();
    let mut words = runner
        .split_whitespace()
        .chain([env!("CARGO_BIN_EXE_boxbone")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

pub fn decode(clip: &Clip) -> Vec<Transform> {
    let info = clip.info();
    let mut poses = vec![Transform::IDENTITY; info.sample_count * info.joint_count];
    clip.decode_samples(0, info.sample_count, &mut poses)
        .unwrap();
    poses
}

/// Each joint's largest error against `source`, worked out apart from the library's own measure.
/// `shell` is in object space, where the joint is at its smallest but not yet hidden.
pub fn joint_errors(source: &Animation, poses: &[Transform], shell: f64) -> Vec<f64> {
    assert_eq!(poses.len(), source.poses.len());
    let compose = |pose: &[Transform]| {
        let mut object: Vec<DAffine3> = Vec::new();
        for (joint, &parent) in pose.iter().zip(&source.parents) {
            let local = DAffine3::from_scale_rotation_translation(
                Vec3::from(joint.scale).into(),
                DQuat::from_array(joint.rotation.map(f64::from)).normalize(),
                Vec3::from(joint.translation).into(),
            );
            object.push(if parent < 0 {
                local
            } else {
                object[parent as usize] * local
            });
        }
        object
    };
    let mut sizes = vec![(f64::INFINITY, 0.0f64); source.joint_count()];
    for pose in source.poses.chunks(source.joint_count()) {
        for ((least, most), joint) in sizes.iter_mut().zip(compose(pose)) {
            let lengths = DVec3::AXES.map(|axis| joint.transform_vector3(axis).length());
            for length in lengths.into_iter().filter(|&it| it > 0.0) {
                (*least, *most) = (least.min(length), most.max(length));
            }
        }
    }
    let sizes = Vec::from_iter(sizes.iter().map(|(least, most)| least.max(most / 8.0)));
    let mut errors = vec![0.0f64; source.joint_count()];
    for (sample, pose) in poses.chunks(source.joint_count()).enumerate() {
        let pairs = compose(pose).into_iter().zip(compose(source.pose(sample)));
        for ((error, size), (a, b)) in errors.iter_mut().zip(&sizes).zip(pairs) {
            for point in DVec3::AXES.map(|axis| axis * shell / size) {
                *error = error.max(
                    a.transform_point3(point)
                        .distance(b.transform_point3(point)),
                );
            }
        }
    }
    errors
}

pub fn largest_error(source: &Animation, poses: &[Transform], shell: f64) -> f64 {
    joint_errors(source, poses, shell)
        .into_iter()
        .fold(0.0, f64::max)
}

/// Runs Khronos's validator on the `.glb` files in a folder. `BOXBONE_GLTF_VALIDATOR` names the
/// folder of the npm package `gltf-validator`.
pub fn validate_exports(folder: &Path) {
    let package = env::var_os("BOXBONE_GLTF_VALIDATOR").expect("BOXBONE_GLTF_VALIDATOR is not set");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/validate.cjs");
    let output = Command::new("node")
        .arg(script)
        .arg(package)
        .arg(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
