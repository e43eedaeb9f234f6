"""Show files, their director and their cues, with skills so plain that only the rules show."""

import re
from pathlib import Path

import numpy as np
import pytest

from ball_character import (
    Cancel,
    Character,
    Entry,
    Intent,
    Request,
    Skill,
    Status,
    World,
    direct_show,
    load_scene,
    load_show,
    run,
)
from ball_motion import BallError
from ball_motion.props import StageProp
from ball_physics import BASKETBALL, FOOTBALL, Contact, Kind
from ball_synthesis.skills.locomotion.footwork import Footwork

FIXTURE = Path(__file__).parents[1] / "fixtures" / "show_format_1.yaml"
FRAME = 1 / 60


class Bowing(Skill):
    """Each move takes a second. It keeps no cue and tells no landing, like the simplest skill of a user."""

    moves = ("bow", "0440", "sulk", "ponder")

    def entry(self, body, request, world):
        if request and request.name == "sulk":
            raise BallError("it is in a good mood")
        return Entry()

    def enter(self, body, request, world):
        self.pose = body.pose
        self.request = request
        self.end = np.inf if request and request.name == "ponder" else world.time + 1

    def step(self, time, inputs, world):
        return Intent(self.pose, done=time >= self.end - 1e-6)


class Holding(Bowing):
    """It holds the ball, hands it over if it can, and calls on whoever a `pass` is for."""

    moves = ("hold", "pass", "trap", "dribble")
    ball = FOOTBALL

    def enter(self, body, request, world):
        super().enter(body, request, world)
        self.found_holder = world.balls[0].holder
        self.plan = {0: [Contact(Kind.CATCH, world.time, "r_hand", np.zeros(3), grip=np.array([0, -0.13, 0]))]}

    def step(self, time, inputs, world):
        intent = super().step(time, inputs, world)
        intent.contacts, self.plan = self.plan, {}
        intent.hands_over = inputs.hand_over
        if intent.done and self.request.name == "pass":
            intent.asks = [Request("trap", target=world.me, who=self.request.target, time=time)]
        return intent


class Spinning(Holding):
    moves = ("spin", "sulk")
    takes_over = True


def player(name, *skills, place=0j):
    return Character(name, skills, travel=Footwork(), place=place, waits=True)


def pair():
    players = [player("ada", Bowing(), Holding()), player("ben", Bowing(), Holding(), place=4)]
    return World(players, [(FOOTBALL, 2j)], [StageProp("goal", "goal", 20)])


def written(folder, text):
    path = folder / "show.yaml"
    path.write_text(text)
    return path


def steps(folder, *lines):
    return load_show(written(folder, "steps:\n" + "".join(f"  - {{{line}}}\n" for line in lines)))


def played(show, world, seconds):
    director = direct_show(show, world)
    run(world, seconds=seconds, director=director)
    assert director.is_over
    assert all(outcome.status == Status.PLAYED for outcome in world.outcomes)
    return [(outcome.request.who, outcome.request.name, outcome.time) for outcome in world.outcomes]


