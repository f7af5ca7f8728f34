"""The C enums, as the strings that Python callers use."""

from typing import Any, Literal

from . import _abi
from ._errors import ArgumentError
from ._library import c, constants

Additive = Literal["relative", "multiplied_scale", "one_plus_scale"]
CastMode = Literal["nearest", "any", "all"]
Effort = Literal["normal", "high"]
Estimate = Literal["all_descendants", "furthest_descendant", "own_shell"]
LayerMode = Literal["blend", "override", "additive", "override_object"]
Layout = Literal["wide", "binary_volume", "binary_height"]
Looping = Literal["clamp", "wrap"]
Promise = Literal["samples", "any_time"]
Rounding = Literal["interpolate", "floor", "ceiling", "nearest"]
ScaleComposition = Literal["matrix", "separate"]
Turning = Literal["up", "x", "y", "z", "all"]


class Codes:
    """One enum: the constants that start with `prefix`, each named by the rest in lower case.

    `renamed` replaces some of those names. `argument` is what error messages call the value.
    """

    def __init__(self, argument: str, prefix: str, **renamed: str | None) -> None:
        self.argument = argument
        self.names: dict[int, Any] = {
            code: renamed.get(name, name) for code, name in constants(prefix).items()
        }
        self._codes = {name: code for code, name in self.names.items()}

    def code(self, name: str | None) -> int:
        if isinstance(name, str | None) and name in self._codes:
            return self._codes[name]
        choices = ", ".join(map(repr, self._codes))
        raise ArgumentError(f"{self.argument} must be one of {choices}, not {name!r}")


ADDITIVE = Codes("additive", "BXB_ADDITIVE_", none=None)
CAST = Codes("mode", "BXB_CAST_")
EFFORT = Codes("effort", "BXB_EFFORT_")
ESTIMATE = Codes("estimate", "BXB_ESTIMATE_")
LAYER = Codes("mode", "BXB_LAYER_")
LAYOUT = Codes("layout", "BXB_LAYOUT_")
LOOP = Codes("looping", "BXB_LOOP_", default=None)
MODE = Codes("mode", "BXB_MODE_")
PAIRS = Codes("mode", "BXB_PAIRS_")
PROMISE = Codes("promise", "BXB_PROMISE_")
ROUND = Codes("rounding", "BXB_ROUND_")
SCALE = Codes("scale_composition", "BXB_SCALE_")
SIMD = Codes("simd", "BXB_SIMD_", auto=None, sse41="sse4.1")
TURN = Codes("turning", "BXB_TURN_", none=None)

STEP_BITS = (_abi.BXB_STEP_ROTATION, _abi.BXB_STEP_TRANSLATION, _abi.BXB_STEP_SCALE)
MAX_BODIES = _abi.BXB_MAX_BODIES
MAX_COORDINATE = _abi.BXB_MAX_COORDINATE
MAX_HEIGHT = _abi.BXB_MAX_HEIGHT
MAX_JOINTS = _abi.BXB_MAX_JOINTS
MAX_MARKERS = _abi.BXB_MAX_MARKERS
MAX_SAMPLES = _abi.BXB_MAX_SAMPLES
MAX_SCALARS = _abi.BXB_MAX_SCALARS
MAX_UNPACKED_BYTES = _abi.BXB_MAX_UNPACKED_BYTES


def simd_levels() -> list[str]:
    """The SIMD levels that this processor can run. The last is the default."""
    return [name for code, name in SIMD.names.items() if name and c.simd_available(code)]


def version() -> str:
    """The version of the shared library, such as "1.0.0"."""
    return str(c.version().decode())
