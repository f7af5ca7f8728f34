import re
import tomllib

from support import ROOT, run_python

import boxbone


def test_the_example_prints_what_its_comments_say():
    example = ROOT / "python/examples/readme.py"
    result = run_python(example)
    assert result.stdout.splitlines() == re.findall(r"print.*# (.*)", example.read_text())
    assert result.returncode == 0, result.stderr


def test_the_manual_runs_and_names_everything():
    manual = (ROOT / "docs/python.md").read_text()
    result = run_python("-c", "\n".join(re.findall(r"```python\n(.*?)```", manual, flags=re.S)))
    assert result.returncode == 0, result.stderr
    names = boxbone.__all__ + [n for n in dir(boxbone.Tree) + dir(boxbone.Clip) if n[0] != "_"]
    assert [name for name in names if not re.search(rf"\b{name}\b", manual)] == []


def test_the_version_is_the_crates():
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text())
    assert boxbone.version() == manifest["workspace"]["package"]["version"]


def test_a_missing_library_is_explained(tmp_path):
    result = run_python("-c", "import boxbone; boxbone.Tree()", BOXBONE_LIBRARY=str(tmp_path / "x"))
    assert f"boxbone.LibraryError: cannot load {tmp_path / 'x'}" in result.stderr
