from functools import cache

import numpy as np
import pytest

from ball_motion import limits, read_take
from ball_motion import rotations as rot
from ball_motion.mass import centre_of_mass
from ball_motion.skeleton import JOINTS, both
from ball_physics.anatomy import HINGES, SHARES
from ball_physics.articulated import ArticulatedBody
from ball_synthesis.blending import jolts
from ball_synthesis.skills.clips.sequencer import Request
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.walker import STRIKING_DISTANCE, Walker
from ball_synthesis.skills.puppet.puppeteer import POSES, Puppeteer
from ball_synthesis.skills.recovery.blows import blow
from ball_synthesis.skills.recovery.play import pushed
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.responder import Responder
from standing import STANDING, push_faults, random_push_faults, settled, stands_up_to

responder = cache(Responder)
ANGLES = np.arange(8) * np.pi / 4


def hit(size, angle, seconds, joint="chest"):
    return pushed(STANDING, responder(), [(0.1, joint, size * np.array([np.cos(angle), np.sin(angle), 0]))], seconds)


def test_simulation_alone_stands_for_a_minute():
    balancer = settled(60)
    assert rot.norm((balancer.centre - balancer.middle)[:2]) < 0.02
    assert balancer.centre[2] > 0.9


@pytest.mark.parametrize("angle", ANGLES)
def test_simulation_alone_takes_seven_tenths_of_the_capture_point_limit(angle):
    assert stands_up_to(angle, 0.7)


def test_nothing_but_the_floor_holds_it_up_and_a_blow_sums_to_its_impulse():
    body, high = (
        ArticulatedBody(STANDING.skeleton),
        STANDING.with_motion(STANDING.root + 5 * rot.UP, STANDING.rotations),
    )
    body.place(high, high, 1.0)
    body.strike("l_shoulder", np.array([20.0, -10, 0]))
    for _ in range(48):
        body.step(body.angles, 20 * body.inertias, 5 * body.inertias)
    assert SHARES @ body.parts()[1] == pytest.approx([20 / 65.1, -10 / 65.1, -9.81 * 0.2], abs=0.02)


@pytest.mark.parametrize("angle", ANGLES)
def test_steps_take_a_shove_with_no_jolt_at_the_hand_over(angle):
    performance, stages = hit(60, angle, 2.5)
    take, over = performance.take, stages.index("step")
    assert list(dict.fromkeys(stages)) == ["", "passive", "step"]
    assert take.root[:, 2].min() > 0.65
    assert 0.15 < (take.root[-1] - take.root[0])[:2] @ [np.cos(angle), np.sin(angle)] < 0.8
    assert jolts(take)[over - 1 : over + 2].max() <= jolts(take)[: over - 1].max()
    hands = rot.norm(np.diff(take.positions()[over:, both("hand")], 2, axis=0)) * 60**2
    assert hands.max() <= jolts(take)[: over - 1].max()


@pytest.mark.parametrize("angle", ANGLES[[0, 2, 4]])
def test_a_hard_blow_fells_it_and_it_gets_up(angle):
    performance, stages = hit(300, angle, 8)
    heights, over = performance.take.position("head")[:, 2], stages.index("rise")
    assert heights.min() < 0.3 < 1.35 < heights[-1]
    assert stages[-1] == ""
    assert jolts(performance.take)[over - 1 : over + 2].max() < jolts(performance.take)[:20].max()
    assert jolts(performance.take)[over:].max() < 150
    assert limits.excess(performance.take.rotations[over:]).max() < np.radians(5)


def test_after_a_light_push_it_stands_as_it_did():
    performance, stages = hit(20, 0, 5)
    assert list(dict.fromkeys(stages)) == ["", "passive", "active", "return"]
    assert rot.norm(performance.take.positions()[-1] - STANDING.positions()[0]).max() < 0.03


def test_different_pushes_look_different():
    head, hip = (hit(40, np.pi, 0.5, joint)[0].take.positions() for joint in ("head", "l_hip"))
    assert rot.norm(head - hip).max() > 0.1


def test_random_pushes_leave_a_legal_body():
    assert random_push_faults(responder(), range(12)) == []


def test_a_body_whose_hinges_have_no_limits_is_found_out(monkeypatch):
    monkeypatch.setattr("ball_physics.anatomy.RANGES", 100 * np.outer([-1, 1], np.ones(len(HINGES))))
    assert "give" in push_faults(Responder(), "chest", np.array([300.0, 0, 0]))


def test_a_push_does_not_depend_on_the_run_before_it():
    push = [(0.0, "chest", np.array([60.0, 0, 0]))]
    first, second = (pushed(STANDING, responder(), push, 1)[0].take for _ in range(2))
    assert rot.norm(first.positions() - second.positions()).max() < 0.02


def test_the_coarse_search_agrees_with_brute_force_on_real_reactions(data):
    reactions = Reactions([read_take(path).resampled(60) for path in sorted((data / "pushes").glob("*Step*"))[:3]])
    random, poses = np.random.default_rng(0), read_take(data / "cmu" / "14_02.bvh")
    tries = [(poses[[random.integers(len(poses))]], complex(*random.normal(0, 0.8, 2))) for _ in range(200)]
    assert np.mean([reactions.search(*one) == reactions.search(*one, exhaustive=True) for one in tries]) >= 0.95
    assert "wd2" in reactions.bent(STANDING, -0.9 + 0j).name


def test_a_more_powerful_punch_sends_the_rival_farther():
    graph, distances = load_graph("spar"), []
    rival = Walker(graph, place=STRIKING_DISTANCE, heading=np.pi, rival=0).poses(np.zeros(1))
    for power in (1, 2):
        walker = Walker(graph, rival=STRIKING_DISTANCE)
        walker.request(Request("right_punch", power))
        walker.advance(0)
        take = walker.poses(np.arange(60) / 60)
        hits = [blow(take[[n]], take[[n + 1]], 1 / 60, rival, power) for n in range(59)]
        joint, impulse = next(filter(None, hits))
        assert joint in JOINTS[:5] or joint[2:] in ("hand", "elbow", "shoulder")
        centres = centre_of_mass(pushed(rival, responder(), [(0.05, joint, impulse)], 1.5)[0].take.positions())
        distances.append(centres[:, 0].max() - centres[0, 0])
    assert distances[1] > distances[0] + 0.15


def test_the_puppet_reaches_each_pose_on_strings_that_only_pull():
    puppeteer = Puppeteer()
    for number, name in enumerate(POSES):
        puppeteer.switch(name, start := 2.5 * number)
        for time in start + np.arange(150) / 60:
            pose = puppeteer.pose(time)
            assert puppeteer.puppet.forces[:, 2].min() >= 0
        assert (
            rot.norm(pose.positions() - puppeteer.target(time).positions())[0, both("hand") + both("ankle")].max()
            < 0.05
        )
    assert puppeteer.puppet.forces[:, 2].sum() == pytest.approx(65.1 * 9.81, rel=0.05)


def test_the_command_pushes_and_refuses(ball, refusal, tmp_path):
    assert (
        ball("synth", "push", "--impulse", "-60,0,0", "--at", "head", "--seconds", 1, "-o", tmp_path / "a.csv")[0] == 0
    )
    assert "unknown body part 'tail'; use one of: pelvis" in refusal("synth", "push", "--at", "tail", "-o", "a.csv")
    assert "1000 N s" in refusal("synth", "push", "--impulse", "1e9,0,0", "-o", "a.csv")
    assert "not a number" in refusal("synth", "push", "--impulse", "nan,0,0", "-o", "a.csv")
