"""What a skeleton owns, and bringing files to it."""

import dataclasses
import pickle
import re
import shutil

import numpy as np
import pytest
from support import ROOT

import boxbone

WAVE = ROOT / "tests/import/files/wave.gltf"
STILL = [0, 0, 0, 1, 0, 0, 0, 1, 1, 1]


def walker(thigh, extra=""):
    """A capture that goes 300 along z in three frames, while its knee goes round."""
    return f"""HIERARCHY ROOT hips {{ OFFSET 0 {2 * thigh} 0 CHANNELS 1 Zposition {extra}
        JOINT knee {{ OFFSET 0 -{thigh} 0 CHANNELS 1 Xrotation
        JOINT foot {{ OFFSET 0 -{thigh} 0 }} }} }}
        MOTION\nFrames: 4\nFrame Time: 0.25\n0 0\n10 120\n20 240\n300 360""".encode()


def hero():
    lowered = np.eye(4)
    lowered[2, 3] = -7
    return boxbone.Skeleton(
        [-1, 0],
        skins=[boxbone.Skin("body", [1, 0], None), boxbone.Skin("hat", [1], [lowered])],
        scalar_names=["face/smile", "lamp/Intensity"],
        rest_scalars=[0.25, 1],
        scalar_joints=[1, -1],
        up_axis="z",
    )


def walk(**options):
    poses = np.array([[STILL] * 2] * 2, float)
    poses[1, 0, 4:7] = 1, 2, 3
    return boxbone.compress(poses, [-1, 0], 1, scalars=[[0.5, 3]] * 2, **options)


@pytest.mark.parametrize(
    "copy",
    [
        lambda skeleton: pickle.loads(pickle.dumps(skeleton)),
        lambda skeleton: boxbone.Pack.from_bytes(boxbone.Pack(skeleton, {}).to_bytes()).skeleton,
        lambda skeleton: skeleton.subset([1]),
    ],
)
def test_a_skeleton_keeps_its_axes_tracks_and_skins(copy):
    skeleton = copy(hero())
    assert (skeleton.up_axis, skeleton.forward_axis, skeleton.left_handed) == ("z", "-y", False)
    assert skeleton.scalar_names == ["face/smile", "lamp/Intensity"]
    assert skeleton.evaluate([], "scalars").tolist() == [0.25, 1]
    assert skeleton.evaluate([boxbone.Layer(walk(), mask=[1, 0])], "scalars").tolist() == [0.25, 3]
    assert [skin.name for skin in skeleton.skins] == ["body", "hat"]
    assert skeleton.for_skins(["hat", 0]).evaluate([], "skinning")[:, 2, 3].tolist() == [-7, 0, 0]


def test_root_motion_is_along_the_skeletons_ground_unless_axes_are_named():
    motion = pickle.loads(pickle.dumps(boxbone.RootMotion(hero(), walk())))
    assert motion.between(0, 1)[4:7] == pytest.approx([1, 2, 0], abs=1e-3)
    motion = boxbone.RootMotion(hero(), walk(), along="xz", turning="y")
    assert motion.between(0, 1)[4:7] == pytest.approx([1, 0, 3], abs=1e-3)


def test_what_does_not_fit_is_refused():
    assert walk(up_axis="-x", forward_axis="y").info.up_axis == "-x"
    for clip in (walk(up_axis="y"), walk(scalar_names=["a", "b"])):
        with pytest.raises(boxbone.ArgumentError, match="not the skeleton's"):
            hero().evaluate([boxbone.Layer(clip)])
    with pytest.raises(boxbone.NotFoundError, match="cape"):
        hero().for_skins(["cape"])
    for options in (
        {"up_axis": "w"},
        {"up_axis": "y", "forward_axis": "-y"},
        {"skins": [1]},
        {"scalar_names": ["a"], "rest_scalars": [0, 0]},
    ):
        with pytest.raises(boxbone.ArgumentError):
            boxbone.Skeleton([-1], **options)


def test_a_file_says_its_axes_and_takes_a_skeletons():
    [own] = boxbone.load(WAVE, skeleton_only=True)
    assert (own.up_axis, boxbone.load_bytes(walker(45))[0].up_axis) == ("y", None)
    [wave] = boxbone.load(WAVE, skeleton=dataclasses.replace(own, up_axis="z", forward_axis="-y"))
    assert wave.poses[0, 0, 4:7] == pytest.approx([1, -3, 2])
    assert wave.compress().info.up_axis == wave.to_skeleton().up_axis == "z"


def test_bones_take_the_skeletons_lengths_unless_they_are_kept():
    [tall] = boxbone.load_bytes(walker(60), skeleton_only=True)
    for keeps, height in ((False, 120), (True, 90)):
        [walk] = boxbone.load_bytes(walker(45), skeleton=tall, keep_bone_lengths=keeps)
        assert walk.poses[0, 0, 5] == pytest.approx(height) and len(walk.warnings) == (not keeps)


def test_a_skeleton_can_gain_joints_and_lose_them():
    [plain] = boxbone.load_bytes(walker(45), skeleton_only=True, keep_joints="kn*")
    tailed = walker(45, "JOINT tail { OFFSET 0 0 -9 }")
    [whole] = boxbone.load_bytes(tailed, skeleton=plain, skeleton_only=True)
    assert whole.joint_names == ["hips", "knee", "tail", "foot"]
    assert len(boxbone.load(WAVE, keep_carrying_joints=True)[0].parents) == 3


def test_wrap_alone_makes_a_loop_with_the_authored_distance():
    [walk] = boxbone.load_bytes(walker(45), looping="wrap")
    clip = walk.compress()
    assert (clip.info.looping, clip.duration) == ("wrap", 0.75)
    motion = boxbone.RootMotion(walk.to_skeleton(), clip)
    assert motion.between(0, 7.5)[4:7] == pytest.approx([0, 0, 3000], abs=0.01)


def test_the_import_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hero").mkdir()
    for name in ("hero", "walk", "run"):
        shutil.copy(ROOT / "tests/import/files/wave.fbx", f"hero/{name}.fbx")
    manuals = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("import", "one-rig"))
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manuals, flags=re.S)), names)
    assert boxbone.Pack.from_bytes((tmp_path / "hero.bxp").read_bytes()).names == ["walk", "run"]
    assert names["matrices"].shape[1:] == (4, 4)
