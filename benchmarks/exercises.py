"""What a user does to a live scene in a soak or between kills, and how to tell that it still plays."""

import random
import time
from collections import Counter

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, KeepUpState, Move, Outcome, Push
from geometry_msgs.msg import Vector3
from sensor_msgs.msg import JointState

from ball_ros import qos
from ball_ros.convert import to_array
from live import PATIENCE, Graph

PUSH_CHANCE = 0.2
PUSH_IMPULSES = (6, 50, 150)
"""N s, as standard deviations: a touch, a stumble and a fall."""
NUDGE_SPEEDS = (0.1, 0.1, 0.1, 1.0)
"""m/s, as standard deviations. A robot plays on after the first, and loses the ball after the last."""


class MovesAndPushes:
    """Any move that the avatar knows, and now and then a push."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._poses = graph.record(AvatarPose, "pose", qos.NEWEST)
        self._balls = graph.record(BallStates, "ball_states", qos.NEWEST)
        self._states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
        self._outcomes = graph.record(Outcome, "outcome")
        self._moves = graph.publisher(Move, "move")
        self._pushes = graph.publisher(Push, "push")
        self._furthest = 0.0
        graph.until(lambda: self._states and self._states[-1].moves)

    def disturb(self) -> None:
        self._moves.publish(Move(name=random.choice(self._states[-1].moves), power=random.uniform(0.5, 2)))
        if random.random() < PUSH_CHANCE:
            x, y = np.random.default_rng().normal(0, random.choice(PUSH_IMPULSES), 2)
            joint = random.choice(["chest", "head", "l_hip", "r_hand"])
            self._pushes.publish(Push(joint=joint, impulse=Vector3(x=x, y=y)))

    def check(self) -> None:
        """Wait for a new pose and a new ball, which must be finite."""
        self._poses.clear()
        self._balls.clear()
        self._graph.until(lambda: self._poses and self._balls)
        positions = self._poses[-1].positions
        heights = [ball.pose.position.z for ball in self._balls[-1].balls]
        assert np.isfinite([*positions, *heights]).all()
        self._furthest = max(self._furthest, np.hypot(*positions[:2]))

    def wait_for_play(self) -> None:
        """Until a request is played."""
        self._outcomes.clear()
        deadline = time.monotonic() + PATIENCE
        while not any(outcome.status == Outcome.PLAYED for outcome in self._outcomes):
            assert time.monotonic() < deadline, f"no request was played; the graph said:\n{self._graph.output}"
            self._moves.publish(Move(name="instep"))
            self._graph.wait(1.5)
        self.check()

    def summary(self) -> str:
        counts = Counter(outcome.status for outcome in self._outcomes)
        ends = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        return f"requests: {ends}; at most {self._furthest:.1f} m out"


class Nudges:
    """Pushes on the ball that a robot keeps up."""

    TOUCHES_IN_PLAY = 3

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._joints = graph.record(JointState, "joint_states", qos.NEWEST)
        self._balls = graph.record(BallStates, "ball_states", qos.NEWEST)
        self._states = graph.record(KeepUpState, "keepup_state", qos.NEWEST)
        self._pushes = graph.publisher(Push, "push")
        self._mass = graph.until(lambda: self._balls and self._balls[-1].balls)[0].ball.mass
        self._nudges = 0

    def disturb(self) -> None:
        x, y = self._mass * np.random.default_rng().normal(0, random.choice(NUDGE_SPEEDS), 2)
        self._pushes.publish(Push(joint="ball", impulse=Vector3(x=x, y=y)))
        self._nudges += 1

    def check(self) -> None:
        """Wait for new states of the robot, the ball and the play, which must be finite."""
        for messages in (self._joints, self._balls, self._states):
            messages.clear()
        self._graph.until(lambda: self._joints and self._balls and self._states)
        places = [to_array(ball.pose.position) for ball in self._balls[-1].balls]
        assert np.isfinite([*self._joints[-1].position, *np.ravel(places)]).all()

    def wait_for_play(self) -> None:
        """Until the count of touches has risen several times."""
        self.check()
        for _ in range(self.TOUCHES_IN_PLAY):
            self._states[:] = self._states[-1:]
            self._graph.until(lambda: len(self._states) > 1 and self._states[-1].touches > self._states[-2].touches)

    def summary(self) -> str:
        state = self._states[-1]
        return f"{self._nudges} nudges, {state.drops} drops, a best run of {state.best} touches"


def exercise(graph: Graph, scene: str) -> MovesAndPushes | Nudges:
    """Call it once the scene is launched."""
    return Nudges(graph) if scene == "keepup" else MovesAndPushes(graph)
