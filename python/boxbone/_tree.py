"""A tree's life, its edits and its snapshots."""

from collections.abc import Callable
from ctypes import c_size_t, c_uint64, c_void_p
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import bxb_body, bxb_node, bxb_tree_options, bxb_tree_stats
from ._callbacks import NODE, go_on, require_callable
from ._codes import LAYOUT, MAX_COORDINATE, SIMD, Layout
from ._convert import (
    U64_MAX,
    Bytes,
    Floats,
    Ids,
    batch,
    each,
    flags,
    integer,
    numbers,
    real,
    shaped,
    stored_bytes,
)
from ._errors import ArgumentError, FormatError, StaleIdError
from ._handle import Handle
from ._library import c, check, diagnosed, new_options, new_report
from ._records import columns, dtype_of, record
from ._tree_calls import check_batch, row_failure
from ._tree_casts import TreeCasts
from ._tree_pairs import TreePairs
from ._tree_queries import TreeQueries
from ._tree_types import Bodies, Node, Nodes, TreeStats


def id_index(ids: ArrayLike) -> NDArray[np.uint32]:
    """A small number for each id, to index arrays of your own. No two living bodies share one."""
    return numbers(ids, "ids", np.uint64).astype(np.uint32)


def _ids(ids: ArrayLike) -> tuple[Ids, int]:
    array = batch(ids, "ids", (), np.uint64)
    return array, len(array)


def _bodies(rows: NDArray[Any]) -> Bodies:
    ids, boxes, user_data, filters = columns(rows, "id", "bounds", "user_data", "filter")
    return Bodies(ids, boxes, user_data, filters, rows["is_static"] != 0, rows["moved"] != 0)


