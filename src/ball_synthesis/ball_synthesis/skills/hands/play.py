"""The scene `hands`, live and offline."""

from dataclasses import replace

import numpy as np

from ball_analysis.hands.cycles import CycleFinder, CycleStore
from ball_analysis.hands.recordings import points_of
from ball_analysis.hands.tracking import Tracker
from ball_motion import curves
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.hands import Hand
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.plan import Plan, follow
from ball_synthesis.heights import height_warnings
from ball_synthesis.skills.hands import siteswap
from ball_synthesis.skills.hands.direct import DirectPlay
from ball_synthesis.skills.hands.figure import BALL
from ball_synthesis.skills.hands.scripted import ScriptedPlay
from ball_synthesis.skills.hands.settings import Settings, Tally

DIRECT, CLIPS = "direct", "clips"
MOVES = (DIRECT, CLIPS, "3", "441", "531", "5")
SWITCH_SECONDS = 0.4
WARM_UP_SECONDS = 6.0


def resolve(name: str) -> str:
    """The known spelling of a way to play."""
    if name.strip().lower() in (DIRECT, CLIPS):
        return name.strip().lower()
    if not any(map(str.isdigit, name)):
        raise UnknownNameError("move", name, [*MOVES, "any other siteswap"])
    return "".join(map(str, siteswap.parse(name)))


class HandPlay:
    """Call `pose` and then `play` at each time. `places` is where each ball was last seen."""

    def __init__(self, move: str, settings: Settings, store: CycleStore) -> None:
        self.settings, self.tally, self.places, self.clip = settings, Tally(), list[Array](), ""
        self._tracker, self._finder, self._store = Tracker(), CycleFinder(), store
        self._last: Take | None = None
        self._fading: tuple[float, Take] | None = None
        self.engine: DirectPlay | ScriptedPlay = DirectPlay(self._tracker, settings, self.tally, self.places, 0.0)
        self.move = DIRECT
        self.switch(move, 0.0)

    @property
    def plan(self) -> Plan:
        contacts = self.engine.contacts
        return [(BALL, own) for own in contacts + [[]] * (len(self.places) - len(contacts))]

    def switch(self, move: str, time: float) -> None:
        move, before = resolve(move), self.engine
        if move == DIRECT and isinstance(before, ScriptedPlay):
            self.engine = DirectPlay(self._tracker, self.settings, self.tally, self.places, time)
        elif move != DIRECT and isinstance(before, DirectPlay):
            self.engine = ScriptedPlay((3,), self.settings, self.tally, self.places, time)
        if self.engine is not before and self._last:
            self._fading = time, self._last
        self.move, self.clip = move, ""

    def observe(self, time: float, hands: list[Hand]) -> None:
        self._tracker.observe(time, hands)
        if self.move == CLIPS and hands and isinstance(self.engine, ScriptedPlay):
            right = min(hands, key=lambda hand: hand.palm[1])
            if cycle := self._finder.feed(time, points_of(right)):
                self.engine.cycle = self._store.nearest(cycle)
                self.clip = self.engine.cycle.name

    def pose(self, time: float) -> Take:
        if isinstance(self.engine, ScriptedPlay):
            self.engine.pattern = (self.settings.balls,) if self.move == CLIPS else tuple(map(int, self.move))
        pose = self.engine.pose(time)
        if self._fading and time < self._fading[0] + SWITCH_SECONDS:
            pose = self._fading[1].blended(pose, curves.ease(np.array([time - self._fading[0]]) / SWITCH_SECONDS))
        self._last = pose
        return pose

    def play(self, time: float, pose: Take) -> None:
        self.engine.play(time, pose)


def juggle_pattern(
    pattern: str, seconds: float, *, fps: float = 60.0, height: float = 0.6, spacing: float = 0.44
) -> Performance:
    """A siteswap such as "531", already under way. A 3's `height` and the hands' `spacing` are in metres."""
    if not (seconds > 0 and fps > 0 and height > 0 and spacing > 0):
        raise BallError("seconds, fps, height and spacing must be above 0")
    play = ScriptedPlay(
        siteswap.parse(pattern), Settings(height=height, spacing=spacing), Tally(), [], -WARM_UP_SECONDS
    )
    play.extend(-WARM_UP_SECONDS, seconds)
    times = np.arange(max(round(seconds * fps), 2)) / fps
    take = replace(play.poses(times), fps=fps, warnings=height_warnings(height, play.height_reached))
    return Performance(take, tuple(follow(BALL, contacts, times, take).track for contacts in play.contacts))
