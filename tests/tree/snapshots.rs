//! The snapshot format, taken apart as `docs/snapshot-format.md` describes it.

use crate::{
    determinism::digest_of_searches,
    fast_movers::Range,
    model::Model,
    scene::{LAYOUTS, Random, bytes_of, cube, new_tree},
};
use boxbone::{
    Error, SimdLevel,
    tree::{Id, Layout, MAX_HEIGHT, Tree},
};

#[derive(Clone)]
struct Section {
    tag: [u8; 4],
    flags: u32,
    content: Vec<u8>,
}

fn take_apart(bytes: &[u8]) -> Vec<Section> {
    let (mut rest, mut sections) = (&bytes[24..], Vec::new());
    while !rest.is_empty() {
        let len = u64::from_le_bytes(rest[8..16].try_into().unwrap()) as usize;
        sections.push(Section {
            tag: rest[..4].try_into().unwrap(),
            flags: u32::from_le_bytes(rest[4..8].try_into().unwrap()),
            content: rest[16..16 + len].to_vec(),
        });
        rest = &rest[16 + len..];
    }
    sections
}

fn put_together(sections: &[Section]) -> Vec<u8> {
    let mut bytes = [&b"BXBTREE\0"[..], &1u32.to_le_bytes(), &[0; 12]].concat();
    for section in sections {
        bytes.extend(section.tag);
        bytes.extend(section.flags.to_le_bytes());
        bytes.extend((section.content.len() as u64).to_le_bytes());
        bytes.extend(&section.content);
    }
    seal(bytes)
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let len = bytes.len() as u64;
    bytes[16..24].copy_from_slice(&len.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

fn content<'a>(sections: &'a mut [Section], tag: &[u8; 4]) -> &'a mut Vec<u8> {
    &mut sections
        .iter_mut()
        .find(|section| section.tag == *tag)
        .unwrap()
        .content
}

fn load(bytes: &[u8]) -> Result<Tree, Error> {
    Tree::from_snapshot(bytes, None, Default::default())
}

/// A tree whose snapshot has something in every section.
fn busy_model(layout: Layout, seed: u64, size: usize) -> Model {
    let mut model = Model::new(new_tree(layout, None, 0.25), seed, size);
    while take_apart(&bytes_of(&model.tree))
        .iter()
        .any(|section| section.content.is_empty())
    {
        model.edit();
    }
    model
}

/// The snapshot of a tree that has lost most of its bodies, some since the last update.
fn emptied() -> Vec<u8> {
    let (mut tree, mut random) = (new_tree(Layout::Wide, None, 0.0), Random(1));
    let boxes: Vec<_> = (0..1100).map(|_| random.unit_box(8.0)).collect();
    let ids = crate::scene::build(&mut tree, &boxes);
    tree.remove_batch(&ids[40..]).unwrap();
    tree.update_pairs().unwrap();
    tree.remove_batch(&ids[..10]).unwrap();
    bytes_of(&tree)
}

#[test]
fn a_tree_that_is_mostly_dead_stores_only_the_generations_of_its_dead() {
    let mut sections = take_apart(&emptied());
    assert_eq!(content(&mut sections, b"BODY").len(), 30 * 56);
    assert_eq!(content(&mut sections, b"GENS").len(), 1100 * 4 + 10 * 8);
    assert!(
        sections
            .iter()
            .all(|section| (section.flags == 1) == (section.tag != *b"NODE"))
    );
    // A dead record comes alive, a living one dies, and one gets another generation than its body.
    for (record, generation) in [(500, 3), (20, 2), (20, 3)] {
        let mut changed = sections.clone();
        content(&mut changed, b"GENS")[4 * record] = generation;
        assert_eq!(load(&put_together(&changed)).unwrap_err(), Error::Corrupt);
    }
    let mut random = Random(2);
    for _ in 0..2000 {
        let mut changed = sections.clone();
        mutate(&mut changed, &mut random);
        if let Ok(mut tree) = load(&put_together(&changed)) {
            tree.insert(&cube(0.0, 9.0), 0).unwrap();
            tree.update_pairs().unwrap();
            tree.validate().unwrap();
        }
    }
}

#[test]
fn the_documented_framing_is_the_real_one() {
    for layout in LAYOUTS {
        let bytes = bytes_of(&busy_model(layout, 1, 30).tree);
        assert_eq!(put_together(&take_apart(&bytes)), bytes);
        let shifted = [&[0], &bytes[..]].concat();
        assert_eq!(bytes_of(&load(&shifted[1..]).unwrap()), bytes);
    }
}

