//! Structs grow safely on 32-bit targets too.
//!
//! Where a `double` is aligned to eight bytes and a pointer has four, as on 32-bit ARM, Windows and
//! WebAssembly, some released structs end in padding, which an old caller's `size` covers and which
//! holds garbage. A field that was appended there would be read from that garbage. The C compiler
//! lays the structs out here; nothing is linked or run.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{fs, path::Path};

/// gcc's two 32-bit layouts: with `double` aligned to eight bytes, and to four.
const LAYOUTS: [&str; 2] = ["-malign-double", "-mno-align-double"];

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The parts that `boxbone.h` includes, as one text.
fn current_header() -> String {
    let whole = read("../include/boxbone.h");
    let parts = whole
        .lines()
        .filter_map(|line| line.strip_prefix("#include \""));
    let parts = parts.map(|file| read(format!("../include/{}", file.trim_end_matches('"'))));
    parts.collect::<String>().replace("\n#include \"", "\n// ")
}

/// The name and the field declarations of each struct that starts with its size.
fn growable_structs(header: &str) -> Vec<(String, Vec<String>)> {
    let lines = header
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code: String = lines.collect();
    let structs = code.split("typedef struct ").filter_map(|text| {
        let (name, rest) = text.split_once(" {")?;
        let fields = rest.split_once('}')?.0.trim().split_terminator(';');
        let fields = Vec::from_iter(fields.map(|field| field.trim().to_owned()));
        (!name.contains(';') && fields[0] == "uint32_t size").then(|| (name.to_owned(), fields))
    });
    structs.collect()
}

fn field_name(declaration: &str) -> &str {
    let up_to_name = declaration.split(['[', ')']).next().unwrap();
    up_to_name.rsplit([' ', '*']).next().unwrap()
}

/// Compiles `header` with assertions on how it grew from `released`. Fails with what broke.
fn check_growth(released: &str, header: &str, layout: &str) -> Result<(), String> {
    let (old_structs, new_structs) = (growable_structs(released), growable_structs(header));
    assert!(old_structs.len() >= 14, "the structs were not found");
    let mut program = header.to_owned();
    for (name, old_fields) in old_structs {
        program += &format!(
            "typedef struct {{ {}; }} old_{name};\n",
            old_fields.join(";")
        );
        let (_, fields) = new_structs.iter().find(|(new, _)| *new == name).unwrap();
        for (index, field) in fields.iter().map(|field| field_name(field)).enumerate() {
            let (offset, old_size) = (
                format!("offsetof({name}, {field})"),
                format!("sizeof(old_{name})"),
            );
            let mut require = |holds: String, fault: &str| {
                program += &format!("_Static_assert({holds}, \"{name}.{field} {fault}\");\n");
            };
            if index < old_fields.len() {
                require(
                    format!("{offset} == offsetof(old_{name}, {field})"),
                    "moved",
                );
            } else if !field.starts_with("reserved") {
                require(format!("{offset} >= {old_size}"), "lies in old padding");
            }
            // The library takes this offset as the smallest size that a caller may state.
            if index == old_fields.len() {
                require(format!("{offset} <= {old_size}"), "leaves a gap");
            }
        }
    }
    let mut compiler = Command::new("cc")
        .args([
            "-m32",
            layout,
            "-std=c11",
            "-ffreestanding",
            "-fsyntax-only",
        ])
        .args(["-xc", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = compiler.stdin.take().unwrap();
    // From another thread, so that a compiler with much to say cannot block us both.
    std::thread::spawn(move || input.write_all(program.as_bytes()));
    let output = compiler.wait_with_output().unwrap();
    match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "needs cc -m32"
)]
fn compat_no_field_lies_in_a_released_structs_padding() {
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/compat")).unwrap();
    let headers = releases.map(|entry| entry.unwrap().path().join("boxbone.h"));
    let headers = Vec::from_iter(headers.filter(|path| path.exists()).map(read));
    assert!(!headers.is_empty());
    for (released, layout) in headers.iter().flat_map(|h| LAYOUTS.map(|l| (h, l))) {
        if let Err(faults) = check_growth(released, &current_header(), layout) {
            panic!("with {layout}: {faults}");
        }
    }
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "needs cc -m32"
)]
fn compat_padded_structs_can_grow_behind_a_reserved_field() {
    let released = read("compat/v1/boxbone.h");
    for name in ["bxb_raw_clip", "bxb_clip_info", "bxb_animation"] {
        let grown = |fields: &str, layout: &str| {
            let end = format!("}} {name};");
            let header = released.replace(&end, &format!("{fields} {end}"));
            check_growth(&released, &header, layout)
        };
        let faults = grown("const void *added;", LAYOUTS[0]).unwrap_err();
        assert!(faults.contains(&format!("{name}.added lies in old padding")));
        for layout in LAYOUTS {
            assert_eq!(grown("size_t reserved; const void *added;", layout), Ok(()));
        }
    }
}
