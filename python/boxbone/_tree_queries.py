"""A tree's searches by region and by distance."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import BXB_MAX_BODIES, bxb_hit
from ._callbacks import HIT, go_on, require_callable
from ._convert import Ids, batch, integer, real, shaped
from ._library import c
from ._tree_calls import FilterLike, TreeCalls, labels, search_filter
from ._tree_quick import Search, attempt
from ._tree_types import Hits, Neighbors, Visits

HitCallback = Callable[[int, int], object]


def _sphere(center: ArrayLike, radius: float) -> tuple[Any, ...]:
    return shaped(center, "center", (3,)), real(radius, "radius")


def _frustum(planes: ArrayLike) -> tuple[Any, ...]:
    rows = batch(planes, "planes", (4,))
    return rows, len(rows)


def _nearness(k: int, max_distance: float) -> dict[str, float]:
    most = min(integer(k, "k"), BXB_MAX_BODIES)
    return {"k": most, "max_distance": real(max_distance, "max_distance")}


class TreeQueries(TreeCalls):
    def query(
        self,
        box: ArrayLike,
        *,
        user_data: bool = False,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> Ids:
        """The ids of the bodies that overlap a box, or with `user_data` their user data."""
        found = attempt(self._handle, filter, visits, Search.box, box, user_data)
        if found is not None:
            return found
        arguments = shaped(box, "box", (6,)), search_filter(filter)
        return labels(self._search(c.tree_query_box, bxb_hit, arguments, visits), user_data)

    def query_point(
        self,
        point: ArrayLike,
        *,
        user_data: bool = False,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> Ids:
        """As `query`, for the bodies that contain a point."""
        found = attempt(self._handle, filter, visits, Search.point, point, user_data)
        if found is not None:
            return found
        arguments = shaped(point, "point", (3,)), search_filter(filter)
        return labels(self._search(c.tree_query_point, bxb_hit, arguments, visits), user_data)

    def query_sphere(
        self,
        center: ArrayLike,
        radius: float,
        *,
        user_data: bool = False,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> Ids:
        """As `query`, for the bodies that touch a solid sphere."""
        found = attempt(self._handle, filter, visits, Search.sphere, center, radius, user_data)
        if found is not None:
            return found
        arguments = *_sphere(center, radius), search_filter(filter)
        return labels(self._search(c.tree_query_sphere, bxb_hit, arguments, visits), user_data)

    def query_frustum(
        self,
        planes: ArrayLike,
        *,
        user_data: bool = False,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> Ids:
        """As `query`, for the bodies not wholly outside any plane: (n, 4) inward normal, offset."""
        arguments = *_frustum(planes), search_filter(filter)
        return labels(self._search(c.tree_query_frustum, bxb_hit, arguments, visits), user_data)

    def query_batch(
        self,
        boxes: ArrayLike,
        *,
        user_data: bool = False,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> tuple[Ids, NDArray[np.intp]]:
        """Returns `ids, offsets`, where box `i` overlaps `ids[offsets[i] : offsets[i + 1]]`."""
        rows = batch(boxes, "boxes", (6,))
        offsets = np.empty(len(rows) + 1, np.intp)
        arguments = rows, len(rows), 0, search_filter(filter)
        hits = self._search(c.tree_query_box_batch, bxb_hit, arguments, visits, offsets)
        return labels(hits, user_data), offsets

    def query_each(
        self,
        box: ArrayLike,
        callback: HitCallback,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """Calls `callback(id, user_data)` for each body of `query`, until it returns False."""
        arguments = shaped(box, "box", (6,)), search_filter(filter)
        self._query_each(c.tree_query_box_each, arguments, callback, visits)

    def query_point_each(
        self,
        point: ArrayLike,
        callback: HitCallback,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """As `query_each`, for the bodies of `query_point`."""
        arguments = shaped(point, "point", (3,)), search_filter(filter)
        self._query_each(c.tree_query_point_each, arguments, callback, visits)

    def query_sphere_each(
        self,
        center: ArrayLike,
        radius: float,
        callback: HitCallback,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """As `query_each`, for the bodies of `query_sphere`."""
        arguments = *_sphere(center, radius), search_filter(filter)
        self._query_each(c.tree_query_sphere_each, arguments, callback, visits)

    def query_frustum_each(
        self,
        planes: ArrayLike,
        callback: HitCallback,
        *,
        filter: FilterLike | None = None,
        visits: Visits | None = None,
    ) -> None:
        """As `query_each`, for the bodies of `query_frustum`."""
        arguments = *_frustum(planes), search_filter(filter)
        self._query_each(c.tree_query_frustum_each, arguments, callback, visits)

    def nearest(
        self,
        point: ArrayLike,
        k: int = 1,
        max_distance: float = math.inf,
        *,
        filter: FilterLike | None = None,
        skip_group: int = 0,
        visits: Visits | None = None,
    ) -> Neighbors:
        """At most `k` bodies within `max_distance` of a point, nearest first and then by id.

        It does not find the bodies of `skip_group`, unless that is 0.
        """
        search = point, k, max_distance, skip_group
        found = attempt(self._handle, filter, visits, Search.nearest, *search)
        if found is not None:
            return found
        row = shaped(point, "point", (3,))
        hits = self._search_rows(row, filter, skip_group, visits, **_nearness(k, max_distance))
        return Neighbors(hits.ids, hits.t, hits.user_data)

    def nearest_batch(
        self,
        points: ArrayLike,
        k: int = 1,
        max_distance: float = math.inf,
        *,
        filter: FilterLike | None = None,
        skip_group: ArrayLike = 0,
        visits: Visits | None = None,
    ) -> Hits:
        """As `nearest` for each point, with the distances as `t`."""
        rows = batch(points, "points", (3,))
        return self._search_rows(rows, filter, skip_group, visits, **_nearness(k, max_distance))

    def _query_each(
        self,
        function: Any,
        arguments: tuple[Any, ...],
        callback: HitCallback,
        visits: Visits | None,
    ) -> None:
        def answer(pointer: Any) -> int:
            hit = pointer.contents
            return go_on(callback(hit.id, hit.user_data))

        require_callable(callback)
        self._search_each(function, HIT, arguments, answer, visits)
