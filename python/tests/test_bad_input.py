import inspect
import math

import numpy as np
import pytest
from support import PARENTS, UNIT, arm, cube, random_boxes

import boxbone

POINT = [0, 0, 0]
JUNK = [None, "1", b"1", -1, 2**70, 1j, math.nan, [[1], []], np.ones((2, 7)), [], object()]


def valid_calls(target):
    """Each public method, with a valid value for every parameter."""
    values = {"box": UNIT, "boxes": [UNIT], "planes": [[1, 0, 0, 0]], "callback": lambda *_: None}
    values |= dict.fromkeys(["point", "points", "center", "origin", "origins", "direction"], POINT)
    values |= {"directions": POINT, "radius": 1, "bodies": 1, "user_data": 1, "filters": (1, 1)}
    values |= {"seconds": 0, "joint": 0, "scalar": 0, "out": bytearray(120), "poses": arm()}
    values |= {"parents": PARENTS, "data": target.to_bytes(), "t0": 0, "t1": 1}
    if isinstance(target, boxbone.Tree):
        values |= {"ids": target.bodies().ids, "groups": 1, "source": target}
    for name, method in inspect.getmembers(target, inspect.ismethod):
        if not name.startswith("_") and name not in ("close", "from_bytes"):
            parameters = inspect.signature(method).parameters
            given = {
                n: values[n] if p.default is p.empty else p.default for n, p in parameters.items()
            }
            yield name, given | ({"scalars": np.ones((40, 1))} if "scalars" in given else {})


@pytest.fixture(params=["tree", "clip"])
def target(request):
    if request.param == "clip":
        return boxbone.compress(arm(), PARENTS, 30, scalars=np.ones((40, 1)))
    tree = boxbone.Tree()
    tree.insert(UNIT)
    return tree


def test_every_method_works_until_it_is_closed(target):
    for name, arguments in valid_calls(target):
        with type(target).from_bytes(target.to_bytes()) as twin:
            getattr(twin, name)(**arguments)
        twin.close()
        with pytest.raises(boxbone.ClosedError):
            getattr(twin, name)(**arguments)
        assert "closed" in repr(twin)


def test_junk_in_any_argument_raises_our_error_and_changes_nothing(target):
    before = target.to_bytes()
    for name, arguments in valid_calls(target):
        for parameter, valid in arguments.items():
            if isinstance(valid, bool) and parameter != "static":
                continue
            refused = 0
            for junk in JUNK:
                twin = type(target).from_bytes(before)
                try:
                    getattr(twin, name)(**{**arguments, parameter: junk})
                except boxbone.Error:
                    refused += 1
                    assert twin.to_bytes() == before
            assert refused >= 6, (name, parameter)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"poses": arm()[0]}, r"\(samples, joints, 10\), not \(3, 10\)"),
        ({"parents": [-1, 0]}, "parents"),
        ({"parents": [-1, 0, 2**32]}, "parents"),
        ({"parents": [-1, 0, 0.5]}, "parents"),
        ({"precision": [1, 1]}, "precision"),
        ({"precision": 0}, "precision"),
        ({"rest_pose": arm()[0, :2]}, "rest_pose"),
        ({"scalars": np.ones((39, 1))}, "scalars"),
        ({"stepped": [[1, 1, 1]] * 2}, "stepped"),
        ({"joint_names": "abc"}, "joint_names"),
        ({"joint_names": ["a", "b"]}, "joint_names"),
        ({"additive": "relative"}, "additive_base"),
        ({"additive": "relative", "additive_base": arm()[0, :2]}, "additive_base"),
        ({"looping": "loop"}, "'clamp', 'wrap'"),
    ],
)
def test_compress_names_the_bad_argument(change, message):
    with pytest.raises(boxbone.ArgumentError, match=message):
        boxbone.compress(**{"poses": arm(), "parents": PARENTS, "sample_rate": 30, **change})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: boxbone.Tree(margin=-1), "margin"),
        (lambda _: boxbone.Tree(layout="tall"), "layout"),
        (lambda tree: tree.pairs(tree), "different tree"),
        (lambda tree: tree.pairs(part=2, part_count=2), "part must be from 0 to 1"),
        (lambda tree: tree.pairs(part_count=0), "part_count"),
        (lambda tree: tree.raycast_batch([POINT] * 2, [POINT] * 3), "directions"),
        (lambda _: boxbone.blend(arm()[0], arm()[0, :2], 0.5), "other has"),
        (lambda _: boxbone.to_object_matrices(arm(), [-1]), "parents"),
    ],
)
def test_other_calls_name_the_bad_argument(call, message):
    with pytest.raises(boxbone.ArgumentError, match=message):
        call(boxbone.Tree())


def test_an_error_names_the_joint_and_the_sample():
    poses = arm()
    poses[7, 2, 5] = math.nan
    with pytest.raises(boxbone.ArgumentError) as caught:
        boxbone.compress(poses, PARENTS, 30)
    assert (caught.value.status, caught.value.joint, caught.value.sample) == ("not_finite", 2, 7)


def test_a_bad_row_fails_the_whole_batch(tree):
    ids = tree.insert([UNIT, UNIT])
    for status, moved, last in [
        ("invalid_box", ids, cube(1, 0)),
        ("out_of_range", ids, cube(0, 1e300)),
        ("duplicate_id", [ids[0], ids[0]], UNIT),
        ("stale_id", [ids[0], 0], UNIT),
        ("invalid_argument", ids[:1], UNIT),
        ("invalid_argument", ids.astype(float), UNIT),
    ]:
        with pytest.raises(boxbone.ArgumentError) as caught:
            tree.move(moved, [cube(5, 6), last])
        assert caught.value.status == status
        assert tree.bodies().boxes.tolist() == [UNIT, UNIT]


def test_a_batch_past_the_limit_on_bodies_is_refused():
    tree = boxbone.Tree()
    with pytest.raises(boxbone.Error) as caught:
        tree.insert(np.zeros((boxbone.MAX_BODIES + 1, 6), np.float32))
    assert caught.value.status == "limit_exceeded"
    assert len(tree) == 0


def test_cut_off_bytes_are_a_format_error(target):
    for data in (b"", target.to_bytes()[:-1]):
        with pytest.raises(boxbone.FormatError):
            type(target).from_bytes(data)


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a.astype(np.float64),
        lambda a: a.astype(">f4"),
        lambda a: a.astype(np.int16),
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.frombuffer(b"x" + a.tobytes(), np.float32, offset=1).reshape(a.shape),
    ],
)
def test_other_dtypes_strides_and_alignments_are_converted(rng, convert):
    boxes, tree = random_boxes(rng, 9).round(), boxbone.Tree()
    assert (tree.bodies(tree.insert(convert(boxes))).boxes == boxes).all()
