"""Loads the shared library, binds its functions and turns statuses into exceptions."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _abi
from ._errors import EXCEPTIONS, Error, LibraryError

Struct = TypeVar("Struct", bound=ctypes.Structure)

FILE_NAMES = {"win32": "boxbone.dll", "darwin": "libboxbone.dylib"}


def constants(prefix: str) -> dict[int, str]:
    """Maps the value of each constant with this prefix to the rest of its name, in lower case."""
    return {
        value: name.removeprefix(prefix).lower()
        for name, value in vars(_abi).items()
        if name.startswith(prefix)
    }


STATUSES = constants("BXB_ERROR_")


def address(array: np.ndarray[Any, Any] | None) -> int | None:
    """Where an array's data is. An empty array gives null, as C would refuse it if unaligned."""
    return array.ctypes.data if array is not None and array.size else None


def is_pointer(kind: Any) -> bool:
    """Whether a ctypes type points to data or to a function. Text does not count."""
    return kind is ctypes.c_void_p or hasattr(kind, "contents") or hasattr(kind, "argtypes")


def bind(function: Any, result: Any, *parameters: Any) -> Callable[..., Any]:
    """Types a C function. A pointer takes None, an address, a contiguous array or a ctypes value.

    The returned wrapper converts those itself. ctypes could do it through `from_param`, but would
    then turn a Ctrl-C that arrives during the conversion into a `ctypes.ArgumentError`.
    """
    pointers = [i for i, kind in enumerate(parameters) if is_pointer(kind)]
    function.restype = result
    function.argtypes = [ctypes.c_void_p if is_pointer(kind) else kind for kind in parameters]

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
    found, major = library.bxb_version().decode(), _abi.BXB_VERSION_MAJOR
    if not found.startswith(f"{major}."):
        raise LibraryError(f"{path} is version {found}, but the package needs {major}.x")
    return library


class Functions:
    """The C functions without their prefix, each bound when it is first used."""

    def __getattr__(self, name: str) -> Any:
        if f"bxb_{name}" not in _abi.FUNCTIONS:
            raise AttributeError(name)
        try:
            function = load_library()[f"bxb_{name}"]
        except AttributeError:
            raise LibraryError(f"this build of the library has no bxb_{name}") from None
        bound = bind(function, *_abi.FUNCTIONS[f"bxb_{name}"])
        setattr(self, name, bound)
        return bound


c = Functions()


def failure(status: int, message: str = "") -> Error:
    name = STATUSES.get(status, "unknown")
    error = EXCEPTIONS.get(name, Error)(message or c.status_text(status).decode())
    error.status = name
    return error


def check(status: int) -> None:
    if status:
        raise failure(status)


def diagnosed(function: Any, *arguments: Any) -> None:
    """Calls a function whose last parameter is a diagnostic, and raises what that says."""
    diagnostic = new_report(_abi.bxb_diagnostic)
    if status := function(*arguments, diagnostic):
        error = failure(status, diagnostic.message.decode(errors="replace"))
        for place in ("joint", "scalar", "sample", "line"):
            if (index := getattr(diagnostic, place)) >= 0:
                setattr(error, place, index)
        raise error


def new_report(kind: type[Struct]) -> Struct:
    """A struct for C to fill. Its `size` says how much C may write."""
    return kind(size=ctypes.sizeof(kind))


def new_options(kind: type[Struct], **fields: Any) -> Struct:
    """The library's defaults, with `fields` set over them."""
    options = kind()
    check(getattr(c, f"{kind.__name__.removeprefix('bxb_')}_init")(options, ctypes.sizeof(kind)))
    for name, value in fields.items():
        setattr(options, name, value)
    return options
