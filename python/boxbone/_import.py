"""Reads Biovision and glTF files."""

import math
from ctypes import POINTER, c_char, c_char_p, c_size_t, c_void_p, cast
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._clip import Clip
from ._compress import compress
from ._convert import Bytes, FilePath, Floats, file_path, real, stored_bytes
from ._errors import ArgumentError
from ._library import c, check, diagnosed, new_options, new_report
from ._records import unpack_stepped
from ._structs import bxb_animation, bxb_import_options


@dataclass(frozen=True, eq=False)
class Animation:
    """One animation of a file, in the file's unit. Its scalar tracks are morph weights."""

    name: str
    sample_rate: float
    meters_per_unit: float | None
    joint_names: list[str] = field(repr=False)
    parents: NDArray[np.int32] = field(repr=False)
    poses: Floats = field(repr=False)
    stepped: NDArray[np.bool_] = field(repr=False)
    rest_pose: Floats = field(repr=False)
    scalar_names: list[str] = field(repr=False)
    scalars: Floats = field(repr=False)
    stepped_scalars: NDArray[np.bool_] = field(repr=False)

    def compress(self, **options: Any) -> Clip:
        """`boxbone.compress`, with every field but the rest pose filled in unless it is given."""
        return compress(**{**vars(self), "rest_pose": None, **options})


def _array(start: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    if start is None:
        return np.zeros(shape, dtype)
    memory = (c_char * (math.prod(shape) * np.dtype(dtype).itemsize)).from_address(start)
    return np.frombuffer(memoryview(memory), dtype).reshape(shape).copy()


def _names(start: int, count: int) -> list[str]:
    names = cast(start, POINTER(c_char_p))
    return [names[index].decode() for index in range(count)]


def _animation(imported: int | None, index: int) -> Animation:
    found = new_report(bxb_animation)
    check(c.import_get_animation(imported, index, found))
    samples, joints, scalars = found.sample_count, found.joint_count, found.scalar_count
    return Animation(
        name=found.name.decode(),
        sample_rate=found.sample_rate,
        meters_per_unit=found.meters_per_unit or None,
        joint_names=_names(found.joint_names, joints),
        parents=_array(found.parents, np.int32, joints),
        poses=_array(found.poses, np.float32, samples, joints, 10),
        stepped=unpack_stepped(_array(found.stepped, np.uint8, joints)),
        rest_pose=_array(found.rest_pose, np.float32, joints, 10),
        scalar_names=_names(found.scalar_names, scalars),
        scalars=_array(found.scalars, np.float32, samples, scalars),
        stepped_scalars=_array(found.stepped_scalars, np.bool_, scalars),
    )


def _read(
    function: Any, source: tuple[Any, ...], rate: float | None, scale: float, outside: bool
) -> list[Animation]:
    if rate is not None and not real(rate, "sample_rate") > 0:
        raise ArgumentError(f"sample_rate must be above zero, not {rate}")
    options = new_options(
        bxb_import_options,
        sample_rate=0 if rate is None else float(rate),
        length_scale=real(scale, "length_scale"),
        allow_outside_buffers=bool(outside),
    )
    imported, count = c_void_p(), c_size_t()
    try:
        diagnosed(function, *source, options, imported)
        check(c.import_get_count(imported.value, count))
        return [_animation(imported.value, index) for index in range(count.value)]
    finally:
        c.import_destroy(imported.value)


def load(
    path: FilePath,
    sample_rate: float | None = None,
    *,
    length_scale: float = 1.0,
    allow_outside_buffers: bool = False,
) -> list[Animation]:
    """Every animation in a .bvh, .gltf or .glb file, at the file's own rate by default."""
    source = (file_path(path, "path"),)
    return _read(c.import_file, source, sample_rate, length_scale, allow_outside_buffers)


def load_bytes(
    data: Bytes,
    sample_rate: float | None = None,
    *,
    folder: FilePath | None = None,
    length_scale: float = 1.0,
    allow_outside_buffers: bool = False,
) -> list[Animation]:
    """As `load`, for a file's contents. Without a `folder` for glTF buffers, no file is opened."""
    stored = stored_bytes(data)
    source = stored, len(stored), None if folder is None else file_path(folder, "folder")
    return _read(c.import_memory, source, sample_rate, length_scale, allow_outside_buffers)
