//! Small valid files for the readers, each after the byte that picks the options.

use super::input::Random;

const WAVE: &str = include_str!("../../../tests/import/files/wave.gltf");
const MESHOPT: &[u8] = include_bytes!("../../../tests/import/files/cases/meshopt.glb");
const FBX: &[u8] = include_bytes!("../../../tests/import/files/wave.fbx");

pub fn biovision(random: &mut Random) -> Vec<u8> {
    let (mut text, mut channels) = (String::from("HIERARCHY\n"), 0);
    for _ in 0..=random.below(2) {
        text += &biovision_joint(random, 0, &mut channels);
    }
    let frames = 1 + random.below(5);
    let frame_time = random.pick(&["0.0333333", ".00833333", "1e-1"]);
    text += &format!("MOTION\nFrames: {frames}\nFrame Time: {frame_time}\n");
    for _ in 0..frames {
        (0..channels).for_each(|_| text += &format!("{:.2} ", 200.0 * random.between(-1.0, 1.0)));
        text += random.pick(&["\n", "\r\n"]);
    }
    let file = match random.below(8) {
        0 => {
            let units = [0xfeff].into_iter().chain(text.encode_utf16());
            units.flat_map(u16::to_le_bytes).collect()
        }
        _ => text.into_bytes(),
    };
    [vec![random.bits() as u8], file].concat()
}

fn biovision_joint(random: &mut Random, depth: usize, channels: &mut usize) -> String {
    let keyword = if depth == 0 { "ROOT" } else { "JOINT" };
    let name = random.pick(&["Hips", "Left Arm", "Épaule"]);
    let list = random.pick(&[
        "Xposition Yposition Zposition Zrotation Xrotation Yrotation",
        "Yrotation Xrotation Zrotation",
        "Xrotation Zposition",
    ]);
    let count = list.split(' ').count();
    *channels += count;
    let mut children = String::new();
    for _ in 0..random.below(3 - depth) {
        children += &biovision_joint(random, depth + 1, channels);
    }
    if children.is_empty() {
        children += "End Site\n{\nOFFSET 0 1 0\n}\n";
    }
    format!("{keyword} {name}\n{{\nOFFSET 0 2.5 -1\nCHANNELS {count} {list}\n{children}}}\n")
}

pub fn gltf(random: &mut Random) -> Vec<u8> {
    let file = match random.below(3) {
        0 => WAVE.split_whitespace().collect::<String>().into_bytes(),
        _ => binary_gltf(random),
    };
    [vec![random.bits() as u8], file].concat()
}

pub fn meshopt(random: &mut Random) -> Vec<u8> {
    [&[random.bits() as u8], MESHOPT].concat()
}

pub fn fbx(random: &mut Random) -> Vec<u8> {
    [&[random.bits() as u8], FBX].concat()
}

/// One channel of two or three keys.
fn binary_gltf(random: &mut Random) -> Vec<u8> {
    let (path, shape, width) = random.pick(&[
        ("rotation", "VEC4", 4),
        ("translation", "VEC3", 3),
        ("scale", "VEC3", 3),
        ("weights", "SCALAR", 1),
    ]);
    let (interpolation, per_key) = random.pick(&[("LINEAR", 1), ("STEP", 1), ("CUBICSPLINE", 3)]);
    let component = match width {
        3 => 5126,
        _ => random.pick(&[5126, 5120, 5121, 5122, 5123]),
    };
    let normalized = component != 5126;
    let keys = 2 + random.below(2);
    let count = keys * per_key;
    let times = (0..keys).map(|key| key as f32 * 0.1);
    let values = (0..count * width).map(|_| random.between(-1.0, 1.0) + 1.0 / 3.0);
    let data: Vec<u8> = times.chain(values).flat_map(f32::to_le_bytes).collect();
    let (length, values_at, stride) = (data.len(), 4 * keys, 4 * width);
    let values_length = length - values_at;
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"extensionsRequired":[],
"nodes":[{{"children":[1],"rotation":[0,0,0,1],"scale":[1,2,1]}},{{"mesh":0,"weights":[0.5]}}],
"meshes":[{{"primitives":[{{"targets":[{{}}]}}],"weights":[0]}}],
"animations":[{{"channels":[{{"sampler":0,"target":{{"node":1,"path":"{path}"}}}}],
"samplers":[{{"input":0,"output":1,"interpolation":"{interpolation}"}}]}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":{keys},"type":"SCALAR"}},
{{"bufferView":1,"byteOffset":0,"componentType":{component},"normalized":{normalized},
"count":{count},"type":"{shape}"}}],
"bufferViews":[{{"buffer":0,"byteLength":{values_at}}},
{{"buffer":0,"byteOffset":{values_at},"byteLength":{values_length},"byteStride":{stride}}}],
"buffers":[{{"byteLength":{length}}}]}}"#
    );
    let mut json = json.into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let parts: [&[u8]; 8] = [
        b"glTF\x02\0\0\0",
        &size(28 + json.len() + length),
        &size(json.len()),
        b"JSON",
        &json,
        &size(length),
        b"BIN\0",
        &data,
    ];
    parts.concat()
}
