from functools import cache

import numpy as np
import pytest

from ball_character import Push, Request, load_scene, run
from ball_motion import feet, ik, limits, read_take
from ball_motion import rotations as rot
from ball_motion.mass import centre_of_mass
from ball_motion.performance import Performance
from ball_motion.skeleton import JOINTS, both
from ball_physics.anatomy import HINGES, SHARES
from ball_physics.articulated import ArticulatedBody
from ball_synthesis.blending import jolts
from ball_synthesis.skills.locomotion.guard import Guard
from ball_synthesis.skills.locomotion.spacing import STRIKING_DISTANCE
from ball_synthesis.skills.recovery.blows import blow
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.responder import Responder
from ball_synthesis.skills.recovery.skill import Recovery
from lengths import length
from lifelike import assert_lifelike, pelvis_bob
from soundness import assert_sound
from standing import STANDING, push_faults, pushed, random_push_faults, settled, stands_up_to

recovery = cache(Recovery)
ANGLES = np.arange(8) * np.pi / 4


@cache
def hit(size, angle, seconds, joint="chest"):
    impulse = size * np.array([np.cos(angle), np.sin(angle), 0])
    return pushed(recovery(), [Push(joint, impulse, time=0.1)], seconds)


@pytest.mark.long_run
def test_simulation_alone_stays_standing():
    balancer = settled(length(sample=10, full=60))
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
    take, stages = hit(60, angle, 2.5)
    over = stages.index("step")
    assert list(dict.fromkeys(stages)) == ["", "passive", "step"]
    assert take.root[:, 2].min() > 0.65
    assert 0.15 < (take.root[-1] - take.root[0])[:2] @ [np.cos(angle), np.sin(angle)] < 0.8
    assert jolts(take)[over - 1 : over + 2].max() <= jolts(take)[: over - 1].max()
    hands = rot.norm(np.diff(take.positions()[over:, both("hand")], 2, axis=0)) * 60**2
    assert hands.max() <= jolts(take)[: over - 1].max()


@pytest.mark.parametrize("angle", ANGLES)
def test_a_shove_leaves_the_trunk_upright_and_the_hands_low(angle):
    take, _ = hit(60, angle, 2.5)
    assert assert_lifelike(Performance(take), pushed=True)["pelvis_bob_cm"] < 9
    assert_sound(Performance(take), slide=1)
    assert rot.unit(take.position("neck") - take.root)[:, 2].min() > np.cos(np.radians(18))
    assert (take.positions()[:, both("hand"), 2] < take.position("chest")[:, 2:]).all()


@pytest.mark.parametrize("angle", ANGLES[:5])
def test_the_hardest_shove_that_steps_can_take_keeps_the_feet_apart(angle):
    take, stages = hit(145, angle, 2)
    assert "fall" not in stages
    assert assert_lifelike(Performance(take), pushed=True)["pelvis_bob_cm"] < 12
    assert rot.norm(take.position("l_ankle") - take.position("r_ankle")).min() > 0.1


@pytest.mark.parametrize(("scene", "moves"), [("juggle", []), ("dribble", []), ("walk", ["walk"])])
def test_a_shove_in_the_middle_of_a_move_does_not_drop_the_pelvis(scene, moves):
    world = load_scene(scene).world()
    events = [*map(Request, moves), Push("chest", np.array([-36.0, 48, 0]), time=1.5)]
    take = run(world, events, 3)["player"].take[90:]
    assert pelvis_bob(take) <= 0.12
    assert jolts(take).max() < 300


@pytest.mark.parametrize("angle", ANGLES[[0, 2, 4]])
def test_a_fall_has_a_step_and_buckling_knees_and_a_hand_lands_before_the_chest(angle):
    take, stages = hit(300, angle, 8)
    assert list(dict.fromkeys(stages)) == ["", "passive", "step", "fall", "rise"]
    positions = take.positions()
    falls = stages.index("fall")
    stepped = rot.norm(positions[:falls, feet.TOES] - positions[0, feet.TOES]) > 0.4
    assert (stepped & feet.planted(take)[:falls]).any()

    lands = np.argmax(positions[:, both("wrist"), 2].min(axis=1) < 0.08)
    knee_bends = limits.joint_vectors(take.rotations[falls:lands])[:, both("knee"), 1]
    assert knee_bends.max() > np.radians(60)
    assert take.position("chest")[lands, 2] > 0.3
    assert take.position("head")[:, 2].min() > 0.1
    assert rot.unit(take.position("neck") - take.root)[-1, 2] > np.cos(np.radians(6))
    assert_lifelike(Performance(take), pushed=True)
    assert_sound(Performance(take))


def test_a_body_that_is_struck_again_at_each_stage_still_gets_up():
    blows = [
        ("head", [-200, 0, 0], 0.1),
        ("l_hip", [0, 60, 0], 0.4),
        ("chest", [90, 0, 0], 1),
        ("spine", [0, 80, 0], 2.8),
    ]
    pushes = [Push(joint, np.array(impulse, float), time=time) for joint, impulse, time in blows]
    take, stages = pushed(recovery(), pushes, 8)
    assert [stages[round(60 * push.time) - 1] for push in pushes] == ["", "step", "fall", "rise"]
    assert take.position("head")[-1, 2] > 1.45
    assert_lifelike(Performance(take), pushed=True)


