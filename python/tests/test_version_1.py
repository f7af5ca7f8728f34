"""Everything that a release offered is still there. A released list never changes.

Until 1.2 is released, running this file rewrites `version_1_2.txt` with what 1.1 lacked.
"""

import dataclasses
import inspect
from pathlib import Path

import pytest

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
    for kind in filter(inspect.isclass, map(vars(boxbone).get, boxbone.__all__)):
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            ours = getattr(method, "__module__", None) or ""
            if ours.startswith("boxbone") and (name[0] != "_" or name == "__init__"):
                found[f"{kind.__name__}.{name}"] = parameters(method)
    return found


def pinned(file):
    lines = Path(__file__).with_name(file).read_text().splitlines()
    return {name: words for name, *words in map(str.split, lines)}


@pytest.mark.parametrize(
    ("file", "least"), [("version_1.txt", 80), ("version_1_1.txt", 10), ("version_1_2.txt", 3)]
)
def test_every_name_argument_default_and_base_class_is_still_there(file, least):
    current, released = surface(), pinned(file)
    lost = [
        (name, word)
        for name, words in released.items()
        for word in words or [None]
        if name not in current or (word and word not in current[name])
    ]
    assert len(released) > least and lost == []


if __name__ == "__main__":
    old = pinned("version_1.txt")
    for name, words in pinned("version_1_1.txt").items():
        old[name] = old.get(name, []) + words
    lines = [
        " ".join([name, *(word for word in words if word not in old.get(name, ()))]) + "\n"
        for name, words in surface().items()
        if (name not in old or set(words) - set(old[name]))
        and not (name.endswith(".__init__") and name.split(".")[0] in old and name not in old)
    ]
    Path(__file__).with_name("version_1_2.txt").write_text("".join(lines))
