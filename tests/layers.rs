//! No two files under `src` import each other.
//!
//! A file imports the file that declares a name, whichever re-exports lie on the way. Re-exporting
//! is not importing. The source is read as text, and rustfmt's layout is taken for granted.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

/// A path, as its segments. A module's starts below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct File {
    words: BTreeSet<String>,
    declared: BTreeSet<String>,
    /// What its `use` items name, re-exports included.
    in_scope: Vec<Segments>,
    /// Every path in it, re-exports excluded.
    imported: Vec<Segments>,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Takes one path off `text`, and adds it to `paths` once for each name in its braces.
fn take_path(text: &mut &str, mut path: Segments, paths: &mut Vec<Segments>) {
    if let Some(list) = text.strip_prefix('{') {
        *text = list.trim_start();
        while !text.starts_with('}') {
            take_path(text, path.clone(), paths);
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches([',', ' ', '\n']);
        }
        *text = &text[1..];
        return;
    }
    let end = text.find(|letter| !is_in_word(letter) && letter != '*');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    path.push(word.to_owned());
    *text = rest.strip_prefix("::").unwrap_or(rest);
    match rest.starts_with("::") {
        true => take_path(text, path, paths),
        false => paths.push(path),
    }
}

impl File {
    fn parse(source: &str) -> Self {
        const ITEMS: &str = "const enum fn macro_rules static struct trait type";
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = source.lines().map(|line| line.split("//").next().unwrap());
        let code = Vec::from_iter(lines).join("\n");
        let (mut file, mut rest, mut previous) = (Self::default(), &code[..], String::new());
        while let Some(start) = rest.find(is_in_word) {
            let before = &code[..code.len() - rest.len() + start];
            let is_public = before.rsplit('\n').next().unwrap().starts_with("pub");
            let mut paths = Vec::new();
            rest = &rest[start..];
            take_path(&mut rest, Vec::new(), &mut paths);
            let word = paths[0][0].clone();
            if previous == "use" {
                file.in_scope.extend(paths.clone());
            } else if ITEMS.split(' ').any(|item| item == previous) {
                file.declared.insert(word.clone());
            }
            if previous != "use" || !is_public {
                file.imported.extend(paths);
            }
            file.words.insert(word.clone());
            // `*const T` and `'static T` declare nothing.
            previous = if before.ends_with(['*', '\'']) {
                String::new()
            } else {
                word
            };
        }
        file
    }
}

struct Crate(BTreeMap<Segments, File>);

impl Crate {
    fn read(&mut self, path: &Path, module: Segments) {
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                let path = entry.unwrap().path();
                let stem = path.file_stem().unwrap().to_str().unwrap();
                let name = (!["mod", "lib"].contains(&stem)).then(|| stem.to_owned());
                self.read(&path, module.iter().cloned().chain(name).collect());
            }
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let source = fs::read_to_string(path).unwrap();
            self.0.insert(module, File::parse(&source));
        }
    }

    /// The module that `path` names or that declares it, as seen from `module`. `depth` ends the
    /// search where two modules take everything from each other.
    fn resolve(&self, module: &[String], path: &[String], depth: usize) -> Option<Segments> {
        let (file, depth) = (self.0.get(module)?, depth.checked_sub(1)?);
        let Some((first, rest)) = path.split_first() else {
            return Some(module.to_vec());
        };
        let child = [module, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "self" => self.resolve(module, rest, depth),
            "super" => self.resolve(module.split_last()?.1, rest, depth),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, depth),
            _ if file.declared.contains(first) => Some(module.to_vec()),
            _ => file.in_scope.iter().find_map(|used| {
                let (last, from) = used.split_last()?;
                let leads_there = (last == first || last == "*") && used[0] != *first;
                leads_there.then(|| self.resolve(module, &[from, path].concat(), depth))?
            }),
        }
    }

    fn mutual_imports(&self) -> Vec<[String; 2]> {
        const DEPTH: usize = 16;
        let mut imports = BTreeSet::new();
        for (module, file) in &self.0 {
            // A lone word may be a variable, so it counts only where a glob can supply it.
            let globbed = file
                .imported
                .iter()
                .filter(|path| path.ends_with(&["*".into()]));
            let globbed = globbed.flat_map(|glob| {
                let words = file.words.difference(&file.declared).cloned();
                words.map(|word| [&glob[..glob.len() - 1], &[word]].concat())
            });
            let paths = file.imported.iter().filter(|path| path.len() > 1).cloned();
            let targets = paths.chain(globbed).filter_map(|path| {
                let target = self.resolve(module, &path, DEPTH)?;
                (target.last() != path.last()).then_some(target)
            });
            imports.extend(targets.map(|target| [module.join("/"), target.join("/")]));
        }
        let is_mutual = |[a, b]: &&[String; 2]| a < b && imports.contains(&[b.clone(), a.clone()]);
        imports.iter().filter(is_mutual).cloned().collect()
    }
}

#[test]
fn no_two_files_import_each_other() {
    let mut source = Crate(BTreeMap::new());
    source.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), vec![]);
    assert!(source.0.len() > 100, "the source was not found");
    let pairs = source.mutual_imports();
    assert!(pairs.is_empty(), "these import each other: {pairs:?}");
}

#[test]
fn a_pair_is_found_however_it_is_spelled() {
    let root = "mod a; mod b;\npub use a::A;\npub use b::*;";
    let pairs = |b: &str| {
        let files = [("", root), ("a", "use crate::B;\npub struct A;"), ("b", b)];
        let files = files.map(|(name, source)| {
            let module = name.split_terminator('/').map(String::from).collect();
            (module, File::parse(source))
        });
        Crate(files.into()).mutual_imports()
    };
    for b in [
        "use super::a::A; pub struct B;",
        "use crate::{\n    a::{self, A as C},\n}; pub struct B;",
        "use super::*; pub struct B(A);",
        "use super::a; pub struct B(a::A);",
        "pub struct B(crate::A);",
    ] {
        assert_eq!(pairs(b), [["a", "b"]], "{b}");
    }
    assert!(pairs("use super::*; pub struct B; // crate::A").is_empty());
}
