import numpy as np
import pytest

from ball_character import Push, Request, load_scene, run
from ball_motion import BallError, feet
from ball_motion import rotations as rot
from ball_motion.skeleton import both
from ball_synthesis.blending import jolts
from ball_synthesis.skills.puppet.directing import over_equal_times
from ball_synthesis.skills.puppet.poses import POSES
from lifelike import assert_lifelike


def test_the_puppet_reaches_each_pose_on_strings_that_only_pull():
    world = load_scene("puppet").world()
    (puppetry,) = world.characters["player"].skills
    for index, name in enumerate(POSES):
        world.send([Request(name, time=2.5 * index)])
        for time in 2.5 * index + np.arange(147) / 60:
            frame = world.step(time)
            for _, _, (_, forces) in frame.reports:
                assert forces[:, 2].min() >= 0
        gaps = rot.norm(frame.poses["player"].positions() - puppetry.target(time).positions())[0]
        assert gaps[both("hand") + both("ankle")].max() < 0.05
    assert forces[:, 2].sum() == pytest.approx(65.1 * 9.81, rel=0.05)


def test_it_waves_and_never_hangs_dead_still():
    performance = run(load_scene("puppet").world(), [Request("wave", time=1.5)], 4.5)["player"]
    assert_lifelike(performance)
    hand = performance.take.position("r_hand")[-90:]
    assert hand[:, 2].min() > performance.take.position("r_shoulder")[-1, 2]
    assert np.ptp(hand[:, 1]) > 0.18


def test_a_push_swings_it_at_its_stamp():
    push = Push("chest", np.array([0, 60.0, 0]), time=0.5)
    aside = run(load_scene("puppet").world(), [push], 1)["player"].take.position("chest")[:, 1]
    assert abs(aside[:30]).max() < 0.005
    assert aside.max() > 0.03


def test_offline_moves_share_the_seconds():
    world = load_scene("puppet").world()
    take = run(world, seconds=3.2, director=over_equal_times(world, ["cheer", "sit"], 3.2, 1.0))["player"].take
    assert take.position("l_hand")[95, 2] > take.position("head")[95, 2]
    assert take.position("l_knee")[-1, 0] > 0.3
    with pytest.raises(BallError, match="use one of: hang"):
        over_equal_times(world, ["fly"], 1, 1.0)


def test_it_is_lifted_where_it_stands_and_set_down_again():
    world = load_scene("puppet").world({"idle": "wait"})
    player = world.characters["player"]
    player.home, player.home_heading = 2 + 1j, -2.0
    take = run(world, [Request("reach", time=0.3)], 8.5)["player"].take
    soles = feet.sole_heights(take, take.positions())
    assert soles[150].min() > 0.08
    assert abs(soles[-1]).max() < 0.005
    assert world.activities["player"].move == "stand"
    assert rot.norm(take.root[:, :2] - [2, 1]).max() < 0.1
    assert rot.heading(take.rotations[:, 0]) == pytest.approx(-2, abs=0.2)
    assert jolts(take).max() < 300
