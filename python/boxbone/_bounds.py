"""Boxes that hold an animated character."""

from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._abi import bxb_clip_bounds_options
from ._clip import Clip
from ._convert import U32_MAX, Floats, base_poses, each, integer, numbers, real, shaped
from ._errors import ArgumentError
from ._handle import Handle, Resource
from ._layer import Loan
from ._library import address, c, check, diagnosed, new_options
from ._root_motion import RootMotion


class ClipBounds(Resource):
    """A clip's object-space boxes over time, around a sphere at each joint.

    `radius` is one number, or one for each joint. An additive clip needs its `additive_base`: one
    pose, or one for each sample. With the clip's `root_motion`, they hold it as it plays in place.
    The bounds stay usable after the clip is closed.
    """

    def __init__(
        self,
        clip: Clip,
        parents: ArrayLike,
        radius: ArrayLike,
        *,
        additive_base: ArrayLike | None = None,
        root_motion: RootMotion | None = None,
    ) -> None:
        if not isinstance(clip, Clip):
            raise ArgumentError(f"clip must be a Clip, not {type(clip).__name__}")
        if not isinstance(root_motion, RootMotion | None):
            raise ArgumentError(f"root_motion must be a RootMotion, not {root_motion!r}")
        joints = clip.joint_count
        parents = shaped(parents, "parents", (joints,), np.int32).copy()
        radii = each(radius, "radius", joints).copy()
        base = base_poses(additive_base, joints).copy()
        options = new_options(
            bxb_clip_bounds_options,
            additive_base_pose_count=integer(len(base), "the number of base poses", U32_MAX),
            additive_base=address(base),
        )
        pointer = c_void_p()
        with Loan() as loan:
            source = loan.pointer(clip)
            options.root_motion = None if root_motion is None else loan.pointer(root_motion)
            diagnosed(c.clip_bounds_create, source, parents, radii, joints, options, pointer)
            self._handle = Handle(pointer, c.clip_bounds_destroy, "ClipBounds")
            # Bounds have no stored form, so a pickle holds what they were made from.
            self._source = {
                "clip": clip.__getstate__(),
                "parents": parents,
                "radius": radii,
                "additive_base": base if len(base) else None,
                "root_motion": None if root_motion is None else root_motion.__getstate__(),
            }

    def over(self, t0: float, t1: float) -> Floats:
        """A (6,) box that holds every sphere at every time from `t0` to `t1`.

        A blend of two clips is not guaranteed to stay inside their boxes.
        """
        span, box = (real(t0, "t0"), real(t1, "t1")), np.empty(6, np.float32)
        with self._handle.reading() as bounds:
            check(c.clip_bounds_over(bounds, *span, box))
        return box

    def __getstate__(self) -> dict[str, Any]:
        with self._handle.reading():
            return self._source

    def __setstate__(self, state: dict[str, Any]) -> None:
        clip = Clip.__new__(Clip)
        clip.__setstate__(state["clip"])
        motion = None
        if state.get("root_motion"):
            motion = RootMotion.__new__(RootMotion)
            motion.__setstate__(state["root_motion"])
        with clip:
            ClipBounds.__init__(self, **{**state, "clip": clip, "root_motion": motion})


def transform_box(box: ArrayLike, world: ArrayLike) -> Floats:
    """The box around `box` once `world` has moved it, rounded outward.

    `world` is a (10,) transform, or a (4, 4) affine matrix with its translation in the last column.
    """
    source, moved = shaped(box, "box", (6,)), np.empty(6, np.float32)
    placement = numbers(world, "world", np.float32)
    if placement.ndim < 2:
        check(c.box_transform(source, shaped(placement, "world", (10,)), moved))
    elif shaped(placement, "world", (4, 4))[3].tolist() == [0, 0, 0, 1]:
        check(c.box_transform_matrix(source, placement[:3].T.copy(), moved))
    else:
        raise ArgumentError("the last row of world must be 0, 0, 0, 1")
    return moved
