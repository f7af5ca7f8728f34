"""What a game does with a character, with the defaults."""

import pickle

import numpy as np
import pytest
from support import object_points

import boxbone
from boxbone import Layer, RootMotion, Skeleton

TIMES = np.arange(31) / 30


def pose(axis="x", degrees=0, at=(0, 0, 0)):
    half = np.radians(degrees) / 2
    return np.r_[np.eye(3)["xyz".index(axis)] * np.sin(half), np.cos(half), at, 1, 1, 1]


def matrix(transform):
    return boxbone.to_object_matrices([transform], [-1])[0]


def degrees_about(axis, transform):
    half = np.arctan2(transform["xyz".index(axis)], transform[3])
    return (np.degrees(2 * half) + 180) % 360 - 180


@pytest.fixture
def roll():
    """A forward roll along z that tips 5 degrees to one side, with a hand held out."""
    tips = [pose("z", 5 * np.sin(np.pi * t), (0, 0.6, 3 * t)) for t in TIMES]
    hips = boxbone.apply_additive(tips, [pose("x", 360 * t) for t in TIMES])
    return boxbone.compress([[one, pose(at=(0.7, 0.4, 0))] for one in hips], [-1, 0], 30)


@pytest.fixture
def arm():
    rest = [
        pose(at=(0, 1, 0)),
        pose(at=(0.1, 0, 0)),
        pose("y", 20, (0.2, 0, 0)),
        pose(at=(0.4, 0, 0)),
    ]
    return Skeleton([-1, 0, 1, 2], rest, joint_names=["Shoulder", "Twist", "Elbow", "Hand.L"])


def origins(skeleton, local):
    return object_points(local, skeleton.parents, [[0, 0, 0]])[:, 0]


def test_a_roll_keeps_its_heading_and_its_path_gives_back_the_clip_between_samples(roll):
    skeleton = Skeleton([-1, 0])
    motion = RootMotion(skeleton, roll)
    for t in np.linspace(0, 1, 211):
        assert abs(degrees_about("y", motion.between(0, t))) < 2
        in_place = skeleton.evaluate([Layer(roll, t, root_motion=motion)], "object")
        played = skeleton.evaluate([Layer(roll, t)], "object")
        assert matrix(motion.between(0, t)) @ in_place == pytest.approx(played, abs=1e-3)
        assert matrix(motion.at(t)) @ in_place == pytest.approx(played, abs=1e-5)


def test_a_capture_that_starts_anywhere_plays_and_is_bounded_over_the_origin():
    skeleton = Skeleton([-1], [pose(at=(0.2, 1, 0))], joint_names=["Hips"])
    clip = boxbone.compress([[pose("y", 90, (3 + t, 0.9, 2))] for t in TIMES], [-1], 30)
    for face_forward, moved in [(False, [1, 0, 0]), (True, [0, 0, 1])]:
        motion = pickle.loads(
            pickle.dumps(RootMotion(skeleton, clip, "Hips", face_forward=face_forward))
        )
        hips = skeleton.evaluate([Layer(clip, 0.5, root_motion=motion)])[0]
        assert hips[4:7] == pytest.approx([0.2, 0.9, 0], abs=1e-3)
        assert motion.between(0, 1)[4:7] == pytest.approx(moved, abs=5e-3)
        bounds = pickle.loads(pickle.dumps(boxbone.ClipBounds(clip, [-1], 0.1, root_motion=motion)))
        assert bounds.over(0, 1) == pytest.approx([0.1, 0.8, -0.1, 0.3, 1, 0.1], abs=1e-3)


def test_a_small_change_of_weight_does_not_flip_a_joint():
    def blended(*weights):
        turns = zip((-95, 0, 95), weights, strict=True)
        layers = [Layer([pose("y", turn)], weight=weight) for turn, weight in turns]
        return degrees_about("y", Skeleton([-1]).evaluate(layers)[0])

    assert blended(0.4, 0.299, 0.301) == pytest.approx(blended(0.4, 0.301, 0.299), abs=1)
    assert -15 < blended(0.4, 0.299, 0.301) < -5


@pytest.mark.parametrize("weight", [2, -1, 0.25])
def test_an_additives_weight_scales_its_angle(weight):
    layers = [Layer([pose()]), Layer([pose("z", 60)], weight=weight, mode="additive")]
    assert degrees_about("z", Skeleton([-1]).evaluate(layers)[0]) == pytest.approx(
        60 * weight, abs=1e-3
    )


def test_a_switch_decodes_exactly():
    switch = [[1], [1], [0], [0]]
    clip = boxbone.compress([[pose()]] * 4, [-1], 30, scalars=switch, stepped_scalars=[True])
    assert clip.scalar_frames().tolist() == switch


