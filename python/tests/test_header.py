"""The bindings against boxbone.h, with the C compiler as the judge."""

import ctypes
import os
import re
import subprocess

import pytest
from support import ROOT

from boxbone import _callbacks, _codes, _errors, _library, _records, _structs
from boxbone._signatures import SIGNATURES

HEADER = re.sub(r"/\*.*?\*/|//[^\n]*", "", (ROOT / "include/boxbone.h").read_text(), flags=re.S)
STRUCTS = {name: kind for name, kind in vars(_structs).items() if name.startswith("bxb_")}
NUMBERS = {
    ctypes.c_uint8: "uint8_t",
    ctypes.c_int32: "int32_t",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_int64: "int64_t",
    ctypes.c_uint64: "uint64_t",
    ctypes.c_float: "float",
    ctypes.c_double: "double",
    ctypes.c_char: "char",
    ctypes.c_char_p: "char *",
}
POINTER_TYPE_CLASS = 5


def compiler_errors(lines):
    source = "\n".join(['#include "boxbone.h"', *lines, ""])
    command = [os.environ.get("CC", "cc"), "-std=c11", "-Werror", "-fsyntax-only", "-xc", "-"]
    # ctypes has no const.
    command += ["-Dconst=", "-I", ROOT / "include"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    return (result.stderr or "failed") if result.returncode else ""


def holds(condition):
    return f'_Static_assert({condition}, "{condition}");'


def has_type(expression, name):
    return holds(f"__builtin_types_compatible_p(__typeof__({expression}), {name})")


def spell(kind):
    if issubclass(kind, ctypes.Array):
        element, bracket, lengths = spell(kind._type_).partition("[")
        return f"{element}[{kind._length_}]{bracket}{lengths}"
    if issubclass(kind, ctypes._Pointer):
        return spell(kind._type_) + "*"
    return NUMBERS.get(kind, kind.__name__)


def spell_parameter(word):
    base = word.rstrip("*")
    if base in _library.PLAIN_TYPES:
        return word.replace(base, spell(_library.PLAIN_TYPES[base]))
    return word if base == "void" else f"bxb_{word}"


def signature_check(name, signature):
    result, parameters = signature.split(":")
    listed = ", ".join(map(spell_parameter, parameters.split())) or "void"
    return has_type(f"bxb_{name}", f"{spell_parameter(result)}({listed})")


def test_every_function_is_bound_and_exported():
    assert set(SIGNATURES) == set(re.findall(r"\bbxb_(\w+)\((?!\*)", HEADER))
    for name, signature in SIGNATURES.items():
        assert len(getattr(_library.c, name).__wrapped__.argtypes) == len(signature.split()) - 1


def test_signatures_match():
    assert not compiler_errors(signature_check(*item) for item in SIGNATURES.items())


@pytest.mark.parametrize("wrong", ["i32: tree* u32", "i32: tree*", "i32: clip* u64"])
def test_a_wrong_signature_is_noticed(wrong):
    assert "bxb_tree_remove" in compiler_errors([signature_check("tree_remove", wrong)])


def test_every_struct_and_field_is_declared():
    declared = {
        name: re.findall(r"(\w+)(?:\)\(.*\)|\[.*\])?;", body)
        for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADER, flags=re.S)
    }
    assert declared == {name: [f for f, _ in kind._fields_] for name, kind in STRUCTS.items()}


def test_struct_layouts_match():
    lines = []
    for name, struct in STRUCTS.items():
        lines.append(holds(f"sizeof({name}) == {ctypes.sizeof(struct)}"))
        for field, kind in struct._fields_:
            member = f"(({name} *)0)->{field}"
            lines.append(holds(f"offsetof({name}, {field}) == {getattr(struct, field).offset}"))
            if kind is ctypes.c_void_p:
                lines.append(holds(f"__builtin_classify_type({member}) == {POINTER_TYPE_CLASS}"))
            else:
                lines.append(has_type(member, spell(kind)))
    assert not compiler_errors(lines)


@pytest.mark.parametrize("name", ["hit", "cast_hit", "neighbor", "pair", "body", "node"])
def test_array_dtypes_match(name):
    dtype = _records.dtype_of(STRUCTS[f"bxb_{name}"])
    lines = [holds(f"offsetof(bxb_{name}, {f}) == {at}") for f, (_, at) in dtype.fields.items()]
    assert not compiler_errors([*lines, holds(f"sizeof(bxb_{name}) == {dtype.itemsize}")])


def test_callback_types_match():
    lines = []
    for name in re.findall(r"\(\*bxb_(\w+)_callback\)", HEADER):
        function = getattr(_callbacks, name.upper()).function
        ignored = ", float" if name == "cast" else ""
        kind = f"{spell(function.restype)} (*)(void *, {spell(function.argtypes[1])}{ignored})"
        lines.append(has_type(f"bxb_{name}_callback", kind))
    assert lines
    assert not compiler_errors(lines)


def test_constants_match():
    ours = {"OK": 0, "VERSION_MAJOR": _library.MAJOR_VERSION}
    ours |= {f"ERROR_{name.upper()}": code for code, (name, _) in _errors.STATUSES.items()}
    ours |= zip(["STEP_ROTATION", "STEP_TRANSLATION", "STEP_SCALE"], _codes.STEP_BITS, strict=True)
    unnamed = {"ADDITIVE": "none", "LOOP": "default", "SIMD": "auto"}
    for prefix, value in vars(_codes).items():
        if isinstance(value, _codes.Codes):
            for code, name in enumerate(value.names):
                ours[f"{prefix}_{(name or unnamed[prefix]).upper().replace('.', '')}"] = code
        elif isinstance(value, int | float):
            ours[prefix] = value
    defined = re.findall(r"#define BXB_(?!VERSION_MINOR|VERSION_PATCH)(\w+) (\S+)", HEADER)
    assert ours == {name: float(value) for name, value in defined}
