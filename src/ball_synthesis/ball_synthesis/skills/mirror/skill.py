"""The skill `mirror`: the avatar follows a tracked body, and the person's mime plays a ball."""

from cmath import rect
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ball_character import Activity, Argument, BodyState, Input, Inputs, Intent, Placement, Request, Skill, WorldState
from ball_character.balls import lying
from ball_motion.following import Followed, Follower
from ball_motion.skeleton import Skeleton
from ball_physics.balls import Kind
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.mirror.ball_play import BallPlay, Moment
from ball_synthesis.skills.mirror.dribble import Dribble
from ball_synthesis.skills.mirror.keepup import Keepup

MIRROR = "mirror"
REST = "rest"
"""The move that viewers are told of while nobody is seen."""
NO_SPORT = "none"
SPORTS: dict[str, type[BallPlay]] = {"dribble": Dribble, "juggle": Keepup}
SPORT = Argument("sport", NO_SPORT, "The ball that your mime plays", choices=(NO_SPORT, "dribble", "juggle"))
ASSIST = Argument("assist", 0.7, "How large a miss is forgiven, from 0 to 1", within=(0.0, 1.0), live=True)

BALL_PLACE = 0.9 - 1.1j
"""Where the ball first lies, in metres: ahead and to the avatar's right, in sight and out of a walker's way."""
FRESH_SECONDS = 0.004
"""A sample that is younger than this is taken to be of the step's own moment."""


class Mirror(Skill):
    """It is stepped whenever a sample comes, and between samples on the ticks."""

    moves = (MIRROR,)
    arguments = (SPORT, ASSIST)
    inputs = {"tracked_body": "ball_msgs/msg/TrackedBody"}  # noqa: RUF012

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._sport = SPORTS.get(self.options[SPORT.name])
        self.ball = self._sport.ball if self._sport else None
        self.reset()

    def reset(self) -> None:
        self._tally = Tally()
        self._told_tally: Tally | None = None
        self._has_warned = False
        self._unanswered: list[Request] = []
        self._ball_number: int | None = None

    def begin(self, world: WorldState) -> bool:
        self._start(Placement(world.home, world.home_heading), None)
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._start(Placement(body.place, world.home_heading), request)
        if self._tally.run:
            self._tally.count_drop()

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        followed = self._follow(time, inputs.samples)
        followed = followed._replace(pose=self._placement.take(followed.pose))
        intent = self._play_ball(self._play, time, followed, world) if self._play else Intent(followed.pose)
        played = [*self._unanswered, *inputs.requests]
        self._unanswered = []
        return replace(
            intent,
            planted=followed.planted,
            activity=Activity(MIRROR if followed.is_seen else REST, self.options[SPORT.name], source="body"),
            taken=inputs.requests,
            played=played,
            done=inputs.leave,
            reports=self._tally_report(),
            warnings=self._new_warnings(),
            prompt=True,
        )

    def prepare(self) -> None:
        if self._play:
            self._play.prepare()

    def _start(self, placement: Placement, request: Request | None) -> None:
        self._placement = placement
        self._follower = Follower(self.skeleton)
        self._play = self._sport(self.skeleton, self._tally) if self._sport else None
        self._unanswered = [request] if request else []

    def _follow(self, time: float, samples: Sequence[Input]) -> Followed:
        """The filter gets each sample at its own second. One that is fresh saves a step."""
        fresh = None
        if samples and time - samples[-1].time < FRESH_SECONDS:
            fresh = samples[-1].value
            samples = samples[:-1]
        for sample in samples:
            self._follower.step(sample.time, sample.value)
        return self._follower.step(time, fresh)

    def _play_ball(self, play: BallPlay, time: float, followed: Followed, world: WorldState) -> Intent:
        """It keeps to one ball: the nearest that it may have, or else a new one. So two people each have their own."""
        if self._ball_number is None:
            usable = world.balls_for_me(play.ball.kind)
            self._ball_number = usable[0].number if usable else len(world.balls)
        if self._ball_number == len(world.balls):
            place = self._placement.place + BALL_PLACE * rect(1, self._placement.heading)
            laid_down = replace(lying(play.ball, place, time), kind=Kind.SERVE)
            return Intent(followed.pose, contacts={self._ball_number: [laid_down]})
        ball = world.balls[self._ball_number]
        if ball.holder not in ("", world.me):
            return Intent(followed.pose)
        assist = self.options[ASSIST.name]
        pose, plan = play.step(Moment(time, followed.pose, followed.planted, followed.is_seen, assist, ball))
        return Intent(pose, contacts={ball.number: plan} if plan else {})

    def _tally_report(self) -> dict[str, Any]:
        if self._play is None or self._tally == self._told_tally:
            return {}
        self._told_tally = replace(self._tally)
        return {"tally": asdict(self._tally)}

    def _new_warnings(self) -> list[str]:
        if self._play or self._has_warned or self.options[ASSIST.name] == ASSIST.default:
            return []
        self._has_warned = True
        return ["assist has no effect without a ball; choose the sport dribble or juggle"]
