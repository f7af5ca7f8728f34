//! `boxbone inspect`.

use crate::support::*;
use serde_json::json;

#[test]
fn it_shows_the_shape_the_tracks_and_every_byte() {
    let folder = Folder::new();
    folder.run(0, "compress wave.gltf -o a.bxb");
    let text = folder.run(0, "inspect a.bxb --tracks");
    text.says("121 at 120 Hz, 1 s")
        .says("0.1 mm on a shell of 3 cm")
        .says("between samples    1 mm")
        .says("Épaule")
        .says("Face/blink");

    let clip = folder.first("inspect a.bxb");
    let sections = clip["sections"].as_object().unwrap().values();
    assert_eq!(
        sections.map(|bytes| bytes.as_u64().unwrap()).sum::<u64>(),
        folder.read("a.bxb").len() as u64
    );
    let hips = json!({"name": "Hips", "parent": 0, "precision": 0.0001, "shell_distance": 0.03, "stepped": ["scale"]});
    assert_eq!(clip["joints"][1], hips);
}

#[test]
fn a_damaged_clip_is_named_by_every_command() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    let mut bytes = folder.read("sway.bxb");
    folder.write("cut.bxb", &bytes[..100]);
    bytes[100] ^= 1;
    folder.write("flipped.bxb", bytes);
    for name in ["cut.bxb", "flipped.bxb", "wave.gltf", "absent.bxb"] {
        let complaint = format!("error: {name}: ");
        folder
            .run(1, &format!("inspect {name} sway.bxb"))
            .complains(&complaint)
            .says("40 at 30 Hz");
        folder
            .run(1, &format!("verify {name} sway.bvh"))
            .complains(&complaint);
        folder
            .run(1, &format!("export {name}"))
            .complains(&complaint);
    }
}
