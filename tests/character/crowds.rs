//! A character's bits do not depend on its company.

use crate::rigs::{Random, Rig, Shape, Style, seeds, turn};
use crate::scene::{Outputs, Scene};
use boxbone::SimdLevel;
use boxbone::clip::pose::Matrix;
use boxbone::clip::{
    self, Character, Clip, Layer, LayerSource, MatrixLayout, OpenOptions, Options, PoseLayout,
    RootMotion, RootMotionOptions, Skeleton, SkeletonOptions,
};

const LAYOUTS: [MatrixLayout; 4] = [
    MatrixLayout::Columns3x4,
    MatrixLayout::Rows3x4,
    MatrixLayout::Columns4x4,
    MatrixLayout::Rows4x4,
];

/// What a scene's layers can be played with instead.
struct Wardrobe {
    unpacked: Vec<Option<Clip<'static>>>,
    /// For each layer, two that are carried by any joints.
    motions: Vec<Vec<RootMotion>>,
}

impl Wardrobe {
    fn new(scene: &Scene, random: &mut Random) -> Self {
        let (skeleton, layers) = (&scene.skeleton, scene.layers());
        let clips = layers.iter().map(|layer| match layer.source {
            LayerSource::Clip(clip) => Some(clip),
            _ => None,
        });
        let motions = clips.clone().map(|clip| {
            let plain = clip.filter(|clip| clip.info().additive.is_none());
            let joints = [0, random.below(skeleton.joint_count())];
            let options = RootMotionOptions::default();
            let motion = |joint| RootMotion::new(skeleton, plain?, joint, &options).ok();
            joints.into_iter().filter_map(motion).collect()
        });
        Self {
            motions: motions.collect(),
            unpacked: Vec::from_iter(clips.map(|clip| Some(skeleton.unpack(clip?).unwrap()))),
        }
    }

    /// A layer of the scene, in either form, and in place or not.
    fn dress<'a>(&'a self, layers: &[Layer<'a>], random: &mut Random) -> Layer<'a> {
        let index = random.below(layers.len());
        let (mut layer, motions) = (layers[index], &self.motions[index]);
        if let Some(clip) = self.unpacked[index].as_ref().filter(|_| random.chance(0.5)) {
            layer.source = LayerSource::Clip(clip);
        }
        if !motions.is_empty() && random.chance(0.5) {
            layer.root_motion = Some(&motions[random.below(motions.len())]);
        }
        layer
    }
}

#[derive(Clone, Copy)]
struct Wishes {
    /// A bit for each output, and one for a world.
    outputs: usize,
    layout: MatrixLayout,
}

impl Wishes {
    fn new(random: &mut Random) -> Self {
        Self {
            outputs: random.below(128) | random.pick(&[0, 0b10000, 0b10100]),
            layout: random.pick(&LAYOUTS),
        }
    }
}

struct Member<'a> {
    layers: Vec<Layer<'a>>,
    wishes: Wishes,
    world: Matrix,
}

impl Member<'_> {
    fn character<'a>(&'a self, (outputs, own): &'a mut (Outputs, Vec<u8>)) -> Character<'a> {
        let wants = |bit: usize| self.wishes.outputs >> bit & 1 == 1;
        let mut character = Character::new(&self.layers);
        character.local = wants(0).then_some(&mut outputs.local);
        character.local_into = wants(1).then_some((PoseLayout::default(), own));
        character.object_matrices = wants(2).then_some(&mut outputs.matrices);
        character.object_transforms = wants(3).then_some(&mut outputs.transforms);
        character.skinning = wants(4).then_some((self.wishes.layout, &mut outputs.skinning));
        character.scalars = wants(5).then_some(&mut outputs.scalars);
        character.world = wants(6).then_some(&self.world);
        character
    }
}

/// The bits of each member, from calls that take `at_once` of them.
fn evaluate(
    scene: &Scene,
    skeleton: &Skeleton,
    crowd: &[Member],
    at_once: usize,
) -> Vec<(Vec<u32>, Vec<u8>)> {
    let blank = |_| (scene.blank_outputs(), vec![7; 40 * skeleton.joint_count()]);
    let mut outputs = Vec::from_iter(crowd.iter().map(blank));
    let mut characters = Vec::from_iter(
        crowd
            .iter()
            .zip(&mut outputs)
            .map(|(one, own)| one.character(own)),
    );
    for batch in characters.chunks_mut(at_once) {
        // Scratch that is misaligned, and full of NaN.
        let scratch = &mut vec![0xff; skeleton.scratch_bytes() + 1][1..];
        skeleton.evaluate(batch, scratch).unwrap();
    }
    Vec::from_iter(
        outputs
            .into_iter()
            .map(|(outputs, own)| (outputs.bits(), own)),
    )
}

