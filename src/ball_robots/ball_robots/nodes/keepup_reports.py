"""What the controller tells of its play: `keepup_state`, `serve_point`, and a humanoid's `balance`."""

from ball_msgs.msg import Balance, KeepUpState
from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import Header

from ball_robots.keepup.control.controller import RECOVERING, Footing, Status
from ball_ros import qos
from ball_ros.convert import filled, to_header, to_stamp
from ball_ros.node import BallNode

REPORT_PERIOD = 0.05
REPORTS_PER_SERVE_POINT = 2


class KeepUpReports:
    def __init__(self, node: BallNode, *, is_humanoid: bool) -> None:
        self._states = node.create_publisher(KeepUpState, "keepup_state", qos.LATCHED)
        self._serve_points = node.create_publisher(PointStamped, "serve_point", qos.STREAM)
        self._balances = node.create_publisher(Balance, "balance", qos.STREAM) if is_humanoid else None
        self._count = 0

    def send(self, status: Status, now: int, origin: int) -> None:
        """Call it once in each `REPORT_PERIOD`. The status has its times in seconds after `origin`."""
        header = to_header(now)
        self._count += 1
        self._states.publish(_encode_state(status, header, origin))
        if status.serve_point is not None and self._count % REPORTS_PER_SERVE_POINT == 0:
            self._serve_points.publish(PointStamped(header=header, point=filled(Point(), status.serve_point)))
        if self._balances and status.footing:
            self._balances.publish(_encode_balance(status.footing, header, is_stepping=status.stage == RECOVERING))


def _encode_state(status: Status, header: Header, origin: int) -> KeepUpState:
    state = KeepUpState(
        header=header,
        stage=status.stage,
        limb=status.limb,
        height=float(status.height),
        restitution=float(status.restitution),
        touches=status.count.touches,
        best=status.count.best,
        drops=status.count.drops,
    )
    if status.strike:
        state.has_strike = True
        filled(state.strike, status.strike.centre)
        filled(state.strike_normal, status.strike.normal)
        state.strike_time = to_stamp(origin, status.strike.time)
    return state


def _encode_balance(footing: Footing, header: Header, *, is_stepping: bool) -> Balance:
    return Balance(
        header=header,
        stage="step" if is_stepping else "active",
        centre_of_mass=filled(Point(), footing.centre_of_mass),
        support=[Point(x=x, y=y, z=z) for x, y, z in footing.support.tolist()],
    )
