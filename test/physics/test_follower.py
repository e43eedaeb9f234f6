import numpy as np

from ball_character import load_scene
from ball_physics.follower import Follower
from ball_physics.plan import follow


def test_pose_by_pose_a_ball_is_where_its_plan_has_it():
    world = load_scene("dribble").world({})
    follower = Follower()
    labels = set()
    for time in np.arange(120) / 60:
        frame = world.step(time)
        pose = frame.poses["player"]
        follower.take_plan(frame.plan)
        (state,) = follower.at(time, pose)
        planned = follow(*frame.plan[0], np.array([time]), pose)
        np.testing.assert_allclose(state.centre, planned.track.centres[0], atol=1e-9)
        np.testing.assert_allclose(state.rotation, planned.track.rotations[0], atol=1e-9)
        assert state.contact == planned.track.contacts[0]
        if not state.contact:
            np.testing.assert_allclose([state.velocity, state.spin], [planned.velocities[0], planned.spins[0]])
        labels.add(state.contact)
    assert {"", "floor"} < labels
