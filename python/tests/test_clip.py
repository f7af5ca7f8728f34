import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from support import PARENTS, arm, ramp, shell_errors, still

import boxbone


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"blend_safe": False},
        {"effort": "high"},
        {"fast_decode": True},
        {"estimate": "own_shell"},
        {"scale_composition": "separate"},
        {"precision": [1e-2, 1e-3, 1e-5], "shell_distance": [0.03] * 3},
    ],
)
def test_frames_are_within_the_precision(options):
    clip = boxbone.compress(arm(), PARENTS, 30, **options)
    errors = shell_errors(clip.frames(), arm())
    assert (errors <= np.add(options.get("precision", 1e-4), 1e-6)).all()
    report = clip.measure_error(arm(), PARENTS)
    assert report.within_precision is True
    assert report.errors == pytest.approx(errors, abs=1e-6)
    assert clip.report.max_error == pytest.approx(errors.max(), abs=1e-6)
    assert clip.report.bytes == len(clip.to_bytes())


def test_rotations_alone_take_the_remainder_from_the_rest_pose():
    whole, rest = arm(), arm()[0]
    rotations, path = whole[..., :4].astype(np.float64), whole[:, 0, 4:7].copy()
    clip = boxbone.compress(rotations, PARENTS, 30, rest_pose=rest, root_translations=path)
    assert clip.to_bytes() == boxbone.compress(whole, PARENTS, 30).to_bytes()

    whole[:, 0, 4:7] = rest[0, 4:7]
    stored = boxbone.compress(rotations, PARENTS, 30, rest_pose=rest).to_bytes()
    assert shell_errors(boxbone.Clip.from_bytes(stored).frames(), whole).max() <= 1e-4 + 1e-6


@pytest.mark.parametrize(
    ("width", "parents", "options", "words"),
    [
        (4, PARENTS, {}, "need rest_pose"),
        (4, PARENTS, {"rest_pose": still(1, 2)[0]}, "rest_pose must have shape"),
        (4, PARENTS, {"rest_pose": arm()[0], "root_translations": [[0] * 3]}, "must have shape"),
        (4, [-1, 0, -1], {"rest_pose": arm()[0], "root_translations": []}, "there are 2"),
        (10, PARENTS, {"root_translations": np.zeros((40, 3))}, "rotations alone"),
    ],
)
def test_rotations_alone_are_refused_without_what_completes_them(width, parents, options, words):
    with pytest.raises(boxbone.ArgumentError, match=words):
        boxbone.compress(arm()[..., :width], parents, 30, **options)


@pytest.mark.parametrize("times", [[0.25, 1.5, 0], np.float32([[2, 0.5], [1, 9]]), [], [1]])
def test_an_array_of_times_gives_a_result_for_each(times):
    poses = np.concatenate([still(3, 1), ramp()], axis=1)
    clip = boxbone.compress(poses, [-1, 0], 1, scalars=[[5, 0], [5, 2], [5, 4]])
    x, found = np.minimum(times, 2), clip.sample(times)
    assert found.shape == (*np.shape(times), 2, 10) and found.dtype == np.float32
    assert found[..., 1, 4] == pytest.approx(x, abs=1e-4)
    assert clip.sample(times, rounding="floor")[..., 1, 4] == pytest.approx(np.floor(x), abs=1e-4)
    assert found.tobytes() == b"".join(clip.sample(time).tobytes() for time in np.ravel(times))
    assert np.array_equal(clip.sample_joint(times, 1), found[..., 1, :])
    assert clip.sample_scalars(times)[..., 1] == pytest.approx(2 * x, abs=1e-3)
    assert np.array_equal(clip.sample_scalar(times, 1), clip.sample_scalars(times)[..., 1])


def test_one_bad_time_among_many_is_an_error():
    clip = boxbone.compress(ramp(), [-1], 1)
    for times in ([0, np.nan], ["soon"], [[0], [1, 2]]):
        with pytest.raises(boxbone.ArgumentError):
            clip.sample(times)
    assert clip.sample_scalars([0, 1]).shape == (2, 0)


def test_the_high_effort_is_smaller():
    poses = arm(200)
    poses[:, :, 0] += 0.2 * np.sin(np.arange(600).reshape(200, 3) / 7)
    normal, high = (boxbone.compress(poses, PARENTS, 30, effort=e) for e in ("normal", "high"))
    assert high.report.bytes < normal.report.bytes
    with pytest.raises(boxbone.ArgumentError, match="'normal', 'high'"):
        boxbone.compress(poses, PARENTS, 30, effort="most")


def test_a_joint_that_forces_tracks_into_full_is_named():
    poses = arm()
    assert boxbone.compress(poses, PARENTS, 30).report.warning is None
    poses[17, 2, 4] = 1000
    assert "joint 2 at sample 17" in boxbone.compress(poses, PARENTS, 30).report.warning


def test_every_simd_level_gives_the_same_bytes():
    levels = boxbone.simd_levels()
    clips = [boxbone.compress(arm(), PARENTS, 30, simd=level) for level in levels]
    assert levels[0] == "scalar"
    assert [clip.info.simd for clip in clips] == levels
    assert len({clip.to_bytes() for clip in clips}) == 1


