//! One random skinned rig, saved in two ways, gives the same skinned vertices and named scalars.

use crate::fbx_writer::{Fbx, LINEAR, Properties, SCALE, SLIDE, TURN};
use crate::support::*;
use boxbone::clip::{Character, Layer, MatrixLayout};
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, EulerRot};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

const NAMES: [&str; 10] = [
    "Hips", "Spine", "Head", "LeftArm", "RightArm", "LeftLeg", "RightLeg", "Tail", "Jaw", "Ear",
];
const MORPHS: [&str; 4] = ["blink", "smile", "frown", "puff"];

fn vector(random: &mut TestRng, most: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.random_range(-most..most)))
}

fn pick<T: Copy>(random: &mut TestRng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

fn shuffled(random: &mut TestRng, count: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    (0..count).for_each(|at| order.swap(at, random.random_range(0..=at)));
    order
}

/// In metres, with y up. Joint `i` carries vertex `i`.
struct Rig {
    parents: Vec<Option<usize>>,
    /// The object matrices at rest, and at the end of a take that starts there.
    rest: Vec<DAffine3>,
    posed: Vec<DAffine3>,
    vertices: Vec<DVec3>,
    weights: [f64; MORPHS.len()],
}

impl Rig {
    fn new(random: &mut TestRng) -> Self {
        let (mut parents, mut rest, mut posed) =
            (Vec::new(), Vec::<DAffine3>::new(), Vec::<DAffine3>::new());
        for joint in 0..random.random_range(4..=NAMES.len()) {
            let parent = (joint > 0).then(|| random.random_range(0..joint));
            let offset = parent.map_or(DVec3::Y, |_| {
                vector(random, 1.0).normalize() * random.random_range(0.1..0.5)
            });
            let at_rest = DAffine3::from_rotation_translation(
                DQuat::from_scaled_axis(vector(random, 2.0)),
                offset,
            );
            let travel = parent.map_or(vector(random, 2.0), |_| DVec3::ZERO);
            let moved = DAffine3::from_translation(travel)
                * at_rest
                * DAffine3::from_quat(DQuat::from_scaled_axis(vector(random, 0.8)));
            rest.push(parent.map_or(at_rest, |parent| rest[parent] * at_rest));
            posed.push(parent.map_or(moved, |parent| posed[parent] * moved));
            parents.push(parent);
        }
        Self {
            vertices: Vec::from_iter(
                rest.iter()
                    .map(|it| it.transform_point3(vector(random, 0.2))),
            ),
            weights: MORPHS.map(|_| random.random_range(0.0..1.0)),
            parents,
            rest,
            posed,
        }
    }
}

/// A node of a saved rig.
struct Node {
    name: String,
    parent: Option<usize>,
    /// At rest, and posed.
    locals: [DAffine3; 2],
    /// The rig's joint and its inverse bind matrix, unless this is a wrapper.
    bound: Option<(usize, DAffine3)>,
}

/// How an exporter saves a rig.
struct Saved {
    is_fbx: bool,
    meters_per_unit: f64,
    /// As [`Fbx::with_axes`] takes them, and the matrix from the rig's axes to these.
    axes: [i32; 3],
    world: DMat3,
    prefix: &'static str,
    nodes: Vec<Node>,
    morphs: Vec<usize>,
}

impl Saved {
    /// A clip has a `model`. It may be left-handed, or have been converted from the model's axes
    /// joint by joint.
    fn new(rig: &Rig, model: Option<&Self>, random: &mut TestRng) -> Self {
        let is_fbx = random.random_bool(0.7);
        let order = shuffled(random, 3);
        let mut axes = [0, 1, 2].map(|at| (order[at] as i32 + 1) * pick(random, &[1, -1]));
        let world = |axes: [i32; 3]| {
            let [up, front, right] =
                axes.map(|it| DVec3::AXES[it.unsigned_abs() as usize - 1] * f64::from(it.signum()));
            DMat3::from_cols(right, up, front)
        };
        if !is_fbx {
            axes = [2, 3, 1];
        } else if model.is_none() && world(axes).determinant() < 0.0 {
            axes[2] = -axes[2];
        }
        let mut saved = Self {
            is_fbx,
            meters_per_unit: if is_fbx {
                pick(random, &[1.0, 0.01, 0.0254, 0.001])
            } else {
                1.0
            },
            axes,
            world: world(axes),
            prefix: pick(
                random,
                &[
                    "",
                    "mixamorig:",
                    "mixamorig_",
                    "mixamorig",
                    "Bip01 ",
                    "DEF-",
                ],
            ),
            nodes: Vec::new(),
            morphs: shuffled(random, MORPHS.len()),
        };
        let joint_axes = match model.filter(|_| random.random_bool(0.5)) {
            Some(model) => model.world * saved.world.transpose(),
            None => DMat3::from_diagonal(DVec3::new(saved.world.determinant(), 1.0, 1.0)),
        };
        saved.add_nodes(rig, joint_axes, random);
        saved
    }

    fn add_nodes(&mut self, rig: &Rig, joint_axes: DMat3, random: &mut TestRng) {
        let (mut wrapped, mut size) = (DAffine3::IDENTITY, 1.0);
        for name in ["Scene", "Armature", "RootNode"] {
            if random.random_bool(0.5) {
                let (scale, askew) = (pick(random, &[1.0, 0.01, 100.0, 2.54]), vector(random, 2.0));
                let turn = DQuat::from_scaled_axis(pick(
                    random,
                    &[DVec3::ZERO, DVec3::X * std::f64::consts::FRAC_PI_2, askew],
                ));
                let place = vector(random, 1.0) / self.meters_per_unit / size;
                let local =
                    DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, place);
                (wrapped, size) = (wrapped * local, size * scale);
                self.nodes.push(Node {
                    name: name.to_owned(),
                    parent: self.nodes.len().checked_sub(1),
                    locals: [local; 2],
                    bound: None,
                });
            }
        }
        let (world, own) = (
            DAffine3::from_mat3(self.world),
            DAffine3::from_mat3(joint_axes * size),
        );
        let object = |mut matrix: DAffine3| {
            matrix.translation /= self.meters_per_unit;
            world * matrix * own
        };
        // Parents come first, and children in any order.
        let (mut pending, mut places) = (
            shuffled(random, rig.parents.len()),
            vec![None; rig.parents.len()],
        );
        let wrapper = self.nodes.len().checked_sub(1);
        while let Some(at) = pending
            .iter()
            .position(|&it| rig.parents[it].is_none_or(|it| places[it].is_some()))
        {
            let joint = pending.remove(at);
            let parent = rig.parents[joint];
            places[joint] = Some(self.nodes.len());
            self.nodes.push(Node {
                name: format!("{}{}", self.prefix, NAMES[joint]),
                parent: parent.map_or(wrapper, |parent| places[parent]),
                locals: [&rig.rest, &rig.posed].map(|pose| {
                    parent.map_or(wrapped, |it| object(pose[it])).inverse() * object(pose[joint])
                }),
                bound: Some((joint, object(rig.rest[joint]).inverse() * world)),
            });
        }
    }

    fn skin(&self) -> impl Iterator<Item = (usize, usize, DMat4)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.filter_map(|(node, it)| it.bound.map(|(joint, bind)| (node, joint, bind.into())))
    }

    fn file(&self, rig: &Rig, has_skin: bool) -> String {
        if self.is_fbx {
            self.fbx(rig, has_skin)
        } else {
            self.gltf(rig, has_skin)
        }
    }

    fn fbx(&self, rig: &Rig, has_skin: bool) -> String {
        let mut file = Fbx::new(100.0 * self.meters_per_unit, 30.0).with_axes(self.axes);
        file.take("take", 0.0, 1.0);
        let mut ids = Vec::new();
        for node in &self.nodes {
            let [rest, posed] = node.locals.map(|local| {
                let (scale, turn, place) = local.to_scale_rotation_translation();
                let (z, y, x) = turn.to_euler(EulerRot::ZYX);
                [
                    place.to_array(),
                    [x, y, z].map(f64::to_degrees),
                    scale.to_array(),
                ]
            });
            let own: Properties = &[(SLIDE, &rest[0]), (TURN, &rest[1]), (SCALE, &rest[2])];
            let parent = node.parent.map_or(0, |parent| ids[parent]);
            if node.bound.is_none() {
                ids.push(file.null(&node.name, parent, own));
                continue;
            }
            ids.push(file.bone(&node.name, parent, own));
            for (part, name) in [SLIDE, TURN].into_iter().enumerate() {
                file.keys(
                    ids[ids.len() - 1],
                    name,
                    LINEAR,
                    &[(0.0, rest[part]), (1.0, posed[part])],
                );
            }
        }
        let face = file.mesh(&format!("{}Face", self.prefix));
        if has_skin {
            file.skin(
                face,
                &Vec::from_iter(
                    self.skin()
                        .map(|(node, _, bind)| (ids[node], bind.to_cols_array())),
                ),
            );
        }
        for &morph in &self.morphs {
            let channel = file.blend_shape(face, MORPHS[morph], 0.0);
            file.keys(
                channel,
                "DeformPercent",
                LINEAR,
                &[(0.0, [0.0]), (1.0, [100.0 * rig.weights[morph]])],
            );
        }
        file.text()
    }

    fn gltf(&self, rig: &Rig, has_skin: bool) -> String {
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            let (scale, turn, place) = node.locals[0].to_scale_rotation_translation();
            let children = Vec::from_iter((0..self.nodes.len()).filter(|&it| self.nodes[it].parent == Some(index)));
            json!({"name": node.name, "children": children, "scale": scale.to_array(), "rotation": turn.to_array(), "translation": place.to_array()})
        });
        let face = json!({"name": format!("{}Face", self.prefix), "mesh": 0});
        let names = Vec::from_iter(self.morphs.iter().map(|&morph| MORPHS[morph]));
        let mesh = json!({"primitives": [{"targets": [{}, {}, {}, {}]}], "extras": {"targetNames": names}});
        let weights = self.morphs.iter().map(|&morph| rig.weights[morph] as f32);
        let weights = Vec::from_iter([0.0; MORPHS.len()].into_iter().chain(weights));
        let mut file = Gltf::new(nodes.chain([face]).collect()).with("/meshes", json!([mesh]));
        file = file.channel(self.nodes.len(), "weights", "LINEAR", &[0.0, 1.0], &weights);
        for (node, ..) in self.skin() {
            let parts = self.nodes[node]
                .locals
                .map(|local| local.to_scale_rotation_translation());
            let (turns, places) = (
                parts.map(|it| it.1.as_quat().to_array()),
                parts.map(|it| it.2.as_vec3().to_array()),
            );
            file = file
                .channel(
                    node,
                    "rotation",
                    "LINEAR",
                    &[0.0, 1.0],
                    turns.as_flattened(),
                )
                .channel(
                    node,
                    "translation",
                    "LINEAR",
                    &[0.0, 1.0],
                    places.as_flattened(),
                );
        }
        let (joints, binds): (Vec<_>, Vec<_>) = self
            .skin()
            .map(|(node, _, bind)| (node, bind.as_mat4()))
            .unzip();
        if has_skin {
            file.skin(&joints, &binds)
        } else {
            file
        }
        .text()
    }
}

