//! How a broken or unsupported glTF file is reported.

use crate::support::*;
use boxbone::Error::{InvalidFile, InvalidRotation, NoAnimation, NotFinite, UnsupportedFile};
use boxbone::import::{Options, load};
use serde_json::json;

#[test]
fn a_fault_names_its_animation_and_channel() {
    for (pointer, value, channel, cause) in [
        (
            "/animations/0/channels/1/sampler",
            json!(9),
            1,
            "sampler 9 does not exist",
        ),
        (
            "/animations/0/channels/1/target/node",
            json!(9),
            1,
            "node 9 does not exist",
        ),
        (
            "/animations/0/samplers/2/interpolation",
            json!("BEZIER"),
            2,
            "\"BEZIER\" is not",
        ),
        (
            "/animations/0/samplers/2/output",
            json!(9),
            2,
            "accessor 9 does not exist",
        ),
        (
            "/accessors/1/type",
            json!("MAT4"),
            0,
            "accessor 1: its type is \"MAT4\"",
        ),
        (
            "/accessors/1/normalized",
            json!(false),
            0,
            "normalized integers",
        ),
        (
            "/accessors/1/componentType",
            json!(5124),
            0,
            "5124 is not a component type",
        ),
        ("/accessors/2/count", json!(0), 1, "it has no elements"),
        (
            "/accessors/2/count",
            json!(8),
            1,
            "3 keys need 9 values a track, but there are 8",
        ),
        (
            "/accessors/2/count",
            json!(10),
            1,
            "10 elements need 120 bytes, but the view has 108",
        ),
        (
            "/accessors/2/byteOffset",
            json!(u32::MAX),
            1,
            "but the view has 108",
        ),
        ("/bufferViews/2/byteStride", json!(8), 1, "a stride of 8"),
        (
            "/bufferViews/2/byteLength",
            json!(9999),
            1,
            "past the end of its buffer",
        ),
        (
            "/accessors/3/sparse/count",
            json!(2),
            2,
            "2 elements need 24 bytes",
        ),
        (
            "/accessors/3/count",
            json!(1),
            2,
            "sparse indices must increase and stay below 1",
        ),
        (
            "/meshes/0/primitives/0/targets",
            json!([{}]),
            3,
            "drives 2 weights, but node 3 has 1",
        ),
    ] {
        let imported = read(Gltf::wave().with(pointer, value).text());
        let place = format!("animation 0 \"Wave\", channel {channel}: ");
        assert_refused(imported.clone(), InvalidFile, &place);
        assert_refused(imported.clone(), InvalidFile, cause);
        let error = imported.unwrap_err();
        assert_eq!(
            (error.animation(), error.channel()),
            (Some(0), Some(channel))
        );
    }
}

#[test]
fn bad_keys_are_named() {
    for times in [
        [0.0, -1.0],
        [1.0, 0.5],
        [0.0, f32::NAN],
        [0.0, f32::INFINITY],
    ] {
        assert_refused(
            read(Gltf::sliding(&times).text()),
            InvalidFile,
            "channel 0: key 1 is at",
        );
    }
    let keyed = |path, values| {
        read(
            Gltf::new(json!([{}]))
                .channel(0, path, "STEP", &[0.0], values)
                .text(),
        )
    };
    assert_refused(
        keyed("rotation", &[0.0; 4]),
        InvalidRotation,
        "channel 0: key 0",
    );
    assert_refused(
        keyed("rotation", &[f32::NAN; 4]),
        NotFinite,
        "channel 0: key 0",
    );
    assert_refused(
        keyed("scale", &[f32::INFINITY; 3]),
        NotFinite,
        "channel 0: key 0",
    );
}

#[test]
fn only_extensions_that_touch_animation_stop_an_import() {
    let requiring = |name| Gltf::wave().with("/extensionsRequired", json!([name]));
    for name in [
        "KHR_draco_mesh_compression",
        "KHR_texture_basisu",
        "EXT_meshopt_compression",
        "KHR_animation_pointer",
    ] {
        let file = requiring(name).with("/images", json!([{"uri": "missing.png"}, 7]));
        assert_eq!(only(read(file.text())), only(read(WAVE)));
    }
    let name = "VENDOR_unheard_of";
    let mut passed_over = only(read(requiring(name).text()));
    assert_warns(&passed_over, &[name]);
    passed_over.warnings.clear();
    assert_eq!(passed_over, only(read(WAVE)));
    for object in ["/bufferViews/0", "/accessors/0", "/animations/0/samplers/0"] {
        let file = requiring(name).with(&format!("{object}/extensions"), json!({name: {}}));
        assert_refused(read(file.text()), UnsupportedFile, name);
    }
}

#[test]
fn a_file_without_animation_says_so() {
    assert_refused(
        read(r#"{"asset": {"version": "2.0"}}"#),
        NoAnimation,
        "no animation",
    );
    assert_refused(
        read(Gltf::new(json!([{}])).text()),
        NoAnimation,
        "no animation",
    );
}

#[test]
fn other_versions_and_other_json_are_named() {
    let first = r#"{"nodes": {"a": {}}, "asset": {"version": "1.0"}}"#;
    assert_refused(read(first), UnsupportedFile, "glTF version \"1.0\"");
    let later = Gltf::wave().with("/asset/minVersion", json!("2.1"));
    assert_refused(read(later.text()), UnsupportedFile, "glTF version \"2.1\"");
    assert_refused(read("{}"), UnsupportedFile, "not glTF");
    assert_refused(read(b"glTF\x01\0\0\0"), UnsupportedFile, "version 1");
    assert_refused(
        read(WAVE.replace("[2, 0]", "[2, -1]")),
        InvalidFile,
        "line 10: not valid glTF",
    );
}

#[test]
fn a_binary_file_cut_anywhere_is_refused() {
    let path = scratch("cut").join("cut.glb");
    let from_disk = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        load(&path, &Options::default())
    };
    let assert_both_refused = |bytes: &[u8]| {
        assert_refused(read(bytes), InvalidFile, "GLB");
        assert_refused(from_disk(bytes), InvalidFile, "GLB");
    };
    let whole = Gltf::wave().binary();
    assert_eq!(only(from_disk(&whole)), only(read(WAVE)));
    for length in 4..whole.len() {
        let mut cut = whole[..length].to_vec();
        assert_both_refused(&cut);
        if let Some(stated) = cut.get_mut(8..12) {
            stated.copy_from_slice(&(length as u32).to_le_bytes());
            assert_both_refused(&cut);
        }
    }
}

#[test]
fn lines_are_counted_across_long_ones() {
    for end in ["\n", "\r", "\r\n", "\r\r\n"] {
        for width in 4090..4100 {
            let line = format!("{}{end}", " ".repeat(width));
            let file = format!("{{{line}{line}{}?", " ".repeat(3 * width));
            assert_refused(read(file), InvalidFile, "line 3: not valid JSON");
        }
    }
}