@pytest.mark.parametrize(("looping", "duration", "x"), [("clamp", 2, 2), ("wrap", 3, 1)])
def test_looping_sets_the_duration(looping, duration, x):
    clip = boxbone.compress(ramp(), [-1], 1, looping=looping)
    assert (clip.duration, clip.sample(2.5)[0, 4]) == pytest.approx((duration, x), abs=1e-4)


def test_rounding_and_stepped_tracks_hold_samples():
    clip = boxbone.compress(ramp(), [-1], 1)
    for rounding, x in {"interpolate": 0.75, "floor": 0, "ceiling": 1, "nearest": 1}.items():
        assert clip.sample_joint(0.75, 0, rounding=rounding)[4] == pytest.approx(x, abs=1e-4)
    assert clip.frames(1, 1)[:, 0, 4] == pytest.approx([1], abs=1e-4)
    held = boxbone.compress(ramp(), [-1], 1, stepped=[[False, True, False]])
    assert held.sample(1.99)[0, 4] == pytest.approx(1, abs=1e-4)
    assert held.joint_info()[0].stepped == (False, True, False)


def test_a_clip_may_have_only_scalars():
    values = [[0, 4], [1, 6]]
    clip = boxbone.compress(
        still(2, 0),
        [],
        1,
        scalars=values,
        stepped_scalars=[False, True],
        scalar_names=["a", "é"],
        scalar_precision=[2**-10, 2**-12],
    )
    assert (clip.frames().shape, clip.joint_info()) == ((2, 0, 10), [])
    assert clip.scalar_frames() == pytest.approx(np.array(values), abs=1e-3)
    assert clip.sample_scalars(0.5) == pytest.approx([0.5, 4], abs=1e-3)
    assert clip.sample_scalar(0.5, 1) == pytest.approx(4, abs=1e-3)
    assert clip.scalar_info()[1] == boxbone.ScalarInfo("é", True, 2**-12)


def test_names_and_parents_are_stored():
    names = ["hip", "épaule", "hand"]
    data = boxbone.compress(
        arm(), PARENTS, 30, name="wave", joint_names=names, store_parents=True, meters_per_unit=0.5
    ).to_bytes()
    clip = boxbone.Clip.from_bytes(memoryview(b"x" + data)[1:])
    assert (clip.info.name, clip.info.meters_per_unit, clip.report) == ("wave", 0.5, None)
    assert (clip.sample_count, clip.joint_count, clip.scalar_count) == (40, 3, 0)
    assert [(j.name, j.parent) for j in clip.joint_info()] == [*zip(names, PARENTS, strict=True)]


def test_sample_into_writes_only_the_named_fields():
    clip, out = boxbone.compress(arm(), PARENTS, 30), np.full((2, 8), 9, np.float32)
    clip.sample_into(
        1,
        out,
        stride=32,
        translation_offset=0,
        rotation_offset=12,
        scale_offset=None,
        w_first=True,
        slots=[1, 0, -1],
    )
    assert out[:, :7] == pytest.approx(arm()[30, [1, 0]][:, [4, 5, 6, 3, 0, 1, 2]], abs=1e-3)
    assert out[:, 7].tolist() == [9, 9]
    small = bytearray(80)
    with pytest.raises(boxbone.ArgumentError):
        clip.sample_into(1, small)
    assert not any(small)


def test_an_additive_clip_plays_on_its_base():
    base = arm()[20]
    layer = boxbone.make_additive(arm(), base)
    clip = boxbone.compress(layer, PARENTS, 30, additive="relative", additive_base=base)
    assert shell_errors(boxbone.apply_additive(base, clip.frames()), arm()).max() < 1.01e-4
    assert clip.measure_error(layer, PARENTS, additive_base=base).within_precision


def test_a_pickle_keeps_the_rest_pose_and_the_looping_override_in_another_process():
    rest = arm()[0]
    data = boxbone.compress(arm(), PARENTS, 10, rest_pose=rest).to_bytes()
    with pytest.raises(boxbone.Error) as caught:
        boxbone.Clip.from_bytes(data).sample(0)
    assert caught.value.status == "rest_pose"
    clip = boxbone.Clip.from_bytes(data, rest_pose=rest, looping="wrap")
    rest[:] = 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pose = pool.submit(boxbone.Clip.sample, clip, 4.5).result()
        with pytest.raises(boxbone.ArgumentError) as caught:
            pool.submit(boxbone.compress, np.zeros((1, 1, 10)), [-1], 1).result()
    assert shell_errors(pose, arm()[5]).max() < 1.01e-4
    assert (caught.value.status, caught.value.joint) == ("invalid_rotation", 0)


def test_a_new_clip_pickles_with_its_rest_pose_and_report():
    clip = boxbone.compress(arm(), PARENTS, 30, rest_pose=arm()[0])
    twin = pickle.loads(pickle.dumps(clip))
    assert twin.report == clip.report
    clip.close()
    assert shell_errors(twin.frames(), arm()).max() < 1.01e-4


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    boxbone.compress(arm(), PARENTS, 30, progress=shares.append)
    assert (shares, shares[-1]) == (sorted(shares), 1)
    with pytest.raises(boxbone.CancelledError):
        boxbone.compress(arm(), PARENTS, 30, progress=lambda _: False)