/// The clip is compressed, and played with the skeleton that import gives it.
fn check(seed: u32) {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
    let rig = Rig::new(&mut random);
    let model = Saved::new(&rig, None, &mut random);
    let clip = Saved::new(&rig, Some(&model), &mut random);
    let file = clip.file(&rig, random.random_bool(0.5));
    let mut skeleton = skeleton_of(model.file(&rig, true));
    if random.random_bool(0.3) {
        skeleton = united(&skeleton, &file);
    }
    let imported = read_with(file, |it| {
        (it.skeleton, it.sample_rate) = (Some(skeleton.into()), Some(1.0))
    });
    let animation = imported
        .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
        .remove(0);
    assert_eq!(animation.warnings, [""; 0], "seed {seed}");

    let (skeleton, compressed) = (animation.to_skeleton().unwrap(), compress(&animation));
    let (mut matrices, mut scalars) = (vec![0.0; 16 * rig.parents.len()], [0.0; MORPHS.len()]);
    let layers = [Layer::new(&compressed, 1.0)];
    let mut character = Character::new(&layers);
    character.skinning = Some((MatrixLayout::Columns4x4, &mut matrices));
    character.scalars = Some(&mut scalars);
    skeleton
        .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
        .unwrap();

    for ((_, joint, _), matrix) in model.skin().zip(matrices.chunks(16)) {
        let (matrix, vertex) = (
            glam::Mat4::from_cols_slice(matrix).as_dmat4(),
            rig.vertices[joint],
        );
        let found = matrix.transform_point3(vertex / clip.meters_per_unit) * clip.meters_per_unit;
        let expected =
            model.world * (rig.posed[joint] * rig.rest[joint].inverse()).transform_point3(vertex);
        // The vertices are in neither file, so the bound is on a shell a tenth of their reach.
        assert!(
            found.distance(expected) < 2e-3,
            "seed {seed}, {}: {found} is not {expected}",
            NAMES[joint]
        );
    }
    for (name, weight) in MORPHS.iter().zip(rig.weights) {
        let track = skeleton
            .scalar_names()
            .unwrap()
            .position(|it| it == format!("{}Face/{name}", model.prefix));
        assert!(
            (f64::from(scalars[track.unwrap()]) - weight).abs() < 1.1e-3,
            "seed {seed}, {name}"
        );
    }
}

#[test]
fn a_rig_saved_in_any_way_maps_back_to_the_same_vertices_and_scalars() {
    let seeds = std::env::var("BOXBONE_SEEDS").map_or(500, |count| count.parse().unwrap());
    (0..seeds).for_each(check);
}
