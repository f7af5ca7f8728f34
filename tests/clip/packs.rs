//! Packs: what they keep, what they refuse, and their bytes as `docs/pack-format.md` gives them.

use crate::oracle::{bits, compress_checked, frames};
use crate::rigs::{Random, Rig, Scenario, Shape, seeds};
use boxbone::clip::{
    Character, Clip, Layer, Looping, OpenOptions, Options, Pack, RawClip, Skeleton, SkeletonOptions,
};
use boxbone::{Error, Transform};

const JOINT_NAMES: [&str; 3] = ["hips", "", "épée"];
const CLIP_NAMES: [&str; 3] = ["walk", "Run", "wal"];

fn rig() -> Rig {
    Rig::new(&mut Random(4), Shape::character(3, 6))
}

fn skeleton(rig: &Rig, names: &[&str]) -> Skeleton {
    let mut options = SkeletonOptions::default();
    (options.rest_pose, options.joint_names) = (&rig.poses[..rig.parents.len()], names);
    Skeleton::new(&rig.parents, &options).unwrap()
}

/// The rig's first `samples`, stripped of its first pose, with every label.
fn clip(rig: &Rig, samples: usize, change: impl Fn(&mut RawClip, &mut Options)) -> Clip<'static> {
    let mut raw = RawClip::new(&rig.poses[..3 * samples], &rig.parents, samples, 30.0);
    (raw.name, raw.joint_names) = ("own name", &JOINT_NAMES);
    let mut options = Options::default();
    (options.rest_pose, options.store_parents) = (Some(&rig.poses[..3]), true);
    options.meters_per_unit = Some(0.01);
    change(&mut raw, &mut options);
    compress_checked(&raw, &options)
}

fn stored() -> Vec<u8> {
    let rig = rig();
    let clips = [6, 1, 3].map(|samples| clip(&rig, samples, |_, _| {}));
    let entries = Vec::from_iter(CLIP_NAMES.into_iter().zip(&clips));
    let pack = Pack::new(&skeleton(&rig, &JOINT_NAMES), &entries).unwrap();
    pack.bytes().to_vec()
}

fn open(bytes: &[u8]) -> Result<Pack<'_>, Error> {
    Pack::open(bytes, &OpenOptions::default()).map_err(|error| error.kind)
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// The pack with `section` at the end of its head, and a new checksum.
fn resealed(bytes: &[u8], section: &[u8]) -> Vec<u8> {
    let (head, clips) = bytes.split_at(word(bytes, 12));
    let mut head = [&head[..head.len() - 4], section].concat();
    let lengths = [head.len() + 4 + clips.len(), head.len() + 4];
    head[8..16].copy_from_slice(lengths.map(|it| (it as u32).to_le_bytes()).as_flattened());
    [&head, &crc32fast::hash(&head).to_le_bytes()[..], clips].concat()
}

#[test]
fn every_kind_of_clip_decodes_to_the_same_bits_from_a_pack() {
    for seed in seeds(40) {
        let scenario = Scenario::new(seed);
        let clip = compress_checked(&scenario.raw(), &scenario.options());
        let made = Pack::new(&skeleton(&scenario.rig, &[]), &[("only", &clip)]).unwrap();
        let moved = [&[0], made.bytes(), b"more"].concat();
        let pack = open(&moved[1..]).unwrap();
        assert_eq!(pack.bytes().as_ptr(), moved[1..].as_ptr());
        assert_eq!(pack.bytes(), made.bytes());
        assert_eq!(pack.clip("only").unwrap().bytes(), clip.bytes());
        for found in [pack.clip_at(0).unwrap(), pack.extract(0).unwrap()] {
            assert_eq!(bits(&frames(&found)), bits(&frames(&clip)));
            assert!(found.joint_tolerances().eq(clip.joint_tolerances()));
        }
    }
}

