"""The ways of calling a tree's C functions, which all of its methods share."""

from collections.abc import Callable
from ctypes import c_int64, c_size_t, c_void_p, sizeof
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import BXB_ERROR_BUFFER_TOO_SMALL, bxb_cast_hit, bxb_search, bxb_visits
from ._callbacks import Callback
from ._convert import Floats, Ids, each, optional
from ._errors import ArgumentError, Error
from ._handle import Handle, Resource
from ._library import STATUSES, address, c, check, failure, new_report
from ._records import columns, dtype_of
from ._tree_types import Hits, Visits

# A search whose results overflow their buffer runs twice, while memory that is never written costs
# nothing. So the first buffer is generous: this many results for each search of a batch.
ROOM_PER_SEARCH = 128
# At 24 bytes a result this stays under 32 MiB, above which glibc maps fresh pages for every buffer.
MOST_ROOM_GUESSED = 1_300_000

# The failures that one row of a batch can cause.
ROW_FAULTS = {
    "duplicate_id",
    "invalid_argument",
    "invalid_box",
    "not_finite",
    "out_of_range",
    "stale_id",
}

FilterLike = tuple[int, int] | Ids


def search_filter(filter: FilterLike | None) -> Ids | None:
    return optional(filter, "filter", (2,), np.uint64)


def labels(rows: NDArray[Any], user_data: bool, id_field: str = "id") -> Ids:
    """What a search returns for each body: its id, or its user data if the caller asked."""
    return rows["user_data" if user_data else id_field].copy()


def visits_report(visits: Visits | None) -> bxb_visits | None:
    if not isinstance(visits, Visits | None):
        raise ArgumentError(f"visits must be a Visits, not {visits!r}")
    return None if visits is None else new_report(bxb_visits)


def tally(visits: Visits | None, report: bxb_visits | None) -> None:
    if visits is not None and report is not None:
        visits.nodes += report.nodes
        visits.leaves += report.leaves


def row_failure(status: int, row: int) -> Error:
    error = failure(status, f"row {row}: {c.status_text(status).decode()}")
    error.row = row
    return error


def check_batch(status: int, tree: int | None) -> None:
    """As `check`, naming the bad row. No other thread may have run a batch on the tree since."""
    if STATUSES.get(status) in ROW_FAULTS:
        row = c_int64()
        check(c.tree_get_bad_row(tree, row))
        if row.value >= 0:
            raise row_failure(status, row.value)
    check(status)


def _name_the_bad_search(function: Any, arguments: tuple[Any, ...]) -> None:
    """Repeats a refused batch on an empty tree, whose bad row no other thread can overwrite."""
    pointer = c_void_p()
    check(c.tree_create(None, pointer))
    handle = Handle(pointer, c.tree_destroy, "tree")
    with handle.reading() as tree:
        check_batch(function(tree, *arguments), tree)


class TreeCalls(Resource):
    # How many results each C function last gave, which is the best guess for its next call.
    _last_counts: dict[str, int]

    def _read(self, function: Any, *arguments: Any) -> None:
        with self._handle.reading() as tree:
            check(function(tree, *arguments))

    def _write(self, function: Any, *arguments: Any) -> None:
        with self._handle.writing() as tree:
            check(function(tree, *arguments))

    def _write_batch(self, function: Any, *arguments: Any) -> None:
        with self._handle.writing() as tree:
            check_batch(function(tree, *arguments), tree)

    def _collect(
        self,
        function: Any,
        element: Any,
        arguments: tuple[Any, ...],
        after_count: tuple[Any, ...] = (),
        offsets: NDArray[np.intp] | None = None,
        is_batch: bool = True,
    ) -> NDArray[Any]:
        """Calls a function that fills a buffer of `element`, and again if that was too small.

        The call is `function(tree, *arguments, buffer, capacity, offsets, count, *after_count)`,
        where not every function has `offsets`. A batch's error names its bad row.
        """
        searches, before_count = (1, ()) if offsets is None else (len(offsets) - 1, (offsets,))
        last = self._last_counts.get(function.__name__, 0)
        room = max(min(searches * ROOM_PER_SEARCH, MOST_ROOM_GUESSED), last + last // 4)
        count = c_size_t()
        with self._handle.reading() as tree:
            while True:
                rows = np.empty(room, dtype_of(element))
                after_tree = (*arguments, rows, room, *before_count, count, *after_count)
                status = function(tree, *after_tree)
                if status != BXB_ERROR_BUFFER_TOO_SMALL:
                    break
                room = count.value
        if status and offsets is not None and is_batch:
            _name_the_bad_search(function, after_tree)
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
        is_batch: bool = True,
    ) -> NDArray[Any]:
        report = visits_report(visits)
        rows = self._collect(function, element, arguments, (report,), offsets, is_batch)
        tally(visits, report)
        return rows

    def _search_rows(
        self,
        rows: Floats,
        filter: FilterLike | None,
        skip_group: ArrayLike,
        visits: Visits | None,
        **settings: float,
    ) -> Hits:
        """Runs `bxb_tree_search` on rays, sweeps or points, which differ in their widths.

        `rows` has one dimension for a single search.
        """
        is_batch, rows = rows.ndim == 2, np.atleast_2d(rows)
        kind = {7: "rays", 10: "sweeps", 3: "points"}[rows.shape[1]]
        seen = search_filter(filter)
        groups = each(skip_group, "skip_group", len(rows), (), np.uint64)
        search = bxb_search(
            size=sizeof(bxb_search),
            count=len(rows),
            filter=address(seen),
            skipped_groups=address(groups),
            **{kind: address(rows)},
            **settings,
        )
        offsets = np.empty(len(rows) + 1, np.intp)
        hits = self._search(c.tree_search, bxb_cast_hit, (search,), visits, offsets, is_batch)
        ids, t, user_data = columns(hits, "id", "t", "user_data")
        return Hits(ids, t, user_data, offsets)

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
