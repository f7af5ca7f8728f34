//! Input past each limit is refused before memory is set aside for it.

use crate::support::*;
use boxbone::Error::{InvalidFile, LimitExceeded, NoAnimation};
use boxbone::import::{Options, Source, limits::*, load};
use serde_json::{Value, json};
use std::{fs::File, io::Write};

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_over(file: impl AsRef<[u8]>, what: &str, most_bytes: usize) {
    let (imported, largest) = largest_allocation(|| read(&file));
    assert_refused(
        imported,
        LimitExceeded,
        &format!("{what} are over the limit"),
    );
    assert!(largest <= most_bytes, "asked for {largest} bytes");
}

fn skeleton(depth: usize, leaves: usize) -> String {
    let (open, close) = (
        "JOINT j { OFFSET 0 0 0\n".repeat(depth - 1),
        "}".repeat(depth),
    );
    let leaves = "JOINT j { OFFSET 0 0 0 }\n".repeat(leaves);
    format!("ROOT r {{ OFFSET 0 0 0 CHANNELS 1 Xposition\n{open}{leaves}{close}")
}

fn chain(length: usize) -> String {
    let nodes = (1..=length)
        .map(|next| json!({"children": Vec::from_iter((next < length).then_some(next))}));
    Gltf::new(nodes.collect()).slide(length - 1, &[0.0]).text()
}

fn skinned(count: usize, duration: f32) -> Gltf {
    let file = Gltf::new(vec![json!({}); count].into()).slide(0, &[0.0, duration]);
    file.with("/skins", json!([{"joints": Value::from_iter(0..count)}]))
}

#[test]
fn file_text_and_buffer_sizes() {
    let path = scratch("large").join("large.glb");
    let over_text = (MAX_TEXT_BYTES as u32 + 1).to_le_bytes();
    let container = [b"glTF\x02\0\0\0", &over_text[..], &over_text].concat();
    for (start, size, what) in [
        (&container[..], MAX_FILE_BYTES + 1, "bytes in a file"),
        (&container[..], MAX_FILE_BYTES, "bytes of text"),
        (ARM.as_bytes(), MAX_TEXT_BYTES + 1, "bytes of text"),
    ] {
        // The rest is a hole, which takes no room on the disk.
        let mut file = File::create(&path).unwrap();
        file.write_all(start).unwrap();
        file.set_len(size as u64).unwrap();
        let (imported, largest) = largest_allocation(|| load(&path, &Options::default()));
        assert_refused(imported, LimitExceeded, what);
        assert!(largest < MIB, "asked for {largest} bytes");
    }
    std::fs::remove_file(path).unwrap();

    let claiming = Gltf::wave().with("/buffers/0/byteLength", json!(MAX_FILE_BYTES + 1));
    assert_over(claiming.json.to_string(), "bytes of buffers", MIB);
}

#[test]
fn a_container_is_checked_before_its_data_is_read() {
    let path = scratch("unread").join("unread.glb");
    let zeros = json!({"componentType": 5126, "count": MAX_KEYS, "type": "SCALAR"});
    let mut file = Gltf::wave().with("/accessors/0", zeros);
    file.data.resize(4 * MIB, 0);
    std::fs::write(&path, file.binary()).unwrap();
    let (imported, largest) = largest_allocation(|| load(&path, &Options::default()));
    assert_refused(imported, LimitExceeded, "key times and values");
    assert!(largest < MIB, "asked for {largest} bytes");
}

#[test]
fn joints() {
    assert_eq!(
        only(read(bvh(&skeleton(1, MAX_JOINTS - 1), &["0"]))).joint_count(),
        MAX_JOINTS
    );
    assert_over(bvh(&skeleton(1, MAX_JOINTS), &["0"]), "joints", 16 * MIB);
    assert_over(skinned(MAX_JOINTS + 1, 0.0).text(), "joints", 16 * MIB);
}

#[test]
fn nesting() {
    assert_eq!(
        only(read(bvh(&skeleton(MAX_DEPTH, 0), &["0"]))).joint_count(),
        MAX_DEPTH
    );
    assert_eq!(only(read(chain(MAX_DEPTH))).joint_count(), MAX_DEPTH);
    assert_over(
        bvh(&skeleton(MAX_DEPTH + 1, 0), &["0"]),
        "nested joints",
        MIB,
    );
    assert_over(chain(MAX_DEPTH + 1), "nested joints", MIB);
}

