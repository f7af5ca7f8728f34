//! Compiles every C and C++ program to an object file, and lists them for the tests.
//!
//! Each source file in these folders is a whole program that exits with 0 on success. Linking
//! waits until the tests run, because the libraries may not exist yet while this script does.

use std::{env, error::Error, fmt::Write, fs, path::Path, path::PathBuf};

/// Each folder, and the prefix of its programs' names.
const FOLDERS: [(&str, &str); 3] = [("c", "c"), ("cpp", "cpp"), ("../examples-c", "example")];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../include");
    println!("cargo::rerun-if-changed=compat");
    let mut programs = String::new();
    let mut tests = String::new();
    for (folder, prefix) in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let mut sources: Vec<PathBuf> = fs::read_dir(folder)?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        sources.sort();
        for source in sources {
            let stem = source.file_stem().unwrap_or_default().to_string_lossy();
            let standard = match source.extension().and_then(|ending| ending.to_str()) {
                Some("c") => "c99",
                Some("cpp") if stem.ends_with("cpp11") => "c++11",
                Some("cpp") => "c++17",
                _ => continue,
            };
            let name = format!("{prefix}_{stem}");
            let (object, compiler) = compile(&source, standard)?;
            let (linker, environment) = (compiler.path(), Vec::from_iter(compiler.get_envs()));
            writeln!(
                programs,
                "Program {{ name: {name:?}, object: {object:?}, linker: {linker:?}, \
                 environment: &{environment:?} }},"
            )?;
            let attribute = match &*stem {
                "host_float_traps" if env::var("CARGO_CFG_TARGET_ARCH")? != "x86_64" => {
                    "#[ignore = \"few such processors can trap\"]"
                }
                _ => "",
            };
            writeln!(tests, "program!({attribute} {name});")?;
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("programs.rs"), format!("&[{programs}]"))?;
    fs::write(out.join("tests.rs"), tests)?;
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    Ok(())
}

/// Returns the object file and the compiler that can link it.
fn compile(source: &Path, standard: &str) -> Result<(PathBuf, cc::Tool), Box<dyn Error>> {
    let mut build = cc::Build::new();
    build
        .file(source)
        .cpp(standard.starts_with("c++"))
        .include("../include")
        .cargo_metadata(false);
    let has_exceptions = !source.to_string_lossy().ends_with("no_exceptions.cpp");
    // The programs hash their results, so their own arithmetic must not vary by target.
    if build.try_get_compiler()?.is_like_msvc() {
        // These are the oldest standards that Microsoft's compiler can be asked for.
        let standard = standard.replace("c99", "c11").replace("c++11", "c++14");
        build.std(&standard).flag("/fp:precise");
        build.define("_CRT_SECURE_NO_WARNINGS", None);
        if has_exceptions {
            build.flag("/EHsc");
        }
    } else {
        build.std(standard).flag("-ffp-contract=off");
        build.warnings_into_errors(true).extra_warnings(true);
        build.flag("-pedantic");
        if !has_exceptions {
            build.flag("-fno-exceptions").flag("-fno-rtti");
        }
    }
    let object = build.try_compile_intermediates()?.remove(0);
    Ok((object, build.try_get_compiler()?))
}
