"""The scene `mirror` offline: the skill in a world, and how its ball leaves play and comes back."""

from cmath import rect
from dataclasses import replace

import numpy as np
import pytest

from ball_character import Input, Push, Request, Status, load_scene, run
from ball_motion.body import body_of
from ball_motion.reading import read_source
from ball_motion.sensed_takes import sensed
from ball_physics.balls import FOOTBALL
from ball_synthesis.mime.person import demo_take
from ball_synthesis.skills.mirror import skill
from ball_synthesis.skills.mirror.ball_play import BallPlay
from ball_synthesis.tracker_pace import TrackerPace
from miming import played


@pytest.fixture(scope="module")
def dribbling():
    return demo_take("dribble")


class Calling(BallPlay):
    """Twice a second it calls the ball to a place before the knees, until that comes; and there it lets it drop."""

    ball = FOOTBALL
    wanted_at = np.array([0.45, 0.0, 0.5])
    next_call = 0.1
    arrival = None

    def _play(self, moment):
        if self.arrival is None and moment.time >= self.next_call:
            self.next_call += 0.5
            if self._call_ball(moment, self.wanted_at, moment.time + 0.9, 0.55):
                self.arrival = moment.time + 0.9
        if self.arrival and moment.time >= self.arrival:
            self._let_drop(moment)
        return moment.pose


@pytest.mark.parametrize("place", [1.5, rect(1.2, 2.6), -1.0, rect(1.5, -2.9), 5j, 20.0])
def test_a_called_ball_comes_from_anywhere_in_free_flights_and_round_the_body(place, monkeypatch):
    monkeypatch.setitem(skill.SPORTS, "juggle", Calling)
    scene = replace(load_scene("mirror"), balls=(("football", complex(place)),))
    performance = run(scene.world({"sport": "juggle"}), seconds=4.2 if abs(place) > 9 else 1.4)["player"]
    (ball,) = performance.balls

    misses = np.linalg.norm(ball.centres - Calling.wanted_at, axis=1)
    assert misses.min() < 0.01
    assert np.linalg.norm(np.diff(ball.centres, axis=0), axis=1).max() * 60 <= 10.5
    is_free = np.convolve(ball.contacts == "", np.ones(3), "valid") == 3
    assert np.abs(np.diff(ball.centres, 2, axis=0)[is_free] * 60**2 - [0, 0, -9.81]).max() < 0.2
    body = body_of(performance.take.skeleton)
    coming = slice(misses.argmin())
    assert body.gaps(body.axes(performance.take[coming]), ball.centres[coming])[0].min() >= ball.radius


def test_a_dropped_ball_that_hits_the_thigh_is_marked_by_the_nearer_joint(monkeypatch):
    monkeypatch.setitem(skill.SPORTS, "juggle", Calling)
    monkeypatch.setattr(Calling, "wanted_at", np.array([0.25, 0.1, 0.66]))
    scene = replace(load_scene("mirror"), balls=(("football", 1.8 + 0.1j),))
    (ball,) = run(scene.world({"sport": "juggle"}), seconds=1.1)["player"].balls
    assert set(ball.contacts) == {"", "floor", "l_knee"}


def test_a_pose_depends_on_no_later_sample(dribbling):
    samples = sensed(dribbling[:300], noise=0.02)
    whole = played(samples, "dribble").performance
    cut = played(samples[:130], "dribble").performance
    frames = len(cut.take)
    assert np.array_equal(whole.take.rotations[:frames], cut.take.rotations)
    assert np.allclose(whole.balls[0].centres[:frames], cut.balls[0].centres)
    assert cut.balls[0].centres[:, 2].max() > 0.5


def test_a_push_takes_the_ball_and_the_person_is_followed_again_from_where_the_body_stands(dribbling):
    push = Push("chest", np.array([-70.0, 0, 0]), time=4.0)
    mimed = played(sensed(dribbling[:720], noise=0.01), "dribble", events=[push])
    take = mimed.performance.take
    assert take.root[-1, 0] < take.root[200, 0] - 0.1
    assert np.linalg.norm(np.diff(take.root, axis=0), axis=1).max() * 60 < 2.5
    assert mimed.tally["drops"] == 1
    assert mimed.tally["catches"] > mimed.tally["run"] >= 2


def test_two_people_each_have_a_place_and_a_ball_of_their_own(dribbling):
    scene = load_scene("mirror")
    second = replace(scene.players[0], name="two", place=3 + 2j, heading=np.pi / 2)
    world = replace(scene, players=(*scene.players, second)).world({"sport": "dribble"})
    samples = sensed(dribbling[:270])
    inputs = [Input("tracked_body", body, time=time, who=who) for time, body in samples for who in world.characters]
    both = run(world, inputs, 4.5)["player"]
    assert np.allclose(both.take.placed(np.pi / 2, 3 + 2j).positions(), both.others["two"].positions(), atol=0.01)
    assert [set(ball.contacts) - {"", "floor"} for ball in both.balls] == [{"r_hand"}, {"two/r_hand"}]


def test_the_request_mirror_is_played_at_once():
    world = load_scene("mirror").world()
    run(world, [Request("mirror", time=0.1)], 0.2)
    assert [outcome.status for outcome in world.outcomes] == [Status.PLAYED]


def test_ticks_fill_a_slow_trackers_gaps_but_give_way_to_a_sample_that_is_due():
    pace = TrackerPace(rate=60)
    ms = 1_000_000
    assert not pace.is_near_sample(0)
    assert all(pace.answers(now * ms) for now in (0, 33, 66, 100))
    assert not pace.answers(101 * ms)
    assert [pace.is_near_sample(now * ms) for now in (104, 117, 133, 150)] == [True, False, True, False]


def test_synth_mirrors_a_take_for_as_long_as_it_lasts(tmp_path, ball):
    output = tmp_path / "walk.csv"
    status, _, errors = ball("synth", "mirror", "--motion", "pybullet:walk", "--assist", "0.2", "-o", output)
    assert status == 0
    assert "assist has no effect without a ball" in errors
    walk = read_source("pybullet:walk").take
    mirrored = read_source(str(output)).take
    assert mirrored.times[-1] == pytest.approx(walk.times[-1], abs=0.05)
    assert np.linalg.norm(mirrored.root[-1, :2]) > 0.5
