"""The animator of `hands`: `tracked_hands` in, and a pose out for each, with no wait for the next tick."""

from dataclasses import asdict, fields

from ball_msgs import msg

from ball_analysis.hands.cycles import CycleStore
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import nanoseconds, to_array, to_header
from ball_ros.hand_messages import decode_hands
from ball_synthesis.heights import height_warnings
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.nodes.requests import listen_for_requests
from ball_synthesis.skills.hands.play import DIRECT, MOVES, HandPlay, resolve
from ball_synthesis.skills.hands.scripted import ScriptedPlay
from ball_synthesis.skills.hands.settings import MOST_BALLS, Settings

SHORTEST_STEP = 0.003


class HandAnimator(Animator):
    def __init__(self) -> None:
        super().__init__()
        usual = Settings()
        self._first_move = resolve(self.parameter("pattern", DIRECT, "direct, clips, or a siteswap such as 441"))
        self.parameter("balls", usual.balls, "How many, unless a siteswap says", within=(1, MOST_BALLS), live=True)
        self.parameter("spacing", usual.spacing, "Metres between the hands", within=(0.2, 0.8), live=True)
        self.parameter("height", usual.height, "Metres that an ordinary throw rises", within=(0.2, 4.0), live=True)
        self.parameter(
            "assist",
            usual.assist,
            "0 throws with the hand's velocity, 1 to the other hand",
            within=(0.0, 1.0),
            live=True,
        )
        self._store, self._heard, self._lead = CycleStore.load(), -1.0, 0.0
        self._tallies = self.create_publisher(msg.Tally, "tally", qos.LATCHED)
        self.begin()
        self.listen(msg.TrackedHands, "tracked_hands", self._follow, qos.RECENT)
        self.listen(msg.BallStates, "ball_states", self._see, qos.NEWEST)
        listen_for_requests(self, resolve, lambda request, _: self._play.switch(request.name, self.time))

    def begin(self) -> None:
        self._play, self._heard, self._number = HandPlay(self._first_move, self._settings(), self._store), -1.0, 0
        self._told: tuple[str, str] | None = None
        self._counted: dict[str, int] = {}

    def after_response(self, pose: Take) -> None:
        """The count goes on, and the balls hop back."""
        before = self._play
        super().after_response(pose)
        self._play.tally, self._play.engine.tally = before.tally, before.tally
        self._play.places[:] = before.places
        self._play.switch(before.move, 0.0)

    def tick(self) -> None:
        if self._play.move != DIRECT or not 0 <= (self.now() - self.origin) / 1e9 - self._heard < 1.5 / self.rate:
            super().tick()

    def _follow(self, message: msg.TrackedHands) -> None:
        hands, now = decode_hands(message), self.now()
        if not self.origin or not 0 <= (time := (now - self.origin) / 1e9) - self.time < 1:
            return
        # The filter needs the device's own spacing of samples. Its clock is tied to ours by the quickest of them.
        sent = (nanoseconds(message.header.stamp) or now) / 1e9 - self.origin / 1e9
        self._lead = min(self._lead + 1e-5, time - sent) if time - sent - self._lead < 0.2 else time - sent
        self._play.observe(sent + self._lead, hands)
        if self._play.move == DIRECT and time >= self.time + SHORTEST_STEP:
            self._heard = time
            super().tick()

    def _see(self, states: msg.BallStates) -> None:
        self._play.places[:] = [to_array(state.pose.position) for state in states.balls]

    def pose_at(self, time: float) -> Take:
        return self._play.pose(time)

    def prepare(self, time: float, pose: Take) -> None:
        play = self._play
        vars(play.settings).update(vars(self._settings()))
        play.play(time, pose)
        if play.engine.changed:
            if isinstance(play.engine, ScriptedPlay):
                for warning in height_warnings(play.settings.height, play.engine.height_reached):
                    self.warn_once(warning)
            play.engine.changed = False
            self.publish_plan(play.plan)
        if self._counted != vars(play.tally):
            self._counted = asdict(play.tally)
            self._tallies.publish(msg.Tally(header=to_header(self.origin, time), **self._counted))
        if self._told != (play.move, play.clip):
            self._told, self._number = (play.move, play.clip), self._number + 1
            source = msg.AnimatorState.HANDS if play.move == DIRECT else msg.AnimatorState.CLIPS
            self.publish_state(source=source, number=self._number - 1, move=play.move, clip=play.clip, moves=MOVES)

    def _settings(self) -> Settings:
        return Settings(*(self.get_parameter(field.name).value for field in fields(Settings)))
