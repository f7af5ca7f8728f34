"""Converted doubles lose no hit, even at 1e7, where a float32 is a whole number."""

import numpy as np
import pytest
from support import UNIT

import boxbone
from boxbone import boxes_from_doubles, sweeps_from_doubles

FAR, COUNT = 1e7, 400


@pytest.fixture
def scene(rng):
    """A tree of small boxes, their ids, and a point in each."""
    low = FAR + rng.uniform(0, 100, (COUNT, 3))
    tree = boxbone.Tree()
    ids = tree.insert(boxes_from_doubles(np.hstack([low, low + 0.3])))
    stored = tree.bodies(ids).boxes
    assert (stored[:, :3] == np.floor(low)).all() and (stored[:, 3:] == np.ceil(low + 0.3)).all()
    return tree, ids, low + rng.uniform(0.001, 0.299, (COUNT, 3))


def count_lost(ids, hits):
    found = np.split(hits.ids, hits.offsets[1:-1])
    return sum(body not in some for body, some in zip(ids, found, strict=True))


def test_casts_reach_the_body_that_they_end_in(scene, rng):
    tree, ids, targets = scene
    origins = targets + rng.uniform(-50, 50, (COUNT, 3))
    steps = (targets - origins) / 0.7
    for starts in origins, np.tile(origins, 2):
        hits = tree.sweep_batch(*sweeps_from_doubles(starts, steps, 0.7), mode="all")
        assert count_lost(ids, hits) == 0
    # The scene is hard enough: rounding the origins to the nearest does lose hits.
    assert count_lost(ids, tree.raycast_batch(origins, steps, 0.7, mode="all")) > 10
    for body, origin, step in zip(ids, origins.tolist(), steps.tolist(), strict=True):
        assert body in tree.sweep_all(*sweeps_from_doubles(origin, step, 0.7)).ids


def test_queries_need_no_conversion(scene, rng):
    tree, ids, targets = scene
    for body, target in zip(ids, targets, strict=True):
        away = rng.uniform(-9, 9, 3)
        assert body in tree.query_point(target)
        assert body in tree.query(np.tile(target, 2))
        assert body in tree.query_frustum([*away, -away @ target])


def test_a_tree_itself_rounds_to_the_nearest(tree):
    box = [0.1, 0.1, 0.1, 0.7, 0.7, 0.7]
    assert (tree.bodies(tree.insert(box)).boxes == np.float32(box)).all()
    assert (boxes_from_doubles(box) != np.float32(box)).all()
    assert tree.raycast([-0.1, 0.5, 0.5], [1, 0, 0]).t == np.float32(0.2)


@pytest.mark.parametrize(
    ("starts", "directions", "max_t", "count"),
    [
        ([0, 0, 0], np.eye(3), 1, 3),
        ([UNIT] * 2, [1, 0, 0], 1, 2),
        ([0, 0, 0], [1, 0, 0], [1, 2, 3, 4], 4),
        ([[0, 0, 0]], [1, 0, 0], 1, 1),
        ([], [], 1, 0),
    ],
)
def test_one_row_serves_every_path(starts, directions, max_t, count):
    shapes = [part.shape for part in sweeps_from_doubles(starts, directions, max_t)]
    assert shapes == [(count, 6), (count, 3), (count,)]


@pytest.mark.parametrize(
    "convert",
    [
        lambda: boxes_from_doubles([1, 0, 0, 0, 1, 1]),
        lambda: boxes_from_doubles([0, 0, 0, 1, 1, 1e19]),
        lambda: boxes_from_doubles([0, 0, 0]),
        lambda: sweeps_from_doubles([0, 0, np.nan], [1, 0, 0]),
        lambda: sweeps_from_doubles([0, 0, 0], [1, 0, 0], -1),
        lambda: sweeps_from_doubles([0, 0, 0, 0], [1, 0, 0]),
        lambda: sweeps_from_doubles([UNIT] * 2, np.eye(3)),
        lambda: sweeps_from_doubles([UNIT] * 2, [1, 0, 0], [1, 2, 3]),
    ],
)
def test_bad_input_is_refused(convert):
    with pytest.raises(boxbone.ArgumentError):
        convert()
