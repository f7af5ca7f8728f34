"""The generated bindings against boxbone.h, with the C compiler as the judge."""

import ctypes
import os
import re
import subprocess
import typing

import pytest
from support import ROOT

from boxbone import _abi, _codes, _errors, _library, _records

PARTS = "".join(path.read_text() for path in (ROOT / "include/boxbone").glob("*.h"))
HEADER = re.sub(r"/\*.*?\*/|//[^\n]*", "", PARTS, flags=re.S)
STRUCTS = {name: kind for name, kind in vars(_abi).items() if hasattr(kind, "_fields_")}
C_NAMES = {
    None: "void",
    ctypes.c_void_p: "void *",
    ctypes.c_uint16: "uint16_t",
    ctypes.c_int16: "int16_t",
    ctypes.c_int8: "int8_t",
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
    if kind in C_NAMES:
        return C_NAMES[kind]
    if issubclass(kind, ctypes.Array):
        element, bracket, lengths = spell(kind._type_).partition("[")
        return f"{element}[{kind._length_}]{bracket}{lengths}"
    if issubclass(kind, ctypes._Pointer):
        return spell(kind._type_) + "*"
    if _library.is_pointer(kind):
        return spell_function(kind._restype_, *kind._argtypes_, declarator="(*)")
    return kind.__name__


def spell_function(result, *parameters, declarator=""):
    return f"{spell(result)} {declarator}({', '.join(map(spell, parameters)) or 'void'})"


def test_every_function_is_bound_and_exported():
    assert set(_abi.FUNCTIONS) == set(re.findall(r"\b(bxb_\w+)\((?!\*)", HEADER))
    for name, types in _abi.FUNCTIONS.items():
        function = getattr(_library.c, name.removeprefix("bxb_")).__wrapped__
        assert len(function.argtypes) == len(types) - 1


def test_signatures_match():
    functions = _abi.FUNCTIONS.items()
    assert not compiler_errors(has_type(name, spell_function(*types)) for name, types in functions)


@pytest.mark.parametrize(
    ("handle", "rest"),
    [(_abi.bxb_tree, [ctypes.c_uint32]), (_abi.bxb_tree, []), (_abi.bxb_clip, [ctypes.c_uint64])],
)
def test_a_wrong_signature_is_noticed(handle, rest):
    wrong = spell_function(ctypes.c_int32, ctypes.POINTER(handle), *rest)
    assert "bxb_tree_remove" in compiler_errors([has_type("bxb_tree_remove", wrong)])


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
    names = re.findall(r"\(\*(bxb_\w+_callback)\)", HEADER)
    assert names
    assert not compiler_errors(has_type(name, spell(getattr(_abi, name))) for name in names)


def test_constants_match():
    ours = {name: value for name, value in vars(_abi).items() if name.startswith("BXB_")}
    assert set(ours) == set(re.findall(r"#define (BXB_\w+)", HEADER))
    assert not compiler_errors(holds(f"{name} == {value}") for name, value in ours.items())


def test_every_status_has_an_exception():
    assert set(_errors.EXCEPTIONS) == set(_library.STATUSES.values())


@pytest.mark.parametrize(
    ("annotation", "codes"),
    [
        (_codes.Additive, _codes.ADDITIVE),
        (_codes.CastMode, _codes.CAST),
        (_codes.Effort, _codes.EFFORT),
        (_codes.Estimate, _codes.ESTIMATE),
        (_codes.LayerMode, _codes.LAYER),
        (_codes.Turning, _codes.TURN),
        (_codes.Layout, _codes.LAYOUT),
        (_codes.Looping, _codes.LOOP),
        (_codes.Rounding, _codes.ROUND),
        (_codes.ScaleComposition, _codes.SCALE),
    ],
)
def test_type_annotations_list_every_name_of_an_enum(annotation, codes):
    assert set(typing.get_args(annotation)) == set(codes.names.values()) - {None}
