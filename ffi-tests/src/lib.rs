//! Links the compiled C and C++ programs against the libraries that Cargo built.

use std::{
    env,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Command,
};

/// Which of the two libraries a program is linked against.
#[derive(Clone, Copy, Debug)]
pub enum Linkage {
    /// `libboxbone.a`.
    Static,
    /// `libboxbone.so`, or the platform's equivalent.
    Shared,
}

/// A C or C++ source file with a `main`, compiled by the build script.
pub struct Program {
    /// The folder's prefix and the file's stem, such as `example_demo`.
    pub name: &'static str,
    object: &'static str,
    linker: &'static str,
}

/// Every program in `c/`, `cpp/` and `examples-c/`.
pub const PROGRAMS: &[Program] = include!(concat!(env!("OUT_DIR"), "/programs.rs"));

impl Program {
    /// The program with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.name == name)
    }

    /// Links the program and returns the command that runs it.
    ///
    /// The command goes through `BOXBONE_RUNNER` (such as valgrind or an emulator) when that is
    /// set, and otherwise through Cargo's runner for the target.
    pub fn link(&self, linkage: Linkage) -> io::Result<Command> {
        let libraries = library_folder()?;
        let executable = Path::new(env!("OUT_DIR")).join(format!("{}-{linkage:?}", self.name));
        let mut linker = Command::new(self.linker);
        linker.arg(self.object).arg("-o").arg(&executable);
        match linkage {
            Linkage::Static => linker.arg(libraries.join("libboxbone.a")).arg("-ldl"),
            Linkage::Shared => {
                let mut search_path = OsString::from("-Wl,-rpath,");
                search_path.push(&libraries);
                linker
                    .arg("-L")
                    .arg(&libraries)
                    .arg("-lboxbone")
                    .arg(search_path)
            }
        };
        let linked = linker.args(["-lm", "-pthread"]).output()?;
        if !linked.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&linked.stderr)));
        }

        let target = env!("TARGET").to_uppercase().replace('-', "_");
        let runner = env::var("BOXBONE_RUNNER")
            .or_else(|_| env::var(format!("CARGO_TARGET_{target}_RUNNER")))
            .unwrap_or_default();
        let mut words: Vec<OsString> = runner.split_whitespace().map(Into::into).collect();
        words.push(executable.into());
        let mut command = Command::new(&words[0]);
        // Cargo's own search path can hold an older copy of the shared library.
        command.args(&words[1..]).env("LD_LIBRARY_PATH", libraries);
        Ok(command)
    }
}

/// Cargo leaves a dependency's libraries in `deps`, which also holds the test executables.
fn library_folder() -> io::Result<PathBuf> {
    let mut folder = env::current_exe()?;
    folder.pop();
    if !folder.ends_with("deps") {
        folder.push("deps");
    }
    Ok(folder)
}
