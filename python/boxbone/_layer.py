"""The layers that make a character's pose."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, Self

from numpy.typing import ArrayLike

from ._abi import bxb_layer
from ._clip import Clip
from ._codes import ADDITIVE, LAYER, ROUND, Additive, LayerMode, Rounding
from ._convert import U32_MAX, Floats, integer, real, shaped
from ._errors import ArgumentError
from ._handle import Handle, Resource
from ._library import c, diagnosed
from ._turns import Block


class Motion(Resource):
    """What a layer needs of a `RootMotion`."""


@dataclasses.dataclass(eq=False)
class Layer:
    """A clip at a time, and how much of it each joint takes: `weight` times the (joints,) `mask`.

    "blend" layers are averaged. "override", "override_object" and "additive" layers then apply in
    order. `clip` may also be a (joints, 10) pose, which in an additive layer applies as `additive`
    says. With its `root_motion`, a clip plays in place; `RootMotion.of_layers` then reads
    `previous_time`.
    """

    clip: Clip | ArrayLike
    time: float = 0.0
    weight: float = 1.0
    mask: ArrayLike | None = None
    mode: LayerMode = "blend"
    _: dataclasses.KW_ONLY
    rounding: Rounding = "interpolate"
    additive: Additive = "relative"
    root_motion: Motion | None = None
    previous_time: float | None = None


def listed(items: Any, name: str, kind: Any = object) -> list[Any]:
    found = list(items) if isinstance(items, Iterable) else None
    if found is None or not all(isinstance(item, kind) for item in found):
        raise ArgumentError(f"{name} must be a list of layers, not {items!r}")
    return found


class Loan(Block):
    """Turns layers into C's, and keeps what those point at alive and open until it ends."""

    def __init__(self) -> None:
        self._endings: list[Callable[[], object]] = []
        super().__init__(self._endings)
        self._pointers: dict[Handle, int] = {}
        self._kept: list[Any] = []

    def __enter__(self) -> Self:
        return self

    def pointer(self, resource: Resource) -> int:
        handle = resource._handle
        if handle not in self._pointers:
            turn = handle.reading()
            self._endings.append(turn.close)
            self._pointers[handle] = turn.__enter__()
        return self._pointers[handle]

    def layers(self, layers: Iterable[Layer]) -> Any:
        given = listed(layers, "layers", Layer)
        array = (bxb_layer * len(given))(*map(self._layer, given))
        self._kept.append(array)
        return array

    def _keep(self, array: Floats, name: str) -> tuple[int, int]:
        self._kept.append(array)
        # Even an empty array has an address, so that C sees it and refuses its length.
        return array.ctypes.data, integer(len(array), f"len({name})", U32_MAX)

    def _layer(self, layer: Layer) -> bxb_layer:
        time = real(layer.time, "time")
        made = bxb_layer(
            time=time,
            previous_time=time
            if layer.previous_time is None
            else real(layer.previous_time, "previous_time"),
            weight=real(layer.weight, "weight"),
            mode=LAYER.code(layer.mode),
            rounding=ROUND.code(layer.rounding),
        )
        if isinstance(layer.clip, Clip):
            made.clip = self.pointer(layer.clip)
        else:
            pose = shaped(layer.clip, "a layer's pose", ("joints", 10))
            made.pose, made.pose_count = self._keep(pose, "pose")
            made.pose_additive = ADDITIVE.code(layer.additive if layer.mode == "additive" else None)
        if layer.mask is not None:
            made.mask, made.mask_count = self._keep(shaped(layer.mask, "mask", ("joints",)), "mask")
        if layer.root_motion is not None:
            if not isinstance(layer.root_motion, Motion):
                raise ArgumentError(f"root_motion must be a RootMotion, not {layer.root_motion!r}")
            made.root_motion = self.pointer(layer.root_motion)
        return made


def advance(layers: Iterable[Layer], seconds: float) -> list[Layer]:
    """New layers that are `seconds` later, each with its `previous_time` set.

    Blend layers that loop move together, at their weighted speed: from marker to marker where their
    names agree, and over the whole loop otherwise. They keep the heaviest one's phase.
    """
    given = listed(layers, "layers", Layer)
    with Loan() as loan:
        moved = loan.layers(given)
        diagnosed(c.layers_advance, moved, len(moved), real(seconds, "seconds"))
    return [
        dataclasses.replace(layer, time=new.time, previous_time=new.previous_time)
        for layer, new in zip(given, moved, strict=True)
    ]
