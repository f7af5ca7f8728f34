//! `boxbone export`.

mod bones;
mod decoded;
mod glb;
mod scene;

use crate::additive::BaseArgs;
use crate::discover::has_ending;
use crate::output::{Existing, print, printable, write_file};
use crate::source::ReadArgs;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A .bxb file
    clip: PathBuf,
    /// The file to write or replace [default: the clip's name with .glb, in the current folder,
    /// unless that exists]
    #[arg(short, long, value_name = "FILE.glb", value_parser = glb_path)]
    output: Option<PathBuf>,
    /// The clip's source, for what the clip leaves out: rest pose, parents, names or additive base
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// The source's animation, by name or index [default: the one that the clip names]
    #[arg(long, value_name = "NAME", requires = "source")]
    animation: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    base: BaseArgs,
}

fn glb_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| has_ending(path, &["glb"]));
    path.ok_or("the output's name must end in .glb")
}

pub fn run(args: &Args) -> Result<bool> {
    let bytes = decoded::read(args).and_then(|decoded| scene::build(&decoded));
    let bytes = bytes.with_context(|| args.clip.display().to_string())?;

    let default = Path::new(args.clip.file_name().unwrap_or_default()).with_extension("glb");
    let path = args.output.as_ref().unwrap_or(&default);
    if let Ok(existing) = path.canonicalize() {
        let shown = path.display();
        ensure!(
            args.output.is_some(),
            "{shown} exists; to replace it, name it with --output"
        );
        let mut inputs = [&args.source, &args.base.base].into_iter().flatten();
        let is_input =
            inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
        ensure!(!is_input, "{shown} is an input, and is not replaced");
    }
    write_file(
        path,
        &bytes,
        if args.output.is_some() {
            Existing::Replace
        } else {
            Existing::Keep
        },
    )?;
    print(&format!("{}\n", printable(&path.to_string_lossy())))?;
    Ok(true)
}
