//! The C text of each constant, type and function of the ABI, as cbindgen writes it.

use cbindgen::{Bindings, Builder, Config};
use std::{collections::BTreeMap, error::Error, mem::take};
use syn::{Item, Visibility};

pub struct Declarations(BTreeMap<String, String>);

impl Declarations {
    pub fn from_cbindgen() -> Result<Self, Box<dyn Error>> {
        let mut bindings = Builder::new()
            .with_config(Config::from_file("headers/cbindgen.toml")?)
            .with_src("src/ffi/mod.rs")
            .generate()?;
        let constants = take(&mut bindings.constants);
        let (types, functions) = (take(&mut bindings.items), take(&mut bindings.functions));
        let mut declarations = BTreeMap::new();
        let mut write_alone = |name: &str, add: &dyn Fn(&mut Bindings)| {
            add(&mut bindings);
            let mut text = Vec::new();
            bindings.write(&mut text);
            bindings.constants.clear();
            bindings.items.clear();
            bindings.functions.clear();
            String::from_utf8(text).map(|text| declarations.insert(name.into(), text.trim().into()))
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
        Ok(Self(declarations))
    }

    pub fn take(&mut self, name: &str) -> Result<String, String> {
        (self.0.remove(name)).ok_or_else(|| format!("cbindgen left out {name}"))
    }

    /// The name of one that was not taken.
    pub fn any_left(&self) -> Option<&String> {
        self.0.keys().next()
    }
}

/// The C name that an item declares, if it is part of the ABI.
pub fn declared_name(item: &Item) -> Option<String> {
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
