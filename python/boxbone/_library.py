"""Loads the shared library, binds its functions and turns statuses into exceptions."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _structs
from ._errors import STATUSES, Error, LibraryError
from ._signatures import SIGNATURES

Struct = TypeVar("Struct", bound=ctypes.Structure)

FILE_NAMES = {"win32": "boxbone.dll", "darwin": "libboxbone.dylib"}
MAJOR_VERSION = 1
PLAIN_TYPES: dict[str, Any] = {
    "u8": ctypes.c_uint8,
    "i32": ctypes.c_int32,
    "u32": ctypes.c_uint32,
    "u64": ctypes.c_uint64,
    "size": ctypes.c_size_t,
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
    "text": ctypes.c_char_p,
}


def address(array: np.ndarray[Any, Any] | None) -> int | None:
    """Where an array's data is. An empty one is null, since numpy need not align it."""
    return array.ctypes.data if array is not None and array.size else None


def bind(function: Any, signature: str) -> Callable[..., Any]:
    """Types a C function. A pointer takes None, an address, a contiguous array or a ctypes value.

    The wrapper converts those, and not a `from_param`, where ctypes would disguise a Ctrl-C.
    """
    result, *parameters = signature.replace(":", "").split()
    pointers = [i for i, name in enumerate(parameters) if name.endswith(("*", "_callback"))]
    function.restype = PLAIN_TYPES[result]
    function.argtypes = [
        ctypes.c_void_p if i in pointers else PLAIN_TYPES[name] for i, name in enumerate(parameters)
    ]

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        converted = list(arguments)
        for i in pointers:
            value = arguments[i]
            if value is not None and type(value) is not int:
                converted[i] = address(value) if type(value) is np.ndarray else ctypes.byref(value)
        return function(*converted)

    return call


@functools.cache
def load_library() -> ctypes.CDLL:
    bundled = Path(__file__).with_name(FILE_NAMES.get(sys.platform, "libboxbone.so"))
    path = os.environ.get("BOXBONE_LIBRARY") or str(bundled)
    try:
        library = ctypes.CDLL(path)
        library.bxb_version.restype = ctypes.c_char_p
    except (OSError, AttributeError) as error:
        advice = "install the package with pip, or set BOXBONE_LIBRARY to the shared library"
        raise LibraryError(f"cannot load {path} ({error}); {advice}") from None
    found = library.bxb_version().decode()
    if not found.startswith(f"{MAJOR_VERSION}."):
        raise LibraryError(f"{path} is version {found}, but the package needs {MAJOR_VERSION}.x")
    return library


class Functions:
    """The C functions without their prefix, each bound when it is first used."""

    def __getattr__(self, name: str) -> Any:
        if name not in SIGNATURES:
            raise AttributeError(name)
        try:
            function = load_library()[f"bxb_{name}"]
        except AttributeError:
            raise LibraryError(f"this build of the library has no bxb_{name}") from None
        bound = bind(function, SIGNATURES[name])
        setattr(self, name, bound)
        return bound


c = Functions()


def failure(status: int, message: str = "") -> Error:
    name, kind = STATUSES.get(status, ("unknown", Error))
    error = kind(message or c.status_text(status).decode())
    error.status = name
    return error


def check(status: int) -> None:
    if status:
        raise failure(status)


def diagnosed(function: Any, *arguments: Any) -> None:
    """Calls a function whose last parameter is a diagnostic, and raises what that says."""
    diagnostic = new_report(_structs.bxb_diagnostic)
    if status := function(*arguments, diagnostic):
        error = failure(status, diagnostic.message.decode(errors="replace"))
        for place in ("joint", "scalar", "sample", "line"):
            if (index := getattr(diagnostic, place)) >= 0:
                setattr(error, place, index)
        raise error


def new_report(kind: type[Struct]) -> Struct:
    return kind(size=ctypes.sizeof(kind))


def new_options(kind: type[Struct], **fields: Any) -> Struct:
    """The library's defaults, with `fields` set over them."""
    options = kind()
    check(getattr(c, f"{kind.__name__.removeprefix('bxb_')}_init")(options, ctypes.sizeof(kind)))
    for name, value in fields.items():
        setattr(options, name, value)
    return options
