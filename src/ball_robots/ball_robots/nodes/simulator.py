"""Commands in; what a robot and a camera would measure out. It stands for both, and owns `/clock`."""

import time
from collections import deque
from dataclasses import replace

from ball_msgs.msg import JointCommand, Push
from geometry_msgs.msg import PointStamped
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from ball_robots.declarations import DELAY, DURATION, MISMATCH, NOISE, SEED, require_mujoco
from ball_robots.keepup.control.arm import ArmController
from ball_robots.keepup.signals import MotorCommand
from ball_robots.keepup.simulation.conditions import Conditions
from ball_robots.nodes.joint_messages import (
    COMMAND_TOPIC,
    TRAJECTORY_TOPIC,
    JointOrder,
    decode_command,
    decode_trajectory,
)
from ball_robots.nodes.lock_step import CONTROLLER_HEARTBEAT, SIMULATOR_RESETS, TRACKER_HEARTBEAT, Follower, Pace
from ball_robots.nodes.settings import declare, declare_player
from ball_ros import qos
from ball_ros.allowance import PUSHES
from ball_ros.convert import check_in_world, nanoseconds, to_array, to_header, to_stamp
from ball_ros.node import BallNode

CLOCK_PERIOD, FINE_CLOCK_PERIOD = 20_000_000, 10_000_000
"""Nanoseconds. Every node pays for each message on /clock, so the fine one is only for a sensor that samples by it."""
TRUE_BALL_PERIOD = 20_000_000
TRACKER_LEAD = 10_000_000
"""Nanoseconds within which the tracker must have dealt with a sighting. That is one frame of the camera."""
PATIENCE = 3.0
"""Seconds on the wall's clock for which a node is awaited, before it is taken for dead."""
MOST_WAITING_COMMANDS = 16