def test_the_fingers_that_a_subset_drops_follow_the_hand():
    rest = [pose(), pose(at=(0.5, 0, 0)), pose(at=(0.1, 0, 0))]
    moved = [pose("y", 40, (0, 0, 5)), *rest[1:]]
    far = Skeleton([-1, 0, 1], rest, joint_names=["arm", "hand", "finger"]).subset(["hand"])
    assert far.evaluate([Layer(moved)], "skinning")[2] == pytest.approx(matrix(moved[0]), abs=1e-5)


def test_an_override_in_object_space_keeps_an_aim_level(arm):
    leaning = [pose("z", -30, (0, 1, 0)), *arm.rest_pose[1:]]
    aim = Layer(arm.rest_pose, mask=arm.mask("Elbow"), mode="override_object")
    _, _, elbow, hand = origins(arm, arm.evaluate([Layer(leaning), aim]))
    assert arm.mask(2).tolist() == [0, 0, 1, 1]
    assert (elbow[1], hand[1]) == pytest.approx((0.85, 0.85), abs=1e-6)


def test_an_arm_reaches_aims_and_comes_back_from_object_space(arm):
    before = arm.evaluate([], ("object", "object_transforms"))
    local = arm.reach(arm.rest_pose, "Hand.L", [0, 1, 0.5], [0, -5, 0], base="Shoulder")
    assert origins(arm, local)[2:] == pytest.approx(
        np.array([[0, 0.76, 0.18], [0, 1, 0.5]]), abs=1e-6
    )
    assert origins(arm, arm.reach(arm.rest_pose, 3, [0.1, 1.4, 0]))[3] == pytest.approx(
        [0.1, 1.4, 0], abs=1e-6
    )

    local = arm.aim(local, "Hand.L", [3, 5, 0.5], [0, 0, 1])
    after = arm.evaluate([Layer(local)], ("object", "object_transforms"))
    assert after[0][3, :3, 2] == pytest.approx([0.6, 0.8, 0], abs=1e-6)
    for stale, fresh in zip(before, after, strict=True):
        assert arm.update_object(local, "Shoulder", stale) == pytest.approx(fresh, abs=1e-6)
    assert arm.to_local(after[1]) == pytest.approx(local, abs=1e-6)


def test_markers_are_met_in_order_and_keep_gaits_in_step():
    def gait(samples, *markers):
        return boxbone.compress([[pose()]] * samples, [-1], 4, looping="wrap", markers=markers)

    walk, run = gait(8, ("right", 1.5), ("left", 0.5)), gait(4, ("right", 0.25), ("left", 0.75))
    assert pickle.loads(pickle.dumps(walk)).markers == [("left", 0.5), ("right", 1.5)]
    assert walk.markers_between(2.6, 0.5) == [("left", 2.5), ("right", 1.5)]
    layers = [Layer(walk, 0.5), Layer(run, 0.5), Layer([pose()], mode="override")]
    moved = boxbone.advance(layers, 0.75)
    assert [(one.previous_time, one.time) for one in moved] == [(0.5, 1.5), (0.75, 1.25), (0, 0.75)]
    assert layers[0].time == 0.5 and moved[2].mode == "override"


def test_bad_arguments_are_refused(arm, roll):
    rest, point = arm.rest_pose, [0, 0, 1]
    for call, message in [
        (lambda: arm.joint("Hand"), "no joint 'Hand'"),
        (lambda: arm.mask(4), "from 0 to 3"),
        (lambda: arm.mask(1.5), "an integer"),
        (lambda: arm.reach(rest, "Twist", point), "a base above"),
        (lambda: arm.reach(rest, 3, [np.nan, 0, 0]), "NaN"),
        (lambda: arm.reach(rest[:3], 3, point), "shape"),
        (lambda: arm.reach(rest, 3, point, weight=2), "from 0 to 1"),
        (lambda: arm.aim(rest, 3, point, [0, 0, 0]), "zero"),
        (lambda: arm.update_object(rest, 0, rest[:2]), "shape"),
        (lambda: arm.to_local(rest * np.nan), "joint 0"),
        (lambda: boxbone.compress([[pose()]], [-1], 30, markers={"step": 0}), "pairs"),
        (lambda: boxbone.compress([[pose()]], [-1], 30, markers=[(0, "step")]), "string"),
        (lambda: boxbone.compress([[pose()]], [-1], 30, markers=[("step", 1)]), "after its end"),
        (lambda: boxbone.advance([roll], 1), "list of layers"),
        (lambda: boxbone.advance([Layer(roll)], np.inf), "infinite"),
        (lambda: boxbone.ClipBounds(roll, [-1, 0], 0, root_motion=roll), "RootMotion"),
    ]:
        with pytest.raises(boxbone.ArgumentError, match=message):
            call()
    arm.close()
    with pytest.raises(boxbone.ClosedError):
        arm.reach(rest, 3, point)
