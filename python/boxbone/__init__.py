"""A dynamic AABB tree and error-bounded skeletal clip compression, on numpy arrays."""

from ._bounds import ClipBounds, transform_box
from ._clip import Clip
from ._clip_types import ClipInfo, CompressReport, JointInfo, MeasureReport, ScalarInfo
from ._codes import (
    MAX_BODIES,
    MAX_COORDINATE,
    MAX_HEIGHT,
    MAX_JOINTS,
    MAX_SAMPLES,
    MAX_SCALARS,
    simd_levels,
    version,
)
from ._compress import compress
from ._errors import (
    ArgumentError,
    BusyError,
    CancelledError,
    ClosedError,
    Error,
    FileError,
    FormatError,
    LibraryError,
    OutOfMemoryError,
    StaleIdError,
)
from ._import import Animation, load, load_bytes
from ._pose import (
    IDENTITY,
    apply_additive,
    blend,
    make_additive,
    to_object_matrices,
    to_object_transforms,
)
from ._tree import Tree
from ._tree_types import Bodies, Filter, Hit, Hits, Neighbors, Node, Nodes, TreeStats, Visits

__all__ = [
    "IDENTITY",
    "MAX_BODIES",
    "MAX_COORDINATE",
    "MAX_HEIGHT",
    "MAX_JOINTS",
    "MAX_SAMPLES",
    "MAX_SCALARS",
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
    "LibraryError",
    "MeasureReport",
    "Neighbors",
    "Node",
    "Nodes",
    "OutOfMemoryError",
    "ScalarInfo",
    "StaleIdError",
    "Tree",
    "TreeStats",
    "Visits",
    "apply_additive",
    "blend",
    "compress",
    "load",
    "load_bytes",
    "make_additive",
    "simd_levels",
    "to_object_matrices",
    "to_object_transforms",
    "transform_box",
    "version",
]

# Pickles and tracebacks then name `boxbone.Tree`, which stays, and not a private module.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
