"""A skeleton, which evaluates layers into poses and matrices."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from ctypes import Array, addressof, c_char_p, c_void_p
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._axes import Axis, axes_from_c, axes_to_c
from ._clip import Clip
from ._codes import SIMD
from ._convert import Floats, each, numbers, optional, shaped, texts
from ._errors import ArgumentError, NotFoundError
from ._handle import Handle
from ._joints import Joints
from ._layer import Layer, Loan, listed
from ._library import address, c, check, diagnosed, new_options, new_report
from ._pose import IDENTITY, from_columns, to_columns
from ._records import copied
from ._skin import Skin, skin_from_c, skins_to_c

Output = Literal["local", "object", "object_transforms", "skinning", "scalars"]

# The fields of a `bxb_character` that take each output and its length.
FIELDS = {
    "local": ("local", "local_capacity"),
    "object": ("object_matrices", "object_matrix_capacity"),
    "object_transforms": ("object_transforms", "object_transform_capacity"),
    "skinning": ("skinning", "skinning_capacity"),
    "scalars": ("scalars", "scalar_count"),
}


def _copied(start: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    """A read-only copy of one of the skeleton's arrays."""
    array = copied(start, dtype, *shape)
    array.flags.writeable = False
    return array


def _names_to_c(names: Sequence[str] | None, what: str, count: int) -> Array[c_char_p] | None:
    if names is None:
        return None
    if isinstance(names, str) or np.shape(names) != (count,):
        raise ArgumentError(f"{what} must be a list of {count} names")
    return texts(names, f"each of {what}")


def _names_from_c(function: Any, skeleton: c_void_p, count: int) -> list[str]:
    names = (c_char_p * count)()
    check(function(skeleton.value, names, count))
    return [name.decode() for name in names if name is not None]


