"""Lets C call Python without an exception ever passing through C.

A plain function with a `try` is not enough. A pending Ctrl-C is raised as the function starts,
before its `try`, and ctypes would then print it and hand C an undefined answer.

A generator, though, can be suspended inside its `try`. So the function that C gets is
`GeneratorType.send`, and the context is such a generator. When C calls `function(context, value)`,
that is `generator.send(value)`, and what the generator yields is C's answer.
"""

import ctypes
from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any

from . import _abi
from ._errors import ArgumentError, Error


class Callback:
    """One C callback type, with the answer that ends its call."""

    def __init__(self, prototype: Any, stop: float = _abi.BXB_STOP) -> None:
        # `send` takes the context and one value. The C calling convention lets a function ignore
        # any arguments after those, as this one does with the `max_t` of a cast.
        result, argument = prototype._restype_, prototype._argtypes_[1]
        self.function = ctypes.CFUNCTYPE(result, ctypes.py_object, argument)(GeneratorType.send)
        self.address = ctypes.cast(self.function, ctypes.c_void_p).value
        self.stop = stop

    def run(self, answer: Callable[[Any], float], call: Callable[[int | None, int], None]) -> None:
        """Runs `call(function, context)`, which passes both to C, and serves C with `answer`.

        If `answer` raises, C is told to stop, and the exception is raised once C has returned.
        """
        raised: list[BaseException] = []
        running = True

        def serve() -> Generator[float, Any, None]:
            try:
                reply = self.stop
                while True:
                    reply = answer((yield reply))
            except BaseException as error:
                if running:
                    raised.append(error)
            while running:
                yield self.stop

        server = serve()
        next(server)
        try:
            # In CPython, `id` is the address of the object.
            call(self.address, id(server))
        except Error:
            # A call that was stopped may report "cancelled", which must not hide the cause.
            if not raised:
                raise
        finally:
            running = False
            server.close()
        if raised:
            raise raised.pop()


def require_callable(callback: object, name: str = "callback") -> None:
    if not callable(callback):
        raise ArgumentError(f"{name} must be callable, not {callback!r}")


def go_on(returned: object) -> int:
    """C's answer for what a user's callback returned: false values other than None stop."""
    return _abi.BXB_CONTINUE if returned is None or returned else _abi.BXB_STOP


HIT = Callback(_abi.bxb_hit_callback)
PAIR = Callback(_abi.bxb_pair_callback)
NODE = Callback(_abi.bxb_node_callback)
PROGRESS = Callback(_abi.bxb_progress_callback)
CAST = Callback(_abi.bxb_cast_callback, stop=-1.0)
