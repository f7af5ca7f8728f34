"""Checks arguments and converts them to what C reads. Nothing unchecked may reach a pointer."""

import operator
import os
from collections.abc import Iterable
from ctypes import Array, c_char_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError

Floats = NDArray[np.float32]
Ids = NDArray[np.uint64]
Bytes = bytes | bytearray | memoryview | NDArray[Any]
FilePath = str | bytes | os.PathLike[str] | os.PathLike[bytes]
# In a shape such as ("samples", 10), a word stands for any length, and appears in error messages.
Shape = tuple[int | str, ...]

SIZE_MAX = int(np.iinfo(np.intp).max)
U32_MAX = 2**32 - 1
U64_MAX = 2**64 - 1


def integer(value: Any, name: str, most: int = SIZE_MAX) -> int:
    """An unsigned integer. Left to itself, ctypes would wrap one that does not fit."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{name} must be an integer, not {value!r}") from None
    if not 0 <= number <= most:
        raise ArgumentError(f"{name} must be from 0 to {most}, not {number}")
    return number


def real(value: Any, name: str) -> float:
    if type(value) is float:
        return value
    return float(shaped(value, name, (), np.float64))


def _integers_one_by_one(value: Any) -> NDArray[Any]:
    # numpy makes floats of a list that mixes large and small integers, which would change an id.
    items = np.asarray(value, dtype=object)
    return np.array([operator.index(item) for item in items.flat], object).reshape(items.shape)


def numbers(value: ArrayLike, name: str, dtype: Any) -> NDArray[Any]:
    """An aligned, contiguous array of `dtype`, copied only if it has to be."""
    try:
        array = np.asarray(value)
        if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
            return array
        kind = np.dtype(dtype).kind
        if kind in "iu" and array.size:
            if array.dtype.kind not in "iu":
                array = _integers_one_by_one(value)
            limits = np.iinfo(dtype)
            if int(array.min()) < limits.min or int(array.max()) > limits.max:
                raise ValueError(f"values must be from {limits.min} to {limits.max}")
        elif array.dtype.kind not in "biuf":
            raise TypeError(f"expected real numbers, not {array.dtype.name}")
        # What overflows becomes infinite, which the library refuses wherever it is not allowed.
        with np.errstate(over="ignore", under="ignore", invalid="ignore"):
            return array.astype(dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"{name}: {error}") from None


def _require_shape(array: NDArray[Any], name: str, shape: Shape) -> NDArray[Any]:
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(isinstance(w, int) and w != got for w, got in zip(shape, array.shape, strict=True))
    ):
        wanted = str(shape).replace("'", "")
        raise ArgumentError(f"{name} must have shape {wanted}, not {array.shape}")
    return array


def shaped(value: ArrayLike, name: str, shape: Shape, dtype: Any = np.float32) -> NDArray[Any]:
    return _require_shape(numbers(value, name, dtype), name, shape)


def optional(
    value: ArrayLike | None, name: str, shape: Shape, dtype: Any = np.float32
) -> NDArray[Any] | None:
    return None if value is None else shaped(value, name, shape, dtype)


def batch(
    value: ArrayLike, name: str, item: Shape, dtype: Any = np.float32, count: int | str = "n"
) -> NDArray[Any]:
    """Items of shape `item`. A lone item is a batch of one, and `[]` is a batch of none."""
    array = numbers(value, name, dtype)
    if array.shape == item:
        array = array[np.newaxis]
    elif array.shape == (0,) and all(isinstance(length, int) for length in item):
        array = array.reshape(0, *map(int, item))
    return _require_shape(array, name, (count, *item))


def each(
    value: ArrayLike, name: str, count: int, item: tuple[int, ...] = (), dtype: Any = np.float32
) -> NDArray[Any]:
    """`count` items of shape `item`. A lone item is repeated `count` times."""
    array = numbers(value, name, dtype)
    if array.shape == item:
        return np.full((count, *item), array, dtype)
    return batch(array, name, item, dtype, count)


def flags(value: ArrayLike, name: str, count: int, item: tuple[int, ...] = ()) -> NDArray[np.bool_]:
    return each(value, name, count, item, np.bool_)


def base_poses(value: ArrayLike | None, joints: int) -> Floats:
    """An additive base as (poses, joints, 10), with no poses when there is none."""
    if value is None:
        return np.empty((0, joints, 10), np.float32)
    return batch(value, "additive_base", (joints, 10))


def _buffer(value: Any, name: str) -> NDArray[Any]:
    try:
        array = value if isinstance(value, np.ndarray) else np.asarray(memoryview(value))
    except (TypeError, ValueError):
        raise ArgumentError(f"{name} must be bytes-like, not {type(value).__name__}") from None
    if array.dtype.hasobject:
        raise ArgumentError(f"{name} must not hold Python objects")
    return np.asarray(array)


def stored_bytes(value: Bytes) -> NDArray[np.uint8]:
    """Bytes that no other thread can change while the library checks them."""
    data = value if isinstance(value, bytes) else _buffer(value, "data").tobytes()
    return np.frombuffer(data, np.uint8)


def writable_bytes(value: Any, name: str) -> NDArray[np.uint8]:
    array = _buffer(value, name)
    if not (array.flags.writeable and array.flags.c_contiguous):
        raise ArgumentError(f"{name} must be writable and contiguous")
    return array.reshape(-1).view(np.uint8)


def text(value: str, name: str) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise ArgumentError(f"{name} must be a string without NUL, not {value!r}")
    try:
        return value.encode()
    except UnicodeEncodeError:
        raise ArgumentError(f"{name} is not valid Unicode: {value!r}") from None


def texts(values: Iterable[str], name: str) -> Array[c_char_p]:
    """The array keeps its strings alive. `name` is that of one of them."""
    encoded = [text(value, name) for value in values]
    return (c_char_p * len(encoded))(*encoded)


def file_path(value: FilePath, name: str) -> bytes:
    if not isinstance(value, str | bytes | os.PathLike):
        raise ArgumentError(f"{name} must be a path, not {type(value).__name__}")
    try:
        path = os.fsencode(value)
    except UnicodeEncodeError:
        raise ArgumentError(f"{name} is not a possible file name: {value!r}") from None
    if b"\0" in path:
        raise ArgumentError(f"{name} must not hold a NUL")
    return path


def above_zero(value: float | None, name: str) -> float:
    """C takes 0 for a value that is not given."""
    if value is not None and not real(value, name) > 0:
        raise ArgumentError(f"{name} must be above zero, not {value}")
    return 0 if value is None else float(value)