#[test]
fn deep_json_does_not_overflow_the_stack() {
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let file = WAVE.replacen('{', &format!("{{\"extras\": {nested},"), 1);
    assert_eq!(only(read(file)), only(read(WAVE)));
}

#[test]
fn samples() {
    assert_over(
        ARM.replace("Frames: 3", &format!("Frames: {}", MAX_SAMPLES + 1)),
        "samples",
        MIB,
    );
    let understated = bvh(&skeleton(1, 0), &["0"]) + &"0\n".repeat(MAX_SAMPLES);
    assert_refused(read(understated), LimitExceeded, "1048577 samples");
    assert_over(Gltf::sliding(&[0.0, f32::MAX]).text(), "samples", MIB);
    for file in [ARM, WAVE] {
        assert_refused(read_at(file, f64::MAX), LimitExceeded, "samples");
    }
}

#[test]
fn result_size() {
    let long = bvh(&skeleton(1, 999), &vec!["0"; 30_000]);
    assert_over(long, "bytes of sampled animation", MIB);
    // Each of the two would fit alone.
    let twice = skinned(100, 5000.0)
        .next_animation()
        .slide(0, &[0.0, 5000.0]);
    assert_over(twice.text(), "bytes of sampled animation", MIB);
}

/// Its result is small, but each of its keys would be evaluated for every joint.
#[test]
fn work_between_the_samples() {
    let times = Vec::from_iter((0..20_000).map(|key| (key as f32 / 20_000.0).powi(2)));
    let dense = |animations: usize| {
        let file = skinned(1500, 1.0);
        (0..animations).fold(file, |file, _| file.next_animation().slide(0, &times))
    };
    assert_refused(
        read_at(dense(3).text(), 30.0),
        LimitExceeded,
        "evaluations in one file",
    );

    // One by one, the animations share the limit, and each counts once.
    let mut options = Options::default();
    options.sample_rate = Some(30.0);
    let source = Source::from_bytes(dense(3).text().as_bytes(), None, &options).unwrap();
    let refusal = source.check_limits(&[1, 2, 3], &options).unwrap_err();
    assert_eq!(refusal.kind(), LimitExceeded);
    for index in [1, 2, 1, 2, 0] {
        assert_eq!(source.sample(index, &options).unwrap().sample_count, 31);
    }
    assert_eq!(
        source.sample(3, &options).unwrap_err().kind(),
        LimitExceeded
    );
    let traced = source.trace(3, &options, |_| ());
    assert_eq!(traced.unwrap_err().kind(), LimitExceeded);
}

#[test]
fn work_on_joints_that_a_skeleton_leaves_out() {
    let skeleton = skeleton_of(skinned(1, 1.0).text());
    let imported = read_onto(skinned(1000, 10_000.0).text(), &skeleton);
    assert_refused(imported, LimitExceeded, "evaluations in one file");
}

#[test]
#[cfg(feature = "fbx")]
fn work_on_layers() {
    use crate::fbx_writer::{Fbx, LINEAR, SLIDE};
    let layered = |seconds: f64| {
        let mut file = Fbx::new(1.0, 30.0);
        let bone = file.bone("hips", 0, &[]);
        file.take("t", 0.0, seconds);
        for _ in 0..500 {
            file.keys(bone, SLIDE, LINEAR, &[(0.0, [0.0; 3]), (1.0, [1.0; 3])]);
            file.layer(&[]);
        }
        file.binary()
    };
    assert_eq!(only(read(layered(2.0))).sample_count, 61);
    assert_over(layered(30_000.0), "times joints and layers)", 16 * MIB);
}

#[test]
fn keys_weights_and_array_entries() {
    let zeros = json!({"componentType": 5126, "count": MAX_KEYS, "type": "SCALAR"});
    assert_over(
        Gltf::wave().with("/accessors/0", zeros).text(),
        "key times and values",
        MIB,
    );

    let morphed = Gltf::new(json!([{"mesh": 0}]))
        .with(
            "/meshes",
            json!([{"primitives": [{"targets": vec![json!({}); MAX_SCALARS + 1]}]}]),
        )
        .channel(0, "weights", "STEP", &[0.0], &vec![0.0; MAX_SCALARS + 1]);
    assert_over(morphed.text(), "scalar tracks", MIB);

    let joints = format!("[{}0]", "0,".repeat(MAX_ARRAY_ENTRIES));
    assert_over(
        WAVE.replace("[2, 0]", &joints),
        "entries in an array",
        8 * MIB,
    );
}

