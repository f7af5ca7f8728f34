//! No two files under `src` import each other.
//!
//! A file imports the file that declares a name, whichever re-exports lie on the way. Re-exporting
//! is not importing.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Token, UseTree, Visibility};

/// A path, as its segments. A module's starts below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct File {
    declared: BTreeSet<String>,
    /// What its `use` items name, re-exports included.
    in_scope: Vec<Segments>,
    /// Every path in it, re-exports excluded.
    imported: Vec<Segments>,
}

/// Adds a path for each name in `tree`.
fn flatten(tree: &UseTree, above: &[String], paths: &mut Vec<Segments>) {
    let with = |segment: &dyn ToString| [above, &[segment.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), paths),
        UseTree::Group(group) => group.items.iter().for_each(|it| flatten(it, above, paths)),
        UseTree::Name(name) => paths.push(with(&name.ident)),
        UseTree::Rename(rename) => paths.push(with(&rename.ident)),
        UseTree::Glob(_) => paths.push(with(&"*")),
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Mod(module) if module.ident == "tests" => return,
            Item::Use(item) => {
                let before = self.in_scope.len();
                flatten(&item.tree, &[], &mut self.in_scope);
                if matches!(item.vis, Visibility::Inherited) {
                    self.imported.extend_from_slice(&self.in_scope[before..]);
                }
                return;
            }
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Macro(item) => item.ident.as_ref(),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.declared.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|it| it.ident.to_string());
        self.imported.push(segments.collect());
        visit::visit_path(self, path);
    }

    /// Looks inside the macros that take expressions or items.
    fn visit_macro(&mut self, call: &syn::Macro) {
        visit::visit_macro(self, call);
        if let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter().for_each(|it| self.visit_expr(it));
        } else if let Ok(items) = call.parse_body::<syn::File>() {
            self.visit_file(&items);
        }
    }
}

impl File {
    fn parse(source: &str) -> Self {
        let mut file = Self::default();
        file.visit_file(&syn::parse_file(source).unwrap());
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
                let paths = file
                    .imported
                    .iter()
                    .filter(|path| !file.declared.contains(&path[0]));
                paths.map(|path| [&glob[..glob.len() - 1], &path[..1]].concat())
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
        "pub struct B; fn f() { assert!(crate::A::is_ok()); }",
    ] {
        assert_eq!(pairs(b), [["a", "b"]], "{b}");
    }
    assert!(pairs("use super::*; pub struct B; // crate::A").is_empty());
}
