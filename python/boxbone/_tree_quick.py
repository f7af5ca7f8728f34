"""A short way into C for one search with plain arguments, where the general way costs far more
than the search does.

It takes no turn at the tree's lock: its calls keep the GIL, and pass `Handle.unedited`. It raises
nothing either. Each function returns None for whatever is unusual or wrong, be it an argument, too
many hits or an edit in progress, and the general way then gives the answer or the error.
"""

import ctypes
import gc
import struct
from collections.abc import Callable, Sequence
from ctypes import c_float, c_size_t
from typing import Any, TypeVar

import numpy as np

from ._abi import BXB_CAST_ALL, BXB_CAST_ANY, BXB_CAST_NEAREST, bxb_cast_hit, bxb_hit, bxb_search
from ._convert import Ids
from ._handle import Handle
from ._library import load_library
from ._records import dtype_of
from ._tree_types import Hit, Hits, Neighbors

Result = TypeVar("Result")

# With more hits than this, the general way's own cost no longer counts for much.
MOST_HITS = 1024

_FLOATS = {count: struct.Struct(f"={count}f") for count in (3, 6, 7, 10)}
_SEQUENCES, _NUMBERS = {list, tuple}, {float, int}
_FILTER = struct.Struct("=2Q")
_CAST_HIT = struct.Struct("=2Qf")
# What a `bxb_search` of one row points to: a group, a filter, and a row as long as a sweep at most.
_EXTRAS = struct.Struct("=Q16s40s")
_SEARCH_SIZE = ctypes.sizeof(bxb_search)
_SINGLE_MODES = {"nearest": BXB_CAST_NEAREST, "any": BXB_CAST_ANY}
_CAPACITY = c_size_t(MOST_HITS)
_NO_HITS = np.zeros(2, np.intp)


class _DeclinedError(Exception):
    """The general way must take this search."""


