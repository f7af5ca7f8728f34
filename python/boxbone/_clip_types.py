"""What clips report. clip.h describes each field under the same name."""

from dataclasses import dataclass
from typing import NamedTuple

from ._axes import Axis
from ._codes import Additive, Looping, Promise, ScaleComposition
from ._convert import Floats


@dataclass(frozen=True)
class ClipInfo:
    """A clip's shape, its settings, and where its bytes go."""

    name: str | None
    format_version: int
    joint_count: int
    scalar_count: int
    sample_count: int
    sample_rate: float
    duration: float
    looping: Looping
    scale_composition: ScaleComposition
    additive: Additive | None
    precision: float
    shell_distance: float
    meters_per_unit: float | None
    simd: str
    needs_rest_pose: bool
    has_parents: bool
    has_joint_names: bool
    has_scalar_names: bool
    knot_spacing: int
    default_tracks: int
    constant_tracks: int
    moving_tracks: int
    raw_tracks: int
    header_bytes: int
    constant_bytes: int
    track_setup_bytes: int
    knot_bytes: int
    segment_table_bytes: int
    residual_bytes: int
    raw_track_bytes: int
    scalar_bytes: int
    metadata_bytes: int
    promise: Promise = "samples"
    between: float | None = None
    covers_mesh: bool = False
    up_axis: Axis | None = None
    forward_axis: Axis | None = None
    left_handed: bool = False
    unpacked_bytes: int = 0


@dataclass(frozen=True)
class JointInfo:
    """One joint. `name` and `parent` are None unless stored; a root's parent is -1."""

    name: str | None
    parent: int | None
    stepped: tuple[bool, bool, bool]
    precision: float
    shell_distance: float


@dataclass(frozen=True)
class ScalarInfo:
    """One scalar track."""

    name: str | None
    stepped: bool
    precision: float


@dataclass(frozen=True)
class CompressReport:
    """What the encoder reached. `joint`, `sample` and `scalar` are where the errors peak.

    `warning` is a sentence that says which joint and sample force tracks to be stored in full.
    """

    max_error: float
    joint: int
    sample: int
    max_scalar_error: float
    scalar: int
    max_ratio: float
    starting_ratio: float
    evaluations: int
    raw_bytes: int
    bytes: int
    warning: str | None = None


@dataclass(frozen=True, eq=False)
class MeasureReport:
    """How far a clip is from its source. `errors` has shape (samples, joints)."""

    within_precision: bool
    max_error: float
    joint: int
    sample: int
    max_scalar_error: float
    scalar: int
    scalar_sample: int
    max_ratio: float
    errors: Floats


class Marker(NamedTuple):
    """A named time in a clip, in seconds."""

    name: str
    time: float
