"""A loop is judged as it is used: played twice over, with the seam in the middle."""

from dataclasses import replace

import numpy as np
import pytest

from ball_character import Show, direct_show, load_scene
from ball_character.show import Step
from ball_motion import BallError
from ball_motion import rotations as rot
from ball_synthesis.looping.rounds import perform_loop
from lifelike import assert_lifelike
from soundness import assert_sound


def looped(scene, seconds, *steps, fps=60, **options):
    world = load_scene(scene).world(options)
    return perform_loop(world, direct_show(Show("show.yaml", steps), world) if steps else None, seconds, fps)


def assert_seamless(loop):
    twice = np.tile(np.arange(len(loop.take)), 2)
    points = np.concatenate([loop.take.positions(), *(ball.centres[:, None] for ball in loop.balls)], axis=1)
    turns = np.concatenate([loop.take.rotations, *(ball.rotations[:, None] for ball in loop.balls)], axis=1)
    for steps in (
        rot.norm(points - np.roll(points, 1, axis=0)),
        rot.norm(rot.to_rotvec(rot.multiply(turns, rot.inverse(np.roll(turns, 1, axis=0))))),
    ):
        assert (steps[0] <= steps[1:].max(axis=0) + 1e-6).all()
    doubled = replace(loop, take=loop.take[twice], balls=tuple(ball[twice] for ball in loop.balls))
    assert_sound(doubled)
    assert_lifelike(doubled)


@pytest.mark.parametrize("scene", ["juggle", "dribble", "hands"])
def test_idle_play_loops_in_the_seconds_asked_for(scene):
    loop = looped(scene, 8, pattern="3")
    assert len(loop.take) == 480
    assert not loop.take.warnings
    assert_seamless(loop)


def test_a_loop_keeps_its_cues_and_its_beat():
    loop = looped("juggle", 8, Step(("left_knee",), "line 1", at=4.0), tempo=90.0)
    contacts = loop.balls[0].contacts
    assert "l_knee" in contacts[239:242] or "l_hip" in contacts[239:242]
    frames_off_beat = (np.flatnonzero(contacts != "") + 20) % 40 - 20
    assert abs(frames_off_beat).max() <= 1
    assert len(contacts) % 40 == 0
    assert_seamless(loop)


def test_a_player_who_ends_elsewhere_walks_back():
    loop = looped("walk", None, Step(("walk",), "line 1", path=(1 + 0j, 3 + 1j)))
    assert np.linalg.norm(loop.take.root[:, :2] - [3, 1], axis=1).min() < 0.4
    assert_seamless(loop)


def test_a_ball_that_is_left_elsewhere_is_given_as_the_cause():
    with pytest.raises(BallError, match=r"cannot loop, since ball 0 ends [\d.]+ m from where it began"):
        looped("play", None, Step(("jump",), "line 1"), Step(("shoot",), "line 2"))
