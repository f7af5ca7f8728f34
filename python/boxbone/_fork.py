"""Keeps objects usable in the child of a fork.

The child gets a copy of all memory, but only the thread that forked. Other threads' calls stay
unfinished there for ever, with their locks held. So a fork first waits for running edits and holds
back new ones, and the child then forgets the other threads' turns.
"""

import contextlib
import functools
import os
import threading
import weakref
from collections.abc import Iterator
from typing import Protocol

from ._errors import BusyError, ClosedError
from ._turns import Turn


class Watched(Protocol):
    """What a fork needs of a handle."""

    editable: bool

    def forking(self) -> Turn: ...

    def recover_from_fork(self) -> None: ...


# Not a WeakSet, which would run Python code when a handle is freed; see `Handle.__del__`.
_handles: set[weakref.ref[Watched]] = set()
_this_thread = threading.local()


def watch(handle: Watched) -> None:
    _handles.add(weakref.ref(handle, _handles.discard))


def _living() -> list[Watched]:
    return [handle for reference in _handles.copy() if (handle := reference()) is not None]


def _hold(handle: Watched) -> Iterator[None]:
    """Once advanced, keeps edits out of `handle` until this generator is dropped."""
    # Busy means that this very thread is editing, and it will finish that in both processes.
    with contextlib.suppress(BusyError, ClosedError), handle.forking():
        yield


def _hold_edits() -> None:
    _this_thread.holds = [_hold(handle) for handle in _living() if handle.editable]
    for hold in _this_thread.holds:
        next(hold, None)


# This is C code, so that Ctrl-C cannot come before it and leave every tree held.
_allow_edits = functools.partial(setattr, _this_thread, "holds", None)


def _recover() -> None:
    for handle in _living():
        handle.recover_from_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_edits, after_in_child=_recover)
    os.register_at_fork(after_in_parent=_allow_edits, after_in_child=_allow_edits)
