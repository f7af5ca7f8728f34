import dataclasses
import os
import sys

import numpy as np
import pytest
from support import ROOT

import boxbone

FILES = ROOT / "tests/import/files"


def test_a_biovision_file_loads_from_any_name(tmp_path):
    path = tmp_path / "é $(x) 'a'.bvh"
    path.write_bytes((FILES / "arm.bvh").read_bytes())
    [arm] = boxbone.load(path)
    assert (arm.name, arm.sample_rate, arm.meters_per_unit) == (path.stem, 30, None)
    assert (arm.joint_names, arm.parents.tolist()) == (["Hips", "Left Arm", "Épaule"], [-1, 0, 1])
    assert arm.poses[:, 0, 4].tolist() == [0.5, 1.5, 1250.5]
    assert (arm.rest_pose[1, 5], arm.scalars.shape) == (30.5, (3, 0))
    [finer] = boxbone.load(str(path), 60, length_scale=2)
    assert finer.poses[:3, 0, 4].tolist() == [1, 2, 3]


def test_an_animation_compresses_with_its_names_steps_and_morphs():
    [wave] = boxbone.load_bytes((FILES / "wave.gltf").read_bytes())
    assert wave.stepped[wave.joint_names.index("Hips")].tolist() == [False, False, True]
    clip = wave.compress(precision=2**-10)
    assert (clip.info.name, clip.info.precision) == ("Wave", 2**-10)
    assert [track.name for track in clip.scalar_info()] == ["Face/smile", "Face/blink"]
    assert clip.sample_scalars(1) == pytest.approx([1, 0], abs=1e-3)


def test_the_default_precision_is_a_tenth_of_a_millimetre_in_any_unit():
    for scale in (1, 100, 0.01):
        wave = boxbone.load(FILES / "wave.fbx", length_scale=scale)[0]
        info = wave.compress().info
        assert info.precision * info.meters_per_unit == pytest.approx(1e-4)
        assert (info.promise, info.between) == ("any_time", None)
    assert wave.compress(precision=0.5).info.precision == 0.5


def test_a_named_shell_replaces_the_mesh():
    wave = boxbone.load(FILES / "wave.fbx")[0]
    wave = dataclasses.replace(wave, mesh_boxes=np.ones((len(wave.parents), 6), "f4"))
    assert wave.compress().info.covers_mesh
    for shell in (0.03, 3):
        info = wave.compress(shell_distance=shell).info
        assert (info.promise, info.covers_mesh) == ("samples", False)


def test_the_rate_rises_as_far_as_between_asks():
    def timing(*rate, **options):
        [cubic] = boxbone.load(FILES / "cases/cubic_10.gltf", *rate, **options)
        info = cubic.compress().info
        return cubic.starting_rate, info.sample_rate, info.promise, info.between

    assert timing() == (30, 330, "any_time", None)
    assert timing(between=0.125) == (30, 30, "any_time", 0.125)
    assert timing(between=np.inf) == timing(30) == (30, 30, "samples", None)
    for bad in (0, -1, np.nan):
        with pytest.raises(boxbone.ArgumentError, match="between"):
            timing(between=bad)


def test_cuts_and_mesh_boxes_reach_the_encoder():
    poses = np.tile(np.float32([0, 0, 0, 1, 0, 0, 0, 1, 1, 1]), (3, 1, 1))
    poses[:, 0, 4] = 0, 10, 11
    cuts = np.zeros((3, 1, 3), bool)
    cuts[0, 0, 1] = True
    clip = boxbone.compress(poses, [-1], 1, cuts=cuts, mesh_boxes=[[0, 0, 0, 1, 1, 1]])
    assert [clip.sample(t)[0, 4] for t in (0.9, 1.5)] == pytest.approx([0, 10.5], abs=1e-3)
    assert clip.info.covers_mesh


def test_warnings_are_a_list_of_sentences():
    assert boxbone.load(FILES / "arm.bvh")[0].warnings == []
    [animation] = boxbone.load(FILES / "cases/one_more_frame.bvh")
    [warning] = animation.warnings
    assert "says 2 frames, but the file has 3" in warning
    assert animation.compress().info.sample_count == 3


def test_an_fbx_skin_and_take_give_skinning_matrices():
    wave, breathe = boxbone.load(FILES / "wave.fbx")
    assert (wave.sample_rate, breathe.scalar_names) == (24, ["Body/breathe"])
    [skin] = wave.skins
    skeleton = boxbone.Skeleton(
        wave.parents, wave.rest_pose, skin.inverse_binds, skin_joints=skin.joints
    )
    clip = wave.compress(shell_distance=60)
    [at_rest] = skeleton.evaluate([boxbone.Layer(clip, 0)], output="skinning")
    assert at_rest == pytest.approx(np.eye(4), abs=0.01)
    # The spine, 60 up, bends by 60 degrees about its z, which the pre-rotation has laid along x.
    [bent] = skeleton.evaluate([boxbone.Layer(clip, 0.5)], output="skinning")
    assert bent @ [0, 62, 0, 1] == pytest.approx([0, 61, 3**0.5, 1], abs=0.01)


def test_a_file_is_mapped_onto_another_files_skeleton_and_skins():
    [model] = boxbone.load(FILES / "wave.fbx", skeleton_only=True)
    [arm] = boxbone.load(FILES / "arm.bvh", skeleton=model, trim_start=0.03, min_sample_rate=60)
    assert (arm.joint_names, arm.sample_rate) == (["Hips", "Spine"], 60)
    assert arm.poses[:, 0, 4].tolist() == [1.5, 626, 1250.5]
    assert np.array_equal(arm.skins[0].inverse_binds, model.skins[0].inverse_binds)
    assert "Spine" in arm.warnings[0] and "Left Arm" in arm.warnings[1]
    for bad in ({"skeleton": "wave.fbx"}, {"trim_end": 0}, {"looping": "bounce"}):
        with pytest.raises(boxbone.ArgumentError):
            boxbone.load(FILES / "arm.bvh", **bad)


def test_a_repeated_end_is_dropped_from_a_loop_or_on_request():
    assert len(boxbone.load(FILES / "wave.fbx")[0].poses) == 25
    for options in ({"looping": "wrap"}, {"drop_repeated_end": True}):
        dropped, _ = boxbone.load(FILES / "wave.fbx", **options)
        assert (len(dropped.poses), dropped.warnings) == (24, [])


def test_failures_say_where(tmp_path):
    with pytest.raises(boxbone.FileError, match="absent"):
        boxbone.load(tmp_path / "absent.bvh")
    with pytest.raises(boxbone.FormatError) as caught:
        boxbone.load_bytes((FILES / "arm.bvh").read_bytes().replace(b" 3.0 .5", b" 3.0"))
    assert caught.value.line == 25
    with pytest.raises(boxbone.ArgumentError, match="NUL"):
        boxbone.load(f"{FILES / 'arm.bvh'}\0.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode names")
def test_a_name_that_is_not_unicode_loads(tmp_path):
    path = tmp_path / os.fsdecode(b"\xe9paule.bvh")
    path.write_bytes((FILES / "arm.bvh").read_bytes())
    assert boxbone.load(path)[0].poses.shape == (3, 3, 10)
