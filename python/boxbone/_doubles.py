"""Rounds doubles to a tree's float32 in ways that lose no hit."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import Floats, batch, each, numbers
from ._library import c, check


def _convert(function: Any, given: NDArray[np.float64]) -> Floats:
    rows = np.empty(given.shape, np.float32)
    check(function(given, len(given), 0, rows))
    return rows


def boxes_from_doubles(boxes: ArrayLike) -> Floats:
    """The smallest float32 boxes that hold (n, 6) boxes, or the one that holds one box."""
    given = numbers(boxes, "boxes", np.float64)
    rows = _convert(c.boxes_from_doubles, batch(given, "boxes", (6,), np.float64))
    return rows[0] if given.shape == (6,) else rows


def sweeps_from_doubles(
    starts: ArrayLike, directions: ArrayLike, max_t: ArrayLike = math.inf
) -> tuple[Floats, Floats, Any]:
    """The boxes, directions and `max_t` with which `Tree.sweep_batch` loses no hit of these paths.

    `starts` are rays' origins, or boxes. Each argument has a row for each path, or one for all.
    With one of each, the result is one path, for `Tree.sweep` and its like.
    """
    origins = numbers(starts, "starts", np.float64)
    steps = numbers(directions, "directions", np.float64)
    ends = numbers(max_t, "max_t", np.float64)
    width = 3 if origins.shape[-1:] == (3,) else 6
    is_one = origins.shape == (width,) and steps.shape == (3,) and ends.shape == ()
    origins = batch(origins, "starts", (width,), np.float64)
    steps = batch(steps, "directions", (3,), np.float64)
    count = next((length for length in (len(origins), len(steps)) if length != 1), ends.size)
    if len(steps) != 1:
        batch(steps, "directions", (3,), np.float64, count)

    paths = np.empty((count, 10))
    paths[:, :3], paths[:, 3:6], paths[:, 6:9] = origins[:, :3], origins[:, -3:], steps
    paths[:, 9] = each(ends, "max_t", count, (), np.float64)
    rows = _convert(c.sweeps_from_doubles, paths)
    if is_one:
        return rows[0, :6], rows[0, 6:9], float(rows[0, 9])
    return rows[:, :6], rows[:, 6:9], rows[:, 9]