class Search:
    """What one search at a time needs, made once. Its methods are what `attempt` runs.

    They fill results through `vars`, since a frozen dataclass's `__init__` is slow.
    """

    def __init__(self) -> None:
        shared = load_library()
        # These functions keep the GIL. They have no `argtypes`, which would be slower.
        self.library = ctypes.PyDLL(shared._name, handle=shared._handle)
        self.count = c_size_t()
        self.count_pointer = ctypes.byref(self.count)
        self.hits = (bxb_hit * MOST_HITS)()
        # A `bxb_neighbor` has the same layout, with its distance in the place of `t`.
        self.ranked = (bxb_cast_hit * MOST_HITS)()
        hits = np.frombuffer(memoryview(self.hits), dtype_of(bxb_hit))
        ranked = np.frombuffer(memoryview(self.ranked), dtype_of(bxb_cast_hit))
        self.hit_ids: Ids = hits["id"]
        self.hit_user_data: Ids = hits["user_data"]
        self.ranked_columns = ranked["id"], ranked["t"], ranked["user_data"]
        self.tree = ctypes.c_void_p()
        self.extras = (ctypes.c_uint64 * (_EXTRAS.size // 8))()
        self.filter: bytes | None = None

    def box(self, box: Any, user_data: bool) -> Ids:
        corners = _FLOATS[6].pack(*_row(box, 6))
        return self._overlaps(user_data, self.library.bxb_tree_query_box, corners)

    def point(self, point: Any, user_data: bool) -> Ids:
        place = _FLOATS[3].pack(*_row(point, 3))
        return self._overlaps(user_data, self.library.bxb_tree_query_point, place)

    def sphere(self, center: Any, radius: Any, user_data: bool) -> Ids:
        center, radius = _sphere(center, radius)
        return self._overlaps(user_data, self.library.bxb_tree_query_sphere, center, radius)

    def nearest(self, point: Any, k: Any, max_distance: Any, group: Any) -> Neighbors:
        if type(k) is not int or not 0 <= k <= MOST_HITS:
            raise _DeclinedError
        point, reach = _sphere(point, max_distance)
        if type(group) is not int or group:
            self._without(group, "points", point, k=k, max_distance=reach)
        elif self.library.bxb_tree_query_nearest(
            self.tree, point, reach, self.filter, self.ranked, c_size_t(k), self.count_pointer, None
        ):
            raise _DeclinedError
        return self._ranked(Neighbors, "distances")

    def cast_one(
        self, start: Any, width: int, direction: Any, max_t: Any, group: Any, mode: str
    ) -> tuple[Hit | None]:
        """`start` is a ray's origin, of `width` 3, or a box, of `width` 6."""
        self._cast(start, width, direction, max_t, group, _SINGLE_MODES[mode])
        if not self.count.value:
            return (None,)
        body, user_data, t = _CAST_HIT.unpack_from(self.ranked)
        hit = object.__new__(Hit)
        vars(hit).update(id=body, t=t, user_data=user_data)
        return (hit,)

    def cast_all(self, start: Any, width: int, direction: Any, max_t: Any, group: Any) -> Hits:
        self._cast(start, width, direction, max_t, group, BXB_CAST_ALL)
        hits = self._ranked(Hits, "t")
        offsets = vars(hits)["offsets"] = _NO_HITS.copy()
        offsets[1] = self.count.value
        return hits

    def _overlaps(self, user_data: bool, function: Any, *shape: Any) -> Ids:
        if function(self.tree, *shape, self.filter, self.hits, _CAPACITY, self.count_pointer, None):
            raise _DeclinedError
        return (self.hit_user_data if user_data else self.hit_ids)[: self.count.value].copy()

    def _cast(
        self, start: Any, width: int, direction: Any, max_t: Any, group: Any, mode: int
    ) -> None:
        path = _FLOATS[width + 4].pack(*_row(start, width), *_row(direction, 3), _real(max_t))
        if type(group) is not int or group:
            self._without(group, "rays" if width == 3 else "sweeps", path, mode=mode)
            return
        function = self.library.bxb_tree_cast_ray if width == 3 else self.library.bxb_tree_cast_box
        if function(
            self.tree, path, mode, self.filter, self.ranked, _CAPACITY, self.count_pointer, None
        ):
            raise _DeclinedError

    def _without(self, group: Any, kind: str, row: bytes, **settings: Any) -> None:
        """Runs a search that leaves out a group."""
        if not isinstance(group, (int, np.integer)):
            raise _DeclinedError
        _EXTRAS.pack_into(self.extras, 0, group, self.filter or b"", row)
        start = ctypes.addressof(self.extras)
        search = bxb_search(_SEARCH_SIZE, count=1, skipped_groups=start, **settings)
        search.filter = start + 8 if self.filter else None
        setattr(search, kind, start + 8 + _FILTER.size)
        if self.library.bxb_tree_search(
            self.tree, ctypes.byref(search), self.ranked, _CAPACITY, None, self.count_pointer, None
        ):
            raise _DeclinedError

    def _ranked(self, kind: type[Result], rank: str) -> Result:
        result = object.__new__(kind)
        fields, found = vars(result), slice(self.count.value)
        ids, ranks, user_data = self.ranked_columns
        fields["ids"] = ids[found].copy()
        fields[rank] = ranks[found].copy()
        fields["user_data"] = user_data[found].copy()
        return result


def _row(value: Any, length: int) -> Sequence[float]:
    if type(value) in _SEQUENCES and len(value) == length and _NUMBERS.issuperset(map(type, value)):
        return value  # type: ignore[no-any-return]
    array = np.asarray(value)
    if array.shape != (length,) or array.dtype.char not in "fdilq":
        raise _DeclinedError
    return array.tolist()  # type: ignore[no-any-return]


def _real(value: Any) -> float:
    if not isinstance(value, (float, int, np.float32)):
        raise _DeclinedError
    return float(value)


def _sphere(center: Any, radius: Any) -> tuple[bytes, c_float]:
    return _FLOATS[3].pack(*_row(center, 3)), c_float(_real(radius))


# A search takes one of these for itself, since another thread or a signal handler may search too.
_idle: list[Search] = []


def attempt(
    handle: Handle, filter: Any, visits: Any, method: Callable[..., Result], *arguments: Any
) -> Result | None:
    """Runs a method of `Search` on a tree, or returns None."""
    if visits is not None or gc.is_finalized(handle):
        return None
    if not handle.unedited and not handle.note_end_of_edits():
        return None
    try:
        search = _idle.pop()
    except IndexError:
        search = Search()
    try:
        search.tree = handle.unedited
        if filter is None:
            search.filter = None
        elif isinstance(filter, (tuple, list, np.ndarray)):
            search.filter = _FILTER.pack(*filter)
        else:
            return None
        return method(search, *arguments)
    except (_DeclinedError, KeyError, OverflowError, TypeError, ValueError, struct.error):
        return None
    finally:
        _idle.append(search)
