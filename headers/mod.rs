//! Generates the C headers, and Python's declarations, from `src/ffi`. `build.rs` runs it.
//!
//! cbindgen alone would make one file of all constants, then all types, then all functions. Here
//! each source file becomes a section of one part, titled by its first line and in the order of its
//! declarations.

mod declarations;
mod python;
mod releases;

use declarations::{Declarations, declared_name};
use releases::Releases;
use std::{error::Error, fmt::Write, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One file of `include/boxbone`.
struct Part {
    name: &'static str,
    subject: &'static str,
    includes: &'static [&'static str],
    /// Files of `src/ffi`. A type must come before its first use.
    sections: &'static str,
}

const PARTS: [Part; 5] = [
    Part {
        name: "base",
        subject: "statuses, allocators, and the types that the other parts share",
        includes: &["<stddef.h>", "<stdint.h>"],
        sections: "status diagnostic library allocator callback geometry",
    },
    Part {
        name: "tree",
        subject: "the dynamic AABB tree",
        includes: &["\"base.h\""],
        sections: "tree/types tree/jobs tree/lifetime tree/edit tree/moves tree/query tree/cast
            tree/search tree/doubles tree/pairs tree/inspect tree/snapshot",
    },
    Part {
        name: "clip",
        subject: "compressing and decoding clips, and blending poses",
        includes: &["\"base.h\""],
        sections: "clip/handle clip/modes clip/axes clip/raw clip/compress clip/open clip/decode
            clip/info clip/markers clip/measure clip/pose",
    },
    Part {
        name: "character",
        subject: "skeletons, root motion, layers, inverse kinematics, packs and clip bounds",
        includes: &["\"clip.h\""],
        sections: "clip/skeleton clip/skeleton_info clip/root_motion clip/character clip/ik
            clip/pack clip/bounds",
    },
    Part {
        name: "import",
        subject: "reading Biovision, glTF and FBX files",
        includes: &["\"character.h\""],
        sections: "import/types import/load import/animation",
    },
];

/// Writes `include` and `_abi.py` into `folder`.
pub fn generate(folder: &Path) -> Result<()> {
    for input in ["src/ffi", "headers", releases::FOLDER] {
        println!("cargo::rerun-if-changed={input}");
    }
    let mut generator = Generator {
        declarations: Declarations::from_cbindgen()?,
        releases: Releases::read()?,
        python: python::Module::default(),
    };
    let include = folder.join("include");
    fs::create_dir_all(include.join("boxbone"))?;
    for part in &PARTS {
        let text = generator.part(part)?;
        fs::write(include.join(format!("boxbone/{}.h", part.name)), text)?;
    }
    if let Some(name) = generator.declarations.any_left() {
        return Err(format!("{name} is in no section of PARTS").into());
    }
    fs::write(include.join("boxbone.h"), whole()?)?;
    Ok(fs::write(folder.join("_abi.py"), generator.python.text())?)
}

/// `boxbone.h`.
fn whole() -> Result<String> {
    let mut text = as_c_comment(&fs::read_to_string("src/ffi/conventions.md")?);
    text += "\n#ifndef BOXBONE_H\n#define BOXBONE_H\n";
    for Part { name, subject, .. } in &PARTS {
        let (first, rest) = subject.split_at(1);
        writeln!(text, "\n/* {}{rest}. */", first.to_uppercase())?;
        writeln!(text, "#include \"boxbone/{name}.h\"")?;
    }
    Ok(text + "\n#endif\n")
}

struct Generator {
    declarations: Declarations,
    releases: Releases,
    python: python::Module,
}

impl Generator {
    fn part(&mut self, part: &Part) -> Result<String> {
        let (subject, guard) = (part.subject, part.name.to_uppercase());
        let mut text = as_c_comment(&format!(
            "Boxbone: {subject}.\n\nboxbone.h states the rules that every function follows."
        ));
        writeln!(
            text,
            "\n#ifndef BOXBONE_{guard}_H\n#define BOXBONE_{guard}_H\n"
        )?;
        for file in part.includes {
            writeln!(text, "#include {file}")?;
        }
        text += "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
        for section in part.sections.split_whitespace() {
            text += &self.section(&fs::read_to_string(format!("src/ffi/{section}.rs"))?)?;
        }
        Ok(text + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n")
    }

    fn section(&mut self, source: &str) -> Result<String> {
        let title = source.lines().next().unwrap_or_default();
        let title = title.trim_start_matches("//! ").trim_end_matches('.');
        let mut text = format!("\n/* {:-<94} */\n", format!("---- {title} "));
        for item in syn::parse_file(source)?.items {
            let Some(name) = declared_name(&item) else {
                continue;
            };
            let c_text = self.declarations.take(&name)?;
            writeln!(text, "\n{}", self.releases.mark(&name, &item, &c_text))?;
            self.python
                .add(&name, &item, &c_text)
                .map_err(|why| format!("cannot declare {name} for Python: {why}"))?;
        }
        Ok(text)
    }
}

fn as_c_comment(text: &str) -> String {
    let lines = text.lines().map(|line| format!(" * {line}"));
    let lines: Vec<String> = lines.map(|line| line.trim_end().to_owned()).collect();
    format!("/*\n{}\n */\n", lines.join("\n"))
}
