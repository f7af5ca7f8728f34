"""Which way is up and which is forward, between Python's strings and C."""

from typing import Literal, TypedDict

from ._abi import bxb_axes
from ._codes import Codes

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]

AXIS = Codes("an axis", "BXB_AXIS_", none=None, negative_x="-x", negative_y="-y", negative_z="-z")


class Axes(TypedDict):
    """Under the names that fields and arguments have."""

    up_axis: Axis | None
    forward_axis: Axis | None
    left_handed: bool


def axes_to_c(up: Axis | None, forward: Axis | None, left_handed: bool) -> bxb_axes:
    return bxb_axes(AXIS.code(up), AXIS.code(forward), bool(left_handed))


def axes_from_c(axes: bxb_axes) -> Axes:
    return Axes(
        up_axis=AXIS.names[axes.up],
        forward_axis=AXIS.names[axes.forward],
        left_handed=bool(axes.left_handed),
    )
