//! Generates the C header, and Python's declarations, from `src/ffi` into `OUT_DIR`.
//!
//! cbindgen alone would list all constants, then all types, then all functions. Here each source
//! file becomes a section, titled by its first line and in the order of its declarations.

#[path = "python/declarations.rs"]
mod python;

use cbindgen::{Bindings, Builder, Config};
use std::{env, error::Error, fmt::Write, fs, mem::take, path::PathBuf};
use syn::{Item, Visibility};

/// A type must come before its first use.
const SECTIONS: &str = "
    status diagnostic library allocator callback geometry
    tree/types tree/jobs tree/lifetime tree/edit tree/moves tree/query tree/cast tree/search
    tree/doubles tree/pairs tree/inspect tree/snapshot
    clip/handle clip/modes clip/axes clip/raw clip/compress clip/open clip/decode clip/info
    clip/markers clip/measure clip/pose clip/skeleton clip/skeleton_info clip/root_motion
    clip/character clip/ik clip/pack clip/bounds
    import/types import/load import/animation";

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
    choose_heap()?;

    let bindings = Builder::new()
        .with_config(Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?;
    let mut declarations = each_declaration(bindings)?;

    let mut header = as_c_comment(&fs::read_to_string("src/ffi/conventions.md")?) + OPENING;
    let mut python = python::Module::default();
    for section in SECTIONS.split_whitespace() {
        let source = fs::read_to_string(format!("src/ffi/{section}.rs"))?;
        let title = source.lines().next().unwrap_or_default();
        let title = title.trim_start_matches("//! ").trim_end_matches('.');
        writeln!(header, "\n/* {:-<94} */", format!("---- {title} "))?;
        for item in syn::parse_file(&source)?.items {
            let Some(name) = declared_name(&item) else {
                continue;
            };
            let place = declarations.iter().position(|(other, _)| *other == name);
            let place = place.ok_or_else(|| format!("cbindgen left out {name}"))?;
            let (_, c_text) = declarations.swap_remove(place);
            writeln!(header, "\n{}", c_text.trim())?;
            python
                .add(&name, &item, &c_text)
                .map_err(|why| format!("cannot declare {name} for Python: {why}"))?;
        }
    }
    if let Some((name, _)) = declarations.first() {
        return Err(format!("{name} is in no file of SECTIONS").into());
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("boxbone.h"), header + CLOSING)?;
    Ok(fs::write(folder.join("_abi.py"), python.text())?)
}

/// Turns on `src/memory/c_heap.rs`, which says why, for a C library on bare WebAssembly.
fn choose_heap() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(c_heap)");
    // Cargo sets this when it is asked for this package, and not when it builds a dependency.
    let is_c_library = option_env!("CARGO_PRIMARY_PACKAGE").is_some();
    if is_c_library && env::var("TARGET")? == "wasm32-unknown-unknown" {
        println!("cargo::rustc-cfg=c_heap");
        // Cargo also links a module with no C library, which must import the two functions.
        println!("cargo::rustc-link-arg-cdylib=--allow-undefined");
    }
    Ok(())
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

/// The C name that an item declares, if it is part of the ABI.
fn declared_name(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Const(item) => (&item.vis, item.ident.to_string()),
        Item::Fn(item) => (&item.vis, item.sig.ident.to_string()),
        Item::Struct(item) => (&item.vis, item.ident.to_string()),
        Item::Type(item) => (&item.vis, item.ident.to_string()),
        _ => return None,
    };
    let prefixed = name.starts_with("bxb_") || name.starts_with("BXB_");
    (prefixed && matches!(visibility, Visibility::Public(_))).then_some(name)
}

fn as_c_comment(text: &str) -> String {
    let lines = text.lines().map(|line| format!(" * {line}"));
    let lines: Vec<String> = lines.map(|line| line.trim_end().to_owned()).collect();
    format!("/*\n{}\n */\n", lines.join("\n"))
}
