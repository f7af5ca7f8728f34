"""Callbacks, threads and signals."""

import gc
import signal
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_void_p
from types import SimpleNamespace

import pytest
from support import PARENTS, UNIT, arm, finalised_in_a_cycle, random_boxes

import boxbone
from boxbone._handle import Handle

# Only a deadlock waits this long.
PATIENCE = 60

WITH_CALLBACK = [
    lambda tree, callback: tree.query_each(UNIT, callback),
    lambda tree, callback: tree.raycast_each([-1, 0.5, 0.5], [1, 0, 0], callback),
    lambda tree, callback: tree.pairs_each(callback),
    lambda tree, callback: tree.walk_each(callback),
    lambda _, callback: boxbone.compress(arm(), PARENTS, 30, progress=callback),
]


@pytest.mark.parametrize("call", WITH_CALLBACK)
@pytest.mark.parametrize("kind", [KeyError, KeyboardInterrupt, StopIteration, GeneratorExit])
def test_an_exception_ends_the_call_and_is_raised_after_it(call, kind):
    tree, error, calls = boxbone.Tree(), kind(), []
    ids = tree.insert([UNIT] * 4)

    def fail(*_):
        calls.append(1)
        raise error

    with pytest.raises(kind) as caught:
        call(tree, fail)
    assert (caught.value, calls) == (error, [1])
    tree.remove(ids)


@pytest.fixture
def interrupt_after():
    """Raises KeyboardInterrupt after some seconds, as Ctrl-C would."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs interval timers")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    # Other libraries' finalisers would swallow an interrupt that lands in them.
    gc.disable()
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    gc.enable()
    signal.signal(signal.SIGALRM, previous)


def test_a_signal_during_c_code_is_not_swallowed(interrupt_after):
    poses = arm(20_000)
    with pytest.raises(KeyboardInterrupt):
        interrupt_after(0.02)
        for _ in range(100):
            boxbone.compress(poses, PARENTS, 30)


def test_an_interrupt_at_any_moment_leaves_the_tree_usable(interrupt_after):
    tree = boxbone.Tree()
    ids = tree.insert(UNIT)
    for microseconds in range(1, 2000):
        with pytest.raises(KeyboardInterrupt):
            interrupt_after((microseconds % 200 + 1) * 1e-6)
            for _ in range(10**6):
                tree.touch(ids)
                len(tree)
                tree.copy()
        tree.move(ids, UNIT)


def test_an_interrupt_at_any_moment_leaves_no_clip_in_use(interrupt_after):
    skeleton, stored = boxbone.Skeleton(PARENTS), boxbone.compress(arm(), PARENTS, 30).to_bytes()
    # The traceback keeps every frame alive, as it does at an interactive prompt.
    for microseconds in range(1, 2000):
        clip = boxbone.Clip.from_bytes(stored)
        with pytest.raises(KeyboardInterrupt) as _kept:
            interrupt_after((microseconds % 200 + 1) * 1e-6)
            for _ in range(10**6):
                skeleton.evaluate([boxbone.Layer(clip, 0.5)], "local")
        clip.close()


def test_a_dropped_object_is_freed_at_once_and_without_python_code():
    tree, calls = boxbone.Tree(), []
    tree.insert(UNIT)
    tree.query_each(UNIT, lambda *_: None)
    handle = weakref.ref(tree._handle)
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
    del tree
    sys.setprofile(None)
    assert (handle(), calls) == (None, [])


@pytest.mark.parametrize("closed_first", [False, True])
def test_a_handle_is_destroyed_exactly_once(closed_first):
    destroyed = []
    handle = Handle(c_void_p(8), SimpleNamespace(__wrapped__=destroyed.append), "thing")
    if closed_first:
        handle.close()
        handle.close()
    del handle
    assert destroyed == [8]


def test_a_finaliser_in_a_cycle_finds_its_tree_closed_and_not_freed_under_it():
    with pytest.raises(boxbone.ClosedError):
        len(finalised_in_a_cycle(boxbone.Tree))


def test_a_callback_may_search_but_not_change_or_close(tree):
    ids, other, nested = tree.insert([UNIT]), boxbone.Tree(), []
    other.insert(UNIT)
    for change in (lambda *_: tree.remove(ids), lambda *_: tree.close()):
        with pytest.raises(boxbone.BusyError):
            tree.query_each(UNIT, change)
        with pytest.raises(boxbone.BusyError):
            other.pairs_each(change, tree)
    tree.query_each(UNIT, lambda *_: tree.query_each(UNIT, lambda id, _: nested.append(id)))
    assert nested == ids.tolist()


def test_close_from_another_thread_waits_for_the_call(tree):
    tree.insert([UNIT] * 5)
    closer, sizes = threading.Thread(target=tree.close), []

    def visit(*_):
        if not sizes:
            closer.start()
            deadline = time.monotonic() + PATIENCE
            while len(tree._handle.queue.turns) < 2 and time.monotonic() < deadline:
                time.sleep(0.001)
        sizes.append(len(tree))

    tree.query_each(UNIT, visit)
    closer.join(PATIENCE)
    assert (sizes, tree.closed) == ([5] * 5, True)


def test_searches_run_at_the_same_time(tree):
    tree.insert(UNIT)
    both, arrivals = threading.Barrier(2, timeout=PATIENCE), []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(tree.query_each, [UNIT] * 2, [lambda *_: arrivals.append(both.wait())] * 2))
    assert sorted(arrivals) == [0, 1]


@pytest.mark.parametrize("kind", ["tree", "clip"])
def test_closing_under_busy_threads_only_raises(kind, rng):
    boxes = random_boxes(rng, 2000)
    target = boxbone.Tree() if kind == "tree" else boxbone.compress(arm(2000), PARENTS, 30)
    started = threading.Barrier(4, timeout=PATIENCE)

    def work():
        started.wait()
        while True:
            if kind == "tree":
                target.remove(target.insert(boxes))
                target.query_batch(boxes)
            else:
                target.frames()

    with ThreadPoolExecutor(3) as pool:
        workers = [pool.submit(work) for _ in range(3)]
        started.wait()
        for _ in range(20):
            target.to_bytes()
        target.close()
    assert [type(worker.exception()) for worker in workers] == [boxbone.ClosedError] * 3


def test_threads_edit_and_pair_two_trees_in_opposite_orders():
    trees = [boxbone.Tree(), boxbone.Tree()]
    for tree in trees:
        tree.insert(UNIT)

    def work(index):
        first, second = trees[index % 2], trees[1 - index % 2]
        for _ in range(200):
            ids = first.insert([UNIT] * 10)
            assert set(ids) <= set(first.pairs(second)[:, 0])
            first.remove(ids)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert [len(tree) for tree in trees] == [1, 1]
