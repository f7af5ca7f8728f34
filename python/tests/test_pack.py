import pickle

import numpy as np
import pytest
from support import PARENTS, ROOT, arm, shell_errors

import boxbone

NAMES = ["hips", "arm", "hand"]


@pytest.fixture
def skeleton():
    return boxbone.Skeleton(PARENTS, arm()[0], joint_names=NAMES)


@pytest.fixture
def pack(skeleton):
    options = {"rest_pose": skeleton.rest_pose, "meters_per_unit": 0.5, "effort": "high"}
    clips = {
        name: boxbone.compress(arm(samples), PARENTS, 30, **options)
        for name, samples in [("walk", 40), ("run", 20)]
    }
    return boxbone.Pack.from_bytes(boxbone.Pack(skeleton, clips).to_bytes())


def test_a_pack_gives_its_skeleton_and_clips(pack):
    assert (pack.names, list(pack), len(pack)) == (["walk", "run"], ["walk", "run"], 2)
    assert "run" in pack
    assert "swim" not in pack
    assert pack.meters_per_unit == 0.5
    assert pack.skeleton.joint_names == NAMES
    assert (pack.skeleton.rest_pose == arm()[0]).all()
    assert pack["run"] is pack[1] is pack[-1] is pack[np.int64(1)]
    assert pack["run"].info.name == "run"
    assert [joint.parent for joint in pack["run"].joint_info()] == PARENTS
    assert shell_errors(pack["run"].frames(), arm(20)).max() <= 1.01e-4
    pose = pack.skeleton.evaluate(
        [boxbone.Layer(pack["walk"], 39 / 30), boxbone.Layer(pack["run"])]
    )
    assert pose[0, 5] == pytest.approx(0.6, abs=1e-4)


def test_what_a_pack_gave_outlives_it_and_can_be_closed(pack):
    pack["walk"].close()
    pack.skeleton.close()
    with pack:
        skeleton, walk = pack.skeleton, pack["walk"]
    assert skeleton.evaluate([boxbone.Layer(walk)]) == pytest.approx(arm()[0], abs=1e-3)
    with pytest.raises(boxbone.ClosedError):
        pack["walk"]


def test_packs_and_their_clips_pickle(pack):
    assert pickle.loads(pickle.dumps(pack)).to_bytes() == pack.to_bytes()
    assert (pickle.loads(pickle.dumps(pack["run"])).frames() == pack["run"].frames()).all()


def test_extracted_clips_make_the_same_pack(pack):
    assert boxbone.Pack(pack.skeleton, [pack[name] for name in pack]).to_bytes() == pack.to_bytes()


@pytest.mark.parametrize(("key", "kind"), [("swim", KeyError), (2, IndexError), (-3, IndexError)])
def test_a_missing_clip_is_named(pack, key, kind):
    with pytest.raises(kind, match=str(key)) as caught:
        pack[key]
    assert isinstance(caught.value, boxbone.NotFoundError)


def test_bad_input_is_refused(pack, skeleton):
    other = boxbone.compress(arm(), [-1, 0, 0], 30, store_parents=True)
    with pytest.raises(boxbone.ArgumentError, match='clip "crawl": the parents'):
        boxbone.Pack(skeleton, {"walk": pack["walk"], "crawl": other})
    for arguments in [(None, []), (skeleton, None), (skeleton, ["walk"]), (skeleton, {1: other})]:
        with pytest.raises(boxbone.ArgumentError):
            boxbone.Pack(*arguments)
    with pytest.raises(boxbone.ArgumentError):
        pack[1.5]
    with pytest.raises(boxbone.FormatError, match="cut off"):
        boxbone.Pack.from_bytes(pack.to_bytes()[:-1])


def test_damage_to_one_clip_spares_the_others(pack):
    data = bytearray(pack.to_bytes())
    data[-10] ^= 1
    damaged = boxbone.Pack.from_bytes(data)
    assert damaged["walk"].sample_count == 40
    with pytest.raises(boxbone.FormatError, match='clip "run"'):
        damaged["run"]


def test_the_stored_pack_opens():
    pack = boxbone.Pack.from_bytes((ROOT / "ffi-tests/compat/v1.1/stored/hero.bxp").read_bytes())
    assert pack.names == ["walk", "run", "blink"]
    assert pack.skeleton.evaluate([boxbone.Layer(pack["run"])], "skinning").shape == (2, 4, 4)
