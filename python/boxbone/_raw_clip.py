"""Describes uncompressed arrays to C."""

from collections.abc import Iterable
from ctypes import addressof
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._abi import bxb_raw_clip
from ._codes import ADDITIVE, PROMISE, STEP_BITS, Additive, Promise
from ._convert import (
    U32_MAX,
    above_zero,
    base_poses,
    flags,
    integer,
    optional,
    real,
    shaped,
    text,
    texts,
)
from ._errors import ArgumentError
from ._library import address, new_options


class RawClip:
    """A `bxb_raw_clip`, and the arrays that it points into. Keep it until the C call returns."""

    def __init__(
        self,
        poses: ArrayLike,
        parents: ArrayLike,
        sample_rate: float,
        scalars: ArrayLike | None,
        additive: Additive | None,
        additive_base: ArrayLike | None,
    ) -> None:
        transforms = shaped(poses, "poses", ("samples", "joints", 10))
        self.samples, self.joints, _ = transforms.shape
        values = optional(scalars, "scalars", (self.samples, "tracks"))
        self.scalars = 0 if values is None else values.shape[1]
        base = base_poses(additive_base, self.joints)
        if (additive is None) != (additive_base is None):
            raise ArgumentError("an additive clip needs additive_base, and no other takes one")
        self.struct = new_options(
            bxb_raw_clip,
            joint_count=integer(self.joints, "the number of joints", U32_MAX),
            sample_count=integer(self.samples, "the number of samples", U32_MAX),
            scalar_count=integer(self.scalars, "the number of scalar tracks", U32_MAX),
            sample_rate=real(sample_rate, "sample_rate"),
            additive=ADDITIVE.code(additive),
            additive_base_pose_count=integer(len(base), "the number of base poses", U32_MAX),
        )
        self._alive: list[Any] = []
        self._point(
            poses=transforms,
            parents=shaped(parents, "parents", (self.joints,), np.int32),
            scalars=values,
            additive_base=base,
        )

    def set_stepped(self, joints: ArrayLike | None, scalars: ArrayLike | None) -> None:
        if joints is not None:
            bits = flags(joints, "stepped", self.joints, (3,)) @ np.array(STEP_BITS)
            self._point(stepped=bits.astype(np.uint8))
        if scalars is not None:
            self._point(stepped_scalars=flags(scalars, "stepped_scalars", self.scalars))

    def set_cuts(self, joints: ArrayLike | None, scalars: ArrayLike | None) -> None:
        if joints is not None:
            marks = shaped(joints, "cuts", (self.samples, self.joints, 3)) != 0
            self._point(cuts=(marks @ np.array(STEP_BITS)).astype(np.uint8))
        if scalars is not None:
            marks = shaped(scalars, "scalar_cuts", (self.samples, self.scalars)) != 0
            self._point(scalar_cuts=marks)

    def set_surface(self, mesh_boxes: ArrayLike | None, object_shell: float | None) -> None:
        self._point(mesh_boxes=optional(mesh_boxes, "mesh_boxes", (self.joints, 6)))
        self.struct.object_shell = above_zero(object_shell, "object_shell")

    def set_promise(
        self, promise: Promise, between: float | None, sampling_errors: ArrayLike | None
    ) -> None:
        self.struct.promise = PROMISE.code(promise)
        self.struct.between = above_zero(between, "between")
        self._point(sampling_errors=optional(sampling_errors, "sampling_errors", (self.joints,)))

    def set_spans_and_loop(self, spans: ArrayLike | None, loop_end: ArrayLike | None) -> None:
        self._point(
            scalar_spans=optional(spans, "scalar_spans", (self.scalars,)),
            loop_end=optional(loop_end, "loop_end", (self.joints, 10)),
        )

    def set_markers(self, markers: Iterable[tuple[str, float]]) -> None:
        try:
            pairs = [(name, time) for name, time in markers]
        except (TypeError, ValueError):
            raise ArgumentError(
                f"markers must be a list of (name, time) pairs, not {markers!r}"
            ) from None
        self.struct.marker_count = len(pairs)
        self._name_tracks("marker_names", [name for name, _ in pairs], len(pairs))
        times = [real(time, "a marker's time") for _, time in pairs]
        self._point(marker_times=np.array(times, np.float64))

    def set_names(
        self, clip: str | None, joints: Iterable[str] | None, scalars: Iterable[str] | None
    ) -> None:
        self.struct.name = None if clip is None else text(clip, "name")
        self._name_tracks("joint_names", joints, self.joints)
        self._name_tracks("scalar_names", scalars, self.scalars)

    def _name_tracks(self, field: str, names: Iterable[str] | None, count: int) -> None:
        if names is None:
            return
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise ArgumentError(f"{field} must be a list of strings, not {names!r}")
        array = texts(names, f"each of {field}")
        if len(array) != count:
            raise ArgumentError(f"{field} must have {count} names, not {len(array)}")
        self._alive.append(array)
        setattr(self.struct, field, addressof(array) if count else None)

    def _point(self, **arrays: Any) -> None:
        for field, array in arrays.items():
            self._alive.append(array)
            setattr(self.struct, field, address(array))
