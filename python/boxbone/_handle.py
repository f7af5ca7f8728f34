"""Owns a C handle, and decides who may use it while ctypes has released the GIL."""

import functools
import gc
import operator
import threading
from collections.abc import Callable
from ctypes import c_void_p
from typing import Any, Self

from ._errors import BusyError, ClosedError


class _ThreadState(threading.local):
    # The lock of this thread's latest outermost turn, on any handle.
    outermost: Any = threading.RLock()


_this_thread = _ThreadState()


class Turn:
    """One use of a handle: `with turn as pointer`.

    A turn holds a lock of its own from start to end, and others wait for it on that lock. Its
    `__exit__` is the lock's, which is C code, so Ctrl-C can never leave a handle locked.
    """

    __slots__ = ("__exit__", "handle", "lock", "started", "thread", "writes")
    __exit__: Callable[..., None]

    def __init__(self, handle: "Handle", writes: bool) -> None:
        self.handle: Any = handle
        self.writes = writes
        self.started = False
        self.thread = threading.get_ident()
        self.lock: Any = threading.RLock()
        self.__exit__ = self.lock.__exit__

    def __enter__(self) -> int:
        # The handle lists its turns, so pointing back at it would delay its collection.
        handle, self.handle = self.handle, None
        try:
            self.lock.acquire()
            return int(handle.admit(self))
        except BaseException:
            self.lock.release()
            raise


class Handle:
    """A pointer behind a readers-writer lock that serves threads in the order they came.

    A reader that is already inside a turn (in a callback, or searching two trees) skips writers
    that have not started, because they may be waiting for it.
    """

    # Python drops an exception that is raised in a finaliser, and Ctrl-C is raised in whatever
    # Python code is running. So this finaliser is C all the way: it fetches and calls `_destroy`.
    __del__ = property(operator.attrgetter("_destroy"))
    # `int` is a C function that does nothing.
    _destroy: Callable[[], int] = int

    def __init__(self, pointer: c_void_p, destroy: Any, noun: str) -> None:
        self._destroy = functools.partial(destroy.__wrapped__, pointer.value)
        self._pointer = pointer.value or 0
        self._noun = noun
        self._mutex = threading.RLock()
        # In order of arrival. One that has ended stays until its thread or a waiter drops it.
        self._turns: list[Turn] = []

    @property
    def closed(self) -> bool:
        # The collector finalises a cycle in any order, so another `__del__` may still ask.
        return not self._pointer or gc.is_finalized(self)

    def reading(self) -> Turn:
        return Turn(self, False)

    def writing(self) -> Turn:
        return Turn(self, True)

    def close(self) -> None:
        try:
            with self.writing():
                destroy, self._destroy, self._pointer = self._destroy, int, 0
                destroy()
        except ClosedError:
            return

    def admit(self, turn: Turn) -> int:
        """Waits until `turn` may start, and gives it the pointer."""
        nested = _this_thread.outermost._is_owned()
        if not nested:
            _this_thread.outermost = turn.lock
        with self._mutex:
            turns = [t for t in self._turns if t.thread != turn.thread or t.lock._is_owned()]
            self._turns = [*turns, turn]
            turn.started = not turns
        while not turn.started:
            self._wait_or_start(turn, skips_queue=nested and not turn.writes)
        if self.closed:
            raise ClosedError(f"the {self._noun} is closed")
        return self._pointer

    def _wait_or_start(self, turn: Turn, skips_queue: bool) -> None:
        with self._mutex:
            ahead = 0 if skips_queue else self._turns.index(turn)
            rivals = [
                other
                for place, other in enumerate(self._turns)
                if (place < ahead or other.started) and (turn.writes or other.writes)
            ]
            if not rivals:
                turn.started = True
                return
        if any(rival.thread == turn.thread for rival in rivals):
            raise BusyError(f"the {self._noun} is in use by a call that has not returned")
        with rivals[0].lock, self._mutex:
            self._turns = [other for other in self._turns if other is not rivals[0]]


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