/// Checks one crowd on the whole skeleton and on a subset, and returns its bits.
fn check_crowd(seed: u64, level: SimdLevel) -> Vec<(Vec<u32>, Vec<u8>)> {
    let random = &mut Random(!seed);
    // The larger cast has more clips than a call keeps poses for.
    let mut scene = Scene::with_layers(seed, Some(level), &[random.pick(&[1, 3, 6, 24])]);
    scene.layout = MatrixLayout::Rows4x4;
    let (wardrobe, layers) = (Wardrobe::new(&scene, random), scene.layers());
    let dress = |random: &mut Random| {
        let count = random.pick(&[0, 1, 1, 2, 3, 5, 12]);
        Vec::from_iter((0..count).map(|_| wardrobe.dress(&layers, random)))
    };
    let (usual, usual_wishes) = (dress(random), Wishes::new(random));
    let odd = random.pick(&[0.0, 0.2, 1.0]);
    let member = |index: usize| {
        let mut layers = if random.chance(odd) {
            dress(random)
        } else {
            usual.clone()
        };
        for layer in &mut layers {
            layer.time = random.pick(&[0.1, 0.65]) + random.pick(&[0.0, 1.0, 1.0]) * random.unit();
            layer.weight *= random.pick(&[0.0, 0.6, 1.0, 1.0]);
        }
        Member {
            layers,
            wishes: if random.chance(odd) {
                Wishes::new(random)
            } else {
                usual_wishes
            },
            world: Matrix {
                translation: [index as f32; 3],
                ..scene.world
            },
        }
    };
    let crowd = Vec::from_iter((0..=seed as usize % 27).map(member));
    let some = [(); 3].map(|()| random.below(scene.skeleton.joint_count()) as u32);
    let subset = scene.skeleton.subset(&some).unwrap();
    let mut all = Vec::new();
    for skeleton in [&scene.skeleton, &subset] {
        let together = evaluate(&scene, skeleton, &crowd, crowd.len());
        for (index, alone) in evaluate(&scene, skeleton, &crowd, 1).iter().enumerate() {
            assert!(*alone == together[index], "character {index} at {level:?}");
        }
        all.extend(together);
    }
    all
}

#[test]
fn any_batch_gives_each_character_the_bits_that_it_gets_alone_at_every_level() {
    for seed in seeds(162) {
        let mut levels = SimdLevel::available().map(|level| check_crowd(seed, level));
        let first = levels.next().unwrap();
        assert!(levels.all(|other| other == first));
    }
}

/// Such skeletons keep fewer poses for their clips, and above 512 joints, groups share their flags.
#[test]
fn a_crowd_of_large_skeletons_with_many_clips_gets_those_bits_too() {
    for joints in [160, 161, 600] {
        let random = &mut Random(joints as u64);
        let shape = Shape {
            scaled: 0.003,
            styles: &[Style::Still],
            ..Shape::character(joints, 3)
        };
        let parents = Rig::new(random, shape).parents;
        let skeleton = Skeleton::new(&parents, &SkeletonOptions::default()).unwrap();
        let clips = Vec::from_iter((0..10).map(|index| {
            let mut rig = Rig {
                parents: parents.clone(),
                ..Rig::new(random, shape)
            };
            rig.poses[joints + random.below(joints)].rotation = turn([1.0, 2.0, 3.0], 20.0);
            let options = Options::default();
            let bytes = clip::compress(&rig.raw(), &options).unwrap().bytes;
            let clip = Clip::open_owned(bytes, &OpenOptions::default()).unwrap();
            if index % 3 == 0 {
                skeleton.unpack(&clip).unwrap()
            } else {
                clip
            }
        }));
        let layers =
            Vec::from_iter((0..17).map(|_| {
                [(); 2].map(|()| Layer::new(&clips[random.below(10)], 0.06 * random.unit()))
            }));
        let skinning = |at_once| {
            let mut floats = vec![0.0; 12 * joints * layers.len()];
            let characters = layers.iter().zip(floats.chunks_mut(12 * joints));
            let mut characters = Vec::from_iter(characters.map(|(layers, floats)| {
                let mut character = Character::new(layers);
                character.skinning = Some((MatrixLayout::Rows3x4, floats));
                character
            }));
            let scratch = &mut vec![0xff; skeleton.scratch_bytes()];
            for batch in characters.chunks_mut(at_once) {
                skeleton.evaluate(batch, scratch).unwrap();
            }
            Vec::from_iter(floats.into_iter().map(f32::to_bits))
        };
        assert!(skinning(layers.len()) == skinning(1), "{joints} joints");
    }
}

/// As the hash in `evaluate.rs`, with unpacked clips and root motion.
const HASH: u32 = 790_386_029;

#[test]
fn crowds_have_the_same_hash_everywhere() {
    let mut hasher = crc32fast::Hasher::new();
    for (words, bytes) in (1000..1012).flat_map(|seed| check_crowd(seed, SimdLevel::best())) {
        words
            .iter()
            .for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.update(&bytes);
    }
    assert_eq!(hasher.finalize(), HASH);
}
