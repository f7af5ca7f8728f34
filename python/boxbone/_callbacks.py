"""Lets C call Python without an exception ever passing through C.

A plain function with a `try` is not enough: Ctrl-C is delivered as the function starts, before its
`try`, and ctypes would print it and hand C an undefined answer. So the C callback is the `send`
method of generators, and its context is a generator that is suspended inside its `try`.
"""

import ctypes
from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any

from . import _structs
from ._codes import CONTINUE, STOP
from ._errors import ArgumentError, Error


class Callback:
    """One C callback type, with the answer that ends its call."""

    def __init__(self, result: Any, argument: Any, stop: float) -> None:
        self.function = ctypes.CFUNCTYPE(result, ctypes.py_object, argument)(GeneratorType.send)
        self.address = ctypes.cast(self.function, ctypes.c_void_p).value
        self.stop = stop

    def run(self, answer: Callable[[Any], float], call: Callable[[int | None, int], None]) -> None:
        """Runs `call(function, context)`, then raises whatever `answer` raised during it."""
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
            call(self.address, id(server))
        except Error:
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
    """None and true values go on, and false ones stop."""
    return CONTINUE if returned is None or returned else STOP


HIT = Callback(ctypes.c_uint32, ctypes.POINTER(_structs.bxb_hit), STOP)
PAIR = Callback(ctypes.c_uint32, ctypes.POINTER(_structs.bxb_pair), STOP)
NODE = Callback(ctypes.c_uint32, ctypes.POINTER(_structs.bxb_node), STOP)
PROGRESS = Callback(ctypes.c_uint32, ctypes.c_double, STOP)
# C also passes the end of the path. Its calling convention lets a callee ignore a last argument.
CAST = Callback(ctypes.c_float, ctypes.POINTER(_structs.bxb_cast_hit), -1.0)