def test_a_file_of_format_1_is_read_and_takes_the_scenes_skills():
    show = load_show(FIXTURE)
    scene = show.staged(load_scene("play"))
    winger, striker = scene.players
    assert (striker.name, striker.place, striker.heading) == ("striker", 6, pytest.approx(np.pi))
    assert striker.skills == winger.skills == load_scene("play").players[0].skills
    assert scene.balls == (("football", 2 + 1j),)
    assert scene.props == (StageProp("goal", "goal", 18, np.pi), StageProp("marker", "cone", 9 - 3j))
    assert [step.times for step in show.steps[:2]] == [1, 4]
    assert (show.steps[2].at, show.steps[3].seconds, show.steps[3].power) == (10, 2, 1.2)
    assert (show.steps[5].who, show.steps[5].path, show.steps[6].to) == ("striker", (8 + 2j, 10), "goal")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("format: 2\nacts: []", 1, "format 2 is not one"),
        ("format: 1\nstep:\n- {do: bow}", 2, "unknown key of a show 'step'"),
        ("steps: []", 1, "no steps"),
        ("steps:\n- {do: bow}\n- {do: bow\n", 4, "not valid YAML"),
        ("steps:\n- {do: bow}\n- bow", 3, "must be written as `name: value`"),
        ("steps:\n- do: bow\n  time: 4", 3, "unknown key of a step 'time'"),
        ("steps:\n- do: bow\n  do: hold", 3, "do is given twice"),
        ("steps:\n- {at: 3}", 2, "has no move"),
        ("steps:\n- {do: bow, times: 2.5}", 2, "times is not usable; give a whole number"),
        ("steps:\n- {do: bow, at: .nan}", 2, "at is not usable"),
        ("steps:\n- {do: bow, power: 9}", 2, "from 0.4 to 3"),
        ("steps:\n- {do: bow, times: 2, seconds: 2}", 2, "both times and seconds"),
        ("steps:\n- {do: bow, at: 5}\n- {do: bow}\n- {do: bow, at: 4}", 4, "is not after the 5 s"),
        ("steps:\n- {do: bow, path: [[1, 2]]}", 2, "only walk, run and dribble"),
        ("steps:\n- do: walk\n  path:\n  - [1, 2]\n  - [1, east]", 5, "place 2 of the path"),
        ("players:\n  a: {}\n  head: {}\nsteps: [{do: bow}]", 3, "name of a joint"),
        ("players:\n  a/b: {}\nsteps: [{do: bow}]", 2, "cannot name a player"),
        ("players: {a: {}}\nprops:\n  A: {kind: cone, at: [1, 1]}\nsteps: [{do: bow}]", 3, "is taken"),
        ("props:\n  net: {kind: wicket, at: [1, 1]}\nsteps: [{do: bow}]", 2, "use one of: goal, hoop, cone"),
        ("steps:\n- {do: bow}\n- {do: curtsy}", 3, "unknown move 'curtsy'; use one of: bow"),
        ("steps:\n- {do: bow, who: cy}", 2, "unknown player 'cy'; use one of: ada, ben"),
        ("steps:\n- {do: pass, to: ada}", 2, "use one of: ben, goal"),
        ("steps:\n- {do: bow}\n- {do: sulk}", 3, "sulk cannot be played, since it is in a good mood"),
        ("steps:\n- {do: ponder}", 2, "ponder has not ended after"),
    ],
)
def test_a_bad_show_gets_its_line_and_the_cause(tmp_path, text, line, cause):
    with pytest.raises(BallError, match=rf"show\.yaml: line {line}: .*{re.escape(cause)}") as raised:
        direct_show(load_show(written(tmp_path, text)), pair())
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("balls:\n- {kind: rugby}", "line 2: unknown ball"), ("players:\n  a: {}\n  b: {}", "line 3: b stands where a")],
)
def test_a_bad_stage_is_told_of_the_show_and_not_of_the_scene(tmp_path, text, cause):
    with pytest.raises(BallError, match=cause):
        load_show(written(tmp_path, text + "\nsteps: [{do: fetch}]")).staged(load_scene("juggle"))


def test_each_step_starts_when_the_one_before_is_done(tmp_path):
    show = steps(tmp_path, "do: [bow, 0440], times: 2", "who: ben, do: bow, seconds: 3", "do: bow")
    who, names, times = zip(*played(show, pair(), 9))
    assert who == ("ada",) * 4 + ("ben",) * 3 + ("ada",)
    assert names[:4] == ("bow", "0440") * 2
    assert np.diff(times) == pytest.approx(1, abs=3 * FRAME)


def test_a_receiver_takes_the_ball_along_its_path_and_traps_it_only_once(tmp_path):
    show = steps(tmp_path, "do: pass, to: ben", "who: ben, do: trap", "who: ben, do: run, path: [[6, 2]]")
    assert [name for _, name, _ in played(show, pair(), 4)] == ["pass", "trap", "dribble"]


def test_a_passer_waits_for_a_partner_who_plays_along(tmp_path):
    class Returning(Holding):
        def step(self, time, inputs, world):
            intent = super().step(time, inputs, world)
            if intent.done and world.plays_along:
                intent.asks = [Request("trap", target=world.me, who=self.request.target, time=time)]
            return intent

    world = World([player("ada", Holding()), player("ben", Returning(), place=4)], [(FOOTBALL, 2j)])
    world.characters["ben"].plays_along = True
    moves = [(who, name) for who, name, _ in played(steps(tmp_path, "do: pass, to: ben", "do: hold"), world, 4.5)]
    assert moves == [("ada", "pass"), ("ben", "trap"), ("ada", "trap"), ("ada", "hold")]


