import math
import pickle

import numpy as np
import pytest
from support import PARENTS, UNIT, arm, object_points

import boxbone


@pytest.mark.parametrize("additive", [False, True])
def test_a_box_holds_every_sphere_closely_after_pickling(additive):
    base, radii = arm()[9], np.array([[0.3], [0.1], [0.05]])
    extra = {"additive_base": base} if additive else {}
    if additive:
        clip = boxbone.compress(
            boxbone.make_additive(arm(), base), PARENTS, 30, additive="relative", **extra
        )
    else:
        clip = boxbone.compress(arm(), PARENTS, 30, rest_pose=base)
    with clip:
        bounds = boxbone.ClipBounds(clip, PARENTS, radii[:, 0], **extra)
        poses = [clip.sample(t) for t in np.linspace(0.4, 0.65, 100)]
    poses = boxbone.apply_additive(base, poses) if additive else poses
    centres = object_points(poses, PARENTS, [[0, 0, 0]])[:, :, 0]
    low, high = (centres - radii).min(axis=(0, 1)), (centres + radii).max(axis=(0, 1))
    for box in (bounds.over(0.4, 0.65), pickle.loads(pickle.dumps(bounds)).over(0.4, 0.65)):
        slack = np.concatenate([low - box[:3], box[3:] - high])
        assert ((slack >= 0) & (slack < 0.25)).all()


def test_bad_spans_radii_and_parents_are_refused():
    clip = boxbone.compress(arm(), PARENTS, 30)
    for arguments in [(clip, PARENTS, -1), (clip, [-1, 0], 1), (clip, [1, 0, 1], 1), (0, [], 1)]:
        with pytest.raises(boxbone.ArgumentError):
            boxbone.ClipBounds(*arguments)
    with boxbone.ClipBounds(clip, PARENTS, 0.05) as bounds:
        for span in [(1, 0), (math.nan, 1)]:
            with pytest.raises(boxbone.ArgumentError):
                bounds.over(*span)
    with pytest.raises(boxbone.ClosedError):
        bounds.over(0, 1)


def test_a_box_moves_by_a_transform_or_a_matrix():
    matrix = np.array([[0, -1, 0, 10], [2, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    for world in ([0, 0, 0.5**0.5, 0.5**0.5, 10, 0, 0, 2, 1, 1], matrix):
        assert boxbone.transform_box(UNIT, world) == pytest.approx([9, 0, 0, 10, 2, 1], abs=1e-4)
    with pytest.raises(boxbone.ArgumentError, match="last row"):
        boxbone.transform_box(UNIT, matrix.T)
