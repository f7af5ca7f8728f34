//! A decoded clip as glTF nodes, skins and one animation.

use super::{bones, decoded::Decoded, glb::Glb};
use anyhow::{Result, ensure};
use boxbone::Stepped;
use serde_json::{Value, json};
use std::ops::Range;

/// Each track of a joint: its name in glTF, its stepped bit, and its place among the ten floats.
const TRACKS: [(&str, Stepped, Range<usize>); 3] = [
    ("rotation", Stepped::ROTATION, 0..4),
    ("translation", Stepped::TRANSLATION, 4..7),
    ("scale", Stepped::SCALE, 7..10),
];

struct Scene<'a> {
    decoded: &'a Decoded,
    glb: Glb,
    times: usize,
    roots: Vec<usize>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

pub fn build(decoded: &Decoded) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let times = glb.add_times(&key_times(decoded)?);
    let positions = glb.add_positions(&bones::triangles());
    let mut scene = Scene {
        decoded,
        glb,
        times,
        roots: Vec::new(),
        channels: Vec::new(),
        samplers: Vec::new(),
    };
    scene.add_joints();
    scene.add_skins();
    scene.add_scalars(positions);
    bones::add(&mut scene.glb, decoded, positions);

    let Scene {
        mut glb,
        roots,
        channels,
        samplers,
        ..
    } = scene;
    glb.add("scenes", json!({"nodes": roots}));
    glb.add(
        "animations",
        json!({"name": decoded.name, "channels": channels, "samplers": samplers}),
    );
    glb.finish()
}

/// Rounded up. Readers take a key that is a little late as it is, but blend past an early one.
fn key_times(decoded: &Decoded) -> Result<Vec<f32>> {
    let times = (0..decoded.sample_count).map(|sample| {
        let exact = sample as f64 / decoded.sample_rate;
        let nearest = exact as f32;
        if f64::from(nearest) < exact {
            nearest.next_up()
        } else {
            nearest
        }
    });
    let times: Vec<f32> = times.collect();
    ensure!(
        times.is_sorted_by(|a, b| a < b),
        "it has more samples than glTF's times can tell apart"
    );
    Ok(times)
}

impl Scene<'_> {
    /// Joint `i` becomes node `i`. A track that does not move is only in its node.
    fn add_joints(&mut self) {
        let decoded = self.decoded;
        for (joint, name) in decoded.joint_names.iter().enumerate() {
            let mut node = json!({"name": name});
            for (path, stepped, floats) in TRACKS {
                let samples = decoded.poses[joint..].iter().step_by(decoded.parents.len());
                let width = floats.len();
                let values = samples.flat_map(|sample| {
                    sample.to_array().into_iter().skip(floats.start).take(width)
                });
                let values: Vec<f32> = values.collect();
                node[path] = values[..width].into();
                // The first track always gets a channel, so that a still clip keeps its length.
                if self.channels.is_empty()
                    || values.chunks(width).any(|value| value != &values[..width])
                {
                    let output = self.glb.add_keys(&values, width);
                    self.add_channel(
                        joint,
                        path,
                        decoded.stepped[joint].contains(stepped),
                        output,
                    );
                }
            }
            self.glb.add("nodes", node);
        }
    }

    /// Links the joints. Each root gets a skin of its own, since a skin needs a common root.
    fn add_skins(&mut self) {
        let mut children = vec![Vec::new(); self.decoded.parents.len()];
        for (joint, &parent) in self.decoded.parents.iter().enumerate() {
            match usize::try_from(parent) {
                Ok(parent) => {
                    self.glb.add_child(parent, joint);
                    children[parent].push(joint);
                }
                Err(_) => self.roots.push(joint),
            }
        }
        for &root in &self.roots {
            let (mut joints, mut pending) = (Vec::new(), vec![root]);
            while let Some(joint) = pending.pop() {
                joints.push(joint);
                pending.extend(children[joint].iter().rev());
            }
            self.glb.add("skins", json!({"joints": joints}));
        }
    }

    /// Each run of tracks named `node/...` becomes the morph weights of a small mesh.
    fn add_scalars(&mut self, positions: usize) {
        let decoded = self.decoded;
        let count = decoded.scalar_names.len();
        if count == 0 {
            return;
        }
        let unmoved = self.glb.add_positions(&[[0.0; 3]; bones::VERTEX_COUNT]);
        let split = |track: usize| {
            let name = &decoded.scalar_names[track];
            name.split_once('/').unwrap_or(("scalars", name))
        };
        let group = |track: usize| (split(track).0, decoded.stepped_scalars[track]);
        for tracks in Vec::from_iter(0..count).chunk_by(|&a, &b| group(a) == group(b)) {
            let (name, is_stepped) = group(tracks[0]);
            let targets = vec![json!({"POSITION": unmoved}); tracks.len()];
            let mesh = json!({
                "primitives": [{"attributes": {"POSITION": positions}, "targets": targets}],
                "extras": {"targetNames": Value::from_iter(tracks.iter().map(|&track| split(track).1))},
            });
            let mesh = self.glb.add("meshes", mesh);
            let node =
                json!({"name": name, "mesh": mesh, "scale": vec![decoded.shell_distance; 3]});
            let node = self.glb.add("nodes", node);
            self.roots.push(node);
            let weights = decoded
                .scalars
                .chunks(count)
                .flat_map(|row| &row[tracks[0]..][..tracks.len()]);
            let output = self.glb.add_keys(&weights.copied().collect::<Vec<_>>(), 1);
            self.add_channel(node, "weights", is_stepped, output);
        }
    }

    fn add_channel(&mut self, node: usize, path: &str, is_stepped: bool, output: usize) {
        let interpolation = if is_stepped { "STEP" } else { "LINEAR" };
        self.channels
            .push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
        self.samplers
            .push(json!({"input": self.times, "output": output, "interpolation": interpolation}));
    }
}
