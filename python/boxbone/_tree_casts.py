"""A tree's ray casts and box sweeps."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _callbacks
from ._codes import CAST, CastMode
from ._convert import Floats, batch, each, real, shaped
from ._errors import ArgumentError
from ._library import c
from ._tree_calls import FilterLike, TreeCalls, search_filter
from ._tree_quick import Search, attempt
from ._tree_types import Hit, Hits, Visits

CastCallback = Callable[[Hit], float | None]


def _path(start: Floats, direction: ArrayLike, max_t: float) -> Floats:
    """A `bxb_ray` or a `bxb_sweep`."""
    parts = start, shaped(direction, "direction", (3,)), shaped(max_t, "max_t", ()).reshape(1)
    return np.concatenate(parts)


def _ray(origin: ArrayLike, direction: ArrayLike, max_t: float) -> Floats:
    return _path(shaped(origin, "origin", (3,)), direction, max_t)


def _sweep(box: ArrayLike, direction: ArrayLike, max_t: float) -> Floats:
    return _path(shaped(box, "box", (6,)), direction, max_t)


def _paths(starts: Floats, directions: ArrayLike, max_t: ArrayLike) -> Floats:
    """An array of `bxb_ray` or `bxb_sweep`. One start is shared by many directions."""
    steps = batch(directions, "directions", (3,))
    count = len(steps) if len(starts) == 1 else len(starts)
    paths = np.empty((count, starts.shape[1] + 4), np.float32)
    paths[:, :-4] = starts
    paths[:, -4:-1] = steps if len(steps) == 1 else shaped(steps, "directions", (count, 3))
    paths[:, -1] = each(max_t, "max_t", count)
    return paths


class TreeCasts(TreeCalls):
    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_t: float = math.inf,
        *,
        mode: Literal["nearest", "any"] = "nearest",
        filter: FilterLike | None = None,
        skip_group: int = 0,
        visits: Visits | None = None,
    ) -> Hit | None:
        """The nearest body on `origin + t * direction`, or with mode "any" the first found.

        It does not find the bodies of `skip_group`, unless that is 0.
        """
        cast = origin, 3, direction, max_t, skip_group, mode
        if found := attempt(self._handle, filter, visits, Search.cast_one, *cast):
            return found[0]
        return self._cast_one(_ray(origin, direction, max_t), mode, filter, skip_group, visits)

    def raycast_all(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_t: float = math.inf,
        *,
        filter: FilterLike | None = None,
        skip_group: int = 0,
        visits: Visits | None = None,
    ) -> Hits:
        """Every body on a ray, sorted by `t` and then by id."""
        cast = origin, 3, direction, max_t, skip_group
        found = attempt(self._handle, filter, visits, Search.cast_all, *cast)
        if found is not None:
            return found
        path = _ray(origin, direction, max_t)
        return self._search_rows(path, filter, skip_group, visits, mode=CAST.code("all"))

    def raycast_batch(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_t: ArrayLike = math.inf,
        *,
        mode: CastMode = "nearest",
        filter: FilterLike | None = None,
        skip_group: ArrayLike = 0,
        visits: Visits | None = None,
    ) -> Hits:
        """Casts many rays in one call. Each argument has a row for each ray, or one for all."""
        paths = _paths(batch(origins, "origins", (3,)), directions, max_t)
        return self._search_rows(paths, filter, skip_group, visits, mode=CAST.code(mode))

    def raycast_each(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        callback: CastCallback,
        max_t: float = math.inf,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """Calls `callback(hit)` for each body on a ray, roughly nearest first.

        It returns None to go on, a `t` to end the ray there, or False to stop.
        """
        arguments = _ray(origin, direction, max_t), search_filter(filter)
        self._cast_each(c.tree_cast_ray_each, arguments, callback, visits)

    def sweep(
        self,
        box: ArrayLike,
        direction: ArrayLike,
        max_t: float = math.inf,
        *,
        mode: Literal["nearest", "any"] = "nearest",
        filter: FilterLike | None = None,
        skip_group: int = 0,
        visits: Visits | None = None,
    ) -> Hit | None:
        """As `raycast`, for a box moved by `t * direction`."""
        cast = box, 6, direction, max_t, skip_group, mode
        if found := attempt(self._handle, filter, visits, Search.cast_one, *cast):
            return found[0]
        return self._cast_one(_sweep(box, direction, max_t), mode, filter, skip_group, visits)

    def sweep_all(
        self,
        box: ArrayLike,
        direction: ArrayLike,
        max_t: float = math.inf,
        *,
        filter: FilterLike | None = None,
        skip_group: int = 0,
        visits: Visits | None = None,
    ) -> Hits:
        """As `raycast_all`, for a box moved by `t * direction`."""
        cast = box, 6, direction, max_t, skip_group
        found = attempt(self._handle, filter, visits, Search.cast_all, *cast)
        if found is not None:
            return found
        path = _sweep(box, direction, max_t)
        return self._search_rows(path, filter, skip_group, visits, mode=CAST.code("all"))

    def sweep_batch(
        self,
        boxes: ArrayLike,
        directions: ArrayLike,
        max_t: ArrayLike = math.inf,
        *,
        mode: CastMode = "nearest",
        filter: FilterLike | None = None,
        skip_group: ArrayLike = 0,
        visits: Visits | None = None,
    ) -> Hits:
        """As `raycast_batch`, for boxes moved by `t * direction`."""
        paths = _paths(batch(boxes, "boxes", (6,)), directions, max_t)
        return self._search_rows(paths, filter, skip_group, visits, mode=CAST.code(mode))

    def sweep_each(
        self,
        box: ArrayLike,
        direction: ArrayLike,
        callback: CastCallback,
        max_t: float = math.inf,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """As `raycast_each`, for a box moved by `t * direction`."""
        arguments = _sweep(box, direction, max_t), search_filter(filter)
        self._cast_each(c.tree_cast_box_each, arguments, callback, visits)

    def _cast_one(
        self,
        path: Floats,
        mode: str,
        filter: FilterLike | None,
        skip_group: int,
        visits: Visits | None,
    ) -> Hit | None:
        if CAST.code(mode) == CAST.code("all"):
            raise ArgumentError("for every hit, call raycast_all or sweep_all")
        hits = self._search_rows(path, filter, skip_group, visits, mode=CAST.code(mode))
        if not len(hits.ids):
            return None
        return Hit(hits.ids.item(), hits.t.item(), hits.user_data.item())

    def _cast_each(
        self,
        function: Any,
        arguments: tuple[Any, ...],
        callback: CastCallback,
        visits: Visits | None,
    ) -> None:
        def answer(pointer: Any) -> float:
            hit = pointer.contents
            returned = callback(Hit(hit.id, hit.t, hit.user_data))
            if isinstance(returned, bool | np.bool_ | None):
                return math.inf if _callbacks.go_on(returned) else _callbacks.CAST.stop
            return real(returned, "the callback's result")

        _callbacks.require_callable(callback)
        self._search_each(function, _callbacks.CAST, arguments, answer, visits)
