"""Groups, margins, rollback, and the reasons for a refusal."""

import math
import threading

import numpy as np
import pytest
from support import UNIT, cube, overlaps, random_boxes, unordered

import boxbone


@pytest.mark.parametrize("rebuild", [False, True])
def test_the_bodies_of_a_group_never_pair(tree, rng, rebuild):
    boxes, groups = random_boxes(rng, 300), rng.integers(0, 3, 300).astype(np.uint64) << 40
    ids = tree.insert(boxes, groups=groups, rebuild=rebuild)
    touching = np.triu(overlaps(boxes, boxes), 1)
    together = (groups[:, None] == groups) & (groups != 0)
    assert tree.groups(ids).tolist() == groups.tolist()
    assert unordered(tree.update_pairs()[0]) == unordered(ids[np.argwhere(touching & ~together)])
    tree.set_groups(ids, 0)
    assert unordered(tree.update_pairs()[0]) == unordered(ids[np.argwhere(touching & together)])


@pytest.mark.parametrize("visits", [None, boxbone.Visits()])
def test_a_cast_or_a_nearest_search_leaves_out_a_group(tree, visits):
    shooter, target, wall = tree.insert([UNIT, cube(3, 4), cube(6, 7)], groups=[2**63, 5, 0])
    inside, along = [0.5] * 3, [1, 1, 1]
    for group in 2**63, np.uint64(2**63):
        options = {"skip_group": group, "visits": visits}
        assert tree.raycast(inside, along, **options) == boxbone.Hit(target, 2.5, 0)
        assert tree.sweep(UNIT, along, filter=(1, 1), **options).id == target
        assert tree.sweep(UNIT, along, filter=(1, 2), **options) is None
        assert tree.raycast_all(inside, along, **options).ids.tolist() == [target, wall]
        assert tree.sweep_all(UNIT, along, **options).t.tolist() == [2, 5]
        assert tree.nearest(inside, 5, **options).ids.tolist() == [target, wall]
    assert tree.raycast(inside, along, visits=visits).id == shooter

    groups = [2**63, 5, 0] * 4
    hits = tree.raycast_batch(inside, [along] * 12, skip_group=groups)
    assert hits.ids.tolist() == [target, shooter, shooter] * 4
    assert tree.sweep_batch(UNIT, [along] * 2, skip_group=2**63).ids.tolist() == [target] * 2
    near = tree.nearest_batch([inside, [3, 3, 3]], 2, 4, skip_group=[0, 5])
    assert (near.ids.tolist(), near.offsets.tolist()) == ([shooter, shooter], [0, 1, 2])
    for bad in -1, 2**64, 0.0, 1.5, "5", [1, 2]:
        with pytest.raises(boxbone.ArgumentError, match="skip_group"):
            tree.raycast(inside, along, skip_group=bad, visits=visits)


def test_margins_apply_to_one_call_and_moves_say_what_they_replaced(tree):
    ids = tree.insert([UNIT, UNIT], margins=[1, 0.25])
    replaced = tree.move(ids, [cube(0.5, 1.5)] * 2, margins=[1, 0.25], return_replaced=True)
    assert replaced.tolist() == [False, True]
    assert tree.bodies(ids).boxes.tolist() == [cube(-1, 2), cube(0.25, 1.75)]
    assert tree.move(ids, [UNIT] * 2) is None
    assert tree.bodies(ids).boxes.tolist() == [UNIT] * 2


def test_indices_stay_dense(tree):
    tree.remove(tree.insert([UNIT] * 5))
    ids = tree.insert([UNIT] * 5)
    assert sorted(boxbone.id_index(ids)) == [0, 1, 2, 3, 4]
    assert list(range(5))[boxbone.id_index(int(ids[3]))] == boxbone.id_index(ids)[3]
    with pytest.raises(boxbone.ArgumentError):
        boxbone.id_index([1.5])


