"""The skill `kicking`: passes, traps, shots and dribbles."""

from cmath import phase
from math import pi

import numpy as np
import pytest

import pitch
from ball_analysis.clearance import depths
from ball_analysis.strokes import KICK, find_stroke
from ball_character import Cancel, Push, Request, Status, World, run
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import INDEX
from ball_motion.take import on_floor
from ball_physics import flight
from ball_physics.balls import FOOTBALL
from ball_synthesis.blending import jolts
from ball_synthesis.mime.figure import STANDARD
from ball_synthesis.skills.kicking.skill import Kicking
from ball_synthesis.takes import load_source
from lifelike import assert_lifelike
from soundness import slide_of


def assert_all_lifelike(performances, *, pushed=False):
    for performance in performances.values():
        assert_lifelike(performance, pushed=pushed)
        assert jolts(performance.take).max() <= 300
        assert slide_of(performance.take)[0] <= 5
        assert rot.norm(np.diff(performance.balls[0].centres, axis=0)).max() * 60 <= 15


def alone(*props, **options):
    return World([pitch.footballer("one", **options)], [(FOOTBALL, 2 + 0j)], props)


@pytest.mark.parametrize(
    ("seed", "move", "drag"), [(0, "pass", False), (1, "pass", True), (2, "lob", False), (3, "lob", True)]
)
def test_a_pass_is_received_from_any_placement(seed, move, drag):
    world = pitch.placed_pass(seed, drag=drag)
    performances = pitch.played(world, [Request(move)], 2)
    assert pitch.is_received(world, performances)
    highest = performances["one"].balls[0].centres[:, 2].max()
    assert highest > 0.6 if move == "lob" else highest < 0.16
    assert_all_lifelike(performances)


@pytest.mark.parametrize("move", ["pass", "lob", "shoot"])
def test_the_shoe_touches_the_ball_at_the_speed_that_explains_its_flight(move):
    world = pitch.pair(props=[pitch.goal_at(16)])
    performances = pitch.played(world, [Request(move)], 1 if move == "shoot" else 2)
    for strike in pitch.strikes_of(world):
        take = performances[strike.who].take
        frame = round(strike.time * 60)
        assert abs(depths(FOOTBALL.radius, take[[frame]], strike.centre[None])[0]) < 0.015
        rotation = take.rotations[frame, INDEX[strike.joint]]
        touching = strike.centre - strike.normal * FOOTBALL.radius
        path = take.point(strike.joint, rot.unrotate(rotation, touching - take.position(strike.joint)[frame]))
        shoe = (path[frame + 1] - path[frame - 1]) * 30 @ strike.normal
        centres = performances["one"].balls[0].centres
        before = (centres[frame] - centres[frame - 1]) * 60 @ strike.normal
        after = shoe + flight.LIMB_RESTITUTION * (shoe - before)
        assert after == pytest.approx(strike.velocity @ strike.normal, abs=0.3, rel=0.1)


@pytest.mark.parametrize(("seed", "drag"), [(0, False), (1, False), (2, True)])
def test_a_true_shot_goes_in(seed, drag):
    world = pitch.placed_shot(seed, drag=drag)
    performances = pitch.played(world, [Request("shoot")], 1, after=2.5)
    assert world.score.scored["one"] == 1
    assert_all_lifelike(performances)


def test_a_shot_curls_in_air():
    world = World([pitch.footballer("one")], [(FOOTBALL, 2 + 0j)], [pitch.goal_at(17)], drag=True)
    centres = pitch.played(world, [Request("shoot")], 1)["one"].balls[0].centres
    strike = pitch.strikes_of(world)[0]
    assert abs(phase(on_floor(centres[-1] - centres[-2]) / on_floor(strike.velocity))) > 0.05


def test_accuracy_makes_seeded_misses():
    def shot(seed):
        world = pitch.placed_shot(seed, accuracy=0.0)
        pitch.played(world, [Request("shoot")], 1, after=2)
        return world.score.scored["one"], pitch.strikes_of(world)[0].velocity

    shots = [shot(seed) for seed in range(4)]
    assert 0 in [scored for scored, _ in shots]
    assert np.array_equal(shot(0)[1], shots[0][1])


