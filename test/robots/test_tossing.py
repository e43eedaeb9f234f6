"""A single arm's toss in `hands`, measured by the URDF's own kinematics and by the ball that is drawn."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest

from ball_character import load_scene, run
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_physics.balls import Kind
from ball_robots import load_robot
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import CUP_DEPTH, OneHandBall
from ball_robots.tossing import PATIENCE

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")

SECONDS = 6
IN_THE_CUP = 1e-6
"""Metres. A ball that is higher than this above its seat is in the air."""


@dataclass
class Played:
    """`balls` is where the tool would be if the ball lay in its cup."""

    retargeter: Retargeter
    times: np.ndarray
    angles: np.ndarray
    tools: np.ndarray
    balls: np.ndarray

    def rate_of(self, values):
        return np.diff(values, axis=0) / np.diff(self.times)[:, None]

    def flights(self):
        """The first frame in the air and the first back in the cup, of each flight that ends."""
        runs = curves.runs(self.balls[:, 2] - self.tools[:, 2] > IN_THE_CUP)
        return [(first, last + 1) for first, last in runs if last + 1 < len(self.times)]


@cache
def juggling(pattern):
    world = load_scene("hands").world({"pattern": pattern})
    (performance,) = run(world, seconds=SECONDS + 1).values()
    return performance.take, [(each.ball, [*each.history, *each.contacts]) for each in world.balls]


def play(robot, pattern, times, *, hand_stops_at=np.inf):
    """Step the arm and its ball as the robot's node does."""
    take, plan = juggling(pattern)
    retargeter = Retargeter(*robot)
    ball = OneHandBall(retargeter.body)
    ball.take_plan([(own, [each for each in contacts if each.time < hand_stops_at]) for own, contacts in plan])
    seat = rot.UP * (plan[0][0].radius + CUP_DEPTH)
    rows = []
    for time, seconds in zip(times, np.diff(times, prepend=-1)):
        pose = take.at(np.array([min(time, hand_stops_at) * take.fps]))
        _, angles = retargeter.follow(pose, seconds)
        tool = robot.urdf.link_poses(angles)[robot.overrides.links["tool"]][:3, 3]
        drawn = ball.at(time, pose, retargeter.body.scale)
        rows.append((angles, tool, drawn[0].centre - seat if drawn else tool))
    return Played(retargeter, times, *map(np.array, zip(*rows)))


def assert_within_limits(played):
    urdf = played.retargeter.urdf
    arm = played.retargeter.body
    assert (urdf.limits[0] <= played.angles).all() and (played.angles <= urdf.limits[1]).all()
    speeds = played.rate_of(played.angles)
    assert (abs(speeds) <= [joint.speed for joint in urdf.moving]).all()
    accelerations = np.diff(speeds, axis=0) / np.diff(played.times)[1:, None]
    assert (abs(accelerations[:, arm.solver.free]) <= 1.001 * arm.solver.acceleration).all()
    assert (arm.workspace[0] <= played.tools).all() and (played.tools <= arm.workspace[1]).all()


@pytest.mark.parametrize("name", ["panda", "ur5"])
@pytest.mark.parametrize(("pattern", "rate", "jitter"), [("3", 60, 0), ("3", 30, 0), ("3", 120, 0), ("531", 60, 0.15)])
def test_the_ball_leaves_as_the_tool_moves_flies_by_gravity_and_is_caught(name, pattern, rate, jitter):
    frames = np.arange(SECONDS * rate)
    times = (frames + np.random.default_rng(0).uniform(0, jitter, len(frames))) / rate
    played = play(load_robot(name), pattern, times)
    assert_within_limits(played)

    # The arm keeps pace with the throws of a cascade, and may skip those that come faster.
    _, cascade = juggling("3")
    ball, _ = cascade[0]
    contacts = [contact for _, own in cascade for contact in own]
    throws = sum(c.kind == Kind.RELEASE and c.joint == "r_hand" and 0 < c.time < SECONDS - 0.6 for c in contacts)
    assert len(played.flights()) >= throws >= 6
    tool_velocities = played.rate_of(played.tools)
    ball_velocities = played.rate_of(played.balls)
    middles = (times[1:] + times[:-1]) / 2
    for first, end in played.flights():
        # From the last step in the cup on, nothing but gravity changes the velocity that the tool had in that step.
        carried = first - 2
        falling = np.outer(middles[carried : end - 1] - middles[carried], GRAVITY * rot.UP)
        np.testing.assert_allclose(ball_velocities[carried : end - 1], tool_velocities[carried] - falling, atol=0.01)
        assert tool_velocities[carried, 2] > 1
        assert (played.balls - played.tools)[first:end, 2].max() > ball.radius
        assert rot.norm(played.balls[end] - played.tools[end]) < 0.005
    assert (played.balls[:, 2] > played.tools[:, 2] - IN_THE_CUP).all()


def test_the_arm_follows_the_hand_again_once_that_stops_throwing():
    played = play(load_robot("panda"), "3", np.arange(0, 2 + PATIENCE + 1.5, 1 / 60), hand_stops_at=2)
    assert_within_limits(played)
    assert played.flights()
    assert rot.norm(played.tools[-1] - played.retargeter.body.target) < 0.01


def test_an_arm_that_cannot_outrun_gravity_keeps_the_ball_and_follows_the_hand():
    robot = load_robot("panda")
    weak = robot._replace(overrides=replace(robot.overrides, acceleration=7.0))
    played = play(weak, "3", np.arange(180) / 60)
    assert_within_limits(played)
    np.testing.assert_allclose(played.balls, played.tools, atol=IN_THE_CUP)
    alone = Retargeter(*weak).whole(juggling("3")[0][:180])
    np.testing.assert_allclose(played.angles, alone[:, 8:], atol=1e-4)
