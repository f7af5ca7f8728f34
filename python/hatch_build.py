"""Builds the shared library with cargo and puts it into the wheel."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WINDOWS_TAGS = {"x86_64": "win_amd64", "aarch64": "win_arm64", "i686": "win32"}
# Where a wheel's name for a processor is not Rust's.
LINUX_MACHINES = {"armv7": "armv7l", "powerpc64le": "ppc64le", "riscv64gc": "riscv64"}


def cargo(root: Path, *arguments: str) -> str:
    program = shutil.which("cargo")
    if program is None:
        raise RuntimeError("building boxbone needs Rust, but cargo is not on the PATH")
    command = [program, *arguments]
    return subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout.decode()


def build_library(root: Path) -> Path:
    """Runs cargo and returns the shared library, wherever cargo is set to put it."""
    profile = os.environ.get("BOXBONE_CARGO_PROFILE", "release")
    command = ["build", "--profile", profile, "--locked", "--lib", "--package", "boxbone"]
    command += ["--features=fbx,meshopt", "--message-format=json-render-diagnostics"]
    for message in map(json.loads, cargo(root, *command).splitlines()):
        if message["reason"] == "compiler-artifact" and message["target"]["name"] == "boxbone":
            for path in map(Path, message["filenames"]):
                if path.suffix in (".so", ".dylib", ".dll"):
                    return path
    raise RuntimeError("cargo built no shared library")


def cargo_host(root: Path) -> str:
    return cargo(root, "-vV").split("host:")[1].split()[0]


def chosen_target(root: Path, library: Path) -> str | None:
    """The target that a variable or a file of cargo's chose, which then has a folder of its own."""
    metadata = json.loads(cargo(root, "metadata", "--format-version=1", "--no-deps"))
    *target, _profile = library.parent.relative_to(metadata["target_directory"]).parts
    return target[0] if target else None


def platform_tag(target: str, host: str) -> str:
    """The interpreter's own platform will not do: it may be universal, or for another processor."""
    machine = target.split("-")[0]
    if "-windows-" in target and machine in WINDOWS_TAGS:
        return WINDOWS_TAGS[machine]
    if target.endswith("-apple-darwin"):
        # From macOS 11 on, a tag names only the major version.
        oldest = max(11, int(os.environ.get("MACOSX_DEPLOYMENT_TARGET", "").split(".")[0] or 0))
        return f"macosx_{oldest}_0_{machine.replace('aarch64', 'arm64')}"
    if re.search("-linux-(gnu|musl)", target):
        return f"linux_{LINUX_MACHINES.get(machine, machine)}"
    if target == host:
        return re.sub(r"[-.]", "_", sysconfig.get_platform())
    raise RuntimeError(f"no wheel tag is known for cargo's target {target}")


class CargoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        library, host = build_library(root), cargo_host(root)
        if version == "editable":
            shutil.copy(library, root / "python" / "boxbone")
        else:
            build_data["force_include"][str(library)] = f"boxbone/{library.name}"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(chosen_target(root, library) or host, host)}"
