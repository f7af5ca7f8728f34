//! Links the compiled C and C++ programs against the libraries that Cargo built.

#![forbid(unsafe_code)]

use std::{
    env,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Command,
};

#[doc = include_str!("../compat/v1.2/rust_names.md")]
pub mod released_names {}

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
    /// Where Microsoft's tools find their libraries. It is empty for other compilers.
    environment: &'static [(&'static str, &'static str)],
}

/// What Rust's standard library needs.
const WINDOWS_LIBRARIES: [&str; 5] = ["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"];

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
        let name = format!("{}-{linkage:?}{}", self.name, env::consts::EXE_SUFFIX);
        let executable = Path::new(env!("OUT_DIR")).join(name);
        let linked = self.linker(linkage, &libraries, &executable).output()?;
        if !linked.status.success() {
            // Microsoft's tools complain on their standard output.
            let complaint = [linked.stdout, linked.stderr].concat();
            return Err(io::Error::other(String::from_utf8_lossy(&complaint)));
        }

        let target = env!("TARGET").to_uppercase().replace('-', "_");
        let runner = env::var("BOXBONE_RUNNER")
            .or_else(|_| env::var(format!("CARGO_TARGET_{target}_RUNNER")))
            .unwrap_or_default();
        let mut words: Vec<OsString> = runner.split_whitespace().map(Into::into).collect();
        words.push(executable.into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        // Cargo's own search path can hold an older copy of the shared library.
        if cfg!(windows) {
            let mut path = libraries.into_os_string();
            path.extend([";".into(), env::var_os("PATH").unwrap_or_default()]);
            command.env("PATH", path);
        } else {
            command.env("LD_LIBRARY_PATH", libraries);
        }
        Ok(command)
    }

    /// The compiler that built the program, with its environment.
    pub fn compiler(&self) -> Command {
        let mut compiler = Command::new(self.linker);
        compiler.envs(self.environment.iter().copied());
        compiler
    }

    fn linker(&self, linkage: Linkage, libraries: &Path, executable: &Path) -> Command {
        let mut linker = self.compiler();
        linker.arg(self.object);
        if cfg!(target_env = "msvc") {
            linker.arg(format!("/Fe{}", executable.display()));
            linker.arg(libraries.join(match linkage {
                Linkage::Static => "boxbone.lib",
                Linkage::Shared => "boxbone.dll.lib",
            }));
            linker.args(WINDOWS_LIBRARIES.map(|name| format!("{name}.lib")));
            return linker;
        }
        linker.arg("-o").arg(executable);
        match linkage {
            Linkage::Static => linker.arg(libraries.join("libboxbone.a")),
            Linkage::Shared => linker.arg("-L").arg(libraries).arg("-lboxbone"),
        };
        // With the feature `meshopt`, Cargo's archive holds unused code that needs the C++ runtime.
        if !cfg!(target_vendor = "apple") {
            linker.arg("-Wl,--gc-sections");
        }
        if cfg!(windows) {
            // MinGW's linker keeps that code all the same.
            linker.args(WINDOWS_LIBRARIES.map(|name| format!("-l{name}")));
            linker.arg("-lstdc++");
        } else {
            let mut search_path = OsString::from("-Wl,-rpath,");
            search_path.push(libraries);
            linker.arg(search_path).args(["-ldl", "-lm", "-pthread"]);
        }
        linker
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
