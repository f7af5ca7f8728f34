"""A readers-writer lock that Ctrl-C cannot leave locked.

Python raises KeyboardInterrupt in whatever Python code is running, so an unlock that is written in
Python can be cut short. Here each user, a *turn*, holds a plain lock of its own, and others wait
for it on that lock. Ending a turn marks it as over and releases that lock, all in C code.
"""

import io
import operator
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from ._errors import BusyError

# "edit" and "close" need the object to themselves. "fork" keeps it unchanged during `os.fork`.
Purpose = Literal["read", "edit", "close", "fork"]


class Block(io.IOBase):
    """A `with` block whose end runs no Python code. It only calls each of `endings`, once.

    Those must be C functions that return nothing true. `IOBase` is here for its `__exit__`, which
    is C code that calls `close`.
    """

    __slots__ = ("close",)
    # Otherwise `IOBase` would call `close` again when the object is freed.
    closed = True

    def __init__(self, endings: Iterable[Callable[[], object]]) -> None:
        self.close = partial(any, map(operator.call, endings))  # type: ignore[assignment, method-assign]


class Turn(Block):
    """One use of an object: `with turn as pointer`, where `admit` waits and gives the pointer."""

    __slots__ = ("_admit", "_is_open", "lock", "purpose", "started", "thread", "writes")

    def __init__(self, admit: Callable[["Turn"], int], purpose: Purpose) -> None:
        self._admit = admit
        self.purpose = purpose
        self.writes = purpose in ("edit", "close")
        self.started = False
        self.thread = threading.get_ident()
        self.lock = threading.Lock()
        self.lock.acquire()
        # The lock cannot tell whether the turn is over, since each waiter then takes it a moment.
        self._is_open = [True]
        Block.__init__(self, (self._is_open.clear, self.lock.release))

    def __enter__(self) -> int:  # type: ignore[override]
        admit = self._admit
        # `admit` refers to the object, which lists its turns: a cycle would delay freeing it.
        del self._admit
        try:
            return admit(self)
        except BaseException:
            self.close()
            raise

    def is_open(self) -> bool:
        """Whether the turn is waiting or running, that is, its `with` block has not been left."""
        return bool(self._is_open)


class _ThisThread(threading.local):
    # The latest turn, on any object, that this thread began while it was inside no other.
    outermost: Turn | None = None


_this_thread = _ThisThread()


class Queue:
    """The turns of one object, served in the order they came. Readers run together.

    A reader whose thread is already inside a turn (in a callback, or searching two trees) goes
    ahead of writers that have not started, because they may be waiting for that outer turn.
    """

    def __init__(self, noun: str) -> None:
        self._noun = noun
        # Reentrant, because a signal handler or a finaliser may use the object at any moment.
        self.mutex = threading.RLock()
        # Turns that have ended stay until the next one arrives.
        self.turns: list[Turn] = []

    def wait(self, turn: Turn) -> None:
        """Returns once `turn` has started."""
        outer = _this_thread.outermost
        nested = outer is not None and outer.is_open()
        if not nested:
            _this_thread.outermost = turn
        with self.mutex:
            ahead = [other for other in self.turns if other.is_open()]
            self.turns = [*ahead, turn]
            turn.started = not ahead
        # A fork must not wait behind a writer that waits for a callback, which may never return.
        goes_first = (nested and not turn.writes) or turn.purpose == "fork"
        while not turn.started:
            self._start_or_wait_for_one(turn, goes_first)

    def has_writer(self) -> bool:
        """Whether an edit or a close is running or waiting. None arrives while `mutex` is held."""
        return any(turn.writes and turn.is_open() for turn in self.turns)

    def _start_or_wait_for_one(self, turn: Turn, goes_first: bool) -> None:
        with self.mutex:
            ahead = 0 if goes_first else self.turns.index(turn)
            rivals = [
                other
                for place, other in enumerate(self.turns)
                if (place < ahead or other.started)
                and (turn.writes or other.writes)
                and other.is_open()
            ]
            if not rivals:
                turn.started = True
                return
        if any(rival.thread == turn.thread for rival in rivals):
            raise BusyError(f"the {self._noun} is in use by a call that has not returned")
        with rivals[0].lock:
            pass

    def forget_other_threads(self) -> set[Purpose]:
        """For the child of a fork, where those threads are gone. Returns what they were doing."""
        survivor = threading.get_ident()
        gone = [turn for turn in self.turns if turn.thread != survivor]
        self.turns = [turn for turn in self.turns if turn.thread == survivor]
        self.mutex = threading.RLock()
        return {turn.purpose for turn in gone if turn.started and turn.is_open()}
