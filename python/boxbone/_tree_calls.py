"""The ways of calling a tree's C functions, which all of its methods share."""

from collections.abc import Callable
from ctypes import c_size_t
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._callbacks import Callback
from ._convert import Ids, optional
from ._errors import BUFFER_TOO_SMALL, ArgumentError
from ._handle import Resource
from ._library import check, new_report
from ._records import dtype_of
from ._structs import bxb_visits
from ._tree_types import Visits

# A search that overflows its buffer runs twice, while pages that are never written cost nothing.
# So the first buffer is generous, up to a size that the C heap still recycles.
ROOM_PER_SEARCH = 128
MOST_ROOM_GUESSED = 1_300_000

FilterLike = tuple[int, int] | Ids


def search_filter(filter: FilterLike | None) -> Ids | None:
    return optional(filter, "filter", (2,), np.uint64)


def labels(rows: NDArray[Any], user_data: bool, id_field: str = "id") -> Ids:
    return rows["user_data" if user_data else id_field].copy()


def visits_report(visits: Visits | None) -> bxb_visits | None:
    if not isinstance(visits, Visits | None):
        raise ArgumentError(f"visits must be a Visits, not {visits!r}")
    return None if visits is None else new_report(bxb_visits)


def tally(visits: Visits | None, report: bxb_visits | None) -> None:
    if visits is not None and report is not None:
        visits.nodes += report.nodes
        visits.leaves += report.leaves


class TreeCalls(Resource):
    # How many results each C function last gave, which is the best guess for its next call.
    _last_counts: dict[str, int]

    def _read(self, function: Any, *arguments: Any) -> None:
        with self._handle.reading() as tree:
            check(function(tree, *arguments))

    def _write(self, function: Any, *arguments: Any) -> None:
        with self._handle.writing() as tree:
            check(function(tree, *arguments))

    def _collect(
        self,
        function: Any,
        element: Any,
        arguments: tuple[Any, ...],
        after_count: tuple[Any, ...] = (),
        offsets: NDArray[np.intp] | None = None,
    ) -> NDArray[Any]:
        """Calls a function that fills a buffer, and again if that was too small."""
        searches, before_count = (1, ()) if offsets is None else (len(offsets) - 1, (offsets,))
        last = self._last_counts.get(function.__name__, 0)
        room = max(min(searches * ROOM_PER_SEARCH, MOST_ROOM_GUESSED), last + last // 4)
        count = c_size_t()
        with self._handle.reading() as tree:
            while True:
                rows = np.empty(room, dtype_of(element))
                status = function(tree, *arguments, rows, room, *before_count, count, *after_count)
                if status != BUFFER_TOO_SMALL:
                    break
                room = count.value
        check(status)
        self._last_counts[function.__name__] = count.value
        return rows[: count.value]

    def _search(
        self,
        function: Any,
        element: Any,
        arguments: tuple[Any, ...],
        visits: Visits | None,
        offsets: NDArray[np.intp] | None = None,
    ) -> NDArray[Any]:
        report = visits_report(visits)
        rows = self._collect(function, element, arguments, (report,), offsets)
        tally(visits, report)
        return rows

    def _search_each(
        self,
        function: Any,
        kind: Callback,
        arguments: tuple[Any, ...],
        answer: Callable[[Any], float],
        visits: Visits | None,
    ) -> None:
        report = visits_report(visits)
        kind.run(answer, lambda *callback: self._read(function, *arguments, *callback, report))
        tally(visits, report)
