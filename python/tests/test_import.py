import os
import sys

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