@pytest.mark.parametrize("angle", ANGLES[[0, 2, 4]])
def test_a_hard_blow_fells_it_and_it_gets_up(angle):
    take, stages = hit(300, angle, 8)
    heights, over = take.position("head")[:, 2], stages.index("rise")
    assert heights.min() < 0.3 < 1.35 < heights[-1]
    assert stages[-1] == ""
    assert jolts(take)[over - 1 : over + 2].max() < jolts(take)[:20].max()
    assert jolts(take)[over:].max() < 150
    assert limits.excess(take.rotations[over:]).max() < np.radians(5)


def test_after_a_light_push_it_stands_as_it_did():
    take, stages = hit(20, 0, 5)
    assert list(dict.fromkeys(stages)) == ["", "passive", "active", "return"]
    over = stages.index("", stages.index("return"))
    assert rot.norm(take.positions()[over] - STANDING.positions()[0]).max() < 0.03


def test_different_pushes_look_different():
    head, hip = (hit(40, np.pi, 0.5, joint)[0].positions() for joint in ("head", "l_hip"))
    assert rot.norm(head - hip).max() > 0.1


def test_random_pushes_leave_a_legal_body():
    assert random_push_faults(recovery(), range(12)) == []


def test_a_body_whose_hinges_have_no_limits_is_found_out(monkeypatch):
    monkeypatch.setattr("ball_physics.anatomy.RANGES", 100 * np.outer([-1, 1], np.ones(len(HINGES))))
    assert "give" in push_faults(Recovery(), "chest", np.array([0, 0, -400.0]))


def test_a_push_does_not_depend_on_the_run_before_it():
    first, second = (hit.__wrapped__(60, 0, 1)[0] for _ in range(2))
    assert np.array_equal(first.positions(), second.positions())


def test_the_coarse_search_agrees_with_brute_force_on_real_reactions(data):
    reactions = Reactions([read_take(path).resampled(60) for path in sorted((data / "pushes").glob("*Step*"))[:3]])
    random, poses = np.random.default_rng(0), read_take(data / "cmu" / "14_02.bvh")
    tries = [(poses[[random.integers(len(poses))]], complex(*random.normal(0, 0.8, 2))) for _ in range(200)]
    assert np.mean([reactions.search(*one) == reactions.search(*one, exhaustive=True) for one in tries]) >= 0.95
    assert "wd2" in reactions.bent(STANDING, -0.9 + 0j).name
    assert reactions.bent(STANDING, -4 + 0j) is None


def test_a_light_push_to_a_walker_is_a_flinch_and_its_end_is_reported():
    world = load_scene("walk").world()
    world.send([Request("walk"), Push("chest", np.array([0, 10.0, 0]), time=1.5)])
    frames = [world.step(tick / 60) for tick in range(180)]
    stages = [report.stage for frame in frames for _, topic, report in frame.reports if topic == "balance"]
    assert stages == ["flinch"] * (len(stages) - 1) + [""]
    assert {frame.activities["player"].move for frame in frames} == {"walk"}


def test_a_more_powerful_punch_sends_the_rival_farther_and_it_comes_back():
    world = load_scene("spar").world()
    rival = {"skills": [Guard()], "place": STRIKING_DISTANCE, "heading": np.pi}
    target = pushed(recovery(), [], 0.1, **rival)[0][:1]
    distances = []
    for power in (1, 2):
        take = run(world, [Request("right_punch", power)], 1)["player"].take
        hits = [blow(take[[n]], take[[n + 1]], 1 / 60, target, power) for n in range(59)]
        joint, impulse = next(filter(None, hits))
        assert joint in JOINTS[:5] or joint[2:] in ("hand", "elbow", "shoulder")
        struck, _ = pushed(recovery(), [Push(joint, impulse, time=0.05)], 7, **rival)
        centres = centre_of_mass(struck.positions())
        distances.append(centres[:90, 0].max() - centres[0, 0])
        assert rot.norm(centres[-1] - centres[0]) < 0.15
    assert distances[1] > distances[0] + 0.15


def test_the_command_pushes_and_refuses(ball, refusal, tmp_path):
    assert (
        ball("synth", "push", "--impulse", "-60,0,0", "--at", "head", "--seconds", 1, "-o", tmp_path / "a.csv")[0] == 0
    )
    assert "unknown body part 'tail'; use one of: pelvis" in refusal("synth", "push", "--at", "tail", "-o", "a.csv")
    assert "1000 N s" in refusal("synth", "push", "--impulse", "1e9,0,0", "-o", "a.csv")
    assert "not a number" in refusal("synth", "push", "--impulse", "nan,0,0", "-o", "a.csv")


@pytest.mark.parametrize("degrees", [80, 95, 110])
def test_a_push_does_not_flip_an_arm_that_is_out_to_the_side(degrees):
    pose = STANDING.copy()
    ik.turn_joint(pose, "l_elbow", rot.about(rot.LEFT, -0.7)[None])
    ik.turn_joint(pose, "l_shoulder", rot.from_euler("yxz", np.radians([[-20, degrees, 50]])))
    responder = Responder(ArticulatedBody(pose.skeleton), Reactions([]))
    responder.push(pose[[0, 0]], "chest", np.array([20.0, 0, 0]))
    assert rot.norm(responder.step(pose[[0, 0]]).positions() - pose.positions()).max() < 0.03
