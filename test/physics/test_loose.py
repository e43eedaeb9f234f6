import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.skeleton import INDEX, Skeleton
from ball_motion.take import Take
from ball_physics import BASKETBALL
from ball_physics.balls import JUGGLING_BALL
from ball_physics.loose import LooseBalls


@pytest.mark.parametrize(("ball", "is_stopped"), [(BASKETBALL, True), (JUGGLING_BALL, False)])
def test_a_hand_stops_a_large_ball_and_lets_a_small_one_through(ball, is_stopped):
    skeleton = Skeleton.standard()
    rotations = np.tile(rot.IDENTITY, (1, len(INDEX), 1))
    pose = Take(skeleton, np.array([[0.0, 0.0, 1.0]]), rotations, 60.0)
    body = body_of(skeleton)
    fingertips = body.axes(pose)[0, body.joints == INDEX["l_hand"]][1, 1]
    world = LooseBalls()
    world.drop(0, ball, fingertips + np.array([0, 0, ball.radius + 0.05]), rot.IDENTITY, np.zeros(3), np.zeros(3))
    for _ in range(12):
        world.advance(1 / 60, pose)
    falling_speed = -world.state(0)[2][2]
    assert (falling_speed != pytest.approx(9.81 * 12 / 60, abs=0.05)) == is_stopped
