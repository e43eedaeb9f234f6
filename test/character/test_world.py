"""The core, with skills so plain that only its own rules show."""

import numpy as np
import pytest

from ball_character import (
    Cancel,
    Character,
    Entry,
    Input,
    Intent,
    Placement,
    Request,
    Skill,
    Status,
    World,
    load_scene,
    run,
)
from ball_motion import BallError, Performance, ik
from ball_motion import rotations as rot
from ball_motion.foot_lock import FootLock
from ball_motion.transition import HALF_LIVES, Transition, inertialized
from ball_physics import FOOTBALL, Contact, Kind
from ball_synthesis import standing_take
from ball_synthesis.blending import jolts
from ball_synthesis.skills.locomotion.footwork import Footwork
from lifelike import assert_lifelike, figures
from soundness import slide_of

STANDING = standing_take()[:1]


class Bow(Skill):
    """It stands for a second at a place of its own, which need not be quite where the body is."""

    moves = ("deep_bow",)
    inputs = {"music": "std_msgs/msg/String"}  # noqa: RUF012

    def __init__(self, place=0j, error=0j):
        super().__init__()
        self.place, self.error, self.heard = place, error, []

    def entry(self, body, request, world):
        return Entry(self.place, 0.0)

    def enter(self, body, request, world):
        self.end = world.time + 1

    def step(self, time, inputs, world):
        self.heard += [(time, sample.value) for sample in inputs.samples]
        return Intent(Placement(self.place + self.error).take(STANDING), done=time >= self.end)


class Hog(Bow):
    """It wants ball 0 in its hand, whoever has it."""

    moves = ("hog",)
    ball = FOOTBALL

    def step(self, time, inputs, world):
        intent = super().step(time, inputs, world)
        if world.balls[0].holder != world.me:
            intent.contacts = {0: [Contact(Kind.CATCH, time, "r_hand", np.zeros(3), grip=np.array([0, -0.13, 0]))]}
        return intent


class Statue(Bow):
    """It opens the scene, and holds one pose for ever."""

    joins_itself = True

    def __init__(self, pose):
        super().__init__()
        self.pose = pose

    def begin(self, world):
        return True

    def step(self, time, inputs, world):
        return Intent(self.pose)


def player(skill, name="player", place=0j):
    return Character(name, [skill], travel=Footwork(), place=place, waits=True)


def endings(world):
    return [(outcome.request.name, outcome.status) for outcome in world.outcomes]


def test_requests_follow_their_stamps_and_each_gets_one_outcome():
    world, doomed = World([player(Bow())]), Request("deep-bow", time=0.3)
    events = [Request("DEEP BOW", time=0.4), doomed, Request("deep_bow", time=0.1), Cancel(doomed, time=0.5)]
    run(world, [*events, Request("curtsy", time=0.2), Request("deep_bow", who="nobody")], 4)
    assert endings(world) == [
        ("deep_bow", Status.REFUSED),
        ("curtsy", Status.REFUSED),
        ("deep-bow", Status.CANCELLED),
        ("deep_bow", Status.PLAYED),
        ("DEEP BOW", Status.PLAYED),
    ]
    assert "use one of: deep_bow" in world.outcomes[1].reason


def test_a_full_queue_refuses_and_clearing_it_cancels_the_rest():
    world = World([player(Bow())])
    run(world, [*(Request("deep_bow") for _ in range(40)), Cancel(time=0.5)], 1)
    assert [status for _, status in endings(world)] == [Status.REFUSED] * 8 + [Status.CANCELLED] * 32


def test_a_sample_reaches_its_skill_at_the_first_tick_after_its_stamp():
    bow = Bow()
    run(World([player(bow)]), [Request("deep_bow"), Input("music", "a", time=0.505), Input("noise", "b", time=0.6)], 1)
    assert bow.heard == [(pytest.approx(31 / 60), "a")]


def test_the_character_walks_to_a_skill_and_joins_a_pose_that_is_off_with_its_feet_locked():
    world = World([player(Bow(2.5 + 1j, error=0.1j))])
    take = run(world, [Request("deep_bow")], 9)["player"].take
    assert endings(world) == [("deep_bow", Status.PLAYED)]
    assert take.root[round(60 * world.outcomes[0].time), :2] == pytest.approx([2.5, 1.1], abs=0.02)
    assert slide_of(take)[0] < 5
    assert jolts(take).max() < 300


def test_the_same_events_give_the_same_poses_at_any_rate_live_or_offline():
    def world():
        return load_scene("juggle").world({"seed": 3})

    events = [Request("left_heel", time=0.77), Request("inside", time=1.3)]
    offline = run(world(), events, 6, fps=45)["player"].take
    live = world()
    live.send(events)
    stepped = []
    for time in offline.times:
        stepped.append(live.step(time).poses["player"].positions()[0])
        live.prepare()
    np.testing.assert_allclose(stepped, offline.positions(), atol=1e-9)


