"""Compresses poses into a clip."""

from collections.abc import Callable, Iterable
from ctypes import c_void_p

import numpy as np
from numpy.typing import ArrayLike

from ._abi import bxb_compress_options, bxb_compress_report
from ._axes import Axis, axes_to_c
from ._callbacks import PROGRESS, go_on, require_callable
from ._clip import Clip
from ._clip_types import CompressReport
from ._codes import (
    EFFORT,
    ESTIMATE,
    LOOP,
    MODE,
    SCALE,
    SIMD,
    Additive,
    Effort,
    Estimate,
    Looping,
    Promise,
    ScaleComposition,
)
from ._convert import Floats, numbers, optional, real, shaped
from ._errors import ArgumentError
from ._library import address, c, diagnosed, new_options, new_report
from ._raw_clip import RawClip
from ._records import record


def _set_limit(
    options: bxb_compress_options, name: str, array_name: str, value: ArrayLike, count: int
) -> Floats:
    """Sets the field `name` to a lone number, or points `array_name` at one for each track.

    `options` holds only an address, so keep the returned array until the C call has returned.
    """
    values = numbers(value, name, "float32")
    if values.ndim:
        setattr(options, array_name, address(shaped(values, name, (count,))))
    else:
        setattr(options, name, float(values))
    return values


def _whole_poses(
    rotations: Floats,
    parents: ArrayLike,
    rest_pose: ArrayLike | None,
    root_translations: ArrayLike | None,
) -> Floats:
    """Completes (samples, joints, 4) rotations."""
    samples, joints, _ = rotations.shape
    if rest_pose is None:
        raise ArgumentError("poses of rotations alone need rest_pose, for the bones' lengths")
    poses = np.tile(shaped(rest_pose, "rest_pose", (joints, 10)), (samples, 1, 1))
    poses[..., :4] = rotations
    if root_translations is not None:
        roots = np.flatnonzero(shaped(parents, "parents", (joints,), np.int32) == -1)
        if len(roots) != 1:
            raise ArgumentError(f"root_translations needs one root, but there are {len(roots)}")
        poses[:, roots[0], 4:7] = shaped(root_translations, "root_translations", (samples, 3))
    return poses


def compress(
    poses: ArrayLike,
    parents: ArrayLike,
    sample_rate: float,
    precision: ArrayLike = 1e-4,
    shell_distance: ArrayLike = 0.03,
    blend_safe: bool = True,
    simd: str | None = None,
    *,
    effort: Effort = "normal",
    looping: Looping = "clamp",
    stepped: ArrayLike | None = None,
    rest_pose: ArrayLike | None = None,
    root_translations: ArrayLike | None = None,
    scalars: ArrayLike | None = None,
    scalar_precision: ArrayLike = 1e-3,
    stepped_scalars: ArrayLike | None = None,
    additive: Additive | None = None,
    additive_base: ArrayLike | None = None,
    scale_composition: ScaleComposition = "matrix",
    fast_decode: bool = False,
    estimate: Estimate = "all_descendants",
    name: str | None = None,
    joint_names: Iterable[str] | None = None,
    scalar_names: Iterable[str] | None = None,
    store_parents: bool = False,
    meters_per_unit: float | None = None,
    progress: Callable[[float], object] | None = None,
    markers: Iterable[tuple[str, float]] = (),
    cuts: ArrayLike | None = None,
    scalar_cuts: ArrayLike | None = None,
    mesh_boxes: ArrayLike | None = None,
    object_shell: float | None = None,
    promise: Promise = "samples",
    between: float | None = None,
    sampling_errors: ArrayLike | None = None,
    scalar_spans: ArrayLike | None = None,
    loop_end: ArrayLike | None = None,
    up_axis: Axis | None = None,
    forward_axis: Axis | None = None,
    left_handed: bool = False,
) -> Clip:
    """Compresses (samples, joints, 10) local poses, where a root's parent is -1.

    `poses` may be (samples, joints, 4) rotations alone, as x, y, z, w. `rest_pose` then gives the
    translations and scales, apart from any (samples, 3) `root_translations`, and the clip holds
    them all. With whole poses, the clip leaves out what stays at `rest_pose`.

    At every sample, no point at `shell_distance` along a joint's axes moves further than
    `precision` in object space. Both may have a value for each joint; the defaults assume metres.
    `effort="high"` takes several times as long, for a clip that is about a tenth smaller.
    `progress` gets the share that is done, and may return False to cancel.
    `markers` are named times, for `Clip.markers_between` and `advance`.
    The arguments from `cuts` on are those of `Animation`, and import.h describes them.
    """
    poses = numbers(poses, "poses", np.float32)
    if poses.ndim == 3 and poses.shape[2] == 4:
        poses, rest_pose = _whole_poses(poses, parents, rest_pose, root_translations), None
    elif root_translations is not None:
        raise ArgumentError("root_translations is for poses of rotations alone")
    raw = RawClip(poses, parents, sample_rate, scalars, additive, additive_base)
    raw.set_stepped(stepped, stepped_scalars)
    raw.set_cuts(cuts, scalar_cuts)
    raw.set_surface(mesh_boxes, object_shell)
    raw.set_promise(promise, between, sampling_errors)
    raw.set_spans_and_loop(scalar_spans, loop_end)
    raw.struct.axes = axes_to_c(up_axis, forward_axis, left_handed)
    raw.set_markers(markers)
    raw.set_names(name, joint_names, scalar_names)
    rest = optional(rest_pose, "rest_pose", (raw.joints, 10))
    rest = None if rest is None else rest.copy()
    options = new_options(
        bxb_compress_options,
        mode=MODE.code("blend_safe" if blend_safe else "smallest"),
        effort=EFFORT.code(effort),
        fast_decode=bool(fast_decode),
        estimate=ESTIMATE.code(estimate),
        scale_composition=SCALE.code(scale_composition),
        looping=LOOP.code(looping),
        store_parents=bool(store_parents),
        meters_per_unit=0 if meters_per_unit is None else real(meters_per_unit, "meters_per_unit"),
        simd=SIMD.code(simd),
        rest_pose=address(rest),
    )
    _alive = (
        _set_limit(options, "precision", "joint_precisions", precision, raw.joints),
        _set_limit(options, "shell_distance", "joint_shell_distances", shell_distance, raw.joints),
        _set_limit(options, "scalar_precision", "scalar_precisions", scalar_precision, raw.scalars),
    )
    if progress is not None:
        require_callable(progress, "progress")
    clip, report = Clip.__new__(Clip), new_report(bxb_compress_report)

    def call(function: int | None, context: int) -> None:
        options.progress, options.progress_context = function, context
        pointer = c_void_p()
        diagnosed(c.clip_compress, raw.struct, options, pointer, report)
        warning = report.warning.decode() or None
        clip._adopt(pointer, rest, record(CompressReport, report, warning=warning))

    # Ctrl-C is raised only while Python code runs, so C gets a callback even without `progress`.
    PROGRESS.run(lambda done: go_on(None if progress is None else progress(done)), call)
    return clip
