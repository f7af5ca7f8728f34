"""Reads Biovision, glTF and FBX files."""

import math
from ctypes import POINTER, addressof, c_char, c_char_p, c_size_t, c_void_p, cast
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import bxb_animation, bxb_import_options, bxb_skin
from ._animation import Animation, Skin
from ._codes import LOOP, PROMISE, Looping
from ._convert import (
    Bytes,
    FilePath,
    above_zero,
    file_path,
    optional,
    real,
    shaped,
    stored_bytes,
    text,
)
from ._errors import ArgumentError
from ._library import address, c, check, diagnosed, new_options, new_report
from ._pose import from_columns
from ._records import unpack_stepped


def _array(start: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    if start is None:
        return np.zeros(shape, dtype)
    memory = (c_char * (math.prod(shape) * np.dtype(dtype).itemsize)).from_address(start)
    return np.frombuffer(memoryview(memory), dtype).reshape(shape).copy()


def _optional(start: int | None, dtype: Any, *shape: int) -> NDArray[Any] | None:
    return None if start is None else _array(start, dtype, *shape)


def _names(start: int, count: int) -> list[str]:
    names = cast(start, POINTER(c_char_p))
    return [names[index].decode() for index in range(count)]


def _skin(skin: bxb_skin) -> Skin:
    count, binds = skin.joint_count, skin.inverse_binds
    return Skin(
        name=skin.name.decode(),
        joints=_array(skin.joints, np.uint32, count),
        inverse_binds=from_columns(_array(binds, np.float32, count, 4, 3)) if binds else None,
    )


def _animation(imported: int | None, index: int) -> Animation:
    found = new_report(bxb_animation)
    check(c.import_get_animation(imported, index, found))
    samples, joints, scalars = found.sample_count, found.joint_count, found.scalar_count
    cuts = _optional(found.cuts, np.uint8, samples, joints)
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
        skins=[_skin(cast(found.skins, POINTER(bxb_skin))[at]) for at in range(found.skin_count)],
        warnings=_names(found.warnings, found.warning_count),
        cuts=None if cuts is None else unpack_stepped(cuts),
        scalar_cuts=_optional(found.scalar_cuts, np.bool_, samples, scalars),
        mesh_boxes=_optional(found.mesh_boxes, np.float32, joints, 6),
        precision=found.precision,
        object_shell=found.object_shell,
        promise=PROMISE.names[found.promise],
        between=found.between or None,
        sampling_errors=_optional(found.sampling_errors, np.float32, joints),
        starting_rate=found.starting_rate,
        misses_promise=bool(found.misses_promise),
    )


def _as_skeleton(skeleton: Animation, alive: list[object]) -> int:
    """The address of a `bxb_animation`. What it points to is added to `alive`."""

    def kept(array: Any) -> int | None:
        alive.append(array)
        return address(array) if isinstance(array, np.ndarray) else addressof(array)

    if not isinstance(skeleton, Animation):
        raise ArgumentError("skeleton must be an Animation, as load(path, skeleton_only=True) has")
    joints = len(skeleton.joint_names)
    skins = (bxb_skin * len(skeleton.skins))()
    for out, skin in zip(skins, skeleton.skins, strict=True):
        order = shaped(skin.joints, "a skin's joints", ("n",), np.uint32)
        out.name, out.joints, out.joint_count = text(skin.name, "a name"), kept(order), len(order)
        if skin.inverse_binds is not None:
            binds = shaped(skin.inverse_binds, "inverse_binds", (len(order), 4, 4))
            out.inverse_binds = kept(binds[:, :3].swapaxes(1, 2).copy())
    names = (text(name, "a joint's name") for name in skeleton.joint_names)
    struct = new_report(bxb_animation)
    struct.joint_count, struct.skin_count, struct.skins = joints, len(skins), kept(skins)
    struct.joint_names = kept((c_char_p * joints)(*names))
    struct.parents = kept(shaped(skeleton.parents, "parents", (joints,), np.int32))
    struct.rest_pose = kept(shaped(skeleton.rest_pose, "rest_pose", (joints, 10)))
    boxes = optional(skeleton.mesh_boxes, "mesh_boxes", (joints, 6))
    struct.mesh_boxes = None if boxes is None else kept(boxes)
    struct.meters_per_unit = real(skeleton.meters_per_unit or 0, "meters_per_unit")
    alive.append(struct)
    return addressof(struct)


def _read(function: Any, source: tuple[Any, ...], given: dict[str, Any]) -> list[Animation]:
    """`given` has the arguments that `load` and `load_bytes` share, by name."""
    alive: list[object] = []
    positive = ("sample_rate", "min_sample_rate", "trim_end", "precision", "between")
    flags = ("allow_outside_buffers", "skeleton_only", "trim_to_first_key", "drop_repeated_end")
    options = new_options(
        bxb_import_options,
        **{name: above_zero(given[name], name) for name in positive},
        **{name: real(given[name], name) for name in ("length_scale", "trim_start")},
        **{name: bool(given[name]) for name in flags},
        looping=LOOP.code(given["looping"]),
        skeleton=None if given["skeleton"] is None else _as_skeleton(given["skeleton"], alive),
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
    min_sample_rate: float | None = None,
    skeleton: Animation | None = None,
    skeleton_only: bool = False,
    trim_start: float = 0.0,
    trim_end: float | None = None,
    trim_to_first_key: bool = False,
    looping: Looping = "clamp",
    drop_repeated_end: bool = False,
    precision: float | None = None,
    between: float | None = None,
) -> list[Animation]:
    """Every animation in a Biovision, glTF or FBX file.

    Unless it is named, the rate starts with a sample on the keys, and rises until a clip with this
    `precision` (0.1 mm) is within `between` (ten precisions) of the curves; `math.inf` stops that.
    `skeleton` maps them onto its joints by name; `skeleton_only` reads one, as a single sample.
    Trimming is in seconds. `looping="wrap"` adds warnings about the seam.
    """
    return _read(c.import_file, (file_path(path, "path"),), locals())


def load_bytes(
    data: Bytes,
    sample_rate: float | None = None,
    *,
    folder: FilePath | None = None,
    length_scale: float = 1.0,
    allow_outside_buffers: bool = False,
    min_sample_rate: float | None = None,
    skeleton: Animation | None = None,
    skeleton_only: bool = False,
    trim_start: float = 0.0,
    trim_end: float | None = None,
    trim_to_first_key: bool = False,
    looping: Looping = "clamp",
    drop_repeated_end: bool = False,
    precision: float | None = None,
    between: float | None = None,
) -> list[Animation]:
    """As `load`, for a file's contents. Without a `folder` for glTF buffers, no file is opened."""
    stored = stored_bytes(data)
    source = stored, len(stored), None if folder is None else file_path(folder, "folder")
    return _read(c.import_memory, source, locals())
