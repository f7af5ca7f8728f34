//! Decoded clips of one skeleton as glTF nodes, skins and animations.

use super::{bones, decoded::Decoded, glb::Glb};
use anyhow::{Result, ensure};
use boxbone::Stepped;
use serde_json::{Value, json};
use std::{collections::HashMap, ops::Range};

/// Each track of a joint: its name in glTF, its stepped bit, and its place among the ten floats.
const TRACKS: [(&str, Stepped, Range<usize>); 3] = [
    ("rotation", Stepped::ROTATION, 0..4),
    ("translation", Stepped::TRANSLATION, 4..7),
    ("scale", Stepped::SCALE, 7..10),
];

struct Scene<'a> {
    /// The clip whose first sample the nodes hold.
    first: &'a Decoded,
    glb: Glb,
    positions: usize,
    roots: Vec<usize>,
    /// The node of each run of scalar tracks, by its first track and its names.
    morphed: HashMap<(usize, &'a [String]), usize>,
    /// These four are of the animation that is being added.
    times: Vec<f32>,
    times_accessor: usize,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

/// There must be at least one clip.
pub fn build(clips: &[Decoded]) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let mut scene = Scene {
        first: &clips[0],
        positions: glb.add_positions(&bones::triangles()),
        glb,
        roots: Vec::new(),
        morphed: HashMap::new(),
        times: Vec::new(),
        times_accessor: 0,
        channels: Vec::new(),
        samplers: Vec::new(),
    };
    scene.add_joints();
    scene.add_skins();
    clips
        .iter()
        .try_for_each(|clip| scene.add_animation(clip))?;
    bones::add(&mut scene.glb, scene.first, scene.positions);
    scene.glb.add("scenes", json!({"nodes": scene.roots}));
    scene.glb.finish()
}

/// A scalar track's node and morph target.
fn split(name: &str) -> (&str, &str) {
    name.split_once('/').unwrap_or(("scalars", name))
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

impl<'a> Scene<'a> {
    /// Joint `i` becomes node `i`.
    fn add_joints(&mut self) {
        for (name, transform) in self.first.joint_names.iter().zip(&self.first.poses) {
            let mut node = json!({"name": name});
            for (path, _, floats) in TRACKS {
                node[path] = transform.to_array()[floats].into();
            }
            self.glb.add("nodes", node);
        }
    }

    fn add_animation(&mut self, decoded: &'a Decoded) -> Result<()> {
        self.times = key_times(decoded)?;
        self.times_accessor = self.glb.add_times(&self.times);
        self.add_tracks(decoded);
        self.add_scalars(decoded);
        let animation = json!({
            "name": decoded.name,
            "channels": std::mem::take(&mut self.channels),
            "samplers": std::mem::take(&mut self.samplers),
            // Keys alone cannot tell a slow rate from sparse poses.
            "extras": {"boxbone_sample_rate": decoded.sample_rate},
        });
        self.glb.add("animations", animation);
        Ok(())
    }

    /// A track that stays at its node's value gets no channel.
    fn add_tracks(&mut self, decoded: &Decoded) {
        for joint in 0..decoded.parents.len() {
            for (path, stepped, floats) in TRACKS {
                let samples = decoded.poses[joint..].iter().step_by(decoded.parents.len());
                let width = floats.len();
                let values = samples.flat_map(|sample| {
                    sample.to_array().into_iter().skip(floats.start).take(width)
                });
                let values: Vec<f32> = values.collect();
                let of_node = &self.first.poses[joint].to_array()[floats];
                // The first track always gets a channel, so that a still clip keeps its length.
                if self.channels.is_empty() || values.chunks(width).any(|value| value != of_node) {
                    let held = |at: usize, _| {
                        decoded.held[at * decoded.parents.len() + joint].contains(stepped)
                    };
                    let is_stepped = decoded.stepped[joint].contains(stepped);
                    let (input, values) = self.keys(values, is_stepped, held);
                    let output = self.glb.add_keys(&values, width);
                    self.add_channel(joint, path, is_stepped, [input, output]);
                }
            }
        }
    }

    /// Links the joints. Each root gets a skin of its own, since a skin needs a common root.
    fn add_skins(&mut self) {
        let mut children = vec![Vec::new(); self.first.parents.len()];
        for (joint, &parent) in self.first.parents.iter().enumerate() {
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
    fn add_scalars(&mut self, decoded: &'a Decoded) {
        let (names, count) = (&decoded.scalar_names, decoded.scalar_names.len());
        let group = |track: usize| (split(&names[track]).0, decoded.stepped_scalars[track]);
        for tracks in Vec::from_iter(0..count).chunk_by(|&a, &b| group(a) == group(b)) {
            let node = self.morphed_node(tracks[0], &names[tracks[0]..][..tracks.len()]);
            let weights = decoded
                .scalars
                .chunks(count)
                .flat_map(|row| &row[tracks[0]..][..tracks.len()]);
            let held =
                |sample: usize, part: usize| decoded.held_scalars[sample * count + tracks[part]];
            let is_stepped = group(tracks[0]).1;
            let (input, weights) = self.keys(weights.copied().collect(), is_stepped, held);
            let output = self.glb.add_keys(&weights, 1);
            self.add_channel(node, "weights", is_stepped, [input, output]);
        }
    }

    /// Clips with the same run of tracks share its node.
    fn morphed_node(&mut self, first_track: usize, names: &'a [String]) -> usize {
        *self.morphed.entry((first_track, names)).or_insert_with(|| {
            let unmoved = self.glb.add_positions(&[[0.0; 3]; bones::VERTEX_COUNT]);
            let targets = vec![json!({"POSITION": unmoved}); names.len()];
            let mesh = json!({
                "primitives": [{"attributes": {"POSITION": self.positions}, "targets": targets}],
                "extras": {"targetNames": Value::from_iter(names.iter().map(|name| split(name).1))},
            });
            let (name, mesh) = (split(&names[0]).0, self.glb.add("meshes", mesh));
            let node =
                json!({"name": name, "mesh": mesh, "scale": vec![self.first.shell_distance; 3]});
            let node = self.glb.add("nodes", node);
            self.roots.push(node);
            node
        })
    }

    /// The accessor of a channel's times, and its values. `is_held` takes a sample and a part of its
    /// value. A cut gets one more key, just before the sample that it jumps to.
    fn keys(
        &mut self,
        values: Vec<f32>,
        is_stepped: bool,
        is_held: impl Fn(usize, usize) -> bool,
    ) -> (usize, Vec<f32>) {
        let (width, last) = (values.len() / self.times.len(), self.times.len() - 1);
        let is_cut = |sample: usize| sample < last && (0..width).any(|part| is_held(sample, part));
        if is_stepped || !(0..last).any(is_cut) {
            return (self.times_accessor, values);
        }
        let (mut times, mut keys) = (Vec::new(), Vec::new());
        for (sample, (&time, value)) in self.times.iter().zip(values.chunks(width)).enumerate() {
            times.push(time);
            keys.extend_from_slice(value);
            if is_cut(sample) && self.times[sample + 1].next_down() > time {
                times.push(self.times[sample + 1].next_down());
                let side = |part| sample + usize::from(!is_held(sample, part));
                keys.extend((0..width).map(|part| values[side(part) * width + part]));
            }
        }
        (self.glb.add_times(&times), keys)
    }

    fn add_channel(
        &mut self,
        node: usize,
        path: &str,
        is_stepped: bool,
        [input, output]: [usize; 2],
    ) {
        let interpolation = if is_stepped { "STEP" } else { "LINEAR" };
        self.channels
            .push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
        self.samplers
            .push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }
}
