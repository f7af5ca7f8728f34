import pytest
from support import PARENTS, arm, object_points, ramp

import boxbone


def test_blend_leaves_its_inputs_alone():
    poses = ramp()
    assert boxbone.blend(poses, poses[2], 0.25)[:, 0, 4].tolist() == [0.5, 1.25, 2]
    assert (poses == ramp()).all()


@pytest.mark.parametrize(
    ("mode", "x", "scale"),
    [("relative", 3, 6), ("multiplied_scale", 2, 6), ("one_plus_scale", 2, 8)],
)
def test_additive_modes(mode, x, scale):
    base, layer, result = ([0, 0, 0, 1, t, 0, 0, s, s, s] for t, s in [(1, 2), (1, 3), (x, scale)])
    assert boxbone.apply_additive(base, layer, mode).tolist() == result
    assert boxbone.make_additive(result, base, mode).tolist() == layer


def test_object_space_matches_numpy():
    expected = object_points(arm(), PARENTS, [[1, 2, 3], [0, 0, 0]])
    moved = boxbone.to_object_matrices(arm(), PARENTS) @ [1, 2, 3, 1]
    assert moved[..., :3] == pytest.approx(expected[:, :, 0], abs=1e-5)
    assert (moved[..., 3] == 1).all()
    origins = boxbone.to_object_transforms(arm(), PARENTS)[..., 4:7]
    assert origins == pytest.approx(expected[:, :, 1], abs=1e-5)
