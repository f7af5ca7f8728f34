"""Builds the shared library with cargo and puts it into the wheel."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_library(root: Path) -> Path:
    """Runs cargo and returns the shared library, wherever cargo is set to put it."""
    cargo = shutil.which("cargo")
    if cargo is None:
        raise RuntimeError("building boxbone needs Rust, but cargo is not on the PATH")
    command = [cargo, "build", "--release", "--locked", "--lib", "--package", "boxbone"]
    command.append("--message-format=json-render-diagnostics")
    output = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout
    for message in map(json.loads, output.splitlines()):
        if message["reason"] == "compiler-artifact" and message["target"]["name"] == "boxbone":
            for path in map(Path, message["filenames"]):
                if path.suffix in (".so", ".dylib", ".dll"):
                    return path
    raise RuntimeError("cargo built no shared library")


def platform_tag() -> str:
    if sys.platform == "darwin":
        # The interpreter may be universal, but cargo builds for one architecture.
        return f"macosx_11_0_{platform.machine()}"
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


class CargoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = build_library(Path(self.root))
        if version == "editable":
            shutil.copy(library, Path(self.root, "python", "boxbone"))
        else:
            build_data["force_include"][str(library)] = f"boxbone/{library.name}"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag()}"
