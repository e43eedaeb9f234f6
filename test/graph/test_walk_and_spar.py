import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, Gesture
from geometry_msgs.msg import Point, Pose, PoseStamped, Twist, TwistStamped, Vector3
from nav_msgs.msg import Path
from rclpy.serialization import serialize_message

from ball_ros import qos
from ball_ros.path_messages import decode_path
from live import free_port, stamp_of
from pages import undrawn_page


def at(x, y):
    return PoseStamped(pose=Pose(position=Point(x=float(x), y=float(y))))


def rate_of(poses):
    """Poses a second, and the longest step between two."""
    steps = np.diff([stamp_of(pose) for pose in poses]) / 1e9
    return 1 / steps.mean(), steps.max()


def test_a_goal_a_path_and_a_twist_each_move_a_dribbler(graph):
    def near(x, y):
        return poses and np.hypot(poses[-1].positions[0] - x, poses[-1].positions[1] - y) < 0.3

    poses, balls = graph.record(AvatarPose, "pose", qos.NEWEST), graph.record(BallStates, "ball_states", qos.NEWEST)
    graph.launch("walk", "sensor:=none", "dribble:=true")
    paths, goals, twists = (
        graph.publisher(*own) for own in [(Path, "path"), (PoseStamped, "goal_pose"), (Twist, "cmd_vel")]
    )
    paths.publish(Path(poses=[at(1.0, 1.0)]))
    twists.publish(Twist(linear=Vector3(x=np.nan)))
    goals.publish(at(1.5, 0.0))
    graph.until(lambda: near(1.5, 0))
    routes = graph.record(Path, "route", qos.LATCHED)
    assert graph.until(lambda: routes)[0].poses[-1].pose.position.x == 1.5
    paths.publish(Path(poses=[at(2.0, 0.0), at(2.0, 1.5)]))
    graph.until(lambda: near(2, 1.5))
    graph.until(lambda: twists.publish(Twist(linear=Vector3(x=1.0))) or poses[-1].positions[1] > 2.5)
    graph.ends_cleanly()
    assert {"floor", "r_hand"} <= {states.balls[0].contact for states in balls[-200:]}
    assert "two or more points" in graph.output


@pytest.mark.realtime
def test_poses_hold_their_rate_under_goals_at_30_hz(graph):
    poses = graph.record(AvatarPose, "pose")
    graph.launch("walk", "sensor:=none")
    goals = graph.publisher(PoseStamped, "goal_pose")
    graph.until(lambda: len(poses) > 30)
    poses.clear()
    for number in range(150):
        goals.publish(at(200, number / 10))
        graph.wait(1 / 30)
    rate, longest_step = rate_of(poses)
    assert rate > 55
    assert longest_step < 0.25
    assert poses[-1].positions[0] > 3
    goals.publish(at(3, -2))
    graph.until(lambda: np.hypot(poses[-1].positions[0] - 3, poses[-1].positions[1] + 2) < 0.3)
    graph.ends_cleanly()


@pytest.mark.realtime
def test_a_path_of_5_km_plays_at_once_and_goes_on_after_a_stall(graph):
    long_path = serialize_message(Path(poses=[at(0, y) for y in np.linspace(0, 5000, 25_001)]))
    poses = graph.record(AvatarPose, "pose")
    graph.launch("walk", "sensor:=none")
    paths = graph.publisher(Path, "path")
    graph.until(lambda: len(poses) > 30)
    poses.clear()
    paths.publish(long_path)
    graph.until(lambda: poses and poses[-1].positions[1] > 5)
    rate, longest_step = rate_of(poses)
    assert rate > 55
    assert longest_step < 0.25
    graph.stall(3)
    graph.until(lambda: poses[-1].positions[1] > 9)
    graph.ends_cleanly()
    assert abs(np.diff([pose.positions[1] for pose in poses])).max() < 0.5


def test_a_path_decodes_whatever_its_frames_are_called():
    poses = [at(number, -number) for number in range(9)]
    for number, pose in enumerate(poses):
        pose.header.frame_id = "m" * number
    path = Path(poses=poses)
    path.header.frame_id = "world"
    assert decode_path(serialize_message(path)).tolist() == [complex(number, -number) for number in range(9)]


def test_twist_stamped_steers_once_the_warning_is_obeyed(graph):
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    twists = graph.node.create_publisher(TwistStamped, "cmd_vel", qos.STREAM)
    graph.launch("walk", "sensor:=none")
    argument = graph.printed(r"published as geometry_msgs/msg/TwistStamped.* launch with (\S+)")[1]
    graph.ends_cleanly()
    graph.launch("walk", "sensor:=none", argument)
    ahead = TwistStamped(twist=Twist(linear=Vector3(x=1.0)))
    graph.until(lambda: twists.publish(ahead) or (poses and poses[-1].positions[0] > 1.5))
    graph.ends_cleanly()


def test_a_path_is_drawn_in_the_viewer(graph, browser):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("walk", "sensor:=none", "viewer:=web", f"port:={free_port()}")
    with undrawn_page(browser, 800, 450) as page:
        page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])

        def draw():
            for place in ((100, 400), (350, 420)):
                page.mouse.click(*place)
                graph.wait(0.4)
            page.get_by_role("button", name="walk it").click()
            graph.wait(0.5)
            return any(state.move == "path" for state in states)

        graph.until(draw)
    graph.ends_cleanly()


def test_a_gesture_commands_a_sparring_action(graph):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("spar", "sensor:=none")
    graph.publisher(Gesture, "gesture").publish(Gesture(label="square_clockwise", power=1.5))
    graph.until(lambda: [state.move for state in states][-2:] == ["double_flip", "guard"])
    graph.ends_cleanly()
