//! The `boxbone` command: compresses, packs, inspects, verifies and exports animation clips.

#![forbid(unsafe_code)]

mod additive;
mod between;
mod compress;
mod discover;
mod export;
mod fidelity;
mod inspect;
mod length;
mod listing;
mod modes;
mod naming;
mod output;
mod pack;
mod pairing;
mod record;
mod report;
mod source;
mod stored;
mod subject;
mod summary;
mod trim;
mod verify;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Compresses skeletal animation with a hard bound on the error.
#[derive(Parser)]
#[command(name = "boxbone", version)]
#[command(
    after_help = "Exit status: 0 for success, 1 for bad input or a failed check, 2 for bad usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn Biovision, glTF and FBX files, or folders of them, into verified .bxb clips
    Compress(Box<compress::Args>),
    /// Make one .bxp file for a character: its skeleton, stored once, and its clips
    Pack(Box<pack::Args>),
    /// Show what is in a clip or a pack, and where its bytes go
    Inspect(inspect::Args),
    /// Measure clips or packs against their source, and fail if one is outside its bound
    Verify(verify::Args),
    /// Write a clip or a pack as a .glb file that any viewer opens
    Export(export::Args),
}

fn main() -> ExitCode {
    // Windows shells leave `*.bvh` for the program to expand.
    let succeeded = match Arguments::parse_from(wild::args_os()).command {
        Command::Compress(args) => compress::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Export(args) => export::run(&args),
    };
    if let Err(error) = &succeeded {
        output::to_standard_error("error", &format!("{error:#}"));
    }
    if matches!(succeeded, Ok(true)) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