def test_with_no_goal_a_shot_goes_ahead_and_stays_near():
    world = alone()
    pitch.played(world, [Request("shoot"), Request("pass")], 2)
    assert [outcome.status for outcome in world.outcomes] == [Status.PLAYED, Status.REFUSED]
    assert "nobody to pass to" in world.outcomes[1].reason
    assert ["there is no goal" in warning for warning in world.warnings] == [True]
    resting = world.state_for(world.characters["one"], world.time).balls[0].resting_place
    assert 10 < resting.real < 25
    assert abs(resting.imag) < 1


def test_a_ball_in_the_net_is_brought_out_and_shot_again():
    world = alone(pitch.goal_at(10))
    pitch.played(world, [Request("shoot"), Request("shoot")], 2, after=1.5)
    assert world.score.scored["one"] == 2


def test_a_dribble_goes_round_cones_and_rolls_between_touches():
    world, path = pitch.placed_dribble(0)
    performances = pitch.played(world, [Request("dribble", data=path)], 1)
    player = performances["one"]
    ball = player.balls[0].centres
    assert abs(on_floor(player.take.root[-1]) - path[-1]) < 0.3
    assert ball[:, 2].max() < FOOTBALL.radius + 0.01
    for cone in world.props.values():
        assert abs(on_floor(ball) - cone.place).min() > 0.25
        assert abs(on_floor(player.take.root) - cone.place).min() > 0.4
    touches = [round(strike.time * 60) for strike in pitch.strikes_of(world)]
    assert len(touches) > 8
    assert abs(depths(FOOTBALL.radius, player.take[touches], ball[touches])).max() < 0.025
    assert_all_lifelike(performances)


def test_a_dribble_runs_on_into_a_shot():
    world = alone(pitch.goal_at(22))
    take = pitch.played(world, [Request("dribble", data=np.array([2, 10 + 0j])), Request("shoot")], 2, after=1.5)[
        "one"
    ].take
    first, shot = (round(outcome.landed * 60) for outcome in world.outcomes)
    speeds = abs(np.diff(on_floor(take.root[first:shot]))) * 60
    assert speeds.max() > 2.3
    assert speeds.min() > 0.5
    assert world.score.scored["one"] == 1


def test_keep_ups_end_in_a_volley():
    world = alone(pitch.goal_at(14), juggles=True)
    performances = pitch.played(world, [Request("left_instep"), Request("shoot")], 2, after=1.5)
    assert pitch.strikes_of(world)[-1].centre[2] == pytest.approx(0.35, abs=0.03)
    assert world.score.scored["one"] == 1
    assert_all_lifelike(performances)


@pytest.mark.parametrize("move", ["lob", "pass"])
def test_a_pass_is_taken_straight_into_keep_ups(move):
    world = pitch.pair(juggles=True)
    performances = pitch.played(world, [Request(move), Request("left_instep", who="two", time=1.0)], 3, after=0)
    assert pitch.moves_played(world) == [("one", move), ("two", "trap"), ("two", "left_instep")]
    received = next(strike.time for strike in pitch.strikes_of(world) if strike.who == "two")
    assert "floor" not in performances["two"].balls[0].contacts[round(received * 60) + 1 :]
    assert_all_lifelike(performances)


def test_a_lob_is_volleyed_by_a_receiver_who_is_to_shoot():
    goal = pitch.StageProp("goal", "goal", 2 + 13j, -pi / 2)
    world = pitch.pair(props=[goal])
    pitch.played(world, [Request("lob"), Request("shoot", who="two", time=1.5)], 3, after=1.5)
    assert pitch.strikes_of(world)[-1].centre[2] > 0.25
    assert world.score.scored["two"] == 1


def test_passes_wait_for_the_ball_and_a_rally_keeps_its_places():
    world = pitch.pair(plays_along=True)
    performances = pitch.played(world, [Request(move) for move in ("pass", "lob") * 3], 18)
    assert pitch.moves_played(world)[-3:] == [("one", "lob"), ("two", "trap"), ("one", "trap")]
    for name, character in world.characters.items():
        assert abs(on_floor(performances[name].take.root) - character.home).max() < 2.5
        assert abs(on_floor(performances[name].take.root[-1]) - character.home) < 1
    assert_all_lifelike(performances)


