"""What goes into the wheel and the sdist. A script stands in for cargo."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support import ROOT

pytest.importorskip("hatchling")

CARGO = """#!/bin/sh
case $1 in
  build) echo '{built}' ;;
  metadata) echo '{metadata}' ;;
  -vV) echo 'host: powerpc64le-unknown-linux-gnu' ;;
esac
"""


@pytest.fixture
def project(tmp_path):
    """A copy of the package, in which an editable install has left its library."""
    copy = tmp_path / "project"
    shutil.copytree(ROOT / "python", copy / "python", ignore=shutil.ignore_patterns("tests"))
    (copy / "docs").mkdir()
    licences = ("LICENSE", "THIRD-PARTY-NOTICES.txt")
    for name in ("pyproject.toml", "Cargo.toml", ".gitignore", "docs/python.md", *licences):
        shutil.copy(ROOT / name, copy / name)
    (copy / "python/boxbone/libboxbone.so").write_text("stale")
    return copy


def build(project, kind, **variables):
    command = [sys.executable, "-m", "hatchling", "build", "--target", kind]
    subprocess.run(command, cwd=project, env=os.environ | variables, check=True)
    [built] = (project / "dist").iterdir()
    return built


def test_the_sdist_has_no_built_library(project):
    with tarfile.open(build(project, "sdist")) as sdist:
        names = [name.rsplit("/", 1)[1] for name in sdist.getnames()]
    assert "hatch_build.py" in names and "libboxbone.so" not in names


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("target", "file", "tag"),
    [
        ("", "libboxbone.so", "linux_ppc64le"),
        ("aarch64-unknown-linux-gnu", "libboxbone.so", "linux_aarch64"),
        ("x86_64-pc-windows-msvc", "boxbone.dll", "win_amd64"),
        ("aarch64-apple-darwin", "libboxbone.dylib", "macosx_12_0_arm64"),
    ],
)
def test_the_wheel_has_the_tag_and_the_library_of_cargos_target(
    project, tmp_path, target, file, tag
):
    library = tmp_path / "built" / target / "release" / file
    library.parent.mkdir(parents=True)
    library.write_text("fresh")
    built = {"reason": "compiler-artifact", "target": {"name": "boxbone"}}
    built["filenames"] = [str(library)]
    metadata = {"target_directory": str(tmp_path / "built")}
    cargo = tmp_path / "cargo"
    cargo.write_text(CARGO.format(built=json.dumps(built), metadata=json.dumps(metadata)))
    cargo.chmod(0o755)

    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    wheel = build(project, "wheel", PATH=path, MACOSX_DEPLOYMENT_TARGET="12.3")
    assert wheel.name.endswith(f"-py3-none-{tag}.whl")
    with zipfile.ZipFile(wheel) as files:
        libraries = [name for name in files.namelist() if name.endswith((".so", ".dll", ".dylib"))]
        assert libraries == [f"boxbone/{file}"] and files.read(libraries[0]) == b"fresh"