#[test]
fn the_bytes_are_as_the_format_page_says() {
    let (bytes, rig) = (stored(), rig());
    let head = word(&bytes, 12);
    assert_eq!(&bytes[..8], b"BXBP\x01\0\0\0");
    assert_eq!([8, 16, 20].map(|at| word(&bytes, at)), [bytes.len(), 3, 13]);
    assert_eq!(
        bytes[24..32],
        [[3, 0, 3, 0], 0.01f32.to_le_bytes()].concat()
    );
    let mut rest = &bytes[32..head];
    let mut take = |length: usize| rest.split_off(..length).unwrap();
    let parents = rig.parents.iter().flat_map(|&it| (it as u16).to_le_bytes());
    assert_eq!(take(6), Vec::from_iter(parents));
    let pose = bits(&rig.poses[..3]).into_iter().flat_map(u32::to_le_bytes);
    assert_eq!(take(120), Vec::from_iter(pose));
    assert_eq!(take(6), [0, 0, 1, 0, 2, 0]);
    let binds = skeleton(&rig, &[]).inverse_binds().to_vec();
    let binds = binds.iter().flat_map(|bind| bind.to_columns()).flatten();
    assert_eq!(take(144), Vec::from_iter(binds.flat_map(f32::to_le_bytes)));
    let [ends, name_ends, by_name] = [(); 3].map(|()| [(); 3].map(|()| word(take(4), 0)));
    assert_eq!((name_ends, by_name), ([5, 9, 13], [1, 2, 0]));
    assert_eq!(take(13), b"walk\0Run\0wal\0");
    assert_eq!(take(19), "\x01\0\x0d\0\0\0hips\0\0épée\0".as_bytes());
    assert_eq!(rest, crc32fast::hash(&bytes[..head - 4]).to_le_bytes());

    assert_eq!(head + ends[2], bytes.len());
    let mut options = OpenOptions::default();
    options.rest_pose = Some(&rig.poses[..3]);
    let last = Clip::open(&bytes[head + ends[1]..], &options).unwrap();
    assert_eq!(last.byte_counts().metadata, 0);
    assert_eq!(frames(&last), frames(&clip(&rig, 3, |_, _| {})));
}

#[test]
fn clips_are_found_by_name_and_index() {
    let (rig, random) = (rig(), &mut Random(1));
    let still = clip(&rig, 1, |_, _| {});
    for count in [0, 1, 2, 500] {
        let names = Vec::from_iter((0..count).map(|at| format!("{}é{at}", random.below(50))));
        let entries = Vec::from_iter(names.iter().map(|name| (name.as_str(), &still)));
        let pack = Pack::new(&skeleton(&rig, &[]), &entries).unwrap();
        assert!(pack.clip_count() == count && pack.names().eq(&names));
        for (index, name) in names.iter().enumerate() {
            assert_eq!(
                (pack.find(name), pack.name(index)),
                (Some(index), Some(&**name))
            );
        }
        assert_eq!(pack.clip("é").unwrap_err().kind, Error::NotFound);
        assert_eq!(pack.clip_at(count).unwrap_err().kind, Error::OutOfRange);
        assert_eq!((pack.name(count), pack.find("")), (None, None));
        // A skeleton without names takes those of its clips, which would otherwise be lost.
        let joint_names = pack.skeleton().joint_names().map(Vec::from_iter);
        assert_eq!(joint_names, (count > 0).then(|| JOINT_NAMES.to_vec()));
    }
}

#[test]
fn an_extracted_clip_has_its_labels_and_the_packs_options() {
    let mut options = OpenOptions::default();
    options.looping = Some(Looping::Wrap);
    let pack = Pack::open_copy(&stored(), &options).unwrap();
    assert_eq!(pack.meters_per_unit(), Some(0.01));
    assert_eq!(pack.clip("Run").unwrap().info().looping, Looping::Wrap);
    let clip = pack.extract(2).unwrap();
    drop(pack);
    assert_eq!(
        (clip.name(), clip.info().looping),
        (Some("wal"), Looping::Wrap)
    );
    assert!(clip.joint_names().unwrap().eq(JOINT_NAMES));
    assert!(clip.parents().unwrap().eq(rig().parents));
    assert_eq!(frames(&clip).len(), 9);
}

