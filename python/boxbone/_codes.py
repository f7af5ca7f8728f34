"""The C enums, as the strings that Python callers use."""

from typing import Any, Literal

from ._errors import ArgumentError
from ._library import c

Additive = Literal["relative", "multiplied_scale", "one_plus_scale"]
CastMode = Literal["nearest", "any", "all"]
Estimate = Literal["all_descendants", "furthest_descendant", "own_shell"]
Layout = Literal["wide", "binary_volume", "binary_height"]
Looping = Literal["clamp", "wrap"]
Rounding = Literal["interpolate", "floor", "ceiling", "nearest"]
ScaleComposition = Literal["matrix", "separate"]


class Codes:
    """The names of one enum, in the order of their values."""

    def __init__(self, argument: str, *names: str | None) -> None:
        self.argument = argument
        self.names: tuple[Any, ...] = names

    def code(self, name: str | None) -> int:
        if isinstance(name, str | None) and name in self.names:
            return self.names.index(name)
        choices = ", ".join(map(repr, self.names))
        raise ArgumentError(f"{self.argument} must be one of {choices}, not {name!r}")


ADDITIVE = Codes("additive", None, "relative", "multiplied_scale", "one_plus_scale")
CAST = Codes("mode", "nearest", "any", "all")
ESTIMATE = Codes("estimate", "all_descendants", "furthest_descendant", "own_shell")
LAYOUT = Codes("layout", "wide", "binary_volume", "binary_height")
LOOP = Codes("looping", None, "clamp", "wrap")
MODE = Codes("mode", "blend_safe", "smallest")
PAIRS = Codes("mode", "all", "moved")
ROUND = Codes("rounding", "interpolate", "floor", "ceiling", "nearest")
SCALE = Codes("scale_composition", "matrix", "separate")
SIMD = Codes("simd", None, "scalar", "sse4.1", "avx2", "neon")

SKIP = 2**32 - 1
STEP_BITS = (1, 2, 4)
STOP, CONTINUE = 0, 1
MAX_BODIES = 2**24
MAX_COORDINATE = 1e18
MAX_HEIGHT = 64
MAX_JOINTS = MAX_SCALARS = 2**16 - 1
MAX_SAMPLES = 2**24


def simd_levels() -> list[str]:
    """The SIMD levels that this processor can run. The last is the default."""
    return [name for code, name in enumerate(SIMD.names) if name and c.simd_available(code)]


def version() -> str:
    """The version of the shared library, such as "1.0.0"."""
    return str(c.version().decode())
