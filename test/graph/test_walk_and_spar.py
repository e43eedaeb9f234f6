import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, Gesture
from geometry_msgs.msg import Point, Pose, PoseStamped, Twist, Vector3
from nav_msgs.msg import Path

from ball_ros import qos
from live import PATIENCE, free_port


def test_a_goal_a_path_and_a_twist_each_move_a_dribbler(graph):
    def near(x, y):
        return poses and np.hypot(poses[-1].positions[0] - x, poses[-1].positions[1] - y) < 0.3

    def at(x, y):
        return PoseStamped(pose=Pose(position=Point(x=x, y=y)))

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


def test_a_path_is_drawn_in_the_viewer(graph, browser):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("walk", "sensor:=none", "viewer:=web", f"port:={free_port()}")
    with browser.new_page(viewport={"width": 800, "height": 450}) as page:
        page.set_default_timeout(PATIENCE * 1000)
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
