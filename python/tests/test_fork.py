"""A child process, forked while other threads are inside calls."""

import contextlib
import os
import signal
import threading
import time
import traceback

import numpy as np
import pytest
from support import PARENTS, UNIT, arm, cube, random_boxes

import boxbone
from boxbone import _fork

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*is multi-threaded:DeprecationWarning"),
]

# Only a deadlock waits this long.
PATIENCE = 30


def in_child(check):
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(PATIENCE)
            check()
            os._exit(0)
        except BaseException:
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0


@contextlib.contextmanager
def another_thread_inside(call):
    """Runs `call(pause)` on a thread, which stays in `pause` until the block ends."""
    arrived, leave = threading.Event(), threading.Event()

    def pause(*_):
        arrived.set()
        leave.wait()

    thread = threading.Thread(target=call, args=[pause], daemon=True)
    thread.start()
    assert arrived.wait(PATIENCE)
    try:
        yield
    finally:
        leave.set()
        thread.join(PATIENCE)


def holding(turn):
    def call(pause):
        with turn():
            pause()

    return call


def wait_for_turns(handle, count):
    deadline = time.monotonic() + PATIENCE
    while sum(turn.is_open() for turn in handle.queue.turns) < count:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_child_edits_a_tree_that_was_being_searched(tree):
    ids = tree.insert([UNIT] * 2)
    began, _ = tree.update_pairs()

    def check():
        tree.touch(ids)
        assert np.array_equal(tree.pair_events()[0], began)
        tree.remove(ids[0])
        assert tree.query(UNIT).tolist() == [ids[1]]
        assert np.array_equal(tree.update_pairs()[1], began)
        tree.close()

    with another_thread_inside(lambda pause: tree.query_each(UNIT, pause)):
        in_child(check)
        in_child(tree.close)
        in_child(lambda: in_child(check))
    check()


def test_a_child_does_not_wait_for_an_edit_that_had_not_started(tree):
    tree.insert(UNIT)
    editor = threading.Thread(target=tree.clear)

    def check():
        tree.insert(UNIT)
        assert len(tree) == 2

    with another_thread_inside(lambda pause: tree.query_each(UNIT, pause)):
        editor.start()
        wait_for_turns(tree._handle, 2)
        in_child(check)
    editor.join(PATIENCE)
    assert len(tree) == 0


def test_a_child_gets_whole_edits_and_the_parent_goes_on(tree, rng):
    boxes, done, rounds = random_boxes(rng, 2000), threading.Event(), []

    def edit():
        while not done.is_set():
            tree.remove(tree.insert(boxes))
            rounds.append(1)

    def check():
        assert len(tree) in (0, 2000, 4000)
        tree.validate()
        new = tree.insert(cube(-9, -8))
        assert np.array_equal(tree.query(cube(-9, -8)), new)

    editors = [threading.Thread(target=edit, daemon=True) for _ in range(2)]
    for editor in editors:
        editor.start()
    try:
        while len(rounds) < 30 and all(editor.is_alive() for editor in editors):
            in_child(check)
    finally:
        done.set()
    for editor in editors:
        editor.join(PATIENCE)
    assert len(rounds) >= 30 and len(tree) == 0


def test_a_finished_edit_is_not_taken_for_a_running_one(tree):
    editor = threading.Thread(target=tree.insert, args=[UNIT])
    editor.start()
    editor.join(PATIENCE)
    [edit] = tree._handle.queue.turns
    # This keeps the fork from taking a turn, which would clear the finished one from the queue.
    tree._handle.editable = False

    def check():
        assert len(tree) == 1

    # Whoever waited for an edit holds its lock for a moment after it has ended.
    with another_thread_inside(holding(lambda: edit.lock)):
        in_child(check)


def test_many_children_of_a_tree_that_threads_fight_over_are_all_sound():
    tree, done = boxbone.Tree(), threading.Event()
    ids = tree.insert([UNIT] * 50)

    def edit():
        while not done.is_set():
            tree.touch(ids)

    editors = [threading.Thread(target=edit, daemon=True) for _ in range(4)]
    for editor in editors:
        editor.start()
    try:
        for _ in range(300):
            in_child(tree.validate)
    finally:
        done.set()
    for editor in editors:
        editor.join(PATIENCE)


def test_a_tree_whose_edit_the_fork_missed_is_closed_in_the_child(tree):
    # As if the tree had been made after the fork had listed the trees to wait for.
    tree._handle.editable = False

    def check():
        with pytest.raises(boxbone.ClosedError, match="changing it when this process forked"):
            len(tree)
        tree.close()

    with another_thread_inside(holding(tree._handle.writing)):
        in_child(check)
    assert len(tree.insert(UNIT)) == 1


def test_a_child_plays_and_closes_a_clip_that_was_in_use():
    clip = boxbone.compress(arm(), PARENTS, 30)
    frames = clip.frames()

    def check():
        assert np.array_equal(clip.frames(), frames)
        clip.close()

    for turn in (clip._handle.reading, lambda: clip._handle.queue.mutex):
        with another_thread_inside(holding(turn)):
            in_child(check)


def test_a_child_compresses_while_its_parent_was_compressing():
    def compress(progress=None):
        assert boxbone.compress(arm(), PARENTS, 30, progress=progress).sample_count == 40

    with another_thread_inside(compress):
        in_child(compress)


def test_a_fork_inside_a_callback_leaves_that_search_running_in_the_child(tree):
    ids, forks = tree.insert(UNIT), []

    def check():
        assert len(tree) == 1
        with pytest.raises(boxbone.BusyError):
            tree.remove(ids)

    tree.query_each(UNIT, lambda *_: forks.append(in_child(check)))
    tree.remove(ids)
    assert len(forks) == 1


def test_a_freed_object_is_no_longer_watched():
    before = _fork._handles.copy()
    boxbone.Tree()
    assert _fork._handles <= before
