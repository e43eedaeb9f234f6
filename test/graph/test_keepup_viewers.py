"""The nodes that show a robot keeping a ball up. The test stands in for the simulator and the controller."""

import io
import re
import sys

import numpy as np
import pytest
import yaml
from ball_msgs.action import Perform
from ball_msgs.msg import AnimatorState, Balance, Ball, BallEstimate, BallState, BallStates, KeepUpState, Push
from geometry_msgs.msg import Point, PointStamped, PoseStamped
from nav_msgs.msg import Odometry
from PIL import Image
from rclpy.action import ActionServer
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import InteractiveMarkerUpdate, Marker, MarkerArray

from ball_motion import rotations as rot
from ball_robots.keepup.player import load_player
from ball_robots.robot_file import load_robot, robot_file
from ball_ros import qos
from ball_ros.convert import filled, to_array, to_header, to_pose
from live import PATIENCE, free_port

MOVES = ["higher", "lower", "left", "right", "stop", "serve"]
TENNIS = Ball(kind="tennis", radius=0.033, mass=0.058)
NODES = {"robot_publisher": "RobotPublisher", "markers": "Markers", "web_viewer": "WebViewer"}


class StandIn:
    """Sends each of its `messages` ten times a second, and notes the moves and services that are `asked` for."""

    def __init__(self, graph, services=()):
        self.messages = {}
        self.asked = []
        self._node = graph.node
        self._publishers = {}
        self._action = ActionServer(graph.node, Perform, "perform", self._perform)
        for name in services:
            graph.node.create_service(Trigger, name, lambda _, response, name=name: self._serve(name, response))
        graph.node.create_timer(0.1, self._send)

    def _send(self):
        for topic, message in self.messages.items():
            if topic not in self._publishers:
                self._publishers[topic] = self._node.create_publisher(type(message), topic, qos.LATCHED)
            self._publishers[topic].publish(message)

    def _perform(self, goal):
        self.asked.append(goal.request.name)
        goal.succeed()
        return Perform.Result(played=True)

    def _serve(self, name, response):
        self.asked.append(name)
        response.success = True
        return response


def start(graph, node, **parameters):
    settings = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    target = f"ball_view.nodes.{node}:{NODES[node]}"
    return graph.start(sys.executable, "-m", "ball_ros", target, "--ros-args", "-r", "__ns:=/avatar", *settings)


def all_end_cleanly(graph):
    for process in graph.started:
        process.terminate()
    assert [process.wait(PATIENCE) for process in graph.started] == [0] * len(graph.started)
    assert "Traceback" not in graph.output


def arm_of_boxes(folder):
    """The UR5 without its meshes, which a browser with no GPU is slow to draw."""
    text = re.sub("<mesh [^>]*>", '<box size="0.1 0.1 0.1"/>', load_robot("ur5").urdf.text)
    (folder / "arm.urdf").write_text(text)
    settings = yaml.safe_load(robot_file("ur5").read_text()) | {"urdf": "arm.urdf"}
    (folder / "arm.yaml").write_text(yaml.safe_dump(settings))
    return folder / "arm.yaml"


def point_at(position):
    return PointStamped(header=to_header(0), point=filled(Point(), position))


def one_ball(ball, position):
    return BallStates(balls=[BallState(ball=ball, pose=to_pose(position, rot.IDENTITY))])


def playing(strike, limb="paddle"):
    state = KeepUpState(stage="playing", limb=limb, height=0.4, restitution=0.78, touches=17, best=42, drops=3)
    state.has_strike = True
    filled(state.strike, strike)
    filled(state.strike_normal, rot.UP)
    return state