class Skeleton(Joints):
    """A hierarchy of joints, in any order. It never changes, and many threads may evaluate it.

    `rest_pose` is (joints, 10), and the identity by default. `skin_joints` gives the joint of each
    skinning matrix, and is by default that of the first of `skins`, or else every joint.
    `inverse_binds` has a (4, 4) matrix for each of those, and by default undoes the rest pose.
    A skeleton that has scalar tracks or axes refuses a clip with others. A track starts at its
    value in `rest_scalars`, and masks apply to it through its joint in `scalar_joints`, or -1.
    """

    def __init__(
        self,
        parents: ArrayLike,
        rest_pose: ArrayLike | None = None,
        inverse_binds: ArrayLike | None = None,
        *,
        joint_names: Sequence[str] | None = None,
        skin_joints: ArrayLike | None = None,
        simd: str | None = None,
        skins: Iterable[Skin] = (),
        scalar_names: Sequence[str] | None = None,
        rest_scalars: ArrayLike | None = None,
        scalar_joints: ArrayLike | None = None,
        up_axis: Axis | None = None,
        forward_axis: Axis | None = None,
        left_handed: bool = False,
    ) -> None:
        hierarchy = shaped(parents, "parents", ("joints",), np.int32)
        joints = len(hierarchy)
        rest = optional(rest_pose, "rest_pose", (joints, 10))
        skin = optional(skin_joints, "skin_joints", ("n",), np.uint32)
        if skin is not None and joints and not len(skin):
            raise ArgumentError("skin_joints must name a joint, or be None for all of them")
        binds = optional(
            inverse_binds, "inverse_binds", (joints if skin is None else len(skin), 4, 4)
        )
        binds = None if binds is None else to_columns(binds, "each inverse bind")
        table = (scalar_names, rest_scalars, scalar_joints)
        tracks = max(np.size(column) if column is not None else 0 for column in table)
        names = _names_to_c(joint_names, "joint_names", joints)
        track_names = _names_to_c(scalar_names, "scalar_names", tracks)
        resting = optional(rest_scalars, "rest_scalars", (tracks,))
        owners = optional(scalar_joints, "scalar_joints", (tracks,), np.int32)
        alive: list[object] = []
        every_skin = skins_to_c(skins, alive)
        options = new_options(
            _abi.bxb_skeleton_options,
            simd=SIMD.code(simd),
            rest_pose=address(rest),
            joint_names=None if names is None else addressof(names),
            skin_joints=address(skin),
            skin_joint_count=0 if skin is None else len(skin),
            inverse_binds=address(binds),
            skins=addressof(every_skin),
            skin_count=len(every_skin),
            scalar_count=tracks,
            scalar_names=None if track_names is None else addressof(track_names),
            rest_scalars=address(resting),
            scalar_joints=address(owners),
            axes=axes_to_c(up_axis, forward_axis, left_handed),
        )
        pointer = c_void_p()
        diagnosed(c.skeleton_create, hierarchy, joints, options, pointer)
        self._adopt(pointer)

    def _adopt(self, pointer: c_void_p) -> None:
        self._handle = Handle(pointer, c.skeleton_destroy, "skeleton")
        info = new_report(_abi.bxb_skeleton_info)
        check(c.skeleton_get_info(pointer.value, info))
        joints, skin = info.joint_count, info.skin_joint_count
        self._scratch_bytes = info.scratch_bytes
        self._names = _names_from_c(c.skeleton_get_joint_names, pointer, joints)
        self._scalar_names = _names_from_c(c.skeleton_get_scalar_names, pointer, info.scalar_count)
        self._rest_scalars = _copied(info.rest_scalars, np.float32, info.scalar_count)
        self._scalar_joints = _copied(info.scalar_joints, np.int32, info.scalar_count)
        self._axes = axes_from_c(info.axes)
        self._skins: list[Skin] = []
        for index in range(info.skin_count):
            found = _abi.bxb_skin()
            check(c.skeleton_get_skin(pointer.value, index, found))
            self._skins.append(skin_from_c(found))
        self._parents = _copied(info.parents, np.int32, joints)
        self._rest_pose = _copied(info.rest_pose, np.float32, joints, 10)
        self._evaluated = _copied(info.evaluated_joints, np.uint16, info.evaluated_joint_count)
        self._skin_joints = _copied(info.skin_joints, np.uint32, skin)
        self._binds = _copied(info.inverse_binds, np.float32, skin, 4, 3)

    @property
    def joint_count(self) -> int:
        """The number of joints, those that a subset leaves out included."""
        return len(self._parents)

    @property
    def parents(self) -> NDArray[np.int32]:
        return self._parents

    @property
    def rest_pose(self) -> Floats:
        return self._rest_pose

    @property
    def joint_names(self) -> list[str] | None:
        return list(self._names) or None

    @property
    def skin_joints(self) -> NDArray[np.uint32]:
        return self._skin_joints

    @property
    def inverse_binds(self) -> Floats:
        return from_columns(self._binds)

    @property
    def skins(self) -> list[Skin]:
        """Every skin of the character. `for_skins` chooses those that are evaluated."""
        return deepcopy(self._skins)

    @property
    def scalar_names(self) -> list[str] | None:
        """The order of every clip's scalar tracks, and of the output."""
        return list(self._scalar_names) or None

    @property
    def rest_scalars(self) -> Floats:
        return self._rest_scalars

    @property
    def scalar_joints(self) -> NDArray[np.int32]:
        return self._scalar_joints

    @property
    def up_axis(self) -> Axis | None:
        return self._axes["up_axis"]

    @property
    def forward_axis(self) -> Axis | None:
        return self._axes["forward_axis"]

    @property
    def left_handed(self) -> bool:
        return self._axes["left_handed"]

    @property
    def evaluated_joints(self) -> NDArray[np.uint16]:
        """The joints that are evaluated, each after its parent."""
        return self._evaluated

    def subset(self, joints: ArrayLike) -> Self:
        """The same skeleton, but one that evaluates only `joints` and their ancestors.

        Each is a name or an index, and joints keep their numbers. In "skinning", each of the others
        follows its nearest evaluated ancestor. Their other outputs are the identity.
        """
        given = np.asarray(joints, object).flat
        indices = [self.joint(joint) if isinstance(joint, str) else joint for joint in given]
        return self._derived(c.skeleton_create_subset, numbers(indices, "joints", np.uint32))

    def for_skins(self, skins: Iterable[int | str]) -> Self:
        """The same skeleton, but one whose "skinning" has these skins' matrices, one after another.

        Each is a name or an index in `skins`.
        """
        names = [skin.name for skin in self._skins]
        chosen = [skins] if isinstance(skins, str) else listed(skins, "skins")
        for name in chosen:
            if isinstance(name, str) and name not in names:
                raise NotFoundError(f"the skeleton has no skin {name!r}; its skins are {names}")
        indices = [names.index(skin) if isinstance(skin, str) else skin for skin in chosen]
        return self._derived(c.skeleton_create_for_skins, numbers(indices, "skins", np.uint32))

    def unpack(self, clip: Clip) -> Clip:
        """A copy of `clip` that plays faster, for the memory that its `info.unpacked_bytes` gives.

        It works wherever a clip does. It has the same bits at samples, and differs only by
        rounding between them.
        """
        if not isinstance(clip, Clip):
            raise ArgumentError(f"clip must be a Clip, not {type(clip).__name__}")
        with self._handle.reading() as skeleton:
            return clip._unpack(skeleton)

    def _derived(self, function: Any, indices: NDArray[np.uint32]) -> Self:
        wanted = indices.reshape(-1)
        made, pointer = type(self).__new__(type(self)), c_void_p()
        with self._handle.reading() as skeleton:
            check(function(skeleton, wanted, len(wanted), pointer))
        made._adopt(pointer)
        return made

    def evaluate(
        self,
        layers: Iterable[Layer],
        output: Output | tuple[Output, ...] = "local",
        *,
        world: ArrayLike | None = None,
    ) -> Any:
        """One output of the layers, or a tuple of them for a tuple of names.

        "local" and "object_transforms" are (joints, 10), "object" and "skinning" are (joints, 4, 4)
        matrices, and "scalars" is (tracks,). `world`, a (4, 4) matrix, moves only "skinning".
        """
        found = self.evaluate_batch([layers], output, world=world)
        return found[0] if isinstance(output, str) else tuple(array[0] for array in found)

    def evaluate_batch(
        self,
        characters: Iterable[Iterable[Layer]],
        output: Output | tuple[Output, ...] = "local",
        *,
        world: ArrayLike | None = None,
    ) -> Any:
        """As `evaluate`, for each list of layers. `world` is one matrix, or one for each."""
        names = output if isinstance(output, tuple) else (output,)
        if not all(isinstance(name, str) and name in FIELDS for name in names):
            raise ArgumentError(f"output must be one or more of {get_args(Output)}, not {output!r}")
        stacks = [listed(layers, "layers", Layer) for layers in listed(characters, "characters")]
        count = len(stacks)
        worlds = None if world is None else to_columns(each(world, "world", count, (4, 4)), "world")
        arrays = {name: self._blank(name, stacks) for name in names}
        batch, scratch = (_abi.bxb_character * count)(), np.empty(self._scratch_bytes, np.uint8)
        with Loan() as loan:
            for index, (character, stack) in enumerate(zip(batch, stacks, strict=True)):
                character.layers, character.layer_count = addressof(loan.layers(stack)), len(stack)
                character.world = None if worlds is None else address(worlds[index])
                character.skinning_layout = _abi.BXB_MATRIX_ROWS_4X4
                for name, array in arrays.items():
                    (start, length), row = FIELDS[name], array[index]
                    setattr(character, start, address(row))
                    setattr(character, length, row.size if name == "skinning" else len(row))
            diagnosed(c.skeleton_evaluate, loan.pointer(self), batch, count, scratch, len(scratch))
        if "object" in arrays:
            arrays["object"] = from_columns(arrays["object"])
        return arrays[output] if isinstance(output, str) else tuple(arrays[name] for name in names)

    def _blank(self, name: str, stacks: list[list[Layer]]) -> Floats:
        """One output of every character, as C writes it, filled with the identity."""
        if name == "scalars":
            clips = (layer.clip for stack in stacks for layer in stack)
            tracks = max((clip.scalar_count for clip in clips if isinstance(clip, Clip)), default=0)
            return np.zeros((len(stacks), len(self._rest_scalars) or tracks), np.float32)
        item = {"object": np.eye(4, 3), "skinning": np.eye(4)}.get(name, IDENTITY)
        rows = len(self._skin_joints) if name == "skinning" else self.joint_count
        return np.full((len(stacks), rows, *item.shape), item, np.float32)

    def __getstate__(self) -> dict[str, Any]:
        names = ("parents", "rest_pose", "inverse_binds", "joint_names", "skin_joints")
        more = ("skins", "scalar_names", "rest_scalars", "scalar_joints", *self._axes)
        with self._handle.reading():
            return {
                "whole": {name: getattr(self, name) for name in names + more},
                "joints": self._evaluated,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        with Skeleton(**state["whole"]) as whole:
            vars(self).update(vars(whole.subset(state["joints"])))

    def __repr__(self) -> str:
        return (
            f"<boxbone.Skeleton{', closed' if self.closed else f' of {self.joint_count} joints'}>"
        )
