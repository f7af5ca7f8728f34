import copy
import pickle

import numpy as np
import pytest
from support import UNIT, cube, overlaps, random_boxes, unordered

import boxbone


def test_queries_match_brute_force(tree, rng):
    boxes, queries = random_boxes(rng, 500), random_boxes(rng, 50)
    ids = tree.insert(boxes, user_data=np.arange(500))
    assert (ids.dtype, ids.shape, len(tree)) == (np.uint64, (500,), 500)
    found, offsets = tree.query_batch(queries, user_data=True)
    for i, touching in enumerate(overlaps(queries, boxes)):
        assert sorted(tree.query(queries[i])) == sorted(ids[touching])
        assert sorted(found[offsets[i] : offsets[i + 1]]) == list(np.flatnonzero(touching))


@pytest.mark.parametrize(
    ("method", "arguments", "expected"),
    [
        ("query", [cube(1, 2)], [0, 1]),
        ("query_point", [[2.5, 2.5, 2.5]], [1]),
        ("query_sphere", [[6, 6, 5], 1.5], [2]),
        ("query_sphere", [[6, 6, 5], 1.3], []),
        ("query_frustum", [[[1, 0, 0, -1.5]]], [1, 2]),
    ],
)
def test_each_region_has_an_array_form_and_a_callback_form(tree, method, arguments, expected):
    ids = tree.insert([UNIT, cube(2, 3), cube(4, 5)], user_data=[0, 1, 2])
    assert sorted(getattr(tree, method)(*arguments, user_data=True)) == expected
    seen = []
    getattr(tree, f"{method}_each")(*arguments, lambda *hit: seen.append(hit))
    assert sorted(seen) == sorted((ids[i], i) for i in expected)


def test_results_outgrow_the_first_buffer(tree):
    ids = set(tree.insert([UNIT] * 400).tolist())
    assert set(tree.query(UNIT).tolist()) == ids
    assert tree.query_batch([UNIT] * 3)[1].tolist() == [0, 400, 800, 1200]
    assert len(tree.raycast_all([-1, 0.5, 0.5], [1, 0, 0]).ids) == 400
    assert len(tree.pairs()) == len(tree.update_pairs()[0]) == 400 * 399 // 2


def test_empty_batches_and_trees_give_empty_arrays(tree):
    tree.move([], [])
    tree.remove([])
    assert tree.insert([]).shape == tree.query(UNIT).shape == tree.nearest([0, 0, 0]).ids.shape
    assert tree.pairs().shape == tree.update_pairs()[0].shape == (0, 2)
    assert tree.query_batch([])[1].tolist() == [0]
    assert tree.raycast_batch([], [1, 0, 0]).offsets.tolist() == [0]
    assert tree.bodies().boxes.shape == (0, 6)


@pytest.mark.parametrize(
    ("kind", "start", "t"), [("raycast", [-1, 0, 0.5], 1), ("sweep", [-2, 0, 0, -0.5, 1, 1], 0.5)]
)
def test_casts_find_bodies_in_order(tree, kind, start, t):
    one, every, many, each = (getattr(tree, kind + s) for s in ("", "_all", "_batch", "_each"))
    far, near = tree.insert([[4, 0, 0, 5, 1, 1], UNIT], user_data=[8, 9])
    along = [1, -0.0, 0]
    assert one(start, along) == boxbone.Hit(near, t, 9)
    assert one(start, along, mode="any").id in (near, far)
    assert one(start, along, 0.25) is None
    assert every(start, along).t.tolist() == [t, t + 4]
    hits = many(start, [along, [-1, 0, 0], along], [9, 9, 2], mode="all")
    assert (hits.offsets.tolist(), hits.user_data.tolist()) == ([0, 2, 2, 3], [9, 8, 9])
    assert many([start] * 2, along).ids.tolist() == [near, near]
    for answer, count in [(None, 2), (True, 2), (9.0, 2), (False, 1), (0.25, 1)]:
        seen = []
        each(start, along, lambda hit, seen=seen, answer=answer: seen.append(hit) or answer)
        assert len(seen) == count


def test_nearest_sorts_by_distance(tree):
    ids = tree.insert([cube(4, 5), UNIT, [2, 0, 0, 3, 1, 1]])
    found = tree.nearest([-1, 0, 0], k=10**12, max_distance=4)
    assert (found.ids.tolist(), found.distances.tolist()) == (ids[1:].tolist(), [1, 3])


