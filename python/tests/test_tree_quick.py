"""The short way of single searches gives what the general way gives, and never meets an edit."""

import dataclasses
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import UNIT, finalised_in_a_cycle, random_boxes

import boxbone
from boxbone._handle import HAS_GIL, Handle
from boxbone._tree_quick import MOST_HITS

FORMS = {
    "float32": lambda row: row.astype(np.float32),
    "float64": lambda row: row,
    "strided": lambda row: np.repeat(row, 2)[::2],
    "list": lambda row: row.tolist(),
    "integers": lambda row: tuple(int(value) for value in row),
}


def plain(result):
    if isinstance(result, np.ndarray):
        return result.dtype, result.tolist()
    if dataclasses.is_dataclass(result):
        return type(result), [plain(value) for value in vars(result).values()]
    return result


def searches(tree, box, direction, form):
    box, point, direction = form(box), form(box[:3]), form(direction)
    return [
        lambda **more: tree.query(box, **more),
        lambda **more: tree.query(box, user_data=True, **more),
        lambda **more: tree.query_point(point, **more),
        lambda **more: tree.query_sphere(point, 1.7, **more),
        lambda **more: tree.nearest(point, 3, 4, **more),
        lambda **more: tree.raycast(point, direction, **more),
        lambda **more: tree.raycast(point, direction, 0.7, mode="any", **more),
        lambda **more: tree.raycast_all(point, direction, 2, **more),
        lambda **more: tree.sweep(box, direction, **more),
        lambda **more: tree.sweep_all(box, direction, 0.1, **more),
    ]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("offset", [0, 1e6])
def test_both_ways_agree(tree, rng, monkeypatch, form, offset):
    boxes = random_boxes(rng, 300).astype(np.float64) + offset
    tree.insert(boxes, user_data=range(2**63, 2**63 + 300), filters=rng.integers(1, 4, (300, 2)))
    for box, filter in zip(boxes[:20] + 0.1, [None, (1, 2)] * 10, strict=True):
        for search in searches(tree, box, rng.normal(0, 3, 3), FORMS[form]):
            general = search(filter=filter, visits=boxbone.Visits())
            with monkeypatch.context() as patch:
                if HAS_GIL:
                    patch.delattr(Handle, "reading")
                quick = search(filter=filter)
            assert plain(quick) == plain(general)


def test_a_search_takes_its_turn_only_without_a_gil(tree):
    tree.insert(UNIT)
    tree.query(UNIT)
    assert tree._handle.queue.turns[-1].purpose == ("edit" if HAS_GIL else "read")


def test_results_outlive_the_next_search(tree):
    near, far = tree.insert([UNIT, [5, 5, 5, 6, 6, 6]])
    first, second = tree.query(UNIT), tree.query_point([5, 5, 5])
    assert (first.tolist(), second.tolist()) == ([near], [far])


@pytest.mark.parametrize("count", [MOST_HITS, MOST_HITS + 1])
def test_no_hit_is_lost_where_the_buffer_ends(tree, count):
    ids = tree.insert([UNIT] * count).tolist()
    assert sorted(tree.query(UNIT)) == sorted(ids)
    assert sorted(tree.raycast_all([-1, 0.5, 0.5], [1, 0, 0]).ids) == sorted(ids)
    assert sorted(tree.nearest([0, 0, 0], count).ids) == sorted(ids)


def test_a_search_after_close_raises(tree):
    tree.query(UNIT)
    tree.close()
    with pytest.raises(boxbone.ClosedError):
        tree.query(UNIT)


def test_a_finaliser_cannot_search_a_freed_tree():
    def searched():
        tree = boxbone.Tree()
        tree.query(UNIT)
        return tree

    with pytest.raises(boxbone.ClosedError):
        finalised_in_a_cycle(searched).query(UNIT)


def test_searches_see_whole_edits_only():
    tree, done, interval = boxbone.Tree(), threading.Event(), sys.getswitchinterval()
    boxes = np.tile(np.float32(UNIT), (500, 1))

    def search():
        counts = set()
        while not done.is_set():
            counts.add(len(tree.query(UNIT)))
        return counts

    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(2) as pool:
        searchers = [pool.submit(search) for _ in range(2)]
        try:
            for _ in range(200):
                tree.remove(tree.insert(boxes))
        finally:
            done.set()
            sys.setswitchinterval(interval)
    assert set.union(*(searcher.result() for searcher in searchers)) <= {0, 500}