#[test]
fn only_the_packs_own_hierarchy_plays_its_clips() {
    let bytes = stored();
    let pack = open(&bytes).unwrap();
    let (walk, mut pose) = (pack.clip("walk").unwrap(), [Transform::IDENTITY; 3]);
    let other = Skeleton::new(&[1, 2, -1], &SkeletonOptions::default()).unwrap();
    let outcomes = [pack.skeleton(), &other].map(|skeleton| {
        let layers = [Layer::new(&walk, 0.0)];
        let mut character = Character::new(&layers);
        character.local = Some(&mut pose);
        let outcome = skeleton.evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()]);
        outcome.map_err(|error| error.kind)
    });
    assert_eq!(outcomes, [Ok(()), Err(Error::InvalidParents)]);
}

#[test]
fn a_clip_that_does_not_belong_is_named() {
    use Error::*;
    let (rig, wide) = (rig(), Rig::new(&mut Random(4), Shape::character(4, 2)));
    let good = clip(&rig, 2, |_, _| {});
    let identity: &[Transform] = &[Transform::IDENTITY; 3];
    let changed = |change: &dyn Fn(&mut RawClip, &mut Options)| clip(&rig, 2, change);
    let mut damaged = good.bytes().to_vec();
    *damaged.last_mut().unwrap() ^= 1;
    let mut unchecked = OpenOptions::default();
    unchecked.skip_checksum = true;
    let misfits = [
        (
            compress_checked(&wide.raw(), &Options::default()),
            InvalidArgument,
        ),
        (changed(&|raw, _| raw.parents = &[1, 2, -1]), InvalidParents),
        (
            changed(&|raw, _| raw.joint_names = &["a", "b", "c"]),
            InvalidArgument,
        ),
        (
            changed(&|_, options| options.rest_pose = Some(identity)),
            RestPose,
        ),
        (
            changed(&|_, options| options.meters_per_unit = Some(1.0)),
            InvalidArgument,
        ),
        (Clip::open(&damaged, &unchecked).unwrap(), Corrupt),
    ];
    let misfits = misfits.iter().map(|(clip, kind)| ("b", clip, *kind));
    let misnamed = ["a", "", "b\0"].map(|name| (name, &good, InvalidArgument));
    for (name, clip, kind) in misfits.chain(misnamed) {
        let error = Pack::new(&skeleton(&rig, &[]), &[("a", &good), (name, clip)]).unwrap_err();
        assert_eq!((error.kind, error.clip), (kind, Some(1)), "{error}");
        assert!(error.to_string().starts_with("clip 1: "));
    }
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused_where_it_lies() {
    let bytes = stored();
    let head = word(&bytes, 12);
    for length in 0..bytes.len() {
        assert_eq!(open(&bytes[..length]).err(), Some(Error::Corrupt));
    }
    for bit in 0..8 * bytes.len() {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        let refused =
            open(&changed).map(|pack| (0..3).filter(|&at| pack.clip_at(at).is_err()).count());
        assert_eq!(refused.ok(), (bit / 8 >= head).then_some(1), "bit {bit}");
    }
}

#[test]
fn an_unknown_section_is_skipped_and_anything_else_new_is_refused() {
    let bytes = stored();
    let extended = resealed(&bytes, b"\x63\0\x03\0\0\0new");
    let pack = open(&extended).unwrap();
    assert_eq!(pack.clip("wal").unwrap().info().sample_count, 3);
    assert!(pack.skeleton().joint_names().unwrap().eq(JOINT_NAMES));
    assert_eq!(open(&resealed(&bytes, b"\0\0")).err(), Some(Error::Corrupt));
    let by_name = 32 + 6 + 120 + 6 + 144 + 24;
    for (at, value, kind) in [
        (4, 2, Error::NewerFormat),
        (6, 1, Error::NewerFormat),
        (4, 0, Error::Corrupt),
        (33, 1, Error::Corrupt),
        (by_name, 2, Error::Corrupt),
        (by_name, 3, Error::Corrupt),
    ] {
        let mut changed = bytes.clone();
        changed[at] = value;
        assert_eq!(open(&resealed(&changed, &[])).err(), Some(kind), "{at}");
    }
}
