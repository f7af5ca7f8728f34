"""Skeletons, layers and root motion."""

import pickle

import numpy as np
import pytest
from support import PARENTS, arm, object_points, still

import boxbone
from boxbone import Layer, RootMotion, Skeleton


@pytest.fixture
def clip():
    return boxbone.compress(arm(), PARENTS, 30, scalars=np.arange(40.0)[:, None])


def walk(**options):
    """Four samples a second apart, with the root going 2 a second along x."""
    poses = still(4, 3)
    poses[:, 0, 4] = [0, 2, 4, 6]
    return boxbone.compress(poses, PARENTS, 1, **options)


def test_layers_give_what_the_pose_functions_do(clip):
    extra = arm()[9]
    layers = [
        Layer(clip, 0.2),
        Layer(clip, 0.5, 0.5, [0, 1, 0], "override"),
        Layer(extra, weight=0.5, mode="additive", additive="multiplied_scale"),
        Layer(clip, 1.0, 3),
    ]
    expected = boxbone.blend(clip.sample(0.2), clip.sample(1.0), 0.75)
    expected[1] = boxbone.blend(expected[1], clip.sample(0.5)[1], 0.5)
    half = boxbone.blend(boxbone.IDENTITY, extra, 0.5)
    expected = boxbone.apply_additive(expected, half, "multiplied_scale")
    binds, world = np.tile(np.eye(4), (2, 1, 1)), np.diag([2.0, 3, 4, 1])
    binds[:, :3, 3] = [[1, 2, 3], [4, 5, 6]]
    skeleton = Skeleton(PARENTS, inverse_binds=binds, skin_joints=[2, 0])

    names = ("local", "object", "object_transforms", "skinning", "scalars")
    local, matrices, apart, skinning, scalars = skeleton.evaluate(layers, names, world=world)
    origins = object_points(expected, PARENTS, [[0, 0, 0]])[:, 0]
    np.testing.assert_allclose(local, expected, atol=1e-6)
    np.testing.assert_allclose(matrices[:, :3, 3], origins, atol=1e-5)
    np.testing.assert_allclose(apart[:, 4:7], origins, atol=1e-5)
    np.testing.assert_allclose(skinning, world @ matrices[[2, 0]] @ binds, atol=1e-4)
    np.testing.assert_allclose(scalars, [19.5], atol=1e-2)
    for level in boxbone.simd_levels():
        assert np.array_equal(Skeleton(PARENTS, simd=level).evaluate(layers, "object"), matrices)


def test_a_batch_a_subset_and_a_pickle_agree_with_single_calls(clip):
    skeleton = Skeleton(PARENTS, arm()[5], joint_names=["a", "b", "c"])
    stacks = [[Layer(clip, 0.3)], [], [Layer(clip, 0.1), Layer(clip, 0.9)]]
    batch = skeleton.evaluate_batch(stacks, "skinning")
    assert np.array_equal(batch, [skeleton.evaluate(stack, "skinning") for stack in stacks])
    np.testing.assert_allclose(batch[1], np.tile(np.eye(4), (3, 1, 1)), atol=1e-6)
    assert skeleton.evaluate_batch([]).shape == (0, 3, 10)

    subset = pickle.loads(pickle.dumps(skeleton.subset([1])))
    assert (subset.joint_names, subset.evaluated_joints.tolist()) == (["a", "b", "c"], [0, 1])
    skinning = subset.evaluate(stacks[2], "skinning")
    assert np.array_equal(skinning[:2], batch[2, :2])
    np.testing.assert_allclose(skinning[2], batch[2, 1], atol=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"store_parents": True},
        {"rest_pose": arm()[0]},
        {"looping": "wrap"},
    ],
)
def test_an_unpacked_clip_plays_as_the_stored_one_and_stays_unpacked_in_a_pickle(options):
    stored = boxbone.compress(arm(), PARENTS, 30, scalars=np.arange(40.0)[:, None], **options)
    skeleton = Skeleton(PARENTS)
    unpacked = skeleton.unpack(stored)
    assert stored.info.unpacked_bytes == 0 < unpacked.info.unpacked_bytes
    assert unpacked.to_bytes() == stored.to_bytes()
    assert np.array_equal(unpacked.sample(7 / 30), stored.sample(7 / 30))
    crowd = [[Layer(unpacked, 0.11 * index)] for index in range(9)]
    skinning = skeleton.evaluate_batch(crowd, "skinning")
    alone = [skeleton.evaluate([Layer(stored, 0.11 * index)], "skinning") for index in range(9)]
    np.testing.assert_allclose(skinning, alone, atol=1e-5)

    stored.close()
    copy = pickle.loads(pickle.dumps(unpacked))
    assert copy.info == unpacked.info
    assert np.array_equal(copy.sample(0.11), unpacked.sample(0.11))


