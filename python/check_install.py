"""Installs the package from a git URL and from a wheel, outside the checkout, and runs it.

Both come from one snapshot of the working tree and share CARGO_TARGET_DIR, so that cargo compiles
the library once. It needs git, cargo, venv, and a package index that has hatchling and numpy.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE_OUTPUT = ["(8, 2.0)", "1.500"]


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def require(condition: bool, failure: str) -> None:
    if not condition:
        sys.exit(f"check_install: {failure}")


def snapshot(repository: Path) -> None:
    """Commits the working tree, edits included, to a new repository."""
    listed = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, repository / name)
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run(repository, "git", "init", "--quiet")
    run(repository, "git", "add", "--all")
    run(repository, "git", *settings, "commit", "--quiet", "--message", "Snapshot")


def install_and_run(folder: Path, requirement: str) -> Path:
    """Runs the example in a new environment, and returns that environment's interpreter."""
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(folder, python, "-m", "pip", "install", "--quiet", requirement)
    shutil.copy(ROOT / "python" / "examples" / "readme.py", folder)
    printed = run(folder, python, "readme.py").splitlines()
    require(printed == EXAMPLE_OUTPUT, f"the example printed {printed}")
    package = Path(run(folder, python, "-c", "import boxbone; print(boxbone.__path__[0])").strip())
    require(package.is_relative_to(folder), f"the package came from {package}")
    require((package / "py.typed").is_file(), "py.typed is missing")
    notices = package.parent.glob("boxbone-*.dist-info/licenses/THIRD-PARTY-NOTICES.txt")
    require(any(notices), "the licence notices are missing")
    print(f"ok: pip install {requirement}", flush=True)
    return python


def main() -> None:
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    os.environ["CARGO_TARGET_DIR"] = str(target.resolve())
    os.environ["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
    for name in ("BOXBONE_LIBRARY", "PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        source = folder / "source"
        snapshot(source)
        # The clone comes first: its files are the newest, so cargo finds the snapshot up to date.
        python = install_and_run(folder / "from-git", f"git+{source.as_uri()}")
        run(folder, python, "-m", "pip", "wheel", "--quiet", "--no-deps", source)
        [wheel] = folder.glob("boxbone-*.whl")
        require("-py3-none-" in wheel.name, f"{wheel.name} is tied to one Python")
        if sys.platform == "linux":
            tag = sysconfig.get_platform().replace("-", "_")
            require(wheel.stem.endswith(tag), f"{wheel.name} is not tagged {tag}")
        install_and_run(folder / "from-wheel", str(wheel))


if __name__ == "__main__":
    main()