def test_a_copy_rolls_back(tree):
    ids, earlier = tree.insert([UNIT, UNIT], groups=[1, 2]), boxbone.Tree(margin=3)
    tree.update_pairs()
    before = tree.to_bytes()
    earlier.copy_from(tree)
    tree.remove(ids)
    tree.copy_from(earlier)
    tree.copy_from(tree)
    assert tree.to_bytes() == before
    earlier.close()
    with pytest.raises(boxbone.ClosedError):
        tree.copy_from(earlier)
    with pytest.raises(boxbone.BusyError):
        tree.query_each(UNIT, lambda *_: tree.copy_from(boxbone.Tree()))


def run_at_once(*works):
    threads = [threading.Thread(target=work, daemon=True) for work in works]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
        assert not thread.is_alive()


def test_opposite_copies_do_not_deadlock(rng):
    first, second = boxbone.Tree(), boxbone.Tree()
    first.insert(random_boxes(rng, 2000))
    second.insert(random_boxes(rng, 3000))
    run_at_once(
        lambda: [first.copy_from(second) for _ in range(1000)],
        lambda: [second.copy_from(first) for _ in range(1000)],
    )
    assert first.to_bytes() == second.to_bytes()


@pytest.mark.parametrize(
    "call",
    [
        lambda tree, _: tree.insert([UNIT, UNIT, cube(1, 0)]),
        lambda tree, _: tree.insert([UNIT, UNIT, cube(0, 1e300)], rebuild=True),
        lambda tree, _: tree.insert([UNIT] * 3, margins=[0, 0, -1]),
        lambda tree, ids: tree.move(ids, [UNIT] * 3, [[0, 0, 0]] * 2 + [[math.nan, 0, 0]]),
        lambda tree, ids: tree.remove(ids[[0, 1, 0]]),
        lambda tree, ids: tree.set_groups([*ids[:2], 0], 1),
        lambda tree, ids: tree.set_user_data([*ids[:2], 0], 1),
        lambda tree, ids: tree.bodies([*ids[:2], 0]),
        lambda tree, ids: tree.groups([*ids[:2], 0]),
        lambda tree, _: tree.query_batch([UNIT, UNIT, cube(1, 0)]),
        lambda tree, _: tree.raycast_batch([0.1, 0, 0], [[1, 0, 0]] * 3, [1, 1, -1]),
    ],
)
def test_a_failed_batch_names_its_row(tree, call):
    ids = tree.insert([UNIT] * 3)
    before = tree.to_bytes()
    with pytest.raises(boxbone.ArgumentError, match=r"^row 2: ") as caught:
        call(tree, ids)
    assert (caught.value.row, tree.to_bytes()) == (2, before)
    with pytest.raises(boxbone.ArgumentError) as caught:
        tree.query(cube(1, 0))
    assert caught.value.row is None


@pytest.mark.parametrize(
    "search",
    [
        lambda tree: tree.raycast([0, 0, 0], [1, 0, 0], -1),
        lambda tree: tree.raycast_all([0, 0, 0], [1, 0, 0], -1),
        lambda tree: tree.sweep(cube(1, 0), [1, 0, 0]),
        lambda tree: tree.sweep_all(cube(1, 0), [1, 0, 0]),
        lambda tree: tree.nearest([0, np.nan, 0]),
    ],
)
def test_a_single_search_names_no_row(tree, search):
    with pytest.raises(boxbone.ArgumentError, match=r"^(?!row)") as caught:
        search(tree)
    assert caught.value.row is None


def test_threads_that_search_at_once_each_get_their_own_row():
    tree, rows = boxbone.Tree(), {1: [], 2: []}

    def search(bad):
        for _ in range(300):
            with pytest.raises(boxbone.ArgumentError) as caught:
                tree.query_batch([UNIT] * bad + [cube(1, 0)])
            rows[bad].append(caught.value.row)

    run_at_once(lambda: search(1), lambda: search(2))
    assert rows == {1: [1] * 300, 2: [2] * 300}


def test_a_refused_snapshot_says_why(tree):
    data = tree.to_bytes()
    for damaged, reason in [
        (b"text" * 20, "not a tree snapshot"),
        (data[:-1], f"should have {len(data)} bytes"),
        (data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
    ]:
        for load in (boxbone.Tree.from_bytes, tree.restore):
            with pytest.raises(boxbone.FormatError, match=reason):
                load(damaged)
