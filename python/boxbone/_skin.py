"""What a mesh is bound to, and its form in C."""

from collections.abc import Iterable
from ctypes import Array
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._abi import bxb_skin
from ._convert import Floats, shaped, text
from ._errors import ArgumentError
from ._library import address
from ._pose import from_columns, to_columns
from ._records import copied


@dataclass(frozen=True, eq=False)
class Skin:
    """What one mesh is bound to: the joint and the (4, 4) inverse bind of each skinning matrix."""

    name: str
    joints: NDArray[np.uint32] = field(repr=False)
    inverse_binds: Floats | None = field(repr=False)


def skin_from_c(skin: bxb_skin) -> Skin:
    count, binds = skin.joint_count, skin.inverse_binds
    return Skin(
        name=skin.name.decode(),
        joints=copied(skin.joints, np.uint32, count),
        inverse_binds=from_columns(copied(binds, np.float32, count, 4, 3)) if binds else None,
    )


def skins_to_c(skins: Iterable[Skin], alive: list[object]) -> Array[bxb_skin]:
    """The result, and what it points to, is added to `alive`."""
    listed = list(skins) if isinstance(skins, Iterable) else [skins]
    array = (bxb_skin * len(listed))()
    for out, skin in zip(array, listed, strict=True):
        if not isinstance(skin, Skin):
            raise ArgumentError(f"skins must be a list of Skin, not {skins!r}")
        name = text(skin.name, "a skin's name")
        joints, binds = shaped(skin.joints, "a skin's joints", ("n",), np.uint32), None
        if skin.inverse_binds is not None:
            matrices = shaped(skin.inverse_binds, "inverse_binds", (len(joints), 4, 4))
            binds = to_columns(matrices, "each inverse bind")
        out.name, out.joint_count = name, len(joints)
        out.joints, out.inverse_binds = address(joints), address(binds)
        alive.extend((name, joints, binds))
    alive.append(array)
    return array
