//! Seeded damage to small files: each is refused, or gives a sound animation.
//!
//! `BOXBONE_MUTATIONS` sets how many files each test tries.

use crate::{random::Random, support::*};
use boxbone::import::{Animation, limits::MAX_SAMPLES};
use serde_json::{Value, json};

const WORDS: [&str; 16] = [
    "0",
    "-1",
    "1e308",
    "1e-320",
    "4294967295",
    "99999999999999999999",
    "{",
    "}",
    "[",
    ",",
    "\"",
    "\n",
    "é",
    "JOINT",
    "End Site",
    "CHANNELS 0",
];

fn damage_bytes(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len());
        let span = at..bytes.len().min(at + random.below(12));
        match random.below(4) {
            0 => bytes[at] ^= 1 << random.below(8),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            _ => drop(bytes.splice(span, WORDS[random.below(WORDS.len())].bytes())),
        }
    }
    bytes
}

/// Changes one value somewhere, so that the text is still JSON.
fn damage_value(value: &mut Value, random: &mut Random) {
    let mut members: Vec<&mut Value> = match value {
        Value::Array(entries) => entries.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !members.is_empty() && random.below(12) > 0 {
        let member = random.below(members.len());
        return damage_value(members[member], random);
    }
    let odd = [
        json!(null),
        json!([]),
        json!(u32::MAX),
        json!(1e300),
        json!(5121),
        json!("STEP"),
    ];
    let choice = random.below(3 * odd.len());
    *value = odd.get(choice).cloned().unwrap_or(json!(choice % 9));
}

fn assert_sound(animation: &Animation) {
    let (joints, samples) = (animation.joint_count(), animation.sample_count);
    assert!(samples > 0 && animation.sample_rate > 0.0 && animation.sample_rate.is_finite());
    assert_eq!(animation.poses.len(), joints * samples);
    assert_eq!(
        animation.scalars.len(),
        animation.scalar_names.len() * samples
    );
    assert!(animation.scalars.iter().all(|weight| weight.is_finite()));
    assert!(
        (0..)
            .zip(&animation.parents)
            .all(|(joint, parent)| (-1..joint).contains(parent))
    );
    for transform in animation.poses.iter().chain(&animation.rest_pose) {
        assert!(transform.to_array().iter().all(|value| value.is_finite()));
        assert_near(
            [transform.rotation.iter().map(|part| part * part).sum()],
            [1.0],
        );
    }
}

fn survive(most_bytes: usize, mut damaged: impl FnMut(&mut Random) -> Vec<u8>) {
    let rounds = std::env::var("BOXBONE_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    let mut random = Random(5);
    let mut accepted = 0;
    for round in 0..rounds {
        let file = damaged(&mut random);
        let (imported, largest) = largest_allocation(|| read(&file));
        assert!(
            largest <= most_bytes,
            "round {round} asked for {largest} bytes"
        );
        accepted += usize::from(imported.is_ok());
        imported.iter().flatten().for_each(assert_sound);
    }
    assert!(
        0 < accepted && accepted < rounds,
        "{accepted} of {rounds} were accepted"
    );
}

/// One damaged key time can make a valid animation of the greatest length, here of four joints.
const LONGEST_GLTF: usize = MAX_SAMPLES * 4 * size_of::<boxbone::Transform>();

#[test]
fn biovision_text() {
    survive(1 << 16, |random| damage_bytes(ARM.into(), random));
}

#[test]
fn gltf_text_and_container() {
    let binary = Gltf::wave().binary();
    survive(LONGEST_GLTF, |random| {
        let file = [WAVE.as_bytes(), &binary][random.below(2)];
        damage_bytes(file.into(), random)
    });
}

#[test]
fn gltf_structure() {
    let wave = Gltf::wave().json;
    survive(LONGEST_GLTF, |random| {
        let mut json = wave.clone();
        (0..=random.below(2)).for_each(|_| damage_value(&mut json, random));
        json.to_string().into()
    });
}
