"""The exceptions, and which status gives which."""


class Error(Exception):
    """The base of every failure.

    `status` is the C status in lower case and without its prefix, such as "stale_id". `joint`,
    `scalar`, `sample`, `line` and a batch's `row` say where the fault is, or are None.
    """

    status: str = "unknown"
    joint: int | None = None
    scalar: int | None = None
    sample: int | None = None
    line: int | None = None
    row: int | None = None


class ArgumentError(Error, ValueError):
    """An argument has the wrong type, shape or value."""

    status = "invalid_argument"


class StaleIdError(ArgumentError, LookupError):
    """An id names no body in this tree."""

    status = "stale_id"


class NotFoundError(ArgumentError, KeyError, IndexError):
    """There is no clip, skin or joint with this name, or no clip with this index."""

    status = "not_found"
    # A KeyError would show the message in quotes.
    __str__ = Exception.__str__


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


# The exception for each `BXB_ERROR_` status, by the rest of its name.
EXCEPTIONS: dict[str, type[Error]] = {
    "null_pointer": ArgumentError,
    "invalid_argument": ArgumentError,
    "out_of_memory": OutOfMemoryError,
    "buffer_too_small": ArgumentError,
    "struct_size": LibraryError,
    "unsupported_simd": ArgumentError,
    "limit_exceeded": ArgumentError,
    "busy": BusyError,
    "internal": LibraryError,
    "invalid_box": ArgumentError,
    "out_of_range": ArgumentError,
    "stale_id": StaleIdError,
    "duplicate_id": ArgumentError,
    "invalid_tree": LibraryError,
    "not_finite": ArgumentError,
    "invalid_parents": ArgumentError,
    "invalid_rotation": ArgumentError,
    "invalid_precision": ArgumentError,
    "corrupt": FormatError,
    "newer_format": FormatError,
    "rest_pose": ArgumentError,
    "cancelled": CancelledError,
    "io": FileError,
    "invalid_file": FormatError,
    "unsupported_file": FormatError,
    "no_animation": FormatError,
    "not_found": NotFoundError,
}