#[test]
fn every_kind_of_list_is_refused_past_the_limit() {
    let file = |member: &str, entry: &str, count: usize| {
        let member = member.replace(
            "LIST",
            &format!("[{}{entry}]", format!("{entry},").repeat(count - 1)),
        );
        format!(r#"{{"asset": {{"version": "2.0"}}, {member}}}"#)
    };
    let accessor = r#"{"componentType":1,"count":1,"type":""}"#;
    let channel = r#"{"sampler":0,"target":{"path":""}}"#;
    for (member, entry) in [
        (r#""extensionsRequired": LIST"#, r#""""#),
        (r#""nodes": LIST"#, "{}"),
        (r#""nodes": [{"children": LIST}]"#, "0"),
        (r#""nodes": [{"weights": LIST}]"#, "0"),
        (r#""skins": LIST"#, r#"{"joints":[]}"#),
        (r#""skins": [{"joints": LIST}]"#, "0"),
        (r#""meshes": LIST"#, "0"),
        (r#""animations": LIST"#, r#"{"channels":[],"samplers":[]}"#),
        (
            r#""animations": [{"channels": LIST, "samplers": []}]"#,
            channel,
        ),
        (
            r#""animations": [{"channels": [], "samplers": LIST}]"#,
            r#"{"input":0,"output":0}"#,
        ),
        (r#""accessors": LIST"#, accessor),
        (r#""bufferViews": LIST"#, r#"{"buffer":0,"byteLength":0}"#),
        (r#""buffers": LIST"#, r#"{"byteLength":0}"#),
    ] {
        let over = file(member, entry, MAX_ARRAY_ENTRIES + 2);
        assert_refused(read(over), LimitExceeded, "1048578 entries in an array");
    }
    let full = file(r#""nodes": LIST"#, "{}", MAX_ARRAY_ENTRIES);
    assert_refused(read(full), NoAnimation, "no animation");
}

#[test]
fn a_meshs_lists_are_refused_past_the_limit() {
    let long = |entry: &str| format!("[{}{entry}]", format!("{entry},").repeat(MAX_ARRAY_ENTRIES));
    for mesh in [
        format!(r#"{{"primitives": {}}}"#, long("{}")),
        format!(r#"{{"primitives": [{{"targets": {}}}]}}"#, long("{}")),
        format!(
            r#"{{"primitives": [{{"targets": [{{}}]}}], "weights": {}}}"#,
            long("0")
        ),
    ] {
        let file = Gltf::new(json!([{"mesh": 0}]))
            .with("/meshes", json!(["MESH"]))
            .channel(0, "weights", "STEP", &[0.0], &[0.0]);
        let imported = read(file.text().replace(r#""MESH""#, &mesh));
        assert_refused(imported, LimitExceeded, "entries in an array");
    }
}

#[test]
fn a_header_that_claims_more_than_the_file_holds() {
    let overstated = ARM.replace("Frames: 3", "Frames: 1000000");
    let (imported, largest) = largest_allocation(|| read(&overstated));
    assert!(only(imported).sample_count == 3 && largest < MIB);
    let wide = format!(
        "ROOT r {{ OFFSET 0 0 0 CHANNELS 1000 {}}}",
        "Xrotation ".repeat(1000)
    );
    for (file, message) in [
        (
            ARM.replace("CHANNELS 3", "CHANNELS 4000000000"),
            "channel 4 of 4000000000",
        ),
        (bvh(&wide, &vec!["0"; 100_000]), "this frame has 1 values"),
        (
            Gltf::wave()
                .with("/accessors/2/count", json!(50_000_000))
                .text(),
            "the view has 108",
        ),
        (
            Gltf::wave()
                .with("/buffers/0/byteLength", json!(500 * MIB))
                .json
                .to_string(),
            "but holds",
        ),
    ] {
        let (imported, largest) = largest_allocation(|| read(&file));
        assert_refused(imported, InvalidFile, message);
        assert!(largest < MIB, "{message}: asked for {largest} bytes");
    }
}
