"""A compressed clip."""

from collections.abc import Sequence
from ctypes import c_char, c_size_t, c_void_p
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import (
    BXB_ERROR_BUFFER_TOO_SMALL,
    BXB_SKIP,
    bxb_clip_info,
    bxb_joint_info,
    bxb_marker,
    bxb_measure_report,
    bxb_open_options,
    bxb_pose_layout,
    bxb_scalar_info,
)
from ._axes import axes_from_c
from ._clip_types import ClipInfo, CompressReport, JointInfo, Marker, MeasureReport, ScalarInfo
from ._codes import ADDITIVE, LOOP, PROMISE, ROUND, SCALE, SIMD, Looping, Rounding
from ._convert import (
    U32_MAX,
    Bytes,
    Floats,
    integer,
    numbers,
    optional,
    real,
    shaped,
    stored_bytes,
    writable_bytes,
)
from ._errors import ArgumentError
from ._handle import Handle, Resource
from ._library import address, c, check, diagnosed, failure, new_options, new_report
from ._raw_clip import RawClip
from ._records import record, unpack_stepped


def _offset(value: int | None, name: str) -> int:
    return BXB_SKIP if value is None else integer(value, name, BXB_SKIP - 1)


class Clip(Resource):
    """A compressed clip, from `compress` or `Clip.from_bytes`. Many threads may decode at once.

    A transform is ten floats: rotation x, y, z, w, then translation, then scale.
    """

    def __init__(self) -> None:
        raise ArgumentError("make a Clip with boxbone.compress or Clip.from_bytes")

    def _adopt(
        self, pointer: c_void_p, rest_pose: Floats | None, report: CompressReport | None
    ) -> None:
        self._handle = Handle(pointer, c.clip_destroy, "clip")
        self._rest_pose = rest_pose
        self._report = report
        info = new_report(bxb_clip_info)
        check(c.clip_get_info(pointer.value, info))
        self._info = record(
            ClipInfo,
            info,
            looping=LOOP.names[info.looping],
            scale_composition=SCALE.names[info.scale_composition],
            additive=ADDITIVE.names[info.additive],
            meters_per_unit=info.meters_per_unit or None,
            simd=c.simd_name(info.simd).decode(),
            promise=PROMISE.names[info.promise],
            between=info.between or None,
            **axes_from_c(info.axes),
        )

    @classmethod
    def from_bytes(
        cls,
        data: Bytes,
        simd: str | None = None,
        *,
        rest_pose: ArrayLike | None = None,
        looping: Looping | None = None,
        skip_checksum: bool = False,
    ) -> Self:
        """Checks and copies stored bytes. Any bytes are safe to pass.

        A clip compressed with a `rest_pose` needs the same one to decode its joints. `looping`
        replaces the stored way of looping.
        """
        stored = stored_bytes(data)
        rest = optional(rest_pose, "rest_pose", ("joints", 10))
        rest = None if rest is None else rest.copy()
        options = new_options(
            bxb_open_options,
            copy=True,
            skip_checksum=bool(skip_checksum),
            looping=LOOP.code(looping),
            simd=SIMD.code(simd),
            rest_pose_joint_count=0
            if rest is None
            else integer(len(rest), "len(rest_pose)", U32_MAX),
            rest_pose=address(rest),
        )
        clip, pointer = cls.__new__(cls), c_void_p()
        diagnosed(c.clip_open, stored, len(stored), options, pointer)
        clip._adopt(pointer, rest, None)
        return clip

    def to_bytes(self) -> bytes:
        """The bytes to store. They hold neither a stripped rest pose nor a looping override."""
        start, size = c_void_p(), c_size_t()
        with self._handle.reading() as clip:
            check(c.clip_get_bytes(clip, start, size))
            return (c_char * size.value).from_address(start.value or 0).raw

    def __getstate__(self) -> dict[str, Any]:
        return {
            "data": self.to_bytes(),
            "rest_pose": self._rest_pose,
            "looping": self._info.looping,
            "report": self._report,
            "unpacked": self._info.unpacked_bytes > 0,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        clip = Clip.from_bytes(
            state["data"], rest_pose=state["rest_pose"], looping=state["looping"]
        )
        if state.get("unpacked"):
            with clip:
                clip = clip._unpack_alone()
        vars(self).update(vars(clip), _report=state["report"])

    def _unpack(self, skeleton: int | None) -> Self:
        unpacked, pointer = type(self).__new__(type(self)), c_void_p()
        with self._handle.reading() as clip:
            diagnosed(c.skeleton_unpack_clip, skeleton, clip, pointer)
        unpacked._adopt(pointer, self._rest_pose, self._report)
        return unpacked

    def _unpack_alone(self) -> Self:
        """Any skeleton that the clip fits gives the same result."""
        stored = [-1 if joint.parent is None else joint.parent for joint in self.joint_info()]
        skeleton = c_void_p()
        diagnosed(c.skeleton_create, np.array(stored, np.int32), len(stored), None, skeleton)
        try:
            return self._unpack(skeleton.value)
        finally:
            c.skeleton_destroy(skeleton.value)

    def __repr__(self) -> str:
        if self.closed:
            return "<boxbone.Clip, closed>"
        return f"<boxbone.Clip of {self._info.joint_count} joints, {self._info.duration:g} s>"

    @property
    def info(self) -> ClipInfo:
        with self._handle.reading():
            return self._info

    @property
    def report(self) -> CompressReport | None:
        """What the encoder reached, or None for a clip that was opened from bytes."""
        with self._handle.reading():
            return self._report

    @property
    def duration(self) -> float:
        """In seconds. A clip that wraps lasts one sample longer than one that clamps."""
        return self.info.duration

    @property
    def sample_rate(self) -> float:
        return self.info.sample_rate

    @property
    def sample_count(self) -> int:
        return self.info.sample_count

    @property
    def joint_count(self) -> int:
        return self.info.joint_count

    @property
    def scalar_count(self) -> int:
        return self.info.scalar_count

    def joint_info(self) -> list[JointInfo]:
        """What the clip stores about each joint."""
        joints = (bxb_joint_info * self._info.joint_count)()
        with self._handle.reading() as clip:
            check(c.clip_get_joint_infos(clip, joints, len(joints)))
            return [
                record(
                    JointInfo,
                    joint,
                    parent=joint.parent if self._info.has_parents else None,
                    stepped=tuple(unpack_stepped(np.array(joint.stepped)).tolist()),
                )
                for joint in joints
            ]

    def scalar_info(self) -> list[ScalarInfo]:
        """What the clip stores about each scalar track."""
        scalars = (bxb_scalar_info * self._info.scalar_count)()
        with self._handle.reading() as clip:
            check(c.clip_get_scalar_infos(clip, scalars, len(scalars)))
            return [record(ScalarInfo, scalar) for scalar in scalars]

    @property
    def markers(self) -> list[Marker]:
        """Those of one loop, in the order of their times."""
        return self.markers_between(0, self.duration or 1)

    def markers_between(self, t0: float, t1: float, *, repeat: bool = False) -> list[Marker]:
        """The markers that are met from `t0` to `t1`, through any number of loops and backward too.

        Each has the time between the two at which it is met. One at `t0` is met, and one at `t1` is
        left for the next step, unless the clip stops there. `repeat` loops a clamped clip.
        """
        span, count = (real(t0, "t0"), real(t1, "t1"), bool(repeat)), c_size_t()
        with self._handle.reading() as clip:
            status = c.clip_markers_between(clip, *span, None, 0, 0, count)
            met = (bxb_marker * count.value)()
            if status == BXB_ERROR_BUFFER_TOO_SMALL:
                status = c.clip_markers_between(clip, *span, met, len(met), 0, count)
            check(status)
            return [Marker(marker.name.decode(), marker.time) for marker in met]

    def sample(self, seconds: ArrayLike, *, rounding: Rounding = "interpolate") -> Floats:
        """The (joints, 10) local pose at any finite time, or (n, joints, 10) at n times."""
        joints = self._info.joint_count
        return self._at_times(c.clip_decode, seconds, rounding, (joints, 10), after=(joints,))

    def sample_joint(
        self, seconds: ArrayLike, joint: int, *, rounding: Rounding = "interpolate"
    ) -> Floats:
        """One joint's (10,) transform at each time, with the same bits as in a whole pose."""
        which = (integer(joint, "joint"),)
        return self._at_times(c.clip_decode_joint, seconds, rounding, (10,), before=which)

    def sample_into(
        self,
        seconds: float,
        out: NDArray[Any] | bytearray | memoryview,
        *,
        rounding: Rounding = "interpolate",
        stride: int = 40,
        rotation_offset: int | None = 0,
        translation_offset: int | None = 16,
        scale_offset: int | None = 28,
        w_first: bool = False,
        slots: ArrayLike | None = None,
    ) -> None:
        """Decodes float32 fields into your own buffer, leaving its other bytes alone.

        The stride and offsets count bytes, and an offset of None leaves its field out. `slots`
        gives each joint's element in `out`, or -1 to leave the joint out.
        """
        target = writable_bytes(out, "out")
        if isinstance(out, np.ndarray) and out.dtype.kind == "f" and out.dtype != np.float32:
            raise ArgumentError(f"out must hold float32, not {out.dtype}")
        places = optional(slots, "slots", (self._info.joint_count,), np.int32)
        if places is not None and (places < -1).any():
            raise ArgumentError("slots must be -1 or more")
        layout = new_options(
            bxb_pose_layout,
            stride=integer(stride, "stride", U32_MAX),
            rotation_offset=_offset(rotation_offset, "rotation_offset"),
            translation_offset=_offset(translation_offset, "translation_offset"),
            scale_offset=_offset(scale_offset, "scale_offset"),
            w_first=bool(w_first),
            # C reads these as unsigned, and so takes -1 for BXB_SKIP.
            slots=address(places),
            slot_count=0 if places is None else len(places),
        )
        time, code = real(seconds, "seconds"), ROUND.code(rounding)
        with self._handle.reading() as clip:
            check(c.clip_decode_into(clip, time, code, layout, target, len(target)))

    def sample_scalars(self, seconds: ArrayLike, *, rounding: Rounding = "interpolate") -> Floats:
        """Every scalar track's value at each time."""
        tracks = (self._info.scalar_count,)
        return self._at_times(c.clip_decode_scalars, seconds, rounding, tracks, after=tracks)

    @overload
    def sample_scalar(self, seconds: float, scalar: int, *, rounding: Rounding = ...) -> float: ...

    @overload
    def sample_scalar(
        self, seconds: Sequence[float] | NDArray[Any], scalar: int, *, rounding: Rounding = ...
    ) -> Floats: ...

    def sample_scalar(
        self, seconds: ArrayLike, scalar: int, *, rounding: Rounding = "interpolate"
    ) -> float | Floats:
        """One scalar track's value at each time."""
        which = (integer(scalar, "scalar"),)
        values = self._at_times(c.clip_decode_scalar, seconds, rounding, (), before=which)
        return values if values.ndim else float(values)

    def frames(self, first: int = 0, count: int | None = None) -> Floats:
        """The (count, joints, 10) poses at the samples from `first` on; by default all."""
        return self._samples(c.clip_decode_samples, first, count, self._info.joint_count, 10)

    def scalar_frames(self, first: int = 0, count: int | None = None) -> Floats:
        """As `frames`, for the (count, scalars) values of the scalar tracks."""
        return self._samples(c.clip_decode_scalar_samples, first, count, self._info.scalar_count)

    def measure_error(
        self,
        poses: ArrayLike,
        parents: ArrayLike,
        *,
        scalars: ArrayLike | None = None,
        additive_base: ArrayLike | None = None,
        mesh_boxes: ArrayLike | None = None,
    ) -> MeasureReport:
        """Compares the clip with its source's samples, using the precisions that it stores.

        If the clip covers a mesh, give its `mesh_boxes` to measure that too.
        """
        info = self._info
        source = shaped(poses, "poses", (info.sample_count, info.joint_count, 10))
        raw = RawClip(source, parents, info.sample_rate, scalars, info.additive, additive_base)
        raw.set_surface(mesh_boxes, None)
        errors, report = np.empty(source.shape[:2], np.float32), new_report(bxb_measure_report)
        with self._handle.reading() as clip:
            diagnosed(c.clip_measure_error, clip, raw.struct, errors, errors.size, report)
        return record(MeasureReport, report, errors=errors)

    def _at_times(
        self,
        function: Any,
        seconds: ArrayLike,
        rounding: Rounding,
        item: tuple[int, ...],
        before: tuple[int, ...] = (),
        after: tuple[int, ...] = (),
    ) -> Floats:
        """An `item` for each time. C takes `before` and `after` around its output."""
        if type(seconds) is float:
            shape, times = item, [seconds]
        else:
            array = numbers(seconds, "seconds", np.float64)
            shape, times = (*array.shape, *item), array.ravel().tolist()
        values, code = np.empty(shape, np.float32), ROUND.code(rounding)
        place, step = address(values) or 0, values.nbytes // max(len(times), 1)
        decode = function.__wrapped__
        with self._handle.reading() as clip:
            for time in times:
                if status := decode(clip, time, code, *before, place, *after):
                    raise failure(status)
                place += step
        return values

    def _samples(
        self, function: Any, first: int, count: int | None, tracks: int, *item: int
    ) -> Floats:
        first = integer(first, "first", self._info.sample_count)
        left = self._info.sample_count - first
        count = left if count is None else integer(count, "count", left)
        values = np.empty((count, tracks, *item), np.float32)
        with self._handle.reading() as clip:
            check(function(clip, first, count, values, count * tracks))
        return values
