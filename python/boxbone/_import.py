"""Reads Biovision, glTF and FBX files."""

from collections.abc import Iterable
from ctypes import POINTER, Array, addressof, c_char_p, c_size_t, c_void_p, cast
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import bxb_animation, bxb_import_options, bxb_skin
from ._animation import Animation
from ._axes import axes_from_c, axes_to_c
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
    texts,
)
from ._errors import ArgumentError
from ._library import address, c, check, diagnosed, new_options, new_report
from ._records import copied, unpack_stepped
from ._skin import skin_from_c, skins_to_c


def _optional(start: int | None, dtype: Any, *shape: int) -> NDArray[Any] | None:
    return None if start is None else copied(start, dtype, *shape)


def _names(start: int, count: int) -> list[str]:
    names = cast(start, POINTER(c_char_p))
    return [names[index].decode() for index in range(count)]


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
        parents=copied(found.parents, np.int32, joints),
        poses=copied(found.poses, np.float32, samples, joints, 10),
        stepped=unpack_stepped(copied(found.stepped, np.uint8, joints)),
        rest_pose=copied(found.rest_pose, np.float32, joints, 10),
        scalar_names=_names(found.scalar_names, scalars),
        scalars=copied(found.scalars, np.float32, samples, scalars),
        stepped_scalars=copied(found.stepped_scalars, np.bool_, scalars),
        skins=[
            skin_from_c(cast(found.skins, POINTER(bxb_skin))[at]) for at in range(found.skin_count)
        ],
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
        **axes_from_c(found.axes),
        rest_scalars=copied(found.rest_scalars, np.float32, scalars),
        scalar_joints=copied(found.scalar_joints, np.int32, scalars),
        scalar_spans=copied(found.scalar_spans, np.float32, scalars),
        looping=LOOP.names[found.looping],
        loop_end=_optional(found.loop_end, np.float32, joints, 10),
    )


def _as_skeleton(skeleton: Animation, alive: list[object]) -> int:
    """The address of a `bxb_animation`. What it points to is added to `alive`."""

    def kept(array: Any) -> int | None:
        alive.append(array)
        return addressof(array) if isinstance(array, Array) else address(array)

    if not isinstance(skeleton, Animation):
        raise ArgumentError("skeleton must be an Animation, as load(path, skeleton_only=True) has")
    joints = len(skeleton.joint_names)
    skins = skins_to_c(skeleton.skins, alive)
    struct = new_report(bxb_animation)
    struct.joint_count, struct.skin_count, struct.skins = joints, len(skins), kept(skins)
    struct.joint_names = kept(texts(skeleton.joint_names, "a joint's name"))
    struct.parents = kept(shaped(skeleton.parents, "parents", (joints,), np.int32))
    struct.rest_pose = kept(shaped(skeleton.rest_pose, "rest_pose", (joints, 10)))
    struct.mesh_boxes = kept(optional(skeleton.mesh_boxes, "mesh_boxes", (joints, 6)))
    struct.scalar_count = tracks = len(skeleton.scalar_names)
    struct.scalar_names = kept(texts(skeleton.scalar_names, "a scalar track's name"))
    struct.rest_scalars = kept(optional(skeleton.rest_scalars, "rest_scalars", (tracks,)))
    struct.scalar_joints = kept(
        optional(skeleton.scalar_joints, "scalar_joints", (tracks,), np.int32)
    )
    struct.axes = axes_to_c(skeleton.up_axis, skeleton.forward_axis, skeleton.left_handed)
    struct.name = text(skeleton.name, "the skeleton's name")
    struct.precision = real(skeleton.precision, "precision")
    struct.object_shell = real(skeleton.object_shell or 0, "object_shell")
    struct.meters_per_unit = real(skeleton.meters_per_unit or 0, "meters_per_unit")
    alive.append(struct)
    return addressof(struct)


def _read(function: Any, source: tuple[Any, ...], given: dict[str, Any]) -> list[Animation]:
    """`given` has the arguments that `load` and `load_bytes` share, by name."""
    alive: list[object] = []
    positive = ("sample_rate", "min_sample_rate", "trim_end", "precision", "between")
    flags = (
        "allow_outside_buffers",
        "skeleton_only",
        "trim_to_first_key",
        "drop_repeated_end",
        "keep_carrying_joints",
        "keep_bone_lengths",
    )
    patterns = given["keep_joints"]
    is_list = isinstance(patterns, Iterable) and not isinstance(patterns, str)
    patterns = texts(patterns if is_list else [patterns], "each of keep_joints")
    options = new_options(
        bxb_import_options,
        **{name: above_zero(given[name], name) for name in positive},
        **{name: real(given[name], name) for name in ("length_scale", "trim_start")},
        **{name: bool(given[name]) for name in flags},
        keep_joints=addressof(patterns),
        keep_joint_count=len(patterns),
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
    keep_joints: str | Iterable[str] = (),
    keep_carrying_joints: bool = False,
    keep_bone_lengths: bool = False,
) -> list[Animation]:
    """Every animation in a Biovision, glTF or FBX file.

    Unless it is named, the rate starts with a sample on the keys, and rises until a clip with this
    `precision` (0.1 mm) is within `between` (ten precisions) of the curves; `math.inf` stops that.
    `skeleton_only` reads a skeleton, as a single sample. `skeleton` brings every animation to that
    one's joints, axes, bone lengths and scalar tracks; with both, the file is added to it.
    `keep_joints` has patterns such as "mixamorig:*". Trimming is in seconds. `looping="wrap"` makes
    a seamless loop.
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
    keep_joints: str | Iterable[str] = (),
    keep_carrying_joints: bool = False,
    keep_bone_lengths: bool = False,
) -> list[Animation]:
    """As `load`, for a file's contents. Without a `folder` for glTF buffers, no file is opened."""
    stored = stored_bytes(data)
    source = stored, len(stored), None if folder is None else file_path(folder, "folder")
    return _read(c.import_memory, source, locals())