def test_one_character_has_a_ball_at_a_time_and_it_falls_when_let_go():
    world = World([player(Hog(), "first"), player(Hog(3j), "second", 3j)], [(FOOTBALL, 1 + 0j)])
    performances = run(world, [Request("hog"), Request("hog", who="second", time=0.5)], 6)
    ball = performances["first"].balls[0]
    assert "second cannot play ball 0, which first has" in performances["second"].take.warnings
    for name, frame in (("first", 45), ("second", 80)):
        assert rot.norm(ball.centres[frame] - performances[name].take.position("r_hand")[frame]) == pytest.approx(0.13)
    assert ball.centres[-1, 2] == pytest.approx(FOOTBALL.radius, abs=0.01)


def test_a_loose_ball_bounces_off_the_body():
    class Thrower(Bow):
        def step(self, time, inputs, world):
            intent = super().step(time, inputs, world)
            if world.balls[0].centre[0] == 2:
                intent.contacts = {
                    0: [Contact(Kind.SERVE, time, "", np.array([1, 0, 1.2]), velocity=np.array([-5.0, 0, 1]))]
                }
            return intent

    ball = run(World([player(Thrower())], [(FOOTBALL, 2 + 0j)]), [Request("deep_bow")], 2)["player"].balls[0]
    assert 0.1 < ball.centres[:, 0].min() < 0.3
    assert ball.centres[-1, 0] > 1
    assert {"chest", "spine"} & set(ball.contacts)


def test_the_transition_keeps_the_speed_ends_exactly_and_is_the_same_pose_by_pose():
    recent, half_life = STANDING[[0, 0]], 0.1
    recent.root[1, 0] += 0.02
    target = Placement(0.3j, 0.5).take(STANDING[[0] * 60])
    whole, transition = inertialized(target, recent, half_life), Transition(recent, half_life)
    single = [transition.apply(frame / 60, target[[frame]]).positions()[0] for frame in range(60)]
    np.testing.assert_allclose(single, whole.positions(), atol=1e-9)
    assert whole.root[0] - recent.root[1] == pytest.approx([0.02, 0, 0])
    np.testing.assert_allclose(whole.positions()[round(60 * HALF_LIVES * half_life)], target.positions()[0], atol=1e-9)


def test_the_foot_lock_needs_no_future_frame():
    lock, poses = FootLock(), []
    for frame in range(30):
        poses.append(Placement(0.003 * frame + 0j).take(STANDING).copy())
        lock.apply(poses[-1], np.ones((1, 2)))
    assert poses[-1].root[0, 0] > 0.08
    assert poses[-1].position("l_toe") == pytest.approx(poses[0].position("l_toe"), abs=0.002)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("players: {a: {skills: [curling]}}", "unknown skill 'curling'; use one of: basketball"),
        ("players: {a: {skills: {football: {heigth: 1}}}}", "unknown option of football 'heigth'"),
        ("players: {a: {skills: {football: {height: 40}}}}", "give a number from 0.3 to 4"),
        ("players: {a: {at: [1, .nan]}}", "give x and y in metres"),
        ("players: {a: {}}\nballs: [{kind: puck}]", "unknown ball 'puck'"),
        ("player: {}", "unknown key of the scene 'player'"),
        ("players: [a]", "`name: value` lines"),
    ],
)
def test_a_bad_scene_file_is_told_why(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(f"format: 1\n{text}\n")
    with pytest.raises(BallError, match=r"mine\.yaml") as refusal:
        load_scene(tmp_path / "mine.yaml").world()
    assert cause in str(refusal.value)


def held(pose, seconds):
    return run(World([Character("player", [Statue(pose)], travel=Footwork())]), seconds=seconds)["player"]


def test_a_held_pose_breathes_and_keeps_its_feet():
    performance = held(STANDING, 8)
    assert_lifelike(performance)
    assert np.ptp(performance.take.position("l_toe"), axis=0).max() < 1e-9
    assert np.ptp(performance.take.position("head"), axis=0).max() < 0.02


@pytest.mark.parametrize(
    ("joint", "degrees", "fault"),
    [
        ("l_knee", -60, "knee_backwards_deg"),
        ("r_wrist", 120, "wrist_bend_deg"),
        ("r_ankle", 40, "floor_cm"),
        ("pelvis", 90, "floor_cm"),
    ],
)
def test_no_skill_can_break_a_joint_or_the_floor(joint, degrees, fault):
    broken = STANDING.copy()
    ik.turn_joint(broken, joint, rot.about(rot.LEFT, np.radians([degrees])))
    if joint == "pelvis":
        broken.root[:, 2] = 0.05
    given = broken.copy()
    assert figures(Performance(broken[[0] * 9]))[fault] > 5
    mended = assert_lifelike(held(broken, 0.3))
    assert mended[fault] > 0
    assert (broken.rotations == given.rotations).all()
