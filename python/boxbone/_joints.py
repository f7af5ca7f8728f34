"""What a skeleton does with single joints and with a finished pose."""

from ctypes import c_uint32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._convert import Floats, integer, numbers, optional, real, shaped, text
from ._errors import ArgumentError, NotFoundError
from ._handle import Resource
from ._library import address, c, check, diagnosed, new_options
from ._pose import from_columns, to_columns

Joint = int | str


class Joints(Resource):
    """The part of `Skeleton` that finds joints and corrects poses. Each pose is a new array."""

    _parents: NDArray[np.int32]

    def joint(self, name: Joint) -> int:
        """The index of the first joint with this name. An index is checked, and given back."""
        if not isinstance(name, str):
            return integer(name, "a joint that is no name", len(self._parents) - 1)
        index = c_uint32()
        with self._handle.reading() as skeleton:
            status = c.skeleton_find_joint(skeleton, text(name, "a joint's name"), index)
        if status == _abi.BXB_ERROR_NOT_FOUND:
            raise NotFoundError(f"the skeleton has no joint {name!r}")
        check(status)
        return index.value

    def mask(self, joint: Joint) -> Floats:
        """A layer's mask that is 1 for `joint` and all below it, and 0 for the other joints."""
        index, mask = self.joint(joint), np.empty(len(self._parents), np.float32)
        with self._handle.reading() as skeleton:
            check(c.skeleton_get_mask(skeleton, index, mask, len(mask)))
        return mask

    def reach(
        self,
        pose: ArrayLike,
        joint: Joint,
        target: ArrayLike,
        pole: ArrayLike | None = None,
        weight: float = 1.0,
        *,
        middle: Joint | None = None,
        base: Joint | None = None,
        softness: float = 0.0,
    ) -> Floats:
        """The local pose in which `joint`, a wrist or an ankle, is as near `target` as it gets.

        The two joints above it bend, or else the named `middle` and `base`. The middle one points
        at `pole`. Both points are in object space. The limb falls behind a target in the last
        `softness` of its length, so that it does not snap straight. It goes `weight` of the way.
        """
        point = optional(pole, "pole", (3,))
        goal = new_options(
            _abi.bxb_reach_goal,
            joint=self.joint(joint),
            middle=-1 if middle is None else self.joint(middle),
            base=-1 if base is None else self.joint(base),
            pole=address(point),
            target=tuple(shaped(target, "target", (3,))),
            softness=real(softness, "softness"),
            weight=real(weight, "weight"),
        )
        local = self._pose(pose, "pose").copy()
        with self._handle.reading() as skeleton:
            diagnosed(c.skeleton_reach, skeleton, goal, local, None, len(local))
        return local

    def aim(
        self,
        pose: ArrayLike,
        joint: Joint,
        target: ArrayLike,
        forward: ArrayLike,
        weight: float = 1.0,
    ) -> Floats:
        """The local pose in which `joint` has turned its own direction `forward` toward `target`.

        The target is a point in object space. The joint makes `weight` of the least such turn.
        """
        goal = new_options(
            _abi.bxb_aim_goal,
            joint=self.joint(joint),
            target=tuple(shaped(target, "target", (3,))),
            forward=tuple(shaped(forward, "forward", (3,))),
            weight=real(weight, "weight"),
        )
        local = self._pose(pose, "pose").copy()
        with self._handle.reading() as skeleton:
            diagnosed(c.skeleton_aim, skeleton, goal, local, None, len(local))
        return local

    def update_object(self, pose: ArrayLike, joint: Joint, object_space: ArrayLike) -> Floats:
        """`object_space`, with `joint` and all below it composed again from the local `pose`.

        It is what `evaluate` gives for "object" or for "object_transforms".
        """
        index, local = self.joint(joint), self._pose(pose, "pose")
        given, joints = numbers(object_space, "object_space", np.float32), len(local)
        shapes = [(joints, 4, 4), (joints, 10)]
        if given.shape not in shapes:
            raise ArgumentError(f"object_space must have a shape in {shapes}, not {given.shape}")
        is_matrices = given.ndim == 3
        updated = to_columns(given, "each matrix") if is_matrices else given.copy()
        forms = (updated, None) if is_matrices else (None, updated)
        with self._handle.reading() as skeleton:
            check(c.skeleton_update_object(skeleton, index, local, *forms, joints))
        return from_columns(updated) if is_matrices else updated

    def to_local(self, object_transforms: ArrayLike) -> Floats:
        """The local pose that gives these (joints, 10) transforms, as for a ragdoll."""
        pose = self._pose(object_transforms, "object_transforms").copy()
        with self._handle.reading() as skeleton:
            diagnosed(c.skeleton_to_local, skeleton, pose, len(pose))
        return pose

    def _pose(self, value: ArrayLike, name: str) -> Floats:
        return shaped(value, name, (len(self._parents), 10))
