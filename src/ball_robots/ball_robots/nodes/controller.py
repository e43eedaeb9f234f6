"""The robot's measured state and `ball_estimate` in; its commands out. It never hears the simulator's true state."""

from ball_msgs import msg
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from ball_motion.errors import BallError
from ball_robots.declarations import HEIGHT
from ball_robots.keepup.control.choice import make_controller
from ball_robots.keepup.signals import BallEstimate, MotorCommand, RobotState, Trajectory
from ball_robots.nodes.joint_messages import COMMAND_TOPIC, TRAJECTORY_TOPIC, encode_trajectory, fill_command
from ball_robots.nodes.keepup_reports import REPORT_PERIOD, KeepUpReports
from ball_robots.nodes.keepup_requests import KeepUpRequests
from ball_robots.nodes.lock_step import CONTROLLER_HEARTBEAT, SIMULATOR_RESETS
from ball_robots.nodes.measured_states import MeasuredStates, Measurement
from ball_robots.nodes.settings import declare, declare_player
from ball_ros import qos
from ball_ros.clocks import SAME_CLOCK
from ball_ros.convert import check_in_world, nanoseconds, to_array, to_header, to_stamp
from ball_ros.node import BallNode


class ControllerNode(BallNode):
    """It steps on each measurement, at that one's stamp. Until it is first enabled, it commands nothing."""

    def __init__(self) -> None:
        super().__init__("controller")
        player, ball = declare_player(self)
        for warning in player.warnings:
            self.warn_once(warning)
        self._names = player.names
        self._controller = make_controller(player, ball, declare(self, HEIGHT))
        self._is_in_charge = self.parameter("enabled", False, "Start without waiting for robot/enable")
        if not self._is_in_charge:
            self._controller.disable()

        # These are in nanoseconds. The controller's own times are in seconds after the origin.
        self._period = round(self._controller.period * 1e9)
        self._origin = 0
        self._measured_at = 0
        self._stepped_at = 0

        self._heartbeats = None
        if player.anatomy:
            self._command = msg.JointCommand(name=player.names)
            self._commands = self.create_publisher(msg.JointCommand, COMMAND_TOPIC, qos.STREAM)
        else:
            self._commands = self.create_publisher(JointTrajectory, TRAJECTORY_TOPIC, qos.STREAM)
            if self.is_simulated:  # An arm answers only when its plan changes, and the simulator must know it is there.
                self._heartbeats = self.create_publisher(Header, CONTROLLER_HEARTBEAT, qos.STREAM)
        topics = "joint_states and robot/odometry" if player.anatomy else "joint_states"
        self._no_state = f"no fresh state comes on {topics}; check the robot's driver, and remap:="
        self._states = MeasuredStates(self, player, self._period, self._step)
        self._requests = KeepUpRequests(self, self._controller)
        self._reports = KeepUpReports(self, is_humanoid=player.anatomy is not None)
        self.listen(msg.BallEstimate, "ball_estimate", self._see, qos.RECENT)
        if self.is_simulated:
            self.listen(Header, SIMULATOR_RESETS, lambda _: self._controller.clear_count(), qos.STREAM)
        self.serve_trigger("robot/enable", self._enable)
        self.serve_trigger("robot/disable", self._disable)
        self.create_timer(self._controller.period, self._watch)
        self.create_timer(REPORT_PERIOD, self._tell)
        self.wall_timer(1.0, self._report)

    def destroy_node(self) -> None:
        self._requests.destroy()
        super().destroy_node()

    def _begin(self, stamp: int) -> None:
        """The first time that is heard becomes the origin. A simulated clock has none when the node starts."""
        if not self._origin:
            self._origin = stamp
            self._requests.offer_moves()

    def _seconds(self, stamp: int) -> float:
        return (stamp - self._origin) / 1e9

    def _is_stale(self, now: int) -> bool:
        return not self._measured_at or now - self._measured_at > self._states.stale_after

    def _see(self, message: msg.BallEstimate) -> None:
        check_in_world(message.header)
        if not self._origin:
            return
        time = self._seconds(nanoseconds(message.header.stamp))
        position = to_array(message.position)
        velocity = to_array(message.velocity)
        self._controller.see(BallEstimate(time, position, velocity, message.is_still, message.flight, message.samples))

    def _step(self, measurement: Measurement) -> None:
        stamp, angles, speeds, base = measurement
        self._begin(stamp)
        self._measured_at = stamp
        since_step = stamp - self._stepped_at
        if since_step < -SAME_CLOCK:  # The clock has jumped back, but the controller's time must go on.
            self._origin += since_step - self._period
        elif since_step <= 0:
            return
        if self._is_in_charge:
            self._stepped_at = stamp
            was_enabled = self._controller.is_enabled
            self._send(self._controller.step(RobotState(self._seconds(stamp), angles, speeds, base)), stamp)
            if was_enabled and self._controller.fault:
                self.get_logger().error(self._controller.fault)

    def _watch(self) -> None:
        """While the state is stale, step blind once for each period. A simulated clock may skip several."""
        now = self.now()
        if not self._stepped_at or not self._is_stale(now):
            return
        self.warn_once(f"the robot is brought to rest, since {self._no_state}")
        self._stepped_at = max(self._stepped_at, now - self._states.stale_after)
        while self._stepped_at + self._period <= now:
            self._stepped_at += self._period
            self._send(self._controller.step_blind(self._seconds(self._stepped_at)), self._stepped_at)

    def _send(self, command: Trajectory | MotorCommand | None, stamp: int) -> None:
        if isinstance(command, MotorCommand):
            self._command.header.stamp = to_stamp(stamp)
            fill_command(self._command, command)
            self._commands.publish(self._command)
        elif command:
            self._commands.publish(encode_trajectory(command, self._names, self._origin, self._seconds(stamp)))
        if self._heartbeats:
            self._heartbeats.publish(to_header(stamp))

    def _tell(self) -> None:
        now = self.now()
        self._begin(now)
        self._reports.send(self._controller.status(), now, self._origin)

    def _enable(self) -> str:
        if self._is_stale(self.now()):
            raise BallError(self._no_state)
        self._is_in_charge = True
        self._controller.enable()
        return f"commanding {len(self._names)} joints"

    def _disable(self) -> str:
        self._controller.disable()
        return "coming to rest"

    def _report(self) -> None:
        if self._controller.fault:
            self.report(self._controller.fault, healthy=False)
        elif self._is_stale(self.now()):
            self.report(self._no_state, healthy=not self._controller.is_enabled)
        else:
            self.report("enabled" if self._controller.is_enabled else "disabled")
