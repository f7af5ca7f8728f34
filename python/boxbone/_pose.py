"""Blends, layers and composes poses. Each function returns a new array."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._codes import ADDITIVE, Additive
from ._convert import Floats, numbers, real, shaped
from ._errors import ArgumentError
from ._library import c, check

IDENTITY: Floats = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1], np.float32)
IDENTITY.flags.writeable = False


def _transforms(value: ArrayLike, name: str) -> Floats:
    array = numbers(value, name, np.float32)
    if array.shape[-1:] != (10,):
        raise ArgumentError(f"{name} must have shape (..., 10), not {array.shape}")
    return array


def _combine(function: Any, pose: ArrayLike, other: ArrayLike, name: str, setting: float) -> Floats:
    first, second = _transforms(pose, "pose"), _transforms(other, name)
    try:
        shape = np.broadcast_shapes(first.shape, second.shape)
    except ValueError:
        raise ArgumentError(
            f"pose has shape {first.shape}, but {name} has {second.shape}"
        ) from None
    result = np.broadcast_to(first, shape).copy()
    second = np.ascontiguousarray(np.broadcast_to(second, shape))
    check(function(result, second, result.size // 10, setting))
    return result


def blend(pose: ArrayLike, other: ArrayLike, weight: float) -> Floats:
    """Goes from `pose` at weight 0 to `other` at 1. Rotations take the shorter way."""
    return _combine(c.pose_blend, pose, other, "other", real(weight, "weight"))


def apply_additive(pose: ArrayLike, additive: ArrayLike, mode: Additive = "relative") -> Floats:
    """Puts `additive` on top of `pose`."""
    return _combine(c.pose_apply_additive, pose, additive, "additive", ADDITIVE.code(mode))


def make_additive(pose: ArrayLike, base: ArrayLike, mode: Additive = "relative") -> Floats:
    """The additive pose that gives `pose` when it is applied to `base`."""
    return _combine(c.pose_make_additive, pose, base, "base", ADDITIVE.code(mode))


def _each_pose(poses: Floats, parents: ArrayLike) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Each pose's index, with the C arguments that describe it."""
    if poses.ndim < 2:
        raise ArgumentError(f"pose must have shape (..., joints, 10), not {poses.shape}")
    hierarchy = shaped(parents, "parents", (poses.shape[-2],), np.int32)
    for index in np.ndindex(poses.shape[:-2]):
        yield index, (poses[index], hierarchy, len(hierarchy))


def to_object_matrices(pose: ArrayLike, parents: ArrayLike) -> Floats:
    """Composes local poses into (..., joints, 4, 4) matrices, with translation in column 3."""
    local = _transforms(pose, "pose")
    columns = np.empty((*local.shape[:-1], 4, 3), np.float32)
    for index, arguments in _each_pose(local, parents):
        check(c.pose_to_object_matrices(*arguments, columns[index]))
    return from_columns(columns)


def from_columns(columns: Floats) -> Floats:
    """From C's (..., 4, 3) matrices to (..., 4, 4) ones."""
    matrices = np.zeros((*columns.shape[:-2], 4, 4), np.float32)
    matrices[..., :3, :] = columns.swapaxes(-1, -2)
    matrices[..., 3, 3] = 1
    return matrices


def to_object_transforms(pose: ArrayLike, parents: ArrayLike) -> Floats:
    """Composes local poses into object space, keeping rotation and scale apart."""
    result = _transforms(pose, "pose").copy()
    for _, arguments in _each_pose(result, parents):
        check(c.pose_to_object_transforms(*arguments))
    return result


def to_columns(matrices: Floats, name: str) -> Floats:
    """From (..., 4, 4) matrices to C's. An inverse from numpy has rounding in its last row."""
    if not np.allclose(matrices[..., 3, :], [0, 0, 0, 1], rtol=0, atol=1e-4):
        raise ArgumentError(f"the last row of {name} must be 0, 0, 0, 1")
    return matrices[..., :3, :].swapaxes(-1, -2).copy()
