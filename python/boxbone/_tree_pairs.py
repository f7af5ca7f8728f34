"""A tree's pair searches and pair events."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from ctypes import c_size_t
from typing import Any, Self

import numpy as np

from ._abi import bxb_pair
from ._callbacks import PAIR, go_on, require_callable
from ._codes import PAIRS
from ._convert import U32_MAX, Ids, integer
from ._errors import ArgumentError
from ._library import c, check
from ._records import dtype_of
from ._tree_calls import TreeCalls, labels
from ._tree_types import Visits

PairCallback = Callable[[tuple[int, int], tuple[int, int]], object]


def _share(moved: bool, part: int, part_count: int) -> tuple[int, ...]:
    mode = PAIRS.code("moved" if moved else "all")
    if integer(part_count, "part_count", U32_MAX) == 0:
        raise ArgumentError("part_count must be at least 1")
    return mode, integer(part, "part", int(part_count) - 1), int(part_count)


def _reading(other: object, first: object) -> AbstractContextManager[int | None]:
    if other is None:
        return nullcontext()
    if not isinstance(other, TreePairs):
        raise ArgumentError(f"other must be a Tree, not {type(other).__name__}")
    if other is first:
        raise ArgumentError("other must be a different tree; leave it out for pairs within one")
    return other._handle.reading()


class TreePairs(TreeCalls):
    def pairs(
        self,
        other: Self | None = None,
        *,
        moved: bool = False,
        part: int = 0,
        part_count: int = 1,
        user_data: bool = False,
        visits: Visits | None = None,
    ) -> Ids:
        """Every overlapping pair once, as (m, 2) ids, or with `user_data` their user data.

        With `other`, a pair is a body of this tree and one of that. `moved` keeps the pairs with a
        member marked as moved. Threads can each search one `part` out of `part_count`.
        """
        share = _share(moved, part, part_count)
        with _reading(other, self) as second:
            if second is None:
                rows = self._search(c.tree_find_pairs, bxb_pair, share, visits)
            else:
                rows = self._search(c.tree_find_pairs_with, bxb_pair, (second, *share), visits)
        return labels(rows, user_data, "ids")

    def pairs_each(
        self,
        callback: PairCallback,
        other: Self | None = None,
        *,
        moved: bool = False,
        part: int = 0,
        part_count: int = 1,
        visits: Visits | None = None,
    ) -> None:
        """Calls `callback(ids, user_data)` for each of `pairs`, until it returns False."""

        def answer(pointer: Any) -> int:
            pair = pointer.contents
            return go_on(callback(tuple(pair.ids), tuple(pair.user_data)))

        require_callable(callback)
        share = _share(moved, part, part_count)
        with _reading(other, self) as second:
            if second is None:
                self._search_each(c.tree_find_pairs_each, PAIR, share, answer, visits)
            else:
                arguments = second, *share
                self._search_each(c.tree_find_pairs_with_each, PAIR, arguments, answer, visits)

    def update_pairs(self, *, user_data: bool = False) -> tuple[Ids, Ids]:
        """Commits a step. Returns the pairs that began, and that ended, since the last call.

        Each array is sorted by its first id and then by its second.
        """
        counts = c_size_t(), c_size_t()
        events = []
        with self._handle.writing() as tree:
            check(c.tree_update_pairs(tree, *counts))
            for copy, count in zip(
                (c.tree_get_began_pairs, c.tree_get_ended_pairs), counts, strict=True
            ):
                rows = np.empty(count.value, dtype_of(bxb_pair))
                check(copy(tree, rows, len(rows), count))
                events.append(labels(rows, user_data, "ids"))
        return events[0], events[1]

    def pair_events(self, *, user_data: bool = False) -> tuple[Ids, Ids]:
        """The result of the last `update_pairs` again."""
        with self._handle.reading():
            began = self._collect(c.tree_get_began_pairs, bxb_pair, ())
            ended = self._collect(c.tree_get_ended_pairs, bxb_pair, ())
        return labels(began, user_data, "ids"), labels(ended, user_data, "ids")

    def clear_moved(self) -> None:
        """Commits a step without keeping pairs: it clears the moved marks."""
        self._write(c.tree_clear_moved)
