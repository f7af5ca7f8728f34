//! Generates the C header from `src/ffi` into `OUT_DIR`.
//!
//! cbindgen alone would list all constants, then all types, then all functions. Here each source
//! file becomes a section, titled by its first line and in the order of its declarations.

use cbindgen::{Bindings, Builder, Config};
use std::{env, error::Error, fmt::Write, fs, mem::take, path::PathBuf};

/// A type must come before its first use.
const SECTIONS: &str = "
    status diagnostic library allocator callback geometry
    tree/types tree/lifetime tree/edit tree/query tree/cast tree/pairs tree/inspect tree/snapshot
    clip/handle clip/modes clip/raw clip/compress clip/open clip/decode clip/info clip/measure
    clip/pose clip/bounds import/load import/animation";

const OPENING: &str = r#"
#ifndef BOXBONE_H
#define BOXBONE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const CLOSING: &str = "
#ifdef __cplusplus
}
#endif

#endif
";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    let bindings = Builder::new()
        .with_config(Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?;
    let mut declarations = each_declaration(bindings)?;

    let mut header = as_c_comment(&fs::read_to_string("src/ffi/conventions.md")?) + OPENING;
    for section in SECTIONS.split_whitespace() {
        let source = fs::read_to_string(format!("src/ffi/{section}.rs"))?;
        let title = source.lines().next().unwrap_or_default();
        let title = title.trim_start_matches("//! ").trim_end_matches('.');
        writeln!(header, "\n/* {:-<94} */", format!("---- {title} "))?;
        for name in source.lines().filter_map(declared_name) {
            let place = declarations.iter().position(|(other, _)| other == name);
            let place = place.ok_or_else(|| format!("cbindgen left out {name}"))?;
            writeln!(header, "\n{}", declarations.swap_remove(place).1.trim())?;
        }
    }
    if let Some((name, _)) = declarations.first() {
        return Err(format!("{name} is in no file of SECTIONS").into());
    }
    let path = PathBuf::from(env::var("OUT_DIR")?).join("boxbone.h");
    Ok(fs::write(path, header + CLOSING)?)
}

/// The name and the C text of every constant, type and function.
fn each_declaration(mut bindings: Bindings) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let constants = take(&mut bindings.constants);
    let (types, functions) = (take(&mut bindings.items), take(&mut bindings.functions));
    let mut declarations = Vec::new();
    let mut write_alone = |name: &str, add: &dyn Fn(&mut Bindings)| {
        add(&mut bindings);
        let mut text = Vec::new();
        bindings.write(&mut text);
        bindings.constants.clear();
        bindings.items.clear();
        bindings.functions.clear();
        String::from_utf8(text).map(|text| declarations.push((name.to_owned(), text)))
    };
    for item in &constants {
        write_alone(item.path.name(), &|to| to.constants.push(item.clone()))?;
    }
    for item in &types {
        write_alone(item.deref().name(), &|to| to.items.push(item.clone()))?;
    }
    for item in &functions {
        write_alone(item.path.name(), &|to| to.functions.push(item.clone()))?;
    }
    Ok(declarations)
}

/// The C name that a line of Rust declares.
fn declared_name(line: &str) -> Option<&str> {
    let mut words = line
        .strip_prefix("pub ")?
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.find(|word| word.starts_with("bxb_") || word.starts_with("BXB_"))
}

fn as_c_comment(text: &str) -> String {
    let lines = text.lines().map(|line| format!(" * {line}"));
    let lines: Vec<String> = lines.map(|line| line.trim_end().to_owned()).collect();
    format!("/*\n{}\n */\n", lines.join("\n"))
}
