//! The `boxbone` command: compresses, inspects, verifies and exports animation clips.

mod additive;
mod compress;
mod discover;
mod export;
mod inspect;
mod length;
mod modes;
mod naming;
mod output;
mod report;
mod source;
mod stored;
mod subject;
mod summary;
mod verify;

use clap::{Parser, Subcommand};
use std::{io::Write, process::ExitCode};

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
    /// Turn .bvh, .gltf and .glb files, or folders of them, into verified .bxb clips
    Compress(Box<compress::Args>),
    /// Show what is in a clip and where its bytes go
    Inspect(inspect::Args),
    /// Measure clips against their source, and fail if one is outside its precision
    Verify(verify::Args),
    /// Write a clip as a .glb file that any viewer opens
    Export(export::Args),
}

fn main() -> ExitCode {
    let succeeded = match Arguments::parse().command {
        Command::Compress(args) => compress::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Export(args) => export::run(&args),
    };
    if let Err(error) = &succeeded {
        // With standard error gone there is nowhere left to complain.
        let _ = writeln!(
            std::io::stderr(),
            "error: {}",
            output::printable(&format!("{error:#}"))
        );
    }
    if matches!(succeeded, Ok(true)) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
