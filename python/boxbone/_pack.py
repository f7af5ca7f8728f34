"""A character's skeleton and its named clips, in one file."""

from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_char, c_char_p, c_void_p
from typing import Any, Self

from ._abi import bxb_open_options, bxb_pack_info
from ._clip import Clip
from ._codes import SIMD
from ._convert import Bytes, integer, stored_bytes, texts
from ._errors import ArgumentError, NotFoundError
from ._handle import Handle, Resource
from ._layer import Loan
from ._library import c, check, diagnosed, new_options, new_report
from ._skeleton import Skeleton


class Pack(Resource):
    """A skeleton, stored once, and clips of its joints. It never changes.

    `clips` maps names to clips, or lists clips that store their names. Compress them with the
    skeleton's `rest_pose` to leave that out of each. `pack[name]` and `pack[index]` give a clip,
    and iterating gives the names. The skeleton and the clips stay open when the pack is closed.
    """

    def __init__(self, skeleton: Skeleton, clips: Mapping[str, Clip] | Iterable[Clip]) -> None:
        if not isinstance(skeleton, Skeleton):
            raise ArgumentError(f"skeleton must be a Skeleton, not {skeleton!r}")
        names, given = None, clips
        if isinstance(clips, Mapping):
            names = texts(clips, "a clip's name")
            given = clips.values()
        listed = list(given) if isinstance(given, Iterable) else None
        members = [clip for clip in listed or () if isinstance(clip, Clip)]
        if listed is None or len(members) != len(listed):
            raise ArgumentError(f"clips must be a dict or a list of clips, not {clips!r}")
        pointer = c_void_p()
        with Loan() as loan:
            handles = (c_void_p * len(members))(*map(loan.pointer, members))
            diagnosed(c.pack_create, loan.pointer(skeleton), handles, names, len(handles), pointer)
        self._adopt(pointer)

    def _adopt(self, pointer: c_void_p) -> None:
        self._handle = Handle(pointer, c.pack_destroy, "pack")
        self._info = new_report(bxb_pack_info)
        check(c.pack_get_info(pointer.value, self._info))
        self._indices: dict[str, int] = {}
        for index in range(self._info.clip_count):
            name = c_char_p()
            check(c.pack_get_clip_name(pointer.value, index, name))
            self._indices[(name.value or b"").decode()] = index
        # Each is made when it is first wanted, and again if its user has closed it.
        self._skeleton: Skeleton | None = None
        self._clips: dict[int, Clip] = {}

    @classmethod
    def from_bytes(
        cls, data: Bytes, simd: str | None = None, *, skip_checksum: bool = False
    ) -> Self:
        """Copies stored bytes, and checks all but the clips. Any bytes are safe to pass."""
        stored = stored_bytes(data)
        options = new_options(
            bxb_open_options, copy=True, skip_checksum=bool(skip_checksum), simd=SIMD.code(simd)
        )
        pack, pointer = cls.__new__(cls), c_void_p()
        diagnosed(c.pack_open, stored, len(stored), options, pointer)
        pack._adopt(pointer)
        return pack

    def to_bytes(self) -> bytes:
        """The bytes to store."""
        with self._handle.reading():
            return (c_char * int(self._info.byte_count)).from_address(self._info.bytes).raw

    @property
    def skeleton(self) -> Skeleton:
        """Ready to evaluate the pack's clips."""
        with self._handle.reading() as pack:
            skeleton = self._skeleton
            if skeleton is None or skeleton.closed:
                skeleton, pointer = Skeleton.__new__(Skeleton), c_void_p()
                check(c.pack_create_skeleton(pack, pointer))
                skeleton._adopt(pointer)
                self._skeleton = skeleton
            return skeleton

    @property
    def names(self) -> list[str]:
        """The clips' names, in the order of their indices."""
        return list(self._indices)

    @property
    def meters_per_unit(self) -> float | None:
        """The length of the pack's unit, when a clip stated it."""
        return float(self._info.meters_per_unit) or None

    def __getitem__(self, key: str | int) -> Clip:
        """Checks one clip. It has its names, parents, axes and rest pose."""
        index = self._index(key)
        with self._handle.reading() as pack:
            clip = self._clips.get(index)
            if clip is None or clip.closed:
                clip, pointer, rest_pose = Clip.__new__(Clip), c_void_p(), self.skeleton.rest_pose
                diagnosed(c.pack_extract_clip, pack, index, pointer)
                clip._adopt(pointer, rest_pose, None)
                self._clips[index] = clip
            return clip

    def _index(self, key: str | int) -> int:
        if isinstance(key, str):
            if key not in self._indices:
                raise NotFoundError(f"the pack has no clip named {key!r}")
            return self._indices[key]
        from_end = isinstance(key, int) and key < 0
        index = len(self) + key if from_end else integer(key, "a clip's index")
        if not 0 <= index < len(self):
            raise NotFoundError(f"the pack has {len(self)} clips, so none has the index {key}")
        return index

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._indices

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        if self.closed:
            return "<boxbone.Pack, closed>"
        return f"<boxbone.Pack of {self._info.joint_count} joints, {len(self)} clips>"
