"""What a tree's methods take and return."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._codes import Layout
from ._convert import U64_MAX, Floats, Ids


class Filter(NamedTuple):
    """Two sides see each other when each one's category has a bit in the other's mask."""

    category: int = 1
    mask: int = U64_MAX


@dataclass
class Visits:
    """A tally that each search adds its work to. Give each thread its own."""

    nodes: int = 0
    leaves: int = 0


@dataclass(frozen=True)
class Hit:
    """A body whose stored box is first touched at `t` along a cast."""

    id: int
    t: float
    user_data: int


@dataclass(frozen=True, eq=False)
class Hits:
    """The hits of cast `i` are those from `offsets[i]` up to `offsets[i + 1]`."""

    ids: Ids
    t: Floats
    user_data: Ids
    offsets: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Neighbors:
    """Bodies by their distance from a point, nearest first."""

    ids: Ids
    distances: Floats
    user_data: Ids


@dataclass(frozen=True, eq=False)
class Bodies:
    """A row for each body. `boxes` include the margin, and `filters` are category and mask."""

    ids: Ids
    boxes: Floats
    user_data: Ids
    filters: Ids
    static: NDArray[np.bool_]
    moved: NDArray[np.bool_]


@dataclass(frozen=True)
class Node:
    """A body, or with an `id` of 0 an inner node."""

    id: int
    box: tuple[float, ...]
    user_data: int
    depth: int
    child_count: int


@dataclass(frozen=True, eq=False)
class Nodes:
    """A row for each `Node`, with a node just before its children."""

    ids: Ids
    boxes: Floats
    user_data: Ids
    depths: NDArray[np.uint32]
    child_counts: NDArray[np.uint32]


@dataclass(frozen=True)
class TreeStats:
    """A tree's settings, size and quality. Less `internal_area` is better."""

    layout: Layout
    simd: str
    margin: float
    bodies: int
    moved: int
    nodes: int
    height: int
    kept_pairs: int
    bytes: int
    pair_bytes: int
    internal_area: float
