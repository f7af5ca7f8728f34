import os
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

import boxbone

# The tests use cargo's release build, unless BOXBONE_LIBRARY names another.
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "release"
for name in ("libboxbone.so", "libboxbone.dylib", "boxbone.dll"):
    if (RELEASE / name).exists():
        os.environ.setdefault("BOXBONE_LIBRARY", str(RELEASE / name))


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(params=["wide", "binary_volume", "binary_height"])
def tree(request):
    with boxbone.Tree(layout=request.param) as tree:
        yield tree
