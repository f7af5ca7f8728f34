"""Times batches of 10,000 queries from Python and from C, in turns, and then single queries."""

import ctypes
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import boxbone
from boxbone._abi import bxb_cast_hit, bxb_hit
from boxbone._library import bind, load_library
from boxbone._records import dtype_of

HERE = Path(__file__).resolve().parent
QUERIES = 10_000
SINGLES = 1_000
ROUNDS = 21


def build_c_side(folder: Path) -> ctypes.CDLL:
    # Its calls resolve to the very library that the package uses.
    ctypes.CDLL(load_library()._name, mode=ctypes.RTLD_GLOBAL)
    command = [os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", f"-I{HERE.parent}/include"]
    subprocess.run([*command, HERE / "benchmark.c", "-o", folder / "benchmark.so"], check=True)
    return ctypes.CDLL(str(folder / "benchmark.so"))


def cubes(rng: np.random.Generator, count: int, world: float, side: float) -> NDArray[np.float32]:
    low = rng.uniform(0, world, (count, 3))
    return np.hstack([low, low + side]).astype(np.float32)


def compare(
    name: str,
    tree: boxbone.Tree,
    from_python: Callable[[], NDArray[np.uint64]],
    from_c: Any,
    queries: NDArray[np.float32],
    element: Any,
) -> None:
    ids = from_python()
    hits, offsets = np.zeros(len(ids), dtype_of(element)), np.zeros(QUERIES + 1, np.intp)
    address, size = ctypes.c_void_p, ctypes.c_size_t
    from_c = bind(from_c, ctypes.c_double, address, address, size, address, size, address)
    c_times, python_times = [], []
    for _ in range(ROUNDS):
        with tree._handle.reading() as pointer:
            c_times.append(from_c(pointer, queries, QUERIES, hits, len(hits), offsets))
        start = time.perf_counter()
        ids = from_python()
        python_times.append(time.perf_counter() - start)
    if min(c_times) < 0 or not np.array_equal(ids, hits["id"]):
        sys.exit(f"{name}: C and Python disagree")
    c_ms, python_ms = (1e3 * statistics.median(times) for times in (c_times, python_times))
    print(f"{len(tree):7} bodies, {len(ids) / QUERIES:4.1f} hits a {name}:", end=" ")
    print(f"C {c_ms:.2f} ms, Python {python_ms:.2f} ms, ratio {python_ms / c_ms:.2f}")


def measure(c_side: ctypes.CDLL, bodies: int) -> None:
    rng = np.random.default_rng(1)
    world = 2 * bodies ** (1 / 3)
    tree = boxbone.Tree()
    tree.insert(cubes(rng, bodies, world, 1), rebuild=True)

    def query(boxes: NDArray[np.float32]) -> NDArray[np.uint64]:
        return tree.query_batch(boxes)[0]

    for side in (1, 6):
        boxes = cubes(rng, QUERIES, world, side)
        compare("box", tree, functools.partial(query, boxes), c_side.time_boxes, boxes, bxb_hit)
    origins = rng.uniform(0, world, (QUERIES, 3)).astype(np.float32)
    directions = rng.normal(size=(QUERIES, 3)).astype(np.float32)
    rays = np.hstack([origins, directions, np.full((QUERIES, 1), np.inf, np.float32)])
    compare(
        "ray",
        tree,
        lambda: tree.raycast_batch(origins, directions).ids,
        c_side.time_rays,
        rays,
        bxb_cast_hit,
    )
    time_single_searches(tree, cubes(rng, SINGLES, world, 1), directions[:SINGLES])


def time_single_searches(
    tree: boxbone.Tree, boxes: NDArray[np.float32], directions: NDArray[np.float32]
) -> None:
    """Each search is another one, given as rows of float32 and then as lists."""
    points, radii = boxes[:, :3], np.ones(SINGLES)
    searches: list[tuple[Any, list[NDArray[Any]]]] = [
        (tree.query, [boxes]),
        (tree.query_point, [points]),
        (tree.query_sphere, [points, radii]),
        (tree.nearest, [points]),
        (tree.raycast, [points, directions]),
        (tree.raycast_all, [points, directions]),
        (tree.sweep, [boxes, directions]),
    ]
    for search, columns in searches:
        times = []
        for rows in ([list(c) for c in columns], [c.tolist() for c in columns]):
            rounds = timeit.repeat(
                functools.partial(search_each, search, rows), number=1, repeat=ROUNDS
            )
            times.append(1e6 * statistics.median(rounds) / SINGLES)
        print(f"{len(tree):7} bodies, one {search.__name__}:", end=" ")
        print(f"{times[0]:.1f} us from arrays, {times[1]:.1f} us from lists")


def search_each(search: Any, columns: list[Any]) -> None:
    for _ in map(search, *columns):
        pass


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        c_side = build_c_side(Path(folder))
        for bodies in (1_000, 100_000):
            measure(c_side, bodies)


if __name__ == "__main__":
    main()
