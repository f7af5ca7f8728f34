//! `run-example NAME [ARGUMENT...]` links and runs a program from `examples-c/`.

use ffi_tests::{Linkage, PROGRAMS, Program};
use std::{env, process::ExitCode};

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let name = arguments.next().unwrap_or_default();
    let Some(program) = Program::named(&format!("example_{}", name.display())) else {
        let names = PROGRAMS
            .iter()
            .filter_map(|program| program.name.strip_prefix("example_"));
        eprintln!(
            "name one of the examples: {}",
            names.collect::<Vec<_>>().join(", ")
        );
        return ExitCode::from(2);
    };
    match program
        .link(Linkage::Static)
        .and_then(|mut run| run.args(arguments).status())
    {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("cannot run {}: {error}", name.display());
            ExitCode::FAILURE
        }
    }
}
