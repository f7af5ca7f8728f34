//! A stored pack that opens is safe to use, and each of its clips survives another packing.
//!
//! An input is a byte that chooses the options, and then the pack.

use super::clip_source::{Source, rest_pose};
use super::input::{Input, Random};
use boxbone::clip::{self, Character, Clip, Layer, LayerMode, OpenOptions, Pack};
use boxbone::clip::{Axes, MatrixLayout, Skeleton, SkeletonOptions, Skin};
use boxbone::{Error, Transform};

const LENGTHS_AT: usize = 8;
/// A few bytes can state millions of samples, which take too long to unpack here.
const MOST_UNPACKED_SAMPLES: usize = 1000;

pub fn seed(random: &mut Random) -> Vec<u8> {
    let source = Source::read(&mut Input(&random.bytes(1024)));
    let raw = source.raw();
    let compressed = clip::compress(&raw, &source.options()).unwrap();
    let clip = Clip::open(&compressed.bytes, &OpenOptions::default()).unwrap();
    let (mut options, rest) = (SkeletonOptions::default(), rest_pose(raw.parents.len()));
    options.rest_pose = &rest;
    let joints = Vec::from_iter(0..raw.parents.len() as u32);
    let skins = [&joints[..], &joints[joints.len() / 2..]].map(|joints| Skin {
        name: "body",
        joints,
        inverse_binds: &[],
    });
    let (names, owners) = (
        vec!["track"; raw.scalar_count],
        vec![joints.len() as i32 - 1; raw.scalar_count],
    );
    if random.below(2) == 0 {
        (options.skins, options.axes, options.scalar_joints) = (&skins, Some(Axes::Z_UP), &owners);
        options.scalar_names = if raw.scalar_names.is_empty() {
            &names
        } else {
            raw.scalar_names
        };
    }
    let skeleton = Skeleton::new(raw.parents, &options).unwrap();
    let clips = ["walk", "run", "é"].map(|name| (name, &clip));
    let pack = Pack::new(&skeleton, &clips[..random.below(4)]).unwrap();
    [&[random.bits() as u8], pack.bytes()].concat()
}

pub fn run(bytes: &mut [u8]) -> bool {
    let Some((&mut choices, stored)) = bytes.split_first_mut() else {
        return false;
    };
    if choices % 16 > 0 {
        repair(stored);
    }
    let mut options = OpenOptions::default();
    options.skip_checksum = choices >= 128;
    let is_refusal = |kind| matches!(kind, Error::Corrupt | Error::NewerFormat);
    let pack = match Pack::open(stored, &options) {
        Ok(pack) => pack,
        Err(error) => {
            assert!(is_refusal(error.kind), "{error}");
            return false;
        }
    };
    assert_eq!(pack.names().count(), pack.clip_count());
    for (index, name) in pack.names().enumerate() {
        assert_eq!(
            (pack.find(name), pack.name(index)),
            (Some(index), Some(name))
        );
        let copy = pack.clip(name).and_then(|clip| {
            play(pack.skeleton(), &clip);
            if clip.info().sample_count <= MOST_UNPACKED_SAMPLES {
                play(pack.skeleton(), &pack.skeleton().unpack(&clip).unwrap());
            }
            pack.extract(index)
        });
        match copy {
            Ok(copy) => {
                let again = Pack::new(pack.skeleton(), &[(name, &copy)]).unwrap();
                assert_eq!(again.extract(0).unwrap().bytes(), copy.bytes());
            }
            Err(error) => assert!(is_refusal(error.kind), "{error}"),
        }
    }
    true
}

/// Sets the pack's length, and the checksum of its head.
fn repair(stored: &mut [u8]) {
    let length = (stored.len() as u32).to_le_bytes();
    let fields = stored.get_mut(LENGTHS_AT..).unwrap_or_default();
    let [whole, head, ..] = fields.as_chunks_mut().0 else {
        return;
    };
    *whole = length;
    let head = u32::from_le_bytes(*head) as usize;
    if let Some((body, checksum)) = stored
        .get_mut(..head)
        .and_then(<[u8]>::split_last_chunk_mut)
    {
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
}

fn play(skeleton: &Skeleton, clip: &Clip) {
    let mut layer = Layer::new(clip, 0.7 * clip.info().duration);
    if clip.info().additive.is_some() {
        layer.mode = LayerMode::Additive;
    }
    let (mask, mut scalars) = (
        vec![0.5; skeleton.joint_count()],
        skeleton.rest_scalars().to_vec(),
    );
    let layer = layer.with_mask(&mask);
    let (layers, mut pose) = ([layer], vec![Transform::IDENTITY; skeleton.joint_count()]);
    let mut skinning = vec![0.0; 16 * skeleton.skin_joints().len()];
    let mut character = Character::new(&layers);
    character.local = Some(&mut pose);
    character.scalars = Some(&mut scalars[..]).filter(|room| !room.is_empty());
    character.skinning = Some((MatrixLayout::Rows4x4, &mut skinning));
    let scratch = &mut vec![0; skeleton.scratch_bytes()];
    skeleton.evaluate(&mut [character], scratch).unwrap();
}