#[test]
fn cut_off_or_damaged_bytes_are_refused_and_change_nothing() {
    let mut tree = busy_model(Layout::Wide, 1, 12).tree;
    let bytes = bytes_of(&tree);
    for at in 0..bytes.len() {
        assert_eq!(tree.restore(&bytes[..at]), Err(Error::Corrupt));
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        let in_version = (8..12).contains(&at);
        let error = if in_version {
            Error::NewerFormat
        } else {
            Error::Corrupt
        };
        assert_eq!(tree.restore(&damaged), Err(error));
    }
    assert_eq!(bytes_of(&tree), bytes);
}

#[test]
fn a_refusal_says_why() {
    let mut model = busy_model(Layout::Wide, 1, 30);
    let id = model.tree.bodies().next().unwrap().id;
    model.tree.set_groups(&[id], &[9]).unwrap();
    let bytes = bytes_of(&model.tree);
    let assert_says = |bytes: &[u8], words: &str| {
        let error = Tree::from_snapshot_with(bytes, &Default::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    };
    let changed = |change: &dyn Fn(&mut Vec<Section>)| {
        let mut sections = take_apart(&bytes);
        change(&mut sections);
        put_together(&sections)
    };
    assert_says(b"HIERARCHY", "not a tree snapshot");
    assert_says(&bytes[..10], "cut off");
    assert_says(&bytes[..100], "but 100 were given");
    assert_says(&[&bytes[..8], &[7], &bytes[9..]].concat(), "version 7");
    assert_says(&[&bytes[..40], &[7], &bytes[41..]].concat(), "checksum");
    assert_says(&changed(&|all| drop(all.remove(1))), "BODY is missing");
    assert_says(
        &changed(&|all| all.push(all[1].clone())),
        "BODY appears twice",
    );
    assert_says(
        &changed(&|all| all[0].tag = *b"NEW\n"),
        "NEW\\n needs a newer",
    );
    assert_says(
        &changed(&|all| content(all, b"GRUP")[4] = 0),
        "GRUP is not valid",
    );
    assert_says(
        &changed(&|all| content(all, b"PAIR").extend_from_within(..8)),
        "PAIR is not valid",
    );
    assert_says(
        &changed(&|all| content(all, b"PAIR")[..8].rotate_left(4)),
        "contradict",
    );
}

#[test]
fn a_pair_that_names_a_free_record_is_refused() {
    let mut sections = take_apart(&bytes_of(&busy_model(Layout::Wide, 1, 30).tree));
    let free = u32::from_le_bytes(content(&mut sections, b"FREE")[..4].try_into().unwrap());
    let gone = u32::from_le_bytes(content(&mut sections, b"GONE")[..4].try_into().unwrap());
    let pair = [free.min(gone), free.max(gone)];
    content(&mut sections, b"PAIR").extend(pair.into_iter().flat_map(u32::to_le_bytes));
    assert_eq!(load(&put_together(&sections)).unwrap_err(), Error::Corrupt);
}

#[test]
fn a_repeated_pair_is_refused() {
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    crate::scene::build(&mut tree, &[cube(0.0, 1.0); 4]);
    tree.update_pairs().unwrap();
    let mut sections = take_apart(&bytes_of(&tree));
    assert!(load(&put_together(&sections)).is_ok());
    content(&mut sections, b"PAIR").extend_from_within(8..16);
    assert_eq!(load(&put_together(&sections)).unwrap_err(), Error::Corrupt);
}

#[test]
fn a_fast_mover_outside_their_subtree_is_refused() {
    let mut sections = take_apart(&bytes_of(&Range::under_fire(600, 80).tree));
    assert!(load(&put_together(&sections)).is_ok());
    // The last of the paces becomes that of the last body, which rests.
    let words = content(&mut sections, b"NODE").as_chunks_mut::<4>().0;
    let paces = u32::from_le_bytes(words[54]) as usize;
    words[55 + 2 * (paces - 1)] = 599u32.to_le_bytes();
    assert_eq!(load(&put_together(&sections)).unwrap_err(), Error::Corrupt);
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let bytes = bytes_of(&busy_model(Layout::Wide, 1, 30).tree);
    let mut sections = take_apart(&bytes);
    sections.insert(
        2,
        Section {
            tag: *b"NEW?",
            flags: 0,
            content: vec![1, 2, 3],
        },
    );
    assert_eq!(bytes_of(&load(&put_together(&sections)).unwrap()), bytes);
    sections[2].flags = 1;
    assert_eq!(
        load(&put_together(&sections)).unwrap_err(),
        Error::NewerFormat
    );
}

#[test]
fn nodes_that_are_missing_or_of_another_revision_are_rebuilt() {
    for layout in LAYOUTS {
        for missing in [true, false] {
            let mut model = busy_model(layout, 3, 80);
            let mut sections = take_apart(&bytes_of(&model.tree));
            *content(&mut sections, b"NODE") = vec![0xff; 9];
            sections.retain(|section| !missing || section.tag != *b"NODE");
            model.tree = load(&put_together(&sections)).unwrap();
            for _ in 0..60 {
                model.check_bodies();
                model.edit();
            }
            model.check_searches(&mut Random(1));
        }
    }
}

#[test]
fn a_record_that_has_used_every_generation_is_not_reused() {
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    let first = tree.insert(&cube(0.0, 1.0), 0).unwrap();
    let mut sections = take_apart(&bytes_of(&tree));
    content(&mut sections, b"BODY")[..4].fill(0xff);
    let mut tree = load(&put_together(&sections)).unwrap();
    let last = tree.bodies().next().unwrap().id;
    tree.remove(last).unwrap();
    tree.restore(&bytes_of(&tree)).unwrap();
    let next = tree.insert(&cube(0.0, 1.0), 0).unwrap();
    assert!(![first, last, Id(0)].contains(&next));
}

#[test]
fn a_body_that_is_neither_moved_nor_known_to_the_pairs_is_refused() {
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    tree.insert(&cube(0.0, 1.0), 0).unwrap();
    let mut sections = take_apart(&bytes_of(&tree));
    content(&mut sections, b"BODY")[4] = 1;
    assert_eq!(load(&put_together(&sections)).unwrap_err(), Error::Corrupt);
}

/// A wide tree in which each node holds seven bodies and the next node.
fn chain(height: usize) -> Vec<u8> {
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    crate::scene::build(&mut tree, &vec![cube(0.0, 1.0); 7 * height + 1]);
    let mut sections = take_apart(&bytes_of(&tree));
    let nodes = content(&mut sections, b"NODE");
    // The revision and the state of upkeep stay.
    nodes.truncate(4 + 4 * 54);
    let mut bodies = 0u32..;
    for level in (1..=height as u8).rev() {
        let leaves: u8 = if level == 1 { 0xff } else { 0xfe };
        nodes.extend([0xff, leaves, level, 0]);
        // Its home is a point, and it has had no probe.
        nodes.extend([0; 32]);
        nodes.extend(
            bodies
                .by_ref()
                .take(leaves.count_ones() as usize)
                .flat_map(u32::to_le_bytes),
        );
    }
    put_together(&sections)
}

#[test]
fn the_deepest_tree_can_be_searched_and_grows_no_deeper() {
    assert_eq!(load(&chain(MAX_HEIGHT + 1)).unwrap_err(), Error::Corrupt);
    for simd in SimdLevel::available() {
        let mut tree =
            Tree::from_snapshot(&chain(MAX_HEIGHT), Some(simd), Default::default()).unwrap();
        let count = tree.len();
        assert_eq!(tree.stats().height, MAX_HEIGHT);
        let ray = boxbone::tree::Ray::new([0.5; 3], [1.0; 3], 1.0);
        let visits = tree.cast_each(ray, None, |_, max_t| max_t).unwrap();
        assert_eq!(visits.leaves as usize, count);
        let found = tree
            .find_pairs(boxbone::tree::PairSearch::ALL, &mut [])
            .unwrap();
        assert_eq!(found.count, count * (count - 1) / 2);
        tree.insert(&cube(0.0, 1.0), 0).unwrap();
        assert!(tree.stats().height < 10);
    }
}

/// A walk in a batch has room for fewer nodes than such a tree leaves behind.
#[test]
fn a_batch_of_rays_searches_a_tree_that_branches_at_each_of_many_levels() {
    const LEVELS: u8 = 20;
    let mut tree = new_tree(Layout::Wide, None, 0.0);
    crate::scene::build(
        &mut tree,
        &vec![cube(0.0, 1.0); 14 * usize::from(LEVELS) + 2],
    );
    let mut sections = take_apart(&bytes_of(&tree));
    let nodes = content(&mut sections, b"NODE");
    nodes.truncate(4 + 4 * 54);
    // Each level has the next one in its first slot, and then seven nodes of two bodies.
    for level in (1..=LEVELS).rev() {
        nodes.extend([0xff, 0, level + 1, 0].into_iter().chain([0; 32]));
    }
    for first in (0..tree.len() as u32).step_by(2) {
        nodes.extend([3, 3, 1, 0].into_iter().chain([0; 32]));
        nodes.extend([first, first + 1].into_iter().flat_map(u32::to_le_bytes));
    }
    crate::first_hits::check_a_batch_among_equal_boxes(&load(&put_together(&sections)).unwrap());
}

fn mutate(sections: &mut Vec<Section>, random: &mut Random) {
    let chosen = random.below(sections.len());
    let (words, _) = sections[chosen].content.as_chunks_mut::<4>();
    if words.is_empty() {
        return;
    }
    let (at, other) = (random.below(words.len()), random.below(words.len()));
    let word = u32::from_le_bytes(words[at]);
    let awkward = [
        0,
        1,
        2,
        u32::MAX,
        1 << 31,
        f32::NAN.to_bits(),
        1e30f32.to_bits(),
    ];
    match random.below(16) {
        0..5 => words[at] = (word ^ 1 << random.below(32)).to_le_bytes(),
        5..7 => words[at] = word.wrapping_add(random.pick(&[1, u32::MAX])).to_le_bytes(),
        7..9 => words[at] = random.pick(&awkward).to_le_bytes(),
        9..11 => words[at] = words[other],
        11..13 => words.swap(at, other),
        13 => drop(
            sections[chosen]
                .content
                .drain(4 * at.min(other)..4 * at.max(other)),
        ),
        14 => sections[chosen].content.extend_from_within(4 * at..),
        _ if random.one_in(2) => sections.push(sections[chosen].clone()),
        _ => drop(sections.remove(chosen)),
    }
}

/// A tree that loads must go on working.
fn exercise(mut tree: Tree, random: &mut Random) {
    tree.validate().unwrap();
    digest_of_searches(&tree, 0);
    let ids: Vec<Id> = tree.bodies().map(|body| body.id).collect();
    for id in ids {
        match random.below(4) {
            0 => tree.remove(id).unwrap(),
            1 => tree.move_body(id, &random.grid_box(), None).unwrap(),
            2 => drop(tree.insert(&random.grid_box(), 0).unwrap()),
            _ => tree.update_pairs().unwrap(),
        }
    }
    tree.restore(&bytes_of(&tree)).unwrap();
}

fn load_mutants(count: usize) {
    let (mut random, mut loaded) = (Random(12), 0);
    let originals: Vec<_> = (0..12)
        .map(|seed| busy_model(LAYOUTS[seed % 3], seed as u64, 12 + 2 * seed))
        .map(|model| take_apart(&bytes_of(&model.tree)))
        .collect();
    let with_fast_movers = take_apart(&bytes_of(&Range::under_fire(600, 80).tree));
    for mutant in 0..count {
        let mut sections = originals[random.below(originals.len())].clone();
        // That tree is large, and takes long to exercise.
        if mutant % 50 == 0 {
            sections = with_fast_movers.clone();
        }
        (0..=random.below(3)).for_each(|_| mutate(&mut sections, &mut random));
        let mut bytes = put_together(&sections);
        if random.one_in(8) {
            let at = 24 + random.below(bytes.len() - 24);
            bytes[at] = random.bits() as u8;
            bytes = seal(bytes);
        }
        match load(&bytes) {
            Ok(tree) => {
                loaded += 1;
                exercise(tree, &mut random);
            }
            Err(error) => assert!([Error::Corrupt, Error::NewerFormat].contains(&error)),
        }
    }
    assert!(loaded > count / 50 && loaded < count / 2, "{loaded} loaded");
}

#[test]
fn mutated_snapshots_are_refused_or_load_into_a_working_tree() {
    load_mutants(20_000);
}

#[test]
#[ignore = "takes a minute"]
fn a_million_mutated_snapshots_are_refused_or_load_into_a_working_tree() {
    load_mutants(1_000_000);
}
