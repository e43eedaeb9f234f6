"""`measured_ball` in, in any frame; `ball_estimate` out, in the world and predicted to now."""

import time

from ball_msgs.msg import BallEstimate
from geometry_msgs.msg import PointStamped, PoseStamped
from std_msgs.msg import Header

from ball_motion.rotations import Array
from ball_robots.declarations import LATENCY, NOISE, WORLD_FRAME
from ball_robots.keepup.signals import Sighting
from ball_robots.keepup.tracker import LONGEST_DELAY, LONGEST_GAP, BallTracker
from ball_robots.nodes.lock_step import TRACKER_HEARTBEAT
from ball_robots.nodes.settings import declare
from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import filled, nanoseconds, to_array, to_stamp
from ball_ros.errors import BadMessageError
from ball_ros.frames import Frames
from ball_ros.node import WORLD, BallNode

TOPIC = "measured_ball"
TYPES = {"geometry_msgs/msg/PointStamped": PointStamped, "geometry_msgs/msg/PoseStamped": PoseStamped}
LOOK_SECONDS = 0.1
"""Between two looks for the camera's publisher, whose type decides ours."""
TF_SECONDS = 4.0
"""How long TF's publishers may take to be found, before a frame is called unknown."""
MOST_OFF_THE_CLOCK = 50
"""Stamps in a row that may be far from the clock. A replay that seeks sends some before its clock follows."""
FEWEST_TO_JUDGE = 300
LARGEST_STRAY_SHARE = 0.3
"""Bounces and reflections make about a tenth of the sightings strays."""


class BallTrackerNode(BallNode):
    def __init__(self) -> None:
        super().__init__("ball_tracker")
        self._noise = declare(self, NOISE)
        self._latency = declare(self, LATENCY)
        self._world_frame = declare(self, WORLD_FRAME)
        self._tracker = BallTracker(self._noise)
        self._restamper = Restamper()
        self._origin = 0
        self._off_the_clock = 0
        self._frames: Frames | None = None
        self._tf_deadline = 0.0

        self._estimate = BallEstimate()
        self._estimate.header.frame_id = WORLD
        self._estimates = self.create_publisher(BallEstimate, "ball_estimate", qos.STREAM)
        self._heartbeats = self.create_publisher(Header, TRACKER_HEARTBEAT, qos.STREAM) if self.is_simulated else None
        self._search = self.wall_timer(LOOK_SECONDS, self._look_for_camera)
        self.wall_timer(1.0, self._report)

    def _look_for_camera(self) -> None:
        if self._search.is_canceled():
            return
        for publisher in self.get_publishers_info_by_topic(self.resolve_topic_name(TOPIC)):
            if publisher.topic_type in TYPES:
                self._search.cancel()
                self.listen(TYPES[publisher.topic_type], TOPIC, self._take, advice="start the tracker again")
                return
            self.warn_once(f"{TOPIC} is published as {publisher.topic_type}; send a PointStamped or a PoseStamped")

    def _take(self, message: PointStamped | PoseStamped) -> None:
        try:
            self._track(message)
        finally:
            if self._heartbeats:
                self._heartbeats.publish(message.header)

    def _track(self, message: PointStamped | PoseStamped) -> None:
        now = self.now()
        if not now:  # Simulated time has not been heard yet.
            return
        self._origin = self._origin or now
        stamp = nanoseconds(message.header.stamp) or now
        self._check_stamp(stamp, now)
        latency = round(self._latency * 1e9)
        point = to_array(message.point if isinstance(message, PointStamped) else message.pose.position)
        position = self._in_world(point, message.header.frame_id, stamp - latency)
        if position is None:
            return
        taken = self._restamper.observe(stamp, now) - latency
        self._tracker.observe(Sighting((taken - self._origin) / 1e9, position))
        self._publish(max(now, taken))

    def _check_stamp(self, stamp: int, now: int) -> None:
        is_off = abs(now - stamp) / 1e9 > LONGEST_DELAY + LONGEST_GAP
        self._off_the_clock = self._off_the_clock + 1 if is_off else 0
        if self._off_the_clock > MOST_OFF_THE_CLOCK:
            self.warn_once(
                f"the stamps on {TOPIC} are far from this node's clock, so the camera's delay is not known; "
                "synchronise the two clocks, or give use_sim_time:=true for a bag"
            )

    def _in_world(self, point: Array, frame: str, stamp: int) -> Array | None:
        """Return None while TF may yet tell of the frame. TF is costly, so it is heard only once it is needed."""
        if frame in ("", self._world_frame):
            return point
        if self._frames is None:
            self._frames = Frames(self)
            self._tf_deadline = time.monotonic() + TF_SECONDS
        position = self._frames.express(point, stamp, source=frame, target=self._world_frame)
        if position is None and time.monotonic() > self._tf_deadline:
            raise BadMessageError(
                f"TF does not join its frame {frame[:60]!r} to {self._world_frame!r}; "
                "publish that transform, or name the robot's base as world_frame:="
            )
        return position

    def _publish(self, stamp: int) -> None:
        estimate = self._tracker.estimate((stamp - self._origin) / 1e9)
        if estimate is None:
            return
        message = self._estimate
        message.header.stamp = to_stamp(stamp)
        filled(message.position, estimate.position.tolist())
        filled(message.velocity, estimate.velocity.tolist())
        message.is_still = estimate.is_still
        message.flight = estimate.flight
        message.samples = estimate.samples
        self._estimates.publish(message)

    def _report(self) -> None:
        seen = self._tracker.seen
        strays = self._tracker.strays
        if seen >= FEWEST_TO_JUDGE and strays > LARGEST_STRAY_SHARE * seen:
            advice = f"many points on {TOPIC} fit no flight of a ball; raise noise:= from {self._noise:g} m"
            self.warn_once(advice)
            self.report(advice, healthy=False, seen=seen, strays=strays)
        else:
            self.report("tracking" if seen else "no ball yet", seen=seen, strays=strays)