def test_the_publisher_completes_and_orders_a_drivers_joints_and_drops_bad_ones(graph):
    descriptions = graph.record(String, "robot/robot_description", qos.LATCHED)
    states = graph.record(JointState, "robot/joint_states")
    bases = graph.record(PoseStamped, "robot/base_pose")
    start(graph, "robot_publisher", robot="panda")
    driver = StandIn(graph)
    names = ["conveyor", "panda_finger_joint1", "panda_joint3", "panda_joint1"]
    driver.messages["joint_states"] = JointState(header=to_header(5), name=names, position=[np.nan, 0.03, 0.2, -0.4])
    graph.until(lambda: descriptions and states and bases)

    player = load_player("panda")
    expected = dict(zip(player.urdf.names, player.rest))
    expected |= {"panda_joint1": -0.4, "panda_joint3": 0.2, "panda_finger_joint1": 0.03, "panda_finger_joint2": 0.03}
    assert list(zip(states[-1].name, states[-1].position)) == list(expected.items())
    assert states[-1].header.stamp.nanosec == 5
    assert bases[-1] == PoseStamped(header=to_header(5), pose=to_pose(np.zeros(3), rot.IDENTITY))
    assert descriptions[0].data == player.urdf.text

    for bad, words in (
        (JointState(name=["panda_joint1"], position=[np.inf]), "not finite"),
        (JointState(name=["panda_joint1"]), "a position for each name"),
        (JointState(name=["conveyor"], position=[1.0]), "none of the robot's joints"),
    ):
        driver.messages["joint_states"] = bad
        graph.printed(words)
        graph.wait(0.25)
        assert graph.output.count(words) == 1
    driver.messages["joint_states"] = JointState(name=["panda_joint1"], position=[0.5])
    graph.until(lambda: states[-1].position[0] == 0.5)
    assert np.isfinite([state.position for state in states]).all()
    all_end_cleanly(graph)


def test_rviz_is_given_a_humanoid_its_ball_its_plan_and_its_balance(graph):
    def drawn(group):
        markers = arrays[-1].markers if arrays else []
        return [marker for marker in markers if marker.ns == group and marker.action == Marker.ADD]

    def points(group):
        return np.array([to_array(point) for point in drawn(group)[0].points])

    def frames():
        return {frame.child_frame_id: frame.transform for message in transforms[-20:] for frame in message.transforms}

    def menu():
        return [entry.title for entry in menus[-1].markers[0].menu_entries] if menus else []

    arrays = graph.record(MarkerArray, "markers", qos.NEWEST)
    transforms = graph.record(TFMessage, "/tf", qos.RECENT)
    menus = graph.record(InteractiveMarkerUpdate, "menu/update")
    start(graph, "robot_publisher", robot="g1")
    start(graph, "markers")
    odometry = Odometry()
    odometry.pose.pose = to_pose([0.1, 0.2, 0.78], rot.IDENTITY)
    support = [Point(x=x, y=y) for x, y in ((0.0, 0.0), (0.2, 0.0), (0.2, 0.1), (0.0, 0.1))]
    scene = StandIn(graph, ["pause", "resume", "reset", "robot/enable", "robot/disable"])
    scene.messages = {
        "joint_states": JointState(name=["left_knee_joint"], position=[0.5]),
        "robot/odometry": odometry,
        "ball_states": one_ball(Ball(kind="football", radius=0.093), [0.4, 0.0, 0.6]),
        "measured_ball": point_at([0.4, 0.0, 0.65]),
        "serve_point": point_at([0.4, 0.0, 0.9]),
        "keepup_state": playing([0.4, 0.0, 0.3], "left"),
        "balance": Balance(stage="active", centre_of_mass=Point(x=0.1, y=0.05, z=0.7), support=support),
        "animator_state": AnimatorState(moves=MOVES),
    }
    groups = ("robot", "ball", "measured_ball", "serve_point", "strike", "support", "centre_of_mass")
    graph.until(lambda: all(map(drawn, groups)))
    graph.until(lambda: {marker.header.frame_id for marker in drawn("robot") + drawn("ball")} <= frames().keys())
    assert to_array(frames()["avatar/robot/pelvis"].translation).tolist() == [0.1, 0.2, 0.78]
    assert to_array(frames()["avatar/ball0"].translation).tolist() == [0.4, 0.0, 0.6]
    np.testing.assert_allclose(points("measured_ball").mean(axis=0), [0.4, 0.0, 0.65])
    assert np.ptp(points("measured_ball"), axis=0).min() > 2 * 0.093
    np.testing.assert_allclose(points("strike")[-2], [0.4, 0.0, 0.3])
    np.testing.assert_allclose(rot.unit(points("strike")[-1] - points("strike")[-2]), rot.UP)
    assert not drawn("force") + drawn("body") + drawn("ball_estimate")
    assert "touches: 17\nbest: 42\ndrops: 3\nstage: playing\nlimb: left\nheight: 0.40 m" in drawn("moves")[0].text
    graph.until(lambda: menu() == [*MOVES, "scene", "pause", "resume", "reset", "robot", "enable", "disable"])

    del scene.messages["serve_point"]
    scene.messages["keepup_state"].has_strike = False
    graph.until(lambda: not drawn("serve_point") + drawn("strike"))

    # As on hardware: there is no true ball, and the camera has a frame of its own.
    scene.messages["ball_states"] = BallStates()
    scene.messages["measured_ball"].header.frame_id = "camera"
    scene.messages["ball_estimate"] = BallEstimate(header=to_header(0), position=Point(x=0.5, z=1.0))
    graph.until(lambda: drawn("ball_estimate") and drawn("measured_ball") and points("measured_ball")[-1, 2] == 1.0)
    assert to_array(drawn("ball_estimate")[0].pose.position).tolist() == [0.5, 0.0, 1.0]

    scene.messages["keepup_state"] = playing([np.nan, 0.0, 0.0])
    graph.printed("dropped a message on keepup_state")
    all_end_cleanly(graph)


