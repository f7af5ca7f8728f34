"""Compresses poses into a clip."""

from collections.abc import Callable, Iterable
from ctypes import c_void_p

from numpy.typing import ArrayLike

from ._callbacks import PROGRESS, go_on, require_callable
from ._clip import Clip
from ._clip_types import CompressReport
from ._codes import ESTIMATE, LOOP, MODE, SCALE, SIMD, Additive, Estimate, Looping, ScaleComposition
from ._convert import Floats, numbers, optional, real, shaped
from ._library import address, c, diagnosed, new_options, new_report
from ._raw_clip import RawClip
from ._records import record
from ._structs import bxb_compress_options, bxb_compress_report


def _set_limit(
    options: bxb_compress_options, name: str, array_name: str, value: ArrayLike, count: int
) -> Floats:
    """Sets one value for all tracks, or one for each. The result must outlive `options`."""
    values = numbers(value, name, "float32")
    if values.ndim:
        setattr(options, array_name, address(shaped(values, name, (count,))))
    else:
        setattr(options, name, float(values))
    return values


def compress(
    poses: ArrayLike,
    parents: ArrayLike,
    sample_rate: float,
    precision: ArrayLike = 1e-4,
    shell_distance: ArrayLike = 0.03,
    blend_safe: bool = True,
    simd: str | None = None,
    *,
    looping: Looping = "clamp",
    stepped: ArrayLike | None = None,
    rest_pose: ArrayLike | None = None,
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
) -> Clip:
    """Compresses (samples, joints, 10) local poses, where a root's parent is -1.

    At every sample, no point at `shell_distance` along a joint's axes moves further than
    `precision` in object space. Both may have a value for each joint; the defaults assume metres.
    `progress` gets the share that is done, and may return False to cancel.
    """
    raw = RawClip(poses, parents, sample_rate, scalars, additive, additive_base)
    raw.set_stepped(stepped, stepped_scalars)
    raw.set_names(name, joint_names, scalar_names)
    rest = optional(rest_pose, "rest_pose", (raw.joints, 10))
    rest = None if rest is None else rest.copy()
    options = new_options(
        bxb_compress_options,
        mode=MODE.code("blend_safe" if blend_safe else "smallest"),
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
        clip._adopt(pointer, rest, record(CompressReport, report))

    # Even with nobody watching, the callback is what lets Ctrl-C end a long call.
    PROGRESS.run(lambda done: go_on(None if progress is None else progress(done)), call)
    return clip