def test_pairs_match_brute_force(tree, rng):
    boxes, others = random_boxes(rng, 300), random_boxes(rng, 100)
    ids = tree.insert(boxes, user_data=range(300), rebuild=True)
    expected = np.argwhere(np.triu(overlaps(boxes, boxes), 1))
    assert unordered(tree.pairs()) == unordered(ids[expected])
    shares = [tree.pairs(part=part, part_count=3, user_data=True) for part in range(3)]
    assert unordered(np.vstack(shares)) == expected.tolist()
    other = boxbone.Tree()
    other.insert(others, user_data=range(100))
    across = np.argwhere(overlaps(boxes, others)).tolist()
    assert sorted(tree.pairs(other, user_data=True).tolist()) == across
    within, between = [], []
    tree.pairs_each(lambda pair, _: within.append(pair))
    tree.pairs_each(lambda _, data: between.append(list(data)), other)
    assert (unordered(within), sorted(between)) == (unordered(ids[expected]), across)


def test_edits_begin_and_end_pairs(tree):
    ids = tree.insert([cube(100, 101), UNIT])
    pair = unordered([ids])
    for edit, expected in [
        (lambda: tree.move(ids[0], UNIT), [pair, []]),
        (lambda: tree.set_filters(ids[0], boxbone.Filter(mask=2)), [[], pair]),
        (lambda: tree.set_filters(ids, boxbone.Filter()), [pair, []]),
        (lambda: tree.set_static(ids), [[], pair]),
        (lambda: tree.set_static(ids, [True, False]), [pair, []]),
        (lambda: tree.remove(ids[0]), [[], pair]),
    ]:
        edit()
        assert list(map(unordered, tree.update_pairs())) == expected
        assert list(map(unordered, tree.pair_events())) == expected
    assert [item in tree for item in (*ids, -1, "a")] == [False, True, False, False]


def test_moved_marks_select_pairs(tree):
    ids = tree.insert([UNIT, UNIT])
    tree.clear_moved()
    assert len(tree.pairs(moved=True)) == 0
    tree.touch(ids[1])
    assert (len(tree.pairs(moved=True)), tree.bodies(ids).moved.tolist()) == (1, [False, True])


def test_bodies_keep_all_64_bits(tree):
    data, filters = [2**64 - 1, 1], [[2**63 + 1, 3], [0, 5]]
    ids = tree.insert([UNIT, cube(2, 3)], user_data=data, filters=filters, static=[0, 1])
    bodies = tree.bodies(ids)
    assert (bodies.user_data.tolist(), bodies.filters.tolist()) == (data, filters)
    assert (bodies.boxes.tolist(), bodies.static.tolist()) == ([UNIT, cube(2, 3)], [False, True])
    assert tree.query(cube(0, 9), filter=boxbone.Filter(mask=2**63)).tolist() == [ids[0]]
    tree.set_user_data(ids, [np.uint64(2**60 + 1), 4])
    assert sorted(tree.bodies().user_data.tolist()) == [4, 2**60 + 1]


def test_margin_displacement_and_shift_change_the_stored_box():
    tree = boxbone.Tree(0.5, "binary_height", "scalar")
    ids = tree.insert(UNIT)
    tree.shift_origin([1, 1, 1])
    assert tree.bounds() == pytest.approx(cube(-1.5, 0.5), abs=1e-5)
    tree.move(ids, cube(10, 11), [3, 0, 0])
    assert tree.bounds()[3] >= 14
    stats = tree.stats()
    assert (stats.margin, stats.layout, stats.simd) == (0.5, "binary_height", "scalar")


def test_walk_stats_and_visits_describe_the_tree(tree):
    tree.reserve(100)
    tree.insert([UNIT, cube(1, 2)])
    tree.optimize()
    tree.validate()
    nodes, seen, visits = tree.walk(), [], boxbone.Visits()
    assert (nodes.depths.tolist(), nodes.child_counts.tolist()) == ([0, 1, 1], [2, 0, 0])
    tree.walk_each(lambda node: seen.append(node) or False)
    assert seen == [boxbone.Node(0, tuple(cube(0, 2)), 0, 0, 2)]
    assert (tree.stats().height, tree.stats().internal_area) == (1, 24)
    tree.query(UNIT, visits=visits)
    tree.query_each(UNIT, lambda *_: None, visits=visits)
    assert visits.leaves == 4
    tree.clear()
    assert len(tree) == 0


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        lambda tree: pickle.loads(pickle.dumps(tree)),
        lambda tree: boxbone.Tree.from_bytes(bytearray(tree.to_bytes())),
    ],
)
def test_copies_keep_ids_and_kept_pairs(tree, duplicate):
    ids = tree.insert([UNIT, UNIT])
    tree.update_pairs()
    twin = duplicate(tree)
    twin.remove(ids[0])
    assert (unordered(twin.update_pairs()[1]), len(tree)) == (unordered([ids]), 2)
    twin.restore(tree.to_bytes())
    assert sorted(twin.query(UNIT)) == sorted(ids)