def test_unpacking_refuses_what_is_not_a_clip_of_the_skeleton(clip):
    with pytest.raises(boxbone.ArgumentError, match="must be a Clip"):
        Skeleton(PARENTS).unpack(clip.to_bytes())
    with pytest.raises(boxbone.ArgumentError, match="joints"):
        Skeleton([-1, 0]).unpack(clip)


def test_root_motion_loops_and_a_layer_plays_in_place():
    skeleton = Skeleton(PARENTS)
    for clip, repeat in [(walk(looping="wrap"), False), (walk(), True)]:
        motion = pickle.loads(pickle.dumps(RootMotion(skeleton, clip, repeat=repeat)))
        assert motion.between(0.5, 40.5)[4] == pytest.approx(80, abs=0.02)
        layer = Layer(clip, 3.5, root_motion=motion, previous_time=2.5)
        assert RootMotion.of_layers([layer, Layer(still(1, 3)[0])])[4] == pytest.approx(1, abs=1e-3)
        np.testing.assert_allclose(skeleton.evaluate([layer]), still(1, 3)[0], atol=1e-3)
    assert RootMotion(skeleton, walk(), along="yz", turning=None).between(0, 2)[4] == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"weight": np.nan}, "layer 1: the weight is NaN"),
        ({"weight": -1}, "layer 1: the weight is negative"),
        ({"mask": [1, 1]}, "one weight for each joint"),
        ({"mask": []}, "one weight for each joint"),
        ({"mode": "additive"}, "needs an additive clip"),
        ({"mode": "sum"}, "mode must be one of"),
        ({"clip": still(1, 2)[0]}, "one transform for each joint"),
        ({"clip": "walk"}, "pose"),
        ({"root_motion": True}, "must be a RootMotion"),
    ],
)
def test_a_bad_layer_is_named(clip, fields, message):
    with pytest.raises(boxbone.ArgumentError, match=message):
        Skeleton(PARENTS).evaluate([Layer(clip, 0), Layer(**{"clip": clip, **fields})])
    clip.close()


def test_other_bad_arguments_are_refused(clip):
    skeleton, additive = Skeleton(PARENTS), walk(additive="relative", additive_base=still(1, 3))
    for call in [
        lambda: Skeleton([1, 0]),
        lambda: Skeleton(PARENTS, still(1, 2)[0]),
        lambda: Skeleton(PARENTS, inverse_binds=np.ones((3, 4, 4))),
        lambda: Skeleton(PARENTS, joint_names="abc"),
        lambda: Skeleton([-1]).evaluate([Layer(clip, 0)]),
        lambda: skeleton.evaluate([Layer(additive, 0)]),
        lambda: skeleton.evaluate(Layer(clip, 0)),
        lambda: skeleton.evaluate([], "world"),
        lambda: skeleton.subset([3]),
        lambda: RootMotion(skeleton, clip, along="w"),
    ]:
        with pytest.raises(boxbone.ArgumentError):
            call()
    clip.close()
    with pytest.raises(boxbone.ClosedError):
        skeleton.evaluate([Layer(clip, 0)])
    skeleton.close()
