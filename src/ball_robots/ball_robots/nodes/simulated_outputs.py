"""What the simulator publishes: what a robot and a camera would, the clock, and the true ball for viewers."""

from dataclasses import asdict

from ball_msgs.msg import Ball, BallState, BallStates
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState

from ball_robots.keepup.signals import Sighting
from ball_robots.keepup.simulation.simulator import Simulator
from ball_robots.nodes.joint_messages import fill_odometry, to_floats
from ball_ros import qos
from ball_ros.convert import filled
from ball_ros.node import WORLD, BallNode


class SimulatedOutputs:
    """Its messages are made once and refilled, which is much faster than making them anew."""

    def __init__(self, node: BallNode, simulator: Simulator) -> None:
        self._simulator = simulator
        player = simulator.player
        self._clock = Clock()
        self._joint_state = JointState(name=player.names)
        self._odometry = Odometry(child_frame_id=node.frame(f"robot/{player.urdf.root}"))
        self._sighting = PointStamped()
        self._ball_state = BallState(ball=Ball(**asdict(simulator.ball)))
        self._ball_states = BallStates()
        for message in (self._odometry, self._sighting, self._ball_states):
            message.header.frame_id = WORLD

        self._clocks = node.create_publisher(Clock, "/clock", qos.STREAM)
        self._joint_states = node.create_publisher(JointState, "joint_states", qos.STREAM)
        self._bases = node.create_publisher(Odometry, "robot/odometry", qos.STREAM) if player.anatomy else None
        self._sightings = node.create_publisher(PointStamped, "measured_ball", qos.STREAM)
        self._true_balls = node.create_publisher(BallStates, "ball_states", qos.STREAM)

    def send_clock(self, stamp: Time) -> None:
        self._clock.clock = stamp
        self._clocks.publish(self._clock)

    def send_robot(self, stamp: Time) -> None:
        state = self._simulator.measure()
        if self._bases:
            self._odometry.header.stamp = stamp
            fill_odometry(self._odometry, state.base)
            self._bases.publish(self._odometry)
        self._joint_state.header.stamp = stamp
        self._joint_state.position = to_floats(state.angles)
        self._joint_state.velocity = to_floats(state.speeds)
        self._joint_state.effort = to_floats(self._simulator.torques)
        self._joint_states.publish(self._joint_state)

    def send_sighting(self, sighting: Sighting, stamp: Time) -> None:
        self._sighting.header.stamp = stamp
        filled(self._sighting.point, sighting.position.tolist())
        self._sightings.publish(self._sighting)

    def send_true_ball(self, stamp: Time) -> None:
        ball = self._simulator.true_ball()
        state = self._ball_state
        if ball:
            filled(state.pose.position, ball.position.tolist())
            filled(state.pose.orientation, ball.rotation.tolist())
            filled(state.twist.linear, ball.velocity.tolist())
            filled(state.twist.angular, ball.spin.tolist())
            state.contact = ball.contact
        self._ball_states.header.stamp = stamp
        self._ball_states.balls = [state] if ball else []
        self._true_balls.publish(self._ball_states)