class Tree(TreeQueries, TreeCasts, TreePairs):
    """A dynamic AABB tree: a set of bodies, each a box with an id, user data and a filter.

    A box is min x, y, z and then max x, y, z. Every answer is about the stored box, which is the
    given one grown by `margin`. Searches may run at once from many threads; edits take turns.
    """

    def __init__(
        self, margin: float = 0.0, layout: Layout = "wide", simd: str | None = None
    ) -> None:
        if not 0 <= real(margin, "margin") <= MAX_COORDINATE:
            raise ArgumentError(f"margin must be from 0 to {MAX_COORDINATE:g}, not {margin}")
        options = new_options(
            bxb_tree_options,
            margin=float(margin),
            layout=LAYOUT.code(layout),
            simd=SIMD.code(simd),
        )
        self._create(c.tree_create, options)

    def _create(self, function: Any, *arguments: Any) -> Self:
        pointer = c_void_p()
        check(function(*arguments, pointer))
        return self._own(pointer)

    def _own(self, pointer: c_void_p) -> Self:
        self._handle = Handle(pointer, c.tree_destroy, "tree", c.tree_clone)
        self._last_counts = {}
        return self

    def insert(
        self,
        boxes: ArrayLike,
        *,
        user_data: ArrayLike | None = None,
        filters: ArrayLike | None = None,
        static: ArrayLike | None = None,
        margins: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        rebuild: bool = False,
    ) -> Ids:
        """Adds (n, 6) boxes and returns their ids.

        The other arrays have a row for each box, or one for all. Static bodies never pair with
        each other, and nor do those of one group, unless it is 0. `margins` stand in for the tree's
        in this call. `rebuild` builds the whole tree anew, the fastest way to load a scene.
        """
        rows = batch(boxes, "boxes", (6,))
        count = len(rows)
        ids = np.empty(count, np.uint64)
        bodies = (
            rows,
            count,
            0,
            None if user_data is None else each(user_data, "user_data", count, (), np.uint64),
            None if filters is None else each(filters, "filters", count, (2,), np.uint64),
            None if static is None else flags(static, "static", count),
        )
        extras = (
            None if margins is None else each(margins, "margins", count),
            None if groups is None else each(groups, "groups", count, (), np.uint64),
        )
        if rebuild and margins is None and groups is None:
            self._write_batch(c.tree_build, *bodies, ids)
            return ids
        with self._handle.writing() as tree:
            check_batch(c.tree_insert_batch_with(tree, *bodies, *extras, ids), tree)
            if rebuild:
                # The bodies are in, so a failure here costs only speed.
                c.tree_optimize(tree)
        return ids

    @overload
    def move(
        self,
        ids: ArrayLike,
        boxes: ArrayLike,
        displacements: ArrayLike | None = None,
        *,
        margins: ArrayLike | None = None,
        return_replaced: Literal[False] = False,
    ) -> None: ...

    @overload
    def move(
        self,
        ids: ArrayLike,
        boxes: ArrayLike,
        displacements: ArrayLike | None = None,
        *,
        margins: ArrayLike | None = None,
        return_replaced: Literal[True],
    ) -> NDArray[np.bool_]: ...

    def move(
        self,
        ids: ArrayLike,
        boxes: ArrayLike,
        displacements: ArrayLike | None = None,
        *,
        margins: ArrayLike | None = None,
        return_replaced: bool = False,
    ) -> NDArray[np.bool_] | None:
        """Gives bodies new boxes, which `displacements` stretch along their expected motion.

        `margins` stand in for the tree's in this call. With `return_replaced`, the result says for
        each body whether its stored box was replaced, and so whether it was marked as moved.
        """
        array, count = _ids(ids)
        rows = batch(boxes, "boxes", (6,), count=count)
        steps = None if displacements is None else each(displacements, "displacements", count, (3,))
        widths = None if margins is None else each(margins, "margins", count)
        replaced = np.empty(count, np.bool_) if return_replaced else None
        self._write_batch(c.tree_move_batch_with, array, count, rows, 0, steps, 0, widths, replaced)
        return replaced

    def remove(self, ids: ArrayLike) -> None:
        """Removes bodies. Their ids are refused from then on."""
        self._write_batch(c.tree_remove_batch, *_ids(ids))

    def set_user_data(self, ids: ArrayLike, user_data: ArrayLike) -> None:
        """Changes the bodies' unsigned 64-bit user data."""
        array, count = _ids(ids)
        values = each(user_data, "user_data", count, (), np.uint64)
        self._write_batch(c.tree_set_user_data_batch, array, count, values)

    def set_filters(self, ids: ArrayLike, filters: ArrayLike) -> None:
        """Changes the bodies' categories and masks, and marks them as moved."""
        array, count = _ids(ids)
        values = each(filters, "filters", count, (2,), np.uint64)
        self._write_batch(c.tree_set_filter_batch, array, count, values)

    def set_groups(self, ids: ArrayLike, groups: ArrayLike) -> None:
        """Changes the bodies' groups, where 0 is none, and marks them as moved."""
        array, count = _ids(ids)
        values = each(groups, "groups", count, (), np.uint64)
        self._write_batch(c.tree_set_group_batch, array, count, values)

    def set_static(self, ids: ArrayLike, static: ArrayLike = True) -> None:
        """Makes bodies static or not, and marks them as moved."""
        array, count = _ids(ids)
        self._write_batch(c.tree_set_static_batch, array, count, flags(static, "static", count))

    def touch(self, ids: ArrayLike) -> None:
        """Marks bodies as moved."""
        self._write_batch(c.tree_touch_batch, *_ids(ids))

    def reserve(self, bodies: int) -> None:
        """Makes room for this many bodies in all."""
        self._write(c.tree_reserve, integer(bodies, "bodies"))

    def clear(self) -> None:
        """Removes every body, and keeps the memory for the next ones."""
        self._write(c.tree_clear)

    def optimize(self) -> None:
        """Rebuilds the nodes, which changes only speed and the order of results."""
        self._write(c.tree_optimize)

    def shift_origin(self, origin: ArrayLike) -> None:
        """Subtracts `origin` from every box in double precision, rounding outward."""
        self._write(c.tree_shift_origin, shaped(origin, "origin", (3,), np.float64))

    def __len__(self) -> int:
        count = c_size_t()
        self._read(c.tree_get_count, count)
        return count.value

    def __contains__(self, id: object) -> bool:
        with self._handle.reading():
            try:
                self._read(c.tree_get_body, integer(id, "id", U64_MAX), bxb_body())
            except ArgumentError:
                return False
        return True

    def __repr__(self) -> str:
        return "<boxbone.Tree, closed>" if self.closed else f"<boxbone.Tree of {len(self)} bodies>"

    def bounds(self) -> Floats:
        """The union of all stored boxes, or zeros for an empty tree."""
        box = np.empty(6, np.float32)
        self._read(c.tree_get_bounds, box)
        return box

    def bodies(self, ids: ArrayLike | None = None) -> Bodies:
        """The bodies with these ids, or all of them."""
        if ids is None:
            return _bodies(self._collect(c.tree_get_bodies, bxb_body, ()))
        array, count = _ids(ids)
        rows = np.empty(count, dtype_of(bxb_body))
        try:
            self._read(c.tree_get_body_batch, array, count, rows)
            return _bodies(rows)
        except StaleIdError as error:
            refusal = error
        # This names the row. The tree's own record of it may be that of another thread's search.
        self.groups(array)
        raise refusal

    def groups(self, ids: ArrayLike) -> Ids:
        """The groups of the bodies with these ids, with 0 for none."""
        array, count = _ids(ids)
        groups, group = np.empty(count, np.uint64), c_uint64()
        with self._handle.reading() as tree:
            for row, body in enumerate(array.tolist()):
                if status := c.tree_get_group(tree, body, group):
                    raise row_failure(status, row)
                groups[row] = group.value
        return groups

    def walk(self) -> Nodes:
        """Every inner node and body."""
        rows = self._collect(c.tree_walk, bxb_node, ())
        return Nodes(*columns(rows, "id", "bounds", "user_data", "depth", "child_count"))

    def walk_each(self, callback: Callable[[Node], object]) -> None:
        """Calls `callback(node)` in the order of `walk`, until it returns False."""

        def answer(pointer: Any) -> int:
            node = pointer.contents
            return go_on(callback(record(Node, node, box=(*node.bounds.min, *node.bounds.max))))

        require_callable(callback)
        NODE.run(answer, lambda *relay: self._read(c.tree_walk_each, *relay))

    def stats(self) -> TreeStats:
        """Measures the tree, in time proportional to its size."""
        stats = new_report(bxb_tree_stats)
        self._read(c.tree_get_stats, stats)
        return record(
            TreeStats,
            stats,
            layout=LAYOUT.names[stats.layout],
            simd=c.simd_name(stats.simd).decode(),
        )

    def validate(self) -> None:
        """Checks the structure. Only a bug or damaged memory makes it raise."""
        self._read(c.tree_validate)

    def to_bytes(self) -> bytes:
        """A snapshot of the whole tree, with its ids and kept pairs."""
        size = c_size_t()
        with self._handle.reading() as tree:
            check(c.tree_get_snapshot_size(tree, size))
            data = np.empty(size.value, np.uint8)
            check(c.tree_snapshot(tree, data, len(data), size))
        return data.tobytes()

    @classmethod
    def from_bytes(cls, data: Bytes, simd: str | None = None) -> Self:
        """Makes a tree from a snapshot. Any bytes are safe to pass."""
        stored = stored_bytes(data)
        options = new_options(bxb_tree_options, simd=SIMD.code(simd))
        pointer = c_void_p()
        diagnosed(c.tree_load_with, stored, len(stored), options, pointer)
        return cls.__new__(cls)._own(pointer)

    def restore(self, data: Bytes) -> None:
        """Goes back to a snapshot. Ids given out since then will be given out again."""
        stored = stored_bytes(data)
        try:
            self._write(c.tree_restore, stored, len(stored))
        except FormatError:
            # Loading refuses the same bytes, and says why.
            try:
                Tree.from_bytes(stored)
            except FormatError as explained:
                raise explained from None
            raise

    def copy_from(self, source: "Tree") -> None:
        """Becomes a copy of `source` at the speed of memory, which is the quickest rollback."""
        if not isinstance(source, Tree):
            raise ArgumentError(f"source must be a Tree, not {type(source).__name__}")
        # Locking in a fixed order keeps two copies in opposite directions from deadlocking.
        if source is self:
            with self._handle.writing() as tree:
                check(c.tree_copy_from(tree, tree))
        elif id(self) < id(source):
            with self._handle.writing() as tree:
                source._read(lambda other: c.tree_copy_from(tree, other))
        else:
            with source._handle.reading() as other:
                self._write(c.tree_copy_from, other)

    def copy(self) -> Self:
        """An independent tree with the same ids."""
        with self._handle.reading() as tree:
            return type(self).__new__(type(self))._create(c.tree_clone, tree)

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)