def test_a_target_that_has_no_effect_is_warned_of(tmp_path):
    assert "line 2: `to` has no effect" in direct_show(steps(tmp_path, "do: bow, to: ben"), pair()).warnings[0]


def test_a_skill_that_keeps_no_cues_is_held_back_to_land_on_them(tmp_path):
    show = steps(tmp_path, "do: bow, at: 2.345", "do: bow", "who: ben, do: bow, at: 6")
    times = [time for _, _, time in played(show, pair(), 7)]
    assert [times[0], times[2]] == pytest.approx([2.345, 6], abs=FRAME)


def test_a_cue_that_comes_too_soon_is_answered_with_a_time_that_works(tmp_path):
    with pytest.raises(BallError, match=r"line 3: bow cannot land at 2\.5 s; the earliest time") as raised:
        direct_show(steps(tmp_path, "do: bow, times: 2", "do: bow, at: 2.5"), pair())
    earliest = float(re.findall(r"at: ([\d.]+)", str(raised.value))[0])
    assert earliest == pytest.approx(3, abs=3 * FRAME)
    show = steps(tmp_path, "do: bow, times: 2", f"do: bow, at: {earliest}")
    assert played(show, pair(), 4)[-1][2] == pytest.approx(earliest, abs=FRAME)


def test_a_live_world_plays_the_show_as_offline_and_again_after_a_reset(tmp_path):
    show = steps(tmp_path, "do: bow", "who: ben, do: bow, at: 3")
    offline = played(show, pair(), 4)
    world = pair()
    world.director = direct_show(show, world)
    for _ in range(2):
        outcomes = [outcome for time in np.arange(0, 4, 1 / 17) for outcome in world.step(time).outcomes]
        assert [(outcome.request.who, outcome.request.name, outcome.time) for outcome in outcomes] == offline
        world.reset()


def test_a_call_to_receive_goes_to_the_head_of_the_queue():
    world = pair()
    run(world, [Request("pass", target="ben"), *(Request("bow", who="ben", time=0.5) for _ in range(2))], 5)
    assert [each.request.name for each in world.outcomes if each.request.who == "ben"] == ["bow", "trap", "bow"]


@pytest.mark.parametrize(("following", "is_cancelled"), [("spin", False), ("spin", True), ("sulk", False)])
def test_a_ball_is_handed_over_only_if_the_next_move_takes_it(following, is_cancelled):
    world = World([player("ada", Holding(), Spinning())], [(FOOTBALL, 2j)])
    request = Request(following)
    run(world, [Request("hold"), request, *([Cancel(request, time=1 + FRAME)] if is_cancelled else [])], 1.5)
    assert world.balls[0].holder == ("ada" if following == "spin" and not is_cancelled else "")


def test_a_shared_name_goes_to_the_skill_whose_ball_another_player_has():
    class Bouncing(Holding):
        ball = BASKETBALL

    ben = player("ben", Bouncing(), Holding(), place=4)
    world = World([player("ada", Holding()), ben], [(FOOTBALL, 2j)])
    run(world, [Request("hold")], 0.5)
    assert world.balls[0].holder == "ada"
    assert ben.job_for(Request("pass"), world.state_for(ben, world.time)).skill.ball == FOOTBALL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("players: {a: {}, 2nd: {}}", "cannot name a player"),
        ("players: {" + ", ".join(f"p{number}: {{}}" for number in range(23)) + "}", "the limit is 22"),
        ("props: {floor: {kind: cone, at: [1, 1]}}", "a joint or of the floor"),
        ("props: {goal: {}}", "has no place"),
    ],
)
def test_a_scene_file_checks_its_players_and_props(tmp_path, text, cause):
    with pytest.raises(BallError, match=cause):
        load_scene(written(tmp_path, text))


def test_a_scene_gives_its_world_the_props_the_tempo_and_the_drag(tmp_path):
    text = "players: {a: {}, b: {at: [3, 0]}}\nprops: {hoop: {at: [5, 1], facing: 90}}"
    world = load_scene(written(tmp_path, text)).world({"tempo": 120.0, "drag": True})
    assert (world.beat, world.drag, world.props["hoop"].place) == (0.5, True, 5 + 1j)
    assert [each.plays_along for each in world.characters.values()] == [False, True]
