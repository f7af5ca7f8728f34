"""Copies C structs, and arrays of them, into Python values."""

import ctypes
import dataclasses
import functools
import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._codes import STEP_BITS

Record = TypeVar("Record")


def record(kind: type[Record], struct: ctypes.Structure, **given: Any) -> Record:
    """A dataclass with the struct's fields of the same names, except for those `given`."""
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        if field.name not in given:
            value = getattr(struct, field.name)
            if isinstance(value, bytes):
                value = value.decode()
            given[field.name] = bool(value) if field.type is bool else value
    return kind(**given)


@functools.cache
def dtype_of(struct: Any) -> np.dtype[Any]:
    """A struct's dtype, in which a nested box or filter is one row of numbers."""
    rows = {"bounds": (np.float32, 6), "filter": (np.uint64, 2)}
    return np.dtype([(name, rows.get(name, kind)) for name, kind in struct._fields_], align=True)


def copied(start: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    """A copy of one of C's arrays. Null gives zeros."""
    if start is None:
        return np.zeros(shape, dtype)
    memory = (ctypes.c_char * (math.prod(shape) * np.dtype(dtype).itemsize)).from_address(start)
    return np.frombuffer(memoryview(memory), dtype).reshape(shape).copy()


def columns(rows: NDArray[Any], *names: str) -> list[NDArray[Any]]:
    return [rows[name].copy() for name in names]


def unpack_stepped(bits: NDArray[Any]) -> NDArray[np.bool_]:
    """Each joint's stepped bits as three flags: rotation, translation and scale."""
    return np.asarray((bits[..., np.newaxis] & np.array(STEP_BITS)) != 0)