def test_the_page_shows_an_arm_at_play_and_clicks_direct_and_nudge_it(graph, browser):
    def find_ball_and_paddle():
        """The middle of each, once both are large and left of the page's panel."""
        graph.wait(0.2)
        red, green, blue = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)[:, :450].T
        ball = np.argwhere((green > blue + 80) & (green > red))
        face = np.argwhere((red > green + 80) & (abs(green - blue) < 15))
        is_framed = len(ball) > 400 and len(face) > 1000
        return is_framed and [np.median(pixels, axis=0).tolist() for pixels in (ball, face)]

    def nudge(pixel):
        pushes.clear()
        page.mouse.click(*pixel)
        (push,) = graph.until(lambda: pushes)
        return push.joint, to_array(push.impulse)

    pushes = graph.record(Push, "push")
    start(graph, "robot_publisher", robot=arm_of_boxes(graph.folder))
    start(graph, "web_viewer", port=free_port())
    player = load_player("ur5")
    paddle = player.urdf.link_poses(player.rest)["paddle"][:3, 3]
    scene = StandIn(graph, ["pause", "resume", "reset", "robot/enable", "robot/disable"])
    scene.messages = {
        "joint_states": JointState(name=player.names, position=player.rest[player.driven].tolist()),
        "ball_states": one_ball(TENNIS, paddle + 0.45 * rot.UP),
        "keepup_state": playing(paddle + 0.1 * rot.UP, "<i>paddle</i>"),
        "animator_state": AnimatorState(moves=MOVES),
    }
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    with browser.new_page(viewport={"width": 800, "height": 600}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        graph.until(page.get_by_role("button", name="disable").count)
        page.get_by_role("button", name="higher").click()
        page.get_by_role("button", name="disable").click()
        graph.until(lambda: sorted(scene.asked) == ["higher", "robot/disable"])
        assert page.locator("[data-role=touches]").inner_text() == "17"
        assert page.locator("[data-role=limb]").inner_text() == "<i>paddle</i>"
        assert page.get_by_role("button", name="reset", exact=True).is_visible()
        assert not page.get_by_role("button", name="clear", exact=True).count()
        assert not page.get_by_text("Push: tap").is_visible()
        assert not page.locator("[data-role=current]").count()

        ball_pixel, paddle_pixel = graph.until(find_ball_and_paddle)
        part, impulse = nudge(ball_pixel)
        assert part == "ball"
        assert rot.norm(impulse) == pytest.approx(0.15 * TENNIS.mass)
        part, impulse = nudge(paddle_pixel)
        assert part == "paddle"
        assert rot.norm(impulse) == pytest.approx(4)
        assert impulse[0] < 0 < impulse[1]  # Away from a camera that is ahead of the robot, on its right.
    all_end_cleanly(graph)
