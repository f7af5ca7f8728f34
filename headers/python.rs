//! Writes `python/boxbone/_abi.py`, the header's declarations for `ctypes`.

use std::{error::Error, fmt::Write};
use syn::{
    Expr, ExprLit, FnArg, GenericArgument, Item, ItemStruct, Lit, PathArguments, ReturnType, Type,
    TypeBareFn,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const OPENING: &str = r#""""The constants, types and functions of boxbone.h, under their C names.

Generated from src/ffi: `BOXBONE_UPDATE_HEADER=1 cargo test --test header` rewrites this file.
"""

# ruff: noqa: E501
# fmt: off

import ctypes as ct
from typing import Any
"#;

/// The Python module so far. A type must be added before its first use.
#[derive(Default)]
pub struct Module {
    constants: String,
    types: String,
    functions: String,
}

impl Module {
    /// Adds one declaration, given as Rust and as the header spells it.
    pub fn add(&mut self, name: &str, item: &Item, c_text: &str) -> Result<()> {
        match item {
            // cbindgen has already turned the value into C, whose arithmetic Python shares.
            Item::Const(_) => {
                let definition = c_text.split_once(&format!("#define {name} "));
                let (_, value) = definition.ok_or("it is not a #define")?;
                writeln!(self.constants, "{name} = {}", value.trim())?;
            }
            Item::Type(alias) => writeln!(self.types, "\n{name} = {}", ctype(&alias.ty)?)?,
            Item::Struct(item) => {
                write!(self.types, "\nclass {name}(ct.Structure):\n{}", body(item)?)?
            }
            Item::Fn(function) => {
                let parameters = function.sig.inputs.iter().filter_map(|input| match input {
                    FnArg::Typed(parameter) => Some(&*parameter.ty),
                    FnArg::Receiver(_) => None,
                });
                let types = signature(&function.sig.output, parameters)?;
                writeln!(self.functions, "    \"{name}\": [{types}],")?;
            }
            _ => return Err("only constants, aliases, structs and functions are supported".into()),
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        format!(
            "{OPENING}\n{}{}\n# Each function's result, and then its parameters.\n\
             FUNCTIONS: dict[str, list[Any]] = {{\n{}}}\n",
            self.constants, self.types, self.functions
        )
    }
}

fn body(item: &ItemStruct) -> Result<String> {
    if !item.attrs.iter().any(|attr| attr.path().is_ident("repr")) {
        return Ok("    \"\"\"Opaque.\"\"\"\n".into());
    }
    let mut text = String::from("    _fields_ = (\n");
    for field in &item.fields {
        let name = field.ident.as_ref().ok_or("a field has no name")?;
        let mut kind = ctype(&field.ty)?;
        // Python fills pointer fields with addresses, which only `c_void_p` accepts.
        if kind.starts_with("ct.POINTER")
            || kind.starts_with("ct.CFUNCTYPE")
            || kind.ends_with("_callback")
        {
            kind = "ct.c_void_p".into();
        }
        writeln!(text, "        (\"{name}\", {kind}),")?;
    }
    Ok(text + "    )\n")
}

fn signature<'a>(
    result: &ReturnType,
    parameters: impl Iterator<Item = &'a Type>,
) -> Result<String> {
    let mut text = match result {
        ReturnType::Default => "None".into(),
        ReturnType::Type(_, kind) => ctype(kind)?,
    };
    for kind in parameters {
        write!(text, ", {}", ctype(kind)?)?;
    }
    Ok(text)
}

/// A Python expression for the `ctypes` type.
fn ctype(kind: &Type) -> Result<String> {
    Ok(match kind {
        Type::Ptr(pointer) => match ctype(&pointer.elem)?.as_str() {
            "None" => "ct.c_void_p".into(),
            "ct.c_char" if pointer.const_token.is_some() => "ct.c_char_p".into(),
            target => format!("ct.POINTER({target})"),
        },
        Type::Array(array) => format!("{} * {}", ctype(&array.elem)?, length(&array.len)?),
        Type::BareFn(TypeBareFn { inputs, output, .. }) => {
            let parameters = inputs.iter().map(|parameter| &parameter.ty);
            format!("ct.CFUNCTYPE({})", signature(output, parameters)?)
        }
        Type::Path(path) => {
            let last = path.path.segments.last().ok_or("a type has no name")?;
            match &last.arguments {
                // A function pointer that may be null.
                PathArguments::AngleBracketed(inner) if last.ident == "Option" => {
                    match inner.args.first() {
                        Some(GenericArgument::Type(function)) => ctype(function)?,
                        _ => return Err("an Option holds no type".into()),
                    }
                }
                _ => named_type(&last.ident.to_string())?,
            }
        }
        _ => return Err("only numbers, pointers, arrays and bxb_ types are supported".into()),
    })
}

fn named_type(name: &str) -> Result<String> {
    Ok(match name {
        "c_void" => "None".into(),
        "f32" => "ct.c_float".into(),
        "f64" => "ct.c_double".into(),
        "usize" | "size_t" => "ct.c_size_t".into(),
        "u8" | "u16" | "u32" | "u64" => format!("ct.c_uint{}", &name[1..]),
        "i8" | "i16" | "i32" | "i64" => format!("ct.c_int{}", &name[1..]),
        _ if name.starts_with("c_") => format!("ct.{name}"),
        _ if name.starts_with("bxb_") => name.into(),
        _ => return Err(format!("ctypes has no {name}").into()),
    })
}

fn length(expression: &Expr) -> Result<String> {
    match expression {
        Expr::Lit(ExprLit {
            lit: Lit::Int(number),
            ..
        }) => Ok(number.base10_digits().into()),
        Expr::Path(constant) => Ok(constant.path.require_ident()?.to_string()),
        _ => Err("an array's length must be a number or a constant".into()),
    }
}
