"""A skeleton, which evaluates layers into poses and matrices."""

from collections.abc import Iterable, Sequence
from ctypes import addressof, c_char_p, c_void_p, string_at
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._clip import Clip
from ._codes import SIMD
from ._convert import Floats, each, numbers, optional, shaped, text
from ._errors import ArgumentError
from ._handle import Handle, Resource
from ._layer import Layer, Loan, listed
from ._library import address, c, check, diagnosed, new_options, new_report
from ._pose import IDENTITY, from_columns

Output = Literal["local", "object", "object_transforms", "skinning", "scalars"]

# The fields of a `bxb_character` that take each output and its length.
FIELDS = {
    "local": ("local", "local_capacity"),
    "object": ("object_matrices", "object_matrix_capacity"),
    "object_transforms": ("object_transforms", "object_transform_capacity"),
    "skinning": ("skinning", "skinning_capacity"),
    "scalars": ("scalars", "scalar_count"),
}


def _to_columns(matrices: Floats, name: str) -> Floats:
    """From (..., 4, 4) matrices to C's. An inverse from numpy has rounding in its last row."""
    if not np.allclose(matrices[..., 3, :], [0, 0, 0, 1], rtol=0, atol=1e-4):
        raise ArgumentError(f"the last row of {name} must be 0, 0, 0, 1")
    return matrices[..., :3, :].swapaxes(-1, -2).copy()


def _copied(start: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    """A read-only copy of one of the skeleton's arrays."""
    size = np.dtype(dtype).itemsize * int(np.prod(shape))
    return np.frombuffer(string_at(start or 0, size) if size else b"", dtype).reshape(shape)


class Skeleton(Resource):
    """A hierarchy of joints, in any order. It never changes, and many threads may evaluate it.

    `rest_pose` is (joints, 10), and the identity by default. `skin_joints` gives the joint of each
    skinning matrix, and is every joint by default. `inverse_binds` has a (4, 4) matrix for each of
    those, and by default undoes the rest pose.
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
        binds = None if binds is None else _to_columns(binds, "each inverse bind")
        names = None
        if joint_names is not None:
            if isinstance(joint_names, str) or np.shape(joint_names) != (joints,):
                raise ArgumentError(f"joint_names must be a list of {joints} names")
            names = (c_char_p * joints)(*(text(name, "a joint's name") for name in joint_names))
        options = new_options(
            _abi.bxb_skeleton_options,
            simd=SIMD.code(simd),
            rest_pose=address(rest),
            joint_names=None if names is None else addressof(names),
            skin_joints=address(skin),
            skin_joint_count=0 if skin is None else len(skin),
            inverse_binds=address(binds),
        )
        pointer = c_void_p()
        diagnosed(c.skeleton_create, hierarchy, joints, options, pointer)
        self._adopt(pointer)

    def _adopt(self, pointer: c_void_p) -> None:
        self._handle = Handle(pointer, c.skeleton_destroy, "skeleton")
        info = new_report(_abi.bxb_skeleton_info)
        check(c.skeleton_get_info(pointer.value, info))
        joints, skin = info.joint_count, info.skin_joint_count
        names = (c_char_p * joints)()
        check(c.skeleton_get_joint_names(pointer.value, names, joints))
        self._scratch_bytes = info.scratch_bytes
        self._names = [name.decode() for name in names if name is not None]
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
    def evaluated_joints(self) -> NDArray[np.uint16]:
        """The joints that are evaluated, each after its parent."""
        return self._evaluated

    def subset(self, joints: ArrayLike) -> Self:
        """The same skeleton, but one that evaluates only `joints` and their ancestors.

        Joints keep their numbers. The outputs of the others are the identity.
        """
        wanted = numbers(joints, "joints", np.uint32).reshape(-1)
        made, pointer = type(self).__new__(type(self)), c_void_p()
        with self._handle.reading() as skeleton:
            check(c.skeleton_create_subset(skeleton, wanted, len(wanted), pointer))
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
        worlds = (
            None if world is None else _to_columns(each(world, "world", count, (4, 4)), "world")
        )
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
            return np.zeros((len(stacks), tracks), np.float32)
        item = {"object": np.eye(4, 3), "skinning": np.eye(4)}.get(name, IDENTITY)
        rows = len(self._skin_joints) if name == "skinning" else self.joint_count
        return np.full((len(stacks), rows, *item.shape), item, np.float32)

    def __getstate__(self) -> dict[str, Any]:
        names = ("parents", "rest_pose", "inverse_binds", "joint_names", "skin_joints")
        with self._handle.reading():
            return {
                "whole": {name: getattr(self, name) for name in names},
                "joints": self._evaluated,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        with Skeleton(**state["whole"]) as whole:
            vars(self).update(vars(whole.subset(state["joints"])))

    def __repr__(self) -> str:
        return (
            f"<boxbone.Skeleton{', closed' if self.closed else f' of {self.joint_count} joints'}>"
        )
