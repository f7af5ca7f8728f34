"""How a clip carries its character."""

from collections.abc import Iterable
from ctypes import c_void_p
from typing import Any

import numpy as np

from . import _abi
from ._clip import Clip
from ._codes import TURN, Turning
from ._convert import Floats, integer, real
from ._errors import ArgumentError
from ._handle import Handle
from ._layer import Layer, Loan, Motion
from ._library import c, check, diagnosed, new_options
from ._skeleton import Skeleton

AXES = {"x": _abi.BXB_ALONG_X, "y": _abi.BXB_ALONG_Y, "z": _abi.BXB_ALONG_Z}


class RootMotion(Motion):
    """One joint's motion through a clip, split into the character's path and a pose in place.

    The path takes the joint's movement `along` the ground or some axes, such as "xz", and its
    `turning` about one, or "all" or None of it. Up is the skeleton's, or else the clip's, or else
    the axis of `turning`, or else y. A wrapped clip loops. So does a clamped one with `repeat`,
    whose last sample must be the first of the next loop. The pose in place stands where the rest
    pose does. It faces as in the clip, or with `face_forward` starts facing as the rest pose does.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        clip: Clip,
        joint: int | str = 0,
        *,
        along: str = "ground",
        turning: Turning | None = "up",
        repeat: bool = False,
        face_forward: bool = False,
    ) -> None:
        if not isinstance(skeleton, Skeleton) or not isinstance(clip, Clip):
            raise ArgumentError("a RootMotion needs a Skeleton and a Clip")
        if not isinstance(along, str) or not (along == "ground" or set(along) <= set(AXES)):
            raise ArgumentError(
                f'along must be "ground" or some of the letters "xyz", not {along!r}'
            )
        bits = (
            _abi.BXB_ALONG_GROUND if along == "ground" else sum(map(AXES.__getitem__, set(along)))
        )
        options = new_options(
            _abi.bxb_root_motion_options,
            along=bits,
            turning=TURN.code(turning),
            repeat=bool(repeat),
            face_forward=bool(face_forward),
        )
        index = skeleton.joint(joint) if isinstance(joint, str) else integer(joint, "joint")
        pointer = c_void_p()
        with skeleton._handle.reading() as rig, clip._handle.reading() as source:
            diagnosed(c.root_motion_create, rig, source, index, options, pointer)
            self._handle = Handle(pointer, c.root_motion_destroy, "RootMotion")
            # Root motion has no stored form, so a pickle holds what it was made from.
            self._source = {
                "skeleton": {
                    "parents": skeleton.parents,
                    "rest_pose": skeleton.rest_pose,
                    **skeleton._axes,
                },
                "clip": clip.__getstate__(),
                "options": {
                    "joint": index,
                    "along": along,
                    "turning": turning,
                    "repeat": repeat,
                    "face_forward": face_forward,
                },
            }

    def between(self, t0: float, t1: float) -> Floats:
        """How the character moves, through any number of loops and backward too.

        The (10,) transform is in the character's space at `t0`: `apply_additive(world, motion)`
        gives its new place.
        """
        span, motion = (real(t0, "t0"), real(t1, "t1")), np.empty(10, np.float32)
        with self._handle.reading() as pointer:
            check(c.root_motion_between(pointer, *span, motion))
        return motion

    def at(self, time: float) -> Floats:
        """Where the character stands in the clip. This times the pose in place is the clip."""
        place = np.empty(10, np.float32)
        with self._handle.reading() as pointer:
            check(c.root_motion_at(pointer, real(time, "time"), place))
        return place

    @staticmethod
    def of_layers(layers: Iterable[Layer]) -> Floats:
        """As `between`, for layers that each go from their `previous_time` to their `time`."""
        motion = np.empty(10, np.float32)
        with Loan() as loan:
            array = loan.layers(layers)
            diagnosed(c.root_motion_of_layers, array, len(array), motion)
        return motion

    def __getstate__(self) -> dict[str, Any]:
        with self._handle.reading():
            return self._source

    def __setstate__(self, state: dict[str, Any]) -> None:
        clip = Clip.__new__(Clip)
        clip.__setstate__(state["clip"])
        with clip, Skeleton(**state["skeleton"]) as skeleton:
            RootMotion.__init__(self, skeleton, clip, **state["options"])
