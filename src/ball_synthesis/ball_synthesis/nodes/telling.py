"""All that an animator says of one player: its pose, its state, its queue, and its skills' reports."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from ball_msgs import msg
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PoseStamped, Vector3
from nav_msgs.msg import Path
from rclpy.qos import QoSProfile
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ball_character import Activity, Frame, Outcome, Prop, Status
from ball_character.skill import Selection
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import from_floor
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, to_header, to_pose, to_stamp
from ball_ros.node import BallNode
from ball_synthesis.nodes.live_player import LivePlayer
from ball_synthesis.scene_clock import SceneClock

ROUTE_POINTS = 200
SHAPES = {"box": Marker.CUBE, "cylinder": Marker.CYLINDER, "sphere": Marker.SPHERE}


class Telling:
    """Latched topics are sent when they change, and again when the scene's origin has moved."""

    def __init__(self, node: BallNode, clock: SceneClock, player: LivePlayer) -> None:
        def publisher(kind: type, topic: str, profile: QoSProfile) -> Any:
            return node.create_publisher(kind, player.topic(topic), profile)

        self._node = node
        self._clock = clock
        self._player = player
        self._character = player.character
        self._codec = PoseCodec()
        self._poses = publisher(msg.AvatarPose, "pose", qos.STREAM)
        self._states = publisher(msg.AnimatorState, "animator_state", qos.LATCHED)
        self._queues = publisher(msg.MoveQueue, "queue", qos.LATCHED)
        self._outcomes = publisher(msg.Outcome, "outcome", qos.STREAM)
        self._props = publisher(MarkerArray, "props", qos.LATCHED)
        self._reports: dict[str, tuple[Any, Callable[[Any], Any]]] = {
            "clip": (publisher(msg.ClipSelection, "clip", qos.STREAM), self._selection),
            "tally": (publisher(msg.Tally, "tally", qos.LATCHED), lambda counts: msg.Tally(**counts)),
            "route": (publisher(Path, "route", qos.LATCHED), self._route),
            "balance": (publisher(msg.Balance, "balance", qos.STREAM), _balance),
            "strings": (publisher(msg.PuppetStrings, "strings", qos.STREAM), _strings),
            "stroke_hints": (publisher(msg.StrokeHints, "stroke_hints", qos.LATCHED), _stroke_hints),
        }
        self._told_queue: list[str] | None = None
        self._told_props: Sequence[Prop] | None = None
        self.forget()

    def forget(self) -> None:
        """The state must be sent again, with new stamps."""
        self._told_activity: Activity | None = None

    def tell_pose(self, frame: Frame, stamp: Time) -> None:
        self._poses.publish(self._codec.encode(frame.poses[self._character.name], stamp))

    def tell(self, frame: Frame, outcomes: Sequence[Outcome]) -> None:
        """`outcomes` are those of the frame that are this player's."""
        name = self._character.name
        if frame.activities[name] != self._told_activity:
            self._told_activity = frame.activities[name]
            self._states.publish(self._state(frame.activities[name]))
        if (queue := self._queue()) != self._told_queue:
            self._told_queue = queue
            self._queues.publish(msg.MoveQueue(header=self._header(), moves=queue))
        if frame.props[name] != self._told_props:
            self._told_props = frame.props[name]
            self._props.publish(MarkerArray(markers=[self._marker(*own) for own in enumerate(frame.props[name])]))
        for outcome in outcomes:
            self._tell_outcome(outcome)
        for who, topic, value in frame.reports:
            if who == name:
                self._report(topic, value)

    def _header(self) -> Header:
        return to_header(self._clock.origin, self._clock.time)

    def _stamp(self, time: float) -> Time:
        return to_stamp(self._clock.origin, time)

    def _queue(self) -> list[str]:
        return [job.request.name for job in self._character.agenda.waiting]

    def _state(self, activity: Activity) -> msg.AnimatorState:
        state = msg.AnimatorState(
            header=self._header(),
            source=activity.source,
            number=activity.number,
            move=activity.move,
            clip=activity.clip,
            until=self._stamp(max(activity.until, self._clock.time)),
            next_move=activity.next_move,
            moves=self._character.moves,
        )
        if opening := activity.opening:
            state.open_number = opening.number
            state.open_after = opening.after
            state.open_start = self._stamp(opening.start)
            state.open_decide = self._stamp(opening.decide)
        return state

    def _tell_outcome(self, outcome: Outcome) -> None:
        if outcome.request.data is None or outcome.status != Status.CANCELLED:  # Streams replace theirs all the time.
            ended = msg.Outcome(status=outcome.status.value, name=outcome.request.name[:100], reason=outcome.reason)
            ended.header = self._header()
            self._outcomes.publish(ended)

    def _report(self, topic: str, value: Any) -> None:
        if topic not in self._reports:
            self._node.warn_once(f"a skill's report {topic!r} is not sent; the topics are: {', '.join(self._reports)}")
            return
        publisher, convert = self._reports[topic]
        message = convert(value)
        message.header = self._header()
        publisher.publish(message)

    def _selection(self, chosen: Selection) -> msg.ClipSelection:
        return msg.ClipSelection(
            number=chosen.number,
            move=chosen.move,
            clip=chosen.clip,
            start=self._stamp(chosen.start),
            power=float(chosen.power),
            request=chosen.request,
            link=chosen.link,
            queue=self._queue(),
        )

    def _route(self, places: Array) -> Path:
        kept = places[np.linspace(0, len(places) - 1, min(len(places), ROUTE_POINTS)).round().astype(int)]
        header = self._header()
        return Path(poses=[PoseStamped(header=header, pose=to_pose(point, rot.IDENTITY)) for point in from_floor(kept)])

    def _marker(self, number: int, prop: Prop) -> Marker:
        marker = Marker(ns=prop.name, id=number, type=SHAPES[prop.shape], frame_locked=True)
        marker.header.frame_id = self._node.frame(self._player.prefix + prop.joint)
        marker.pose = to_pose(np.array(prop.position), np.array(prop.rotation))
        red, green, blue = map(float, prop.colour)
        marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0)
        filled(marker.scale, prop.size)
        return marker


def _balance(balance: Any) -> msg.Balance:
    message = msg.Balance(stage=balance.stage)
    message.support = [Point(x=corner.real, y=corner.imag) for corner in balance.support.tolist()]
    filled(message.centre_of_mass, np.ravel(balance.centre_of_mass))
    filled(message.point, balance.point)
    filled(message.impulse, balance.impulse)
    return message


def _stroke_hints(hints: Any) -> msg.StrokeHints:
    stance = to_pose(from_floor(hints.stance.place), rot.about(rot.UP, hints.stance.heading))
    message = msg.StrokeHints(stance=stance)
    for action in hints.actions:
        legs = [filled(Vector3(), leg) for leg in hints.stance.vector(action.stroke.legs).tolist()]
        message.hints.append(msg.StrokeHint(action=action.name, joint=action.joint, legs=legs))
    return message


def _strings(strings: tuple[Array, Array]) -> msg.PuppetStrings:
    from ball_physics.puppet import TIED

    points, forces = strings
    return msg.PuppetStrings(
        joints=TIED,
        points=[filled(Point(), point) for point in points.tolist()],
        directions=[filled(Vector3(), way) for way in rot.unit(forces + 1e-6 * rot.UP).tolist()],
        tensions=rot.norm(forces).tolist(),
    )
