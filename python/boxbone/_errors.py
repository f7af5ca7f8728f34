"""The exceptions, and which status gives which."""


class Error(Exception):
    """The base of every failure.

    `status` is the C status in lower case and without its prefix, such as "stale_id". `joint`,
    `scalar`, `sample` and `line` say where the fault is, or are None.
    """

    status: str = "unknown"
    joint: int | None = None
    scalar: int | None = None
    sample: int | None = None
    line: int | None = None


class ArgumentError(Error, ValueError):
    """An argument has the wrong type, shape or value."""

    status = "invalid_argument"


class StaleIdError(ArgumentError, LookupError):
    """An id names no body in this tree."""

    status = "stale_id"


class FormatError(Error, ValueError):
    """Stored bytes or a file's contents are damaged, unsupported or hold no animation."""


class FileError(Error, OSError):
    """A file could not be read."""


class ClosedError(Error, ValueError):
    """The object has been closed."""

    status = "closed"


class BusyError(Error, RuntimeError):
    """An object was changed or closed from inside one of its own calls."""

    status = "busy"


class CancelledError(Error):
    """The progress callback returned False."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not allocate."""


class LibraryError(Error, RuntimeError):
    """The shared library is missing, does not match the package, or has a bug."""

    status = "library"


BUFFER_TOO_SMALL = 4

STATUSES: dict[int, tuple[str, type[Error]]] = {
    1: ("null_pointer", ArgumentError),
    2: ("invalid_argument", ArgumentError),
    3: ("out_of_memory", OutOfMemoryError),
    BUFFER_TOO_SMALL: ("buffer_too_small", ArgumentError),
    5: ("struct_size", LibraryError),
    6: ("unsupported_simd", ArgumentError),
    7: ("limit_exceeded", ArgumentError),
    8: ("busy", BusyError),
    9: ("internal", LibraryError),
    10: ("invalid_box", ArgumentError),
    11: ("out_of_range", ArgumentError),
    12: ("stale_id", StaleIdError),
    13: ("duplicate_id", ArgumentError),
    14: ("invalid_tree", LibraryError),
    15: ("not_finite", ArgumentError),
    16: ("invalid_parents", ArgumentError),
    17: ("invalid_rotation", ArgumentError),
    18: ("invalid_precision", ArgumentError),
    19: ("corrupt", FormatError),
    20: ("newer_format", FormatError),
    21: ("rest_pose", ArgumentError),
    22: ("cancelled", CancelledError),
    23: ("io", FileError),
    24: ("invalid_file", FormatError),
    25: ("unsupported_file", FormatError),
    26: ("no_animation", FormatError),
}
