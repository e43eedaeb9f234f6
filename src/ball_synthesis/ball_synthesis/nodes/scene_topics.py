"""What an animator says of the whole scene: who and what is in it, the plan for the balls, and the score."""

import numpy as np
from ball_msgs import msg
from std_msgs.msg import Header

from ball_character import Frame, World
from ball_character.score import Score
from ball_physics.balls import Contact, Kind
from ball_physics.nodes.plan_messages import encode_holders, encode_plan
from ball_physics.plan import Plan
from ball_physics.players import follow_players
from ball_ros import qos
from ball_ros.convert import to_header
from ball_ros.node import BallNode
from ball_ros.stage_messages import encode_score, encode_stage
from ball_synthesis.scene_clock import SceneClock

LONGEST_PAUSE = 30 * 24 * 3600.0


class SceneTopics:
    """They are latched. Each is sent when it changes, and the plan again when the scene's origin has moved."""

    def __init__(self, node: BallNode, clock: SceneClock, world: World) -> None:
        self._clock = clock
        self._world = world
        self._players = list(world.characters)
        self._stages = node.create_publisher(msg.Stage, "stage", qos.LATCHED)
        self._scores = node.create_publisher(msg.Score, "score", qos.LATCHED)
        self._plans = node.create_publisher(msg.ContactPlan, "contacts", qos.LATCHED)
        has_several = len(self._players) > 1
        self._holders = node.create_publisher(msg.BallHolders, "ball_holders", qos.LATCHED) if has_several else None
        self._has_told_stage = False
        self._told_score: Score | None = None
        self._plans_sent = 0
        self.forget()

    def forget(self) -> None:
        """The plan must be sent again, with new stamps."""
        self._told_plan: tuple[int, bool] | None = None

    def tell(self, frame: Frame) -> None:
        if not self._has_told_stage:
            self._has_told_stage = True
            self._stages.publish(encode_stage(self._players, self._world.props.values(), self._header()))
        version = frame.plan_number, self._clock.is_paused
        if version != self._told_plan:
            self._told_plan = version
            self._tell_plan(_held_still(frame) if self._clock.is_paused else frame.plan, frame.time)
        if frame.score is not self._told_score:
            self._told_score = score = frame.score
            header = to_header(self._clock.origin, score.time) if score.scorer else self._header()
            self._scores.publish(
                encode_score(self._players, score.scored, header, scorer=score.scorer, prop=score.prop)
            )

    def _header(self) -> Header:
        return to_header(self._clock.origin, self._clock.time)

    def _tell_plan(self, plan: Plan, time: float) -> None:
        self._plans_sent += 1
        message = encode_plan(plan, self._plans_sent, self._clock.origin, time)
        if self._holders:
            self._holders.publish(encode_holders(plan, message))
        self._plans.publish(message)


def _held_still(frame: Frame) -> Plan:
    """A ball waits at its first contact until that comes."""
    plan: Plan = []
    for ball, contacts in frame.plan:
        track = follow_players(ball, contacts, np.array([frame.time]), frame.poses)
        waiting = Contact(Kind.STRIKE, frame.time + LONGEST_PAUSE, "", track.centres[0], track.rotations[0])
        plan.append((ball, [waiting]))
    return plan
