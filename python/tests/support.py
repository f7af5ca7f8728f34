"""Inputs, and plain numpy answers to compare with."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import boxbone

ROOT = Path(__file__).resolve().parents[2]
PARENTS = [-1, 0, 1]


def cube(low, high):
    return [low] * 3 + [high] * 3


UNIT = cube(0, 1)


def random_boxes(rng, count):
    low = rng.uniform(0, 20, (count, 3))
    return np.hstack([low, low + rng.uniform(0.1, 3, (count, 3))]).astype(np.float32)


def overlaps(first, second):
    a, b = first[:, None], second[None]
    return ((a[..., :3] <= b[..., 3:]) & (b[..., :3] <= a[..., 3:])).all(axis=-1)


def unordered(pairs):
    return sorted(sorted(pair) for pair in np.asarray(pairs).tolist())


def still(samples, joints):
    return np.tile(boxbone.IDENTITY, (samples, joints, 1))


def ramp():
    """One joint at x = 0, 1, 2."""
    poses = still(3, 1)
    poses[:, 0, 4] = [0, 1, 2]
    return poses


def arm(samples=40):
    """Three joints; the first two turn about different axes."""
    poses = still(samples, 3)
    half = np.linspace(0, 1.2, samples)
    poses[:, 0, 2], poses[:, 0, 3] = np.sin(half), np.cos(half)
    poses[:, 1, 1], poses[:, 1, 3] = np.sin(half / 2), np.cos(half / 2)
    poses[:, 0, 5] = half
    poses[:, 1:, 4] = 0.5
    return poses


def object_points(poses, parents, points):
    """Where points in each joint's frame are in object space: (..., joints, points, 3)."""
    poses, result = np.asarray(poses, float), []
    for joint in range(len(parents)):
        moved = np.asarray(points, float)
        while joint >= 0:
            axis, w, translation, scale = np.split(poses[..., joint, None, :], [3, 4, 7], axis=-1)
            moved = moved * scale
            moved = moved + 2 * np.cross(axis, np.cross(axis, moved) + w * moved) + translation
            joint = parents[joint]
        result.append(moved)
    return np.stack(result, axis=-3)


def shell_errors(decoded, source, distance=0.03):
    ours, theirs = (object_points(p, PARENTS, np.eye(3) * distance) for p in (decoded, source))
    return np.linalg.norm(ours - theirs, axis=-1).max(axis=-1)


def finalised_in_a_cycle(make):
    """What another object's finaliser finds, if that of `make()` has run first.

    Interpreters finalise a cycle in different orders, so this keeps the object until all have run.
    """
    kept = []

    class Owner:
        def __del__(self):
            kept.append(self.owned)

    owner = Owner()
    owner.owned, owner.itself = make(), owner
    del owner
    gc.collect()
    return kept.pop()


def run_python(*arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python"), **variables}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
