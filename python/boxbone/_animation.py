"""What import gives for each animation of a file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._axes import Axis
from ._clip import Clip
from ._codes import Looping, Promise
from ._compress import compress
from ._convert import Floats, above_zero, numbers
from ._skeleton import Skeleton
from ._skin import Skin

# For each argument of `compress`, the fields that no longer hold once it is replaced.
_MEASURED = ("promise", "between", "sampling_errors")
_OUTDATES = {
    "poses": ("cuts", "loop_end", *_MEASURED),
    "scalars": ("scalar_cuts", "scalar_spans"),
    "parents": ("mesh_boxes", *_MEASURED),
    "stepped": _MEASURED,
}
_NOT_ARGUMENTS = (
    "rest_pose",
    "skins",
    "warnings",
    "starting_rate",
    "misses_promise",
    "rest_scalars",
    "scalar_joints",
)


@dataclass(frozen=True, eq=False)
class Animation:
    """One animation of a file, in the file's unit.

    import.h describes each field under the same name, and the axes under `bxb_axes`.
    """

    name: str
    sample_rate: float
    meters_per_unit: float | None
    joint_names: list[str] = field(repr=False)
    parents: NDArray[np.int32] = field(repr=False)
    poses: Floats = field(repr=False)
    stepped: NDArray[np.bool_] = field(repr=False)
    rest_pose: Floats = field(repr=False)
    scalar_names: list[str] = field(repr=False)
    scalars: Floats = field(repr=False)
    stepped_scalars: NDArray[np.bool_] = field(repr=False)
    skins: list[Skin] = field(default_factory=list, repr=False)
    warnings: list[str] = field(default_factory=list, repr=False)
    cuts: NDArray[np.bool_] | None = field(default=None, repr=False)
    scalar_cuts: NDArray[np.bool_] | None = field(default=None, repr=False)
    mesh_boxes: Floats | None = field(default=None, repr=False)
    precision: float = field(default=1e-4, repr=False)
    object_shell: float | None = field(default=None, repr=False)
    promise: Promise = field(default="samples", repr=False)
    between: float | None = field(default=None, repr=False)
    sampling_errors: Floats | None = field(default=None, repr=False)
    starting_rate: float | None = field(default=None, repr=False)
    misses_promise: bool = field(default=False, repr=False)
    up_axis: Axis | None = field(default=None, repr=False)
    forward_axis: Axis | None = field(default=None, repr=False)
    left_handed: bool = field(default=False, repr=False)
    rest_scalars: Floats | None = field(default=None, repr=False)
    scalar_joints: NDArray[np.int32] | None = field(default=None, repr=False)
    scalar_spans: Floats | None = field(default=None, repr=False)
    looping: Looping = field(default="clamp", repr=False)
    loop_end: Floats | None = field(default=None, repr=False)

    def to_skeleton(self, simd: str | None = None) -> Skeleton:
        """A skeleton that plays the clips which are imported onto this animation.

        It has the joints, the rest pose, the axes, the scalar tracks and every skin.
        """
        joints = ("parents", "rest_pose", "joint_names", "skins")
        more = (
            "scalar_names",
            "rest_scalars",
            "scalar_joints",
            "up_axis",
            "forward_axis",
            "left_handed",
        )
        return Skeleton(simd=simd, **{name: getattr(self, name) for name in joints + more})

    def compress(self, **options: Any) -> Clip:
        """`boxbone.compress`, with every field but the rest pose filled in unless it is given.

        So the precision is 0.1 mm in this unit, and the bound covers the file's meshes. A
        `shell_distance` replaces them, and the promise is then about the samples.
        """
        outdated = {name for given in options for name in _OUTDATES.get(given, ())}
        unused = outdated.union(_NOT_ARGUMENTS)
        fields = {name: value for name, value in vars(self).items() if name not in unused}
        unit = above_zero(options.get("meters_per_unit") or None, "meters_per_unit")
        if unit and unit != self.meters_per_unit:
            fields.update(precision=1e-4 / unit, object_shell=0.03 / unit)
        arguments = {**fields, **options}
        if "shell_distance" in options:
            shell = numbers(options["shell_distance"], "shell_distance", "float32")
            # To C, a lone 0.03 is the default and not a choice.
            if not shell.ndim and shell == np.float32(0.03):
                arguments["shell_distance"] = np.full(np.shape(arguments["parents"]), shell)
        return compress(**arguments)
