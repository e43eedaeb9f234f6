"""A lab's Panda and camera, with physics of their own. They share nothing with the simulator but the URDF."""

import numpy as np
from ball_msgs.msg import BallEstimate
from geometry_msgs.msg import PointStamped, PoseStamped, TransformStamped
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from ball_robots.keepup.player import load_player
from ball_ros import qos
from ball_ros.convert import filled, nanoseconds, to_array, to_stamp
from recipes import recipe, remappings
from trajectory_controller import TrajectoryController

RECIPE = recipe("scenes.md", "keepup robot:=panda")
TOPICS = remappings(RECIPE)
BASE_FRAME = "panda_link0"
JOINTS = [f"panda_joint{number}" for number in (4, 7, 1, 6, 3, 2, 5)]
FINGER = "panda_finger_joint1"
START = np.array([-2.0, 0.6, 0.3, 3.0, 0.1, -0.3, -0.1])
EPOCH = 1000 * 10**9
FRAME_SECONDS = 0.01
SUBSTEPS = 5
LATE_FRAMES = 2
NOISE = 0.002
HOLD_SECONDS = 0.5
BALL_RADIUS = 0.033
PADDLE_RADIUS = 0.09
RESTITUTION = 0.74
GRAVITY = np.array([0, 0, -9.81])
CAMERA_POSITION = np.array([2.0, -1.0, 1.5])
CAMERA_TO_BASE = Rotation.from_euler("zyx", [150, 20, -100], degrees=True)


class Arm(TrajectoryController):
    """It is exactly where its controller commands it to be."""

    def __init__(self):
        super().__init__(JOINTS, START, EPOCH)
        player = load_player("panda")
        self._urdf = player.urdf
        self._rest = player.rest
        self._indices = [self._urdf.names.index(name) for name in JOINTS]

    def paddle_to_base(self, time):
        angles = self._rest.copy()
        angles[self._indices] = self.angles(time)
        return self._urdf.link_poses(angles)["paddle"]


class Ball:
    """A thin shell that grips what it hits. A person holds it until they `release` it."""

    def __init__(self, position):
        self.position = position
        self.touches = 0
        self.last_rise = 0.0
        self._velocity = np.zeros(3)
        self._spin = np.zeros(3)
        self._release = np.inf

    def release(self, time):
        self._release = min(self._release, time)

    def fly(self, arm, now, seconds):
        if now < self._release:
            return
        self.position = self.position + (self._velocity + GRAVITY * seconds / 2) * seconds
        self._velocity += GRAVITY * seconds
        if self._velocity[2] < 0:
            self._bounce(arm, now)

    def _bounce(self, arm, now):
        paddle_to_base = arm.paddle_to_base(now)
        local = np.linalg.solve(paddle_to_base, [*self.position, 1])
        if not 0 < local[2] < BALL_RADIUS or np.hypot(*local[:2]) > PADDLE_RADIUS:
            return
        normal = paddle_to_base[:3, 2]
        paddle_velocity = ((paddle_to_base - arm.paddle_to_base(now - 1e-4)) @ local)[:3] / 1e-4
        relative = self._velocity - paddle_velocity
        closing = relative @ normal
        slip = relative - closing * normal - BALL_RADIUS * np.cross(self._spin, normal)
        friction = -0.4 * slip
        self._velocity += friction - (1 + RESTITUTION) * closing * normal
        self._spin -= 1.5 * np.cross(normal, friction) / BALL_RADIUS
        self.touches += 1
        self.last_rise = self._velocity[2] ** 2 / (2 * -GRAVITY[2])


class StandIn:
    """It owns the clock. The arm's driver gives no velocities, and the camera is best-effort."""

    def __init__(self, graph):
        self.arm = Arm()
        self.ball = None
        self.time = 0.0
        self.trajectories = 0
        self.is_driver_up = True
        self._graph = graph
        self._random = np.random.default_rng(0)
        self._sightings = []
        self._heard = {}

        node = graph.node
        self._clock = node.create_publisher(Clock, "/clock", qos.STREAM)
        self._joint_states = node.create_publisher(JointState, TOPICS["joint_states"], qos.STREAM)
        self._camera = node.create_publisher(PoseStamped, TOPICS["measured_ball"], qos.INPUT)
        node.create_publisher(TFMessage, "/tf_static", qos.STATIC).publish(_calibration())
        node.create_subscription(JointTrajectory, TOPICS["robot/joint_trajectory"], self._follow, qos.STREAM)
        node.create_subscription(PointStamped, "serve_point", self._serve, qos.STREAM)
        node.create_subscription(BallEstimate, "ball_estimate", self._release, qos.NEWEST)
        for name in ("controller", "ball_tracker"):
            node.create_subscription(Header, f"{name}/heartbeat", self._hearer(name), qos.STREAM)

    def run_until(self, condition):
        self._graph.until(lambda: self._step() or condition())

    def _hearer(self, name):
        return lambda header: self._heard.update({name: (nanoseconds(header.stamp) - EPOCH) / 1e9})

    def _follow(self, message):
        self.trajectories += 1
        self.arm.follow(message, self.time)

    def _serve(self, message):
        self.ball = self.ball or Ball(to_array(message.point) + np.array([0.01, -0.01, 0]))

    def _release(self, _):
        """The person waits until the ball is seen to be tracked."""
        self.ball.release(self.time + HOLD_SECONDS)

    def _is_ahead(self):
        """A slow machine must not cost the ball, so time waits for the nodes, once they have answered."""
        leads = {"controller": 0.025, "ball_tracker": 0.045} if self.ball and self.is_driver_up else {}
        return any(self.time > self._heard.get(name, np.inf) + lead for name, lead in leads.items())

    def _step(self):
        if self._is_ahead():
            return
        for _ in range(SUBSTEPS):
            self.time += FRAME_SECONDS / SUBSTEPS
            if self.ball:
                self.ball.fly(self.arm, self.time, FRAME_SECONDS / SUBSTEPS)
        stamp = to_stamp(EPOCH, self.time)
        self._clock.publish(Clock(clock=stamp))
        if self.is_driver_up:
            positions = [0.02, *self.arm.angles(self.time)]
            self._joint_states.publish(
                JointState(header=Header(stamp=stamp), name=[FINGER, *JOINTS], position=positions)
            )
        if self.ball:
            self._expose(stamp)

    def _expose(self, stamp):
        sighting = PoseStamped(header=Header(stamp=stamp, frame_id="camera"))
        seen = CAMERA_TO_BASE.apply(self.ball.position - CAMERA_POSITION, inverse=True)
        filled(sighting.pose.position, seen + self._random.normal(0, NOISE, 3))
        self._sightings.append(sighting)
        if len(self._sightings) > LATE_FRAMES:
            self._camera.publish(self._sightings.pop(0))


def _calibration():
    """The camera and the arm each stand in the room, and no frame is named `world`."""
    base_position = np.array([1.0, 2.0, 0.8])
    base_to_room = Rotation.from_euler("z", 40, degrees=True)
    poses = {
        BASE_FRAME: (base_position, base_to_room),
        "camera": (base_position + base_to_room.apply(CAMERA_POSITION), base_to_room * CAMERA_TO_BASE),
    }
    message = TFMessage()
    for name, (position, rotation) in poses.items():
        frame = TransformStamped(header=Header(frame_id="room"), child_frame_id=name)
        filled(frame.transform.translation, position)
        filled(frame.transform.rotation, rotation.as_quat())
        message.transforms.append(frame)
    return message
