//! `boxbone export`.

mod bones;
mod composition;
mod decoded;
mod glb;
mod pack;
mod scene;

use crate::additive::BaseArgs;
use crate::discover::has_ending;
use crate::output::{Existing, Inputs, Problems, printable, write_file};
use crate::source::ReadArgs;
use crate::stored::{self, Stored};
use anyhow::{Context, Result, ensure};
use clap::error::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A .bxb file, or a .bxp file, whose clips become the animations of one skeleton
    clip: PathBuf,
    /// The file to write or replace [default: the clip's name with .glb, in the current folder,
    /// unless that exists]
    #[arg(short, long, value_name = "FILE.glb", value_parser = glb_path)]
    output: Option<PathBuf>,
    /// The clip's source, for what the clip leaves out: rest pose, parents, names or additive base
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// The source's animation, by name or index [default: the one that the clip names]. For a pack,
    /// which of its clips to write, by name, index or pattern [default: all]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Make every warning an error, and then write nothing
    #[arg(long)]
    strict: bool,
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
    let mut problems = Problems::default();
    let is_pack = stored::is_pack(&args.clip);
    if args.animation.is_some() && args.source.is_none() && !is_pack {
        let fault = "--animation needs --source, unless it chooses from a pack\n";
        clap::Error::raw(ErrorKind::MissingRequiredArgument, fault).exit()
    }
    let clips = match is_pack {
        true => pack::read(args, &mut problems),
        false => Stored::read(&args.clip)
            .and_then(|stored| Ok(vec![decoded::read(args, &stored, &mut problems)?])),
    };
    let bytes = clips.and_then(|clips| scene::build(&clips));
    let bytes = bytes.with_context(|| args.clip.display().to_string())?;
    if args.strict && !problems.warnings.is_empty() {
        problems.fail_warnings();
        return problems.finish(None, String::new);
    }

    let default = Path::new(args.clip.file_name().unwrap_or_default()).with_extension("glb");
    let path = args.output.as_ref().unwrap_or(&default);
    ensure!(
        args.output.is_some() || !path.exists(),
        "{} exists; to replace it, name it with --output",
        path.display()
    );
    let inputs = [&args.source, &args.base.base, &args.read.skeleton];
    Inputs::new(inputs.into_iter().flatten().chain([&args.clip])).protect(path)?;
    write_file(
        path,
        &bytes,
        if args.output.is_some() {
            Existing::Replace
        } else {
            Existing::Keep
        },
    )?;
    problems.finish(None, || format!("{}\n", printable(&path.to_string_lossy())))
}