def test_a_ball_at_another_players_feet_is_left_to_it():
    world = pitch.pair()
    performances = pitch.played(world, [Request("pass", who="two"), Request("pass", time=2.0)], 4, after=0)
    assert pitch.moves_played(world) == [("one", "pass"), ("two", "trap"), ("two", "pass"), ("one", "trap")]
    assert performances["two"].take.root[:, 0].min() > 5


@pytest.mark.parametrize("move", ["pass", "shoot"])
def test_cues_are_met_from_the_soonest_on(move):
    def landed(cue):
        world = pitch.pair(props=[pitch.goal_at(16)])
        pitch.played(world, [Request(move, at=cue)], 1, after=0)
        assert pitch.strikes_of(world)[0].time == pytest.approx(world.outcomes[0].landed)
        return world.outcomes[0].landed

    soonest = landed(0.1)
    for cue in (soonest, soonest + 0.41, soonest + 3.3):
        assert landed(cue) == pytest.approx(cue, abs=1 / 60)


def test_touches_fall_on_the_beat():
    world = pitch.pair(beat=0.6)
    events = [Request("pass"), Request("dribble", data=np.array([6, 3 + 5j]), who="two", time=2.0)]
    pitch.played(world, events, 3)
    beats = np.array([strike.time for strike in pitch.strikes_of(world)]) / 0.6
    assert len(beats) > 4
    assert abs(beats - beats.round()).max() * 0.6 <= 1 / 60


@pytest.mark.parametrize("second", [0.3, 0.9, 2.0])
def test_a_cancel_or_a_push_leaves_a_player_who_plays_on(second):
    run_off = Request("dribble", data=np.array([1, 4 + 3j]))
    for events in ([run_off, Cancel(time=second)], [Push("chest", np.array([-70.0, 30, 0]), time=second)]):
        world = pitch.pair()
        performances = run(
            world, [*events, Request("pass", time=second + 0.1 if len(events) > 1 else 0.0)], second + 11
        )
        assert pitch.moves_played(world)[-2:] == [("one", "pass"), ("two", "trap")]
        assert_all_lifelike(performances, pushed=len(events) == 1)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (Request("pass", target="three"), "use one of: two"),
        (Request("shoot", target="net"), "unknown goal"),
        (Request("dribble", data=np.array([0, 400 + 0j])), "at most 300 m"),
        (Request("dribble", data=np.array([0, np.nan + 0j])), "finite"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(request_, cause):
    world = pitch.pair()
    run(world, [request_], 0.2)
    assert world.outcomes[0].status == Status.REFUSED
    assert cause in world.outcomes[0].reason


def test_a_take_with_no_kick_is_refused():
    with pytest.raises(BallError, match="builtin:guard: no kick found"):
        Kicking({"shoot_take": "builtin:guard"})


def test_a_stride_is_no_kick(data):
    with pytest.raises(BallError, match="no kick found"):
        Kicking({"shoot_take": str(data / "cmu" / "16_15.bvh")})


@pytest.mark.parametrize("name", ["10_01", "10_03", "11_01"])
def test_a_captured_kick_takes_the_place_of_ours(data, name):
    file = str(data / "cmu" / f"{name}.bvh")
    world = alone(pitch.goal_at(16), shoot_take=file)
    performances = pitch.played(world, [Request("shoot")], 1, after=1.5)
    assert world.score.scored["one"] == 1
    assert_all_lifelike(performances)

    def hand_heights(take, frame):
        """In the chest's frame. They are sorted, since either foot may play."""
        offsets = [take.position(wrist)[frame] - take.position("chest")[frame] for wrist in ("l_wrist", "r_wrist")]
        return sorted(rot.unrotate(take.rotations[frame, INDEX["chest"]], np.array(offsets))[:, 2])

    captured = find_stroke(load_source(file).take.resampled(60), KICK)
    shown = hand_heights(performances["one"].take, round(world.outcomes[0].landed * 60))
    assert shown == pytest.approx(hand_heights(on_skeleton(captured.take, STANDARD), captured.contact), abs=0.03)
