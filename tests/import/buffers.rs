//! Which files a glTF document can make the reader open.

use crate::support::*;
use boxbone::Error::{InvalidFile, Io, UnsupportedFile};
use boxbone::import::{Options, load, load_bytes, named_files};
use std::{fs, path::Path, path::PathBuf};

/// A folder with the buffer in a subfolder, and another copy just outside.
fn prepare(name: &str) -> PathBuf {
    let inside = scratch(name).join("inside");
    fs::create_dir_all(inside.join("data")).unwrap();
    fs::write(inside.join("data/key é.bin"), Gltf::wave().data).unwrap();
    fs::write(inside.join("../outside.bin"), Gltf::wave().data).unwrap();
    inside
}

fn read_naming(folder: &Path, uri: &str, allow_outside: bool) -> Imported {
    let mut options = Options::default();
    options.allow_outside_buffers = allow_outside;
    fs::write(folder.join("wave.gltf"), Gltf::wave().naming(Some(uri))).unwrap();
    load(folder.join("wave.gltf"), &options)
}

#[test]
fn a_buffer_inside_the_folder_is_read() {
    let folder = prepare("inside");
    for uri in [
        "data/key%20%C3%A9.bin",
        "./data/../data/key é.bin",
        "data\\key é.bin",
    ] {
        assert_eq!(only(read_naming(&folder, uri, false)), only(read(WAVE)));
    }
    let text = Gltf::wave().naming(Some("data/key é.bin"));
    assert_eq!(
        load_bytes(text.as_bytes(), Some(&folder), &Options::default()),
        read(WAVE)
    );
    assert_refused(read(text), Io, "no folder was given");
}

#[test]
fn the_named_files_are_those_that_may_be_read() {
    let folder = prepare("named");
    let named = |uri: &str, allow_outside: bool| {
        let mut options = Options::default();
        options.allow_outside_buffers = allow_outside;
        fs::write(folder.join("wave.gltf"), Gltf::wave().naming(Some(uri))).unwrap();
        let files = named_files(folder.join("wave.gltf"), &options).unwrap();
        Vec::from_iter(files.iter().map(|it| it.canonicalize().unwrap()))
    };
    let real = |name: &str| [folder.join(name).canonicalize().unwrap()];
    assert_eq!(named("data/key%20é.bin", false), real("data/key é.bin"));
    assert_eq!(named("../outside.bin", true), real("../outside.bin"));
    for uri in ["../outside.bin", "absent.bin", "data", "data:;base64,"] {
        assert!(named(uri, false).is_empty(), "{uri}");
    }
}

#[test]
fn a_buffer_outside_the_folder_needs_permission() {
    let folder = prepare("outside");
    let absolute = folder.with_file_name("outside.bin");
    let mut uris = vec!["../outside.bin", "%2e%2e%2Foutside.bin", "..\\outside.bin"];
    uris.push(absolute.to_str().unwrap());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, folder.join("link.bin")).unwrap();
        uris.push("link.bin");
    }
    for uri in uris {
        assert_refused(
            read_naming(&folder, uri, false),
            Io,
            "outside the file's folder",
        );
        assert_eq!(only(read_naming(&folder, uri, true)), only(read(WAVE)));
    }
    assert_refused(
        read_naming(&folder, "../absent.bin", false),
        Io,
        "outside the file's folder",
    );
}

#[test]
fn a_url_is_never_followed() {
    let folder = prepare("url");
    for uri in [
        "file:data/key é.bin",
        "made-up://data/key.bin",
        "//data/key.bin",
    ] {
        assert_refused(
            read_naming(&folder, uri, true),
            UnsupportedFile,
            "never a URL",
        );
    }
}

#[test]
fn a_missing_or_damaged_buffer_is_named() {
    let folder = prepare("damaged");
    fs::write(folder.join("short.bin"), [0; 5]).unwrap();
    for (uri, kind, message) in [
        ("absent.bin", Io, "buffer \"absent.bin\": cannot be read"),
        ("data", Io, "buffer \"data\": not a regular file"),
        ("short.bin", InvalidFile, "bytes, but holds 5"),
        ("data:;base64,AAAA", InvalidFile, "bytes, but holds 3"),
        ("data:;base64,A!AA", InvalidFile, "base64 data is damaged"),
    ] {
        assert_refused(read_naming(&folder, uri, false), kind, message);
    }
}

#[test]
fn a_buffer_that_no_animation_uses_may_be_missing() {
    let mut file = Gltf::wave();
    push(
        &mut file.json["buffers"],
        serde_json::json!({"uri": "mesh.bin", "byteLength": 9}),
    );
    assert_eq!(only(read(file.json.to_string())), only(read(WAVE)));
}
