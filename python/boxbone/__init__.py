"""A dynamic AABB tree and error-bounded skeletal clip compression, on numpy arrays."""

from ._animation import Animation
from ._bounds import ClipBounds, transform_box
from ._clip import Clip
from ._clip_types import ClipInfo, CompressReport, JointInfo, Marker, MeasureReport, ScalarInfo
from ._codes import (
    MAX_BODIES,
    MAX_COORDINATE,
    MAX_HEIGHT,
    MAX_JOINTS,
    MAX_MARKERS,
    MAX_SAMPLES,
    MAX_SCALARS,
    MAX_UNPACKED_BYTES,
    simd_levels,
    version,
)
from ._compress import compress
from ._doubles import boxes_from_doubles, sweeps_from_doubles
from ._errors import (
    ArgumentError,
    BusyError,
    CancelledError,
    ClosedError,
    Error,
    FileError,
    FormatError,
    LibraryError,
    NotFoundError,
    OutOfMemoryError,
    StaleIdError,
)
from ._import import load, load_bytes
from ._layer import Layer, advance
from ._pack import Pack
from ._pose import (
    IDENTITY,
    apply_additive,
    blend,
    make_additive,
    to_object_matrices,
    to_object_transforms,
)
from ._root_motion import RootMotion
from ._skeleton import Skeleton
from ._skin import Skin
from ._tree import Tree, id_index
from ._tree_types import Bodies, Filter, Hit, Hits, Neighbors, Node, Nodes, TreeStats, Visits

__all__ = [
    "IDENTITY",
    "MAX_BODIES",
    "MAX_COORDINATE",
    "MAX_HEIGHT",
    "MAX_JOINTS",
    "MAX_MARKERS",
    "MAX_SAMPLES",
    "MAX_SCALARS",
    "MAX_UNPACKED_BYTES",
    "Animation",
    "ArgumentError",
    "Bodies",
    "BusyError",
    "CancelledError",
    "Clip",
    "ClipBounds",
    "ClipInfo",
    "ClosedError",
    "CompressReport",
    "Error",
    "FileError",
    "Filter",
    "FormatError",
    "Hit",
    "Hits",
    "JointInfo",
    "Layer",
    "LibraryError",
    "Marker",
    "MeasureReport",
    "Neighbors",
    "Node",
    "Nodes",
    "NotFoundError",
    "OutOfMemoryError",
    "Pack",
    "RootMotion",
    "ScalarInfo",
    "Skeleton",
    "Skin",
    "StaleIdError",
    "Tree",
    "TreeStats",
    "Visits",
    "advance",
    "apply_additive",
    "blend",
    "boxes_from_doubles",
    "compress",
    "id_index",
    "load",
    "load_bytes",
    "make_additive",
    "simd_levels",
    "sweeps_from_doubles",
    "to_object_matrices",
    "to_object_transforms",
    "transform_box",
    "version",
]

# Make pickles and tracebacks say `boxbone.Tree`, since private modules may be renamed.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
