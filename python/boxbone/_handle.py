"""Owns a C object: frees it once, and lends its pointer to threads that take turns."""

import functools
import gc
import operator
import sysconfig
from collections.abc import Callable
from ctypes import c_void_p
from typing import Any, Self

from . import _fork
from ._errors import ClosedError
from ._library import check
from ._turns import Queue, Turn

# A free-threaded build turns its GIL on and off while it runs, so only the build can be relied on.
HAS_GIL = not sysconfig.get_config_var("Py_GIL_DISABLED")


class Handle:
    """A pointer behind a readers-writer lock, which it needs because ctypes releases the GIL.

    `destroy` is the C function that frees the object. An object that can be edited also needs
    `clone`, the C function that copies it; see `recover_from_fork`.

    A call that only reads, and keeps the GIL, needs no turn if it passes `unedited`. That holds
    the pointer, or null from the start of an edit on. ctypes reads it and calls C with no Python
    code between, so no edit can start until the call is over.
    """

    # Python drops an exception that is raised in a finaliser, so a Ctrl-C that arrived in one
    # would be lost. So this one runs no Python code: Python fetches `_destroy` and calls that.
    __del__ = property(operator.attrgetter("_destroy"))
    # `int()` stands for a C function that does nothing.
    _destroy: Callable[[], int] = int

    def __init__(self, pointer: c_void_p, destroy: Any, noun: str, clone: Any = None) -> None:
        self._free = destroy.__wrapped__
        self._destroy = functools.partial(self._free, pointer.value)
        self._pointer = pointer.value or 0
        self.unedited = c_void_p()
        self._clone = clone
        self._clone_before_editing = False
        self._noun = noun
        self._why_closed = ""
        self.editable = clone is not None
        self.queue = Queue(noun)
        _fork.watch(self)

    @property
    def closed(self) -> bool:
        # The collector finalises the objects of a cycle in any order, so another object's
        # `__del__` may use this handle after its own `__del__` has freed the C object.
        return not self._pointer or gc.is_finalized(self)

    def reading(self) -> Turn:
        return Turn(self._admit, "read")

    def writing(self) -> Turn:
        return Turn(self._admit, "edit")

    def forking(self) -> Turn:
        return Turn(self._admit, "fork")

    def close(self) -> None:
        try:
            with Turn(self._admit, "close"):
                destroy, self._destroy, self._pointer = self._destroy, int, 0
                destroy()
        except ClosedError:
            return

    def note_end_of_edits(self) -> bool:
        """Puts the pointer back into `unedited`, unless an edit is running or waiting."""
        with self.queue.mutex:
            if not HAS_GIL or self.queue.has_writer():
                return False
            self.unedited.value = self._pointer
        return True

    def recover_from_fork(self) -> None:
        """In a new child process, deals with calls that other threads will never finish."""
        self.unedited.value = None
        unfinished = self.queue.forget_other_threads()
        if "edit" in unfinished:
            # Half-changed memory is not safe to read, or even to free.
            self._destroy, self._pointer = int, 0
            self._why_closed = ", because another thread was changing it when this process forked"
        elif "read" in unfinished:
            # C refuses edits while a search with a callback is unfinished. A copy has none.
            self._clone_before_editing = True

    def _admit(self, turn: Turn) -> int:
        self.queue.wait(turn)
        if turn.writes:
            self.unedited.value = None
        if self.closed:
            raise ClosedError(f"the {self._noun} is closed{self._why_closed}")
        if self._clone_before_editing and turn.purpose == "edit":
            self._replace_with_clone()
        return self._pointer

    def _replace_with_clone(self) -> None:
        copy = c_void_p()
        check(self._clone(self._pointer, copy))
        destroy_old, destroy_copy = self._destroy, functools.partial(self._free, copy.value)
        self._destroy, self._pointer = destroy_copy, copy.value or 0
        self._clone_before_editing = False
        destroy_old()


class Resource:
    """An object that frees its C memory when it is closed or collected."""

    _handle: Handle

    @property
    def closed(self) -> bool:
        return self._handle.closed

    def close(self) -> None:
        """Frees the memory once other threads' calls have ended. Closing again does nothing."""
        self._handle.close()

    def __enter__(self) -> Self:
        with self._handle.reading():
            return self

    def __exit__(self, *exception: Any) -> None:
        self.close()
