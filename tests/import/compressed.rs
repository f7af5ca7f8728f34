//! glTF buffer views that meshoptimizer has compressed.

use crate::support::*;

#[test]
#[cfg(not(feature = "meshopt"))]
fn a_build_without_the_feature_names_it() {
    let kind = boxbone::Error::UnsupportedFile;
    assert_refused(read(case("meshopt.glb")), kind, "the feature `meshopt`");
}

#[cfg(feature = "meshopt")]
mod with_the_feature {
    use super::*;
    use boxbone::Error::{InvalidFile, LimitExceeded};
    use serde_json::json;

    const STREAM: &str = "/bufferViews/1/extensions/KHR_meshopt_compression";

    /// One key, whose value is stored as these words.
    fn packed<const N: usize>(path: &str, words: [u32; N], filter: &str) -> Gltf {
        let values = if path == "rotation" {
            &[0.0; 4][..]
        } else {
            &[0.0; 3]
        };
        let mut file = Gltf::new(json!([{}])).channel(0, path, "LINEAR", &[0.0], values);
        let (offset, bytes) = (
            file.data.len(),
            meshopt::encode_vertex_buffer(&[words]).unwrap(),
        );
        file.data.extend(&bytes);
        let stream = json!({
            "buffer": 0, "byteOffset": offset, "byteLength": bytes.len(),
            "byteStride": 4 * N, "count": 1, "mode": "ATTRIBUTES", "filter": filter,
        });
        file.with(
            "/bufferViews/1/extensions",
            json!({"KHR_meshopt_compression": stream}),
        )
        .with("/extensionsRequired", json!(["KHR_meshopt_compression"]))
    }

    #[test]
    fn what_gltfpack_writes_is_read() {
        let animation = only(read(case("meshopt.glb")));
        assert_eq!((animation.sample_rate, animation.sample_count), (30.0, 31));
        assert_warns(&animation, &[]);
    }

    #[test]
    fn each_filter_gives_the_value_that_the_specification_defines() {
        let plain = packed("translation", [1.5f32, -2.0, 3.0].map(f32::to_bits), "NONE");
        // An exponent in the top byte, and a mantissa below it.
        let exponential = packed("translation", [0xff00_0003, 0x01ff_ffff, 3], "EXPONENTIAL");
        for file in [plain, exponential] {
            assert_eq!(
                only(read(file.text())).poses[0].translation,
                [1.5, -2.0, 3.0]
            );
        }
        // x, y and z times √2 · 32767, then the scale, whose low bits say that w is left out.
        let turned = packed("rotation", [0, 0x7fff << 16 | 23_170], "QUATERNION")
            .with("/accessors/1/componentType", json!(5122))
            .with("/accessors/1/normalized", json!(true));
        let found = only(read(turned.text())).poses[0].rotation;
        let errors = found.iter().zip(about_z(60.0)).map(|(a, b)| (a - b).abs());
        assert!(errors.fold(0.0, f32::max) < 5e-5, "{found:?}");
    }

    #[test]
    fn a_faulty_stream_is_refused() {
        for (member, value, kind, message) in [
            ("byteLength", json!(5), InvalidFile, "damaged"),
            ("byteStride", json!(6), InvalidFile, "keys of 6 bytes"),
            ("byteStride", json!(260), InvalidFile, "keys of 260 bytes"),
            (
                "filter",
                json!("QUATERNION"),
                InvalidFile,
                "keys of 12 bytes",
            ),
            ("mode", json!("TRIANGLES"), InvalidFile, "\"TRIANGLES\""),
            ("count", json!(null), InvalidFile, "malformed"),
            (
                "count",
                json!(1 << 20),
                InvalidFile,
                "cannot hold 1048576 elements",
            ),
            ("count", json!(1 << 30), LimitExceeded, "bytes of buffers"),
        ] {
            let file = packed("scale", [0; 3], "NONE").with(&format!("{STREAM}/{member}"), value);
            assert_refused(read(file.text()), kind, message);
        }
    }
}
