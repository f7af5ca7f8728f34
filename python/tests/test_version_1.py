"""Everything that version 1 offered is still there. `version_1.txt` never changes."""

import dataclasses
import inspect
from pathlib import Path

import boxbone


def parameters(function):
    """Each parameter's name, position and default, and how many a call must give."""
    found = inspect.signature(function).parameters.values()
    words = [
        f"needs:{sum(one.default is one.empty and one.kind != one.VAR_KEYWORD for one in found)}"
    ]
    for position, one in enumerate(found):
        place = f"{position}:" if one.kind == one.POSITIONAL_OR_KEYWORD else ""
        words.append(place + one.name + ("" if one.default is one.empty else f"={one.default!r}"))
    return words


def describe(value):
    if inspect.isroutine(value):
        return parameters(value)
    if not inspect.isclass(value):
        return [f"={value}"] if isinstance(value, int | float) else []
    words = [f"is:{base.__name__}" for base in value.__mro__[1:] if issubclass(base, Exception)]
    if dataclasses.is_dataclass(value):
        words += [f".{field.name}" for field in dataclasses.fields(value)]
    return words + [f".{name}" for name in dir(value) if name[0] != "_" and is_ours(value, name)]


def is_ours(kind, name):
    return not hasattr(OSError, name) and not (issubclass(kind, tuple) and hasattr(tuple, name))


def surface():
    found = {name: describe(getattr(boxbone, name)) for name in boxbone.__all__}
    for kind in (boxbone.Animation, boxbone.Clip, boxbone.ClipBounds, boxbone.Tree):
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            if name[0] != "_" or (
                name == "__init__" and kind in (boxbone.ClipBounds, boxbone.Tree)
            ):
                found[f"{kind.__name__}.{name}"] = parameters(method)
    return found


def test_every_name_argument_default_and_base_class_is_still_there():
    current = surface()
    lines = Path(__file__).with_name("version_1.txt").read_text().splitlines()
    lost = [
        (name, word)
        for name, *words in map(str.split, lines)
        for word in words or [None]
        if name not in current or (word and word not in current[name])
    ]
    assert len(lines) > 80 and lost == []