class SimulatorNode(BallNode):
    """It goes in lock step with the controller and the tracker, so a slow machine makes it slow, and no worse."""

    def __init__(self) -> None:
        super().__init__("simulator")
        require_mujoco()
        from ball_robots.keepup.simulation.simulator import TICK, Simulator
        from ball_robots.nodes.simulated_outputs import SimulatedOutputs

        player, ball = declare_player(self)
        conditions = Conditions(
            noise=declare(self, NOISE),
            delay=declare(self, DELAY),
            mismatch=declare(self, MISMATCH),
            seed=declare(self, SEED),
        )
        self._duration = declare(self, DURATION)
        self._simulator = Simulator(player, ball, conditions)
        self._outputs = SimulatedOutputs(self, self._simulator)
        self._resets = self.create_publisher(Header, SIMULATOR_RESETS, qos.STREAM)
        self._order = JointOrder(player.names, allows_others=False)
        self._commands: deque[tuple[int, MotorCommand]] = deque(maxlen=MOST_WAITING_COMMANDS)
        self._logged_score = replace(self._simulator.score)

        # These are in nanoseconds.
        self._tick = round(TICK * 1e9)
        self._period = self._tick if player.anatomy else round(ArmController.period * 1e9)
        is_fine = self.parameter("fine_clock", False, "Send /clock 100 times a second, instead of 50")
        self._clock_period = FINE_CLOCK_PERIOD if is_fine else CLOCK_PERIOD
        self._origin = time.time_ns()
        self._elapsed = 0

        self._pace = Pace(TICK)
        self._controller = Follower("controller", lead=self._period)
        self._tracker = Follower("ball tracker", lead=TRACKER_LEAD)
        self._is_paused = False
        self._seconds_waited = 0.0
        self._last_report = (time.monotonic(), 0.0)

        if player.anatomy:
            self.listen(JointCommand, COMMAND_TOPIC, self._take_command)
        else:
            self.listen(JointTrajectory, TRAJECTORY_TOPIC, self._take_trajectory)
            self.listen(Header, CONTROLLER_HEARTBEAT, lambda header: self._hear(self._controller, header))
        self.listen(Header, TRACKER_HEARTBEAT, lambda header: self._hear(self._tracker, header))
        self.listen(PointStamped, "serve_point", self._take_serve_point)
        self.listen(Push, "push", lambda push: self._simulator.push(push.joint, to_array(push.impulse)), limit=PUSHES)
        self.serve_trigger("pause", self._pause)
        self.serve_trigger("resume", self._resume)
        self.serve_trigger("reset", self._reset)
        self.wall_timer(TICK, self._on_timer)
        self.wall_timer(1.0, self._report)

    @property
    def _stamp(self) -> int:
        return self._origin + self._elapsed

    def _take_command(self, message: JointCommand) -> None:
        """It takes effect one tick after the state that it answers, however soon it comes."""
        stamp = min(nanoseconds(message.header.stamp), self._stamp)
        self._commands.append((stamp + self._tick, decode_command(message, self._order)))
        self._hear(self._controller, message.header)

    def _take_trajectory(self, message: JointTrajectory) -> None:
        self._simulator.command(decode_trajectory(message, self._order, self._origin, self._simulator.time))

    def _take_serve_point(self, message: PointStamped) -> None:
        check_in_world(message.header)
        self._simulator.want_ball_at(to_array(message.point))

    def _hear(self, follower: Follower, header: Header) -> None:
        was_awaited = follower.is_awaited(self._stamp)
        follower.hear(nanoseconds(header.stamp))
        if was_awaited:
            self._advance()

    def _awaited(self) -> list[Follower]:
        return [follower for follower in (self._controller, self._tracker) if follower.is_awaited(self._stamp)]

    def _on_timer(self) -> None:
        # The wait is counted in calls, so that a stall of the whole machine does not use up the patience.
        self._seconds_waited += self._tick / 1e9
        if self._seconds_waited > PATIENCE:
            for follower in self._awaited():
                follower.is_alive = False
                self.get_logger().warning(f"the {follower.name} does not answer, so the simulation goes on without it")
        self._advance()

    def _advance(self) -> None:
        """Take one tick, or two where time has been lost. Other callbacks then get their turn."""
        for _ in range(2):
            if self._is_paused or not self._pace.is_due() or self._awaited():
                return
            self._step()

    def _step(self) -> None:
        while self._commands and self._commands[0][0] <= self._stamp:
            _, command = self._commands.popleft()
            self._simulator.command(command)
        self._simulator.step()
        self._elapsed += self._tick
        self._pace.count_tick()
        self._seconds_waited = 0.0
        self._publish()
        self._log_score()
        if 0 < self._duration <= self._simulator.time:
            self._is_paused = True
            self.finish()

    def _publish(self) -> None:
        now = self._stamp
        stamp = to_stamp(now)
        if self._elapsed % self._clock_period == 0:
            self._outputs.send_clock(stamp)
        if self._elapsed % self._period == 0:
            self._outputs.send_robot(stamp)
            self._controller.expect(now, now)
        for sighting in self._simulator.sightings():
            taken = to_stamp(self._origin, sighting.time)
            self._outputs.send_sighting(sighting, taken)
            self._tracker.expect(nanoseconds(taken), now)
        if self._elapsed % TRUE_BALL_PERIOD == 0:
            self._outputs.send_true_ball(stamp)

    def _log_score(self) -> None:
        score = self._simulator.score
        logged = self._logged_score
        if score.drops > logged.drops:
            self.get_logger().info(f"the ball is dropped after {score.touches} touches; the best run is {score.best}")
        if score.falls > logged.falls:
            self.get_logger().warning("the robot has fallen, and will be stood up again")
        logged.drops = score.drops
        logged.falls = score.falls

    def _pause(self) -> str:
        self._is_paused = True
        return "paused"

    def _resume(self) -> str:
        self._is_paused = False
        return "playing"

    def _reset(self) -> str:
        self._simulator.reset()
        self._commands.clear()
        self._resets.publish(to_header(self._stamp))
        self._is_paused = False
        return "started again"

    def _report(self) -> None:
        wall_before, simulated_before = self._last_report
        wall = time.monotonic()
        self._last_report = (wall, self._simulator.time)
        speed = (self._simulator.time - simulated_before) / (wall - wall_before)
        score = self._simulator.score
        self.report(
            "paused" if self._is_paused else "playing",
            real_time_factor=f"{speed:.2f}",
            touches=score.touches,
            drops=score.drops,
            falls=score.falls,
        )
        clocks = self.get_publishers_info_by_topic(self.resolve_topic_name("/clock"))
        namespaces = {clock.node_namespace for clock in clocks if clock.node_namespace.startswith("/")}
        if namespaces - {self.get_namespace()}:
            self.warn_once("another node publishes /clock too; stop it, or give this scene its own ROS_DOMAIN_ID")
