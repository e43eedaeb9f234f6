import json

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, Touches
from geometry_msgs.msg import Point, Pose
from sensor_msgs.msg import JointState
from visualization_msgs.msg import InteractiveMarkerFeedback
from visualization_msgs.srv import GetInteractiveMarkers

from ball_motion.skeleton import INDEX
from ball_ros import qos
from live import PATIENCE, call, free_port


@pytest.fixture
def browser(chromium):
    """Each touch waits for a frame, and on an emulated GPU those come too slowly for a quick stroke."""
    with chromium("--disable-gpu") as started:
        yield started


@pytest.mark.realtime
def test_fingers_pose_both_hands_and_stroke_a_punch(graph, browser):
    def touch(kind, *points):
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]},
        )

    def handle(joint):
        seen, box = (
            json.loads(page.locator("#pad").get_attribute("data-handles"))[joint],
            page.locator("#pad").bounding_box(),
        )
        return np.array([seen["x"] + box["x"], seen["y"] + box["y"]]), seen["scale"]

    def bends():
        return np.array([dict(zip(joints[-1].name, joints[-1].position))[f"{side}_shoulder_pitch"] for side in "lr"])

    def punch(metres, steps):
        """Gives the moves that follow, if it began one."""
        graph.until(lambda: states[-1].move == "pose" and abs(bends() - rest).max() < 0.03)
        graph.wait(0.3)
        (start, scale), known = handle("r_hand"), len(states)
        touch("touchStart", start)
        for share in np.linspace(0, 1, steps + 1):
            touch("touchMove", start + np.array([share * metres * scale, 0]))
        graph.wait(0.15 if metres < 0.3 else 0.5)
        touch("touchEnd")
        graph.wait(0.4)
        graph.until(lambda: states[-1].move == "pose")
        return [state.move for state in states[known:]]

    joints, states = (
        graph.record(JointState, "joint_states", qos.NEWEST),
        graph.record(AnimatorState, "animator_state", qos.LATCHED),
    )
    touches = graph.record(Touches, "touches")
    graph.launch("touch", "sensor:=mouse", f"page_port:={free_port()}")
    with browser.new_page(ignore_https_errors=True, has_touch=True, viewport={"width": 700, "height": 600}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(graph.printed(r"https://\S+")[0])
        page.locator("#pad[data-handles*=r_hand]").wait_for()
        graph.until(lambda: joints and states)
        screen, rest, hands = page.context.new_cdp_session(page), bends(), [handle(f"{side}_hand")[0] for side in "lr"]
        touch("touchStart", *hands)
        for share in np.linspace(0, 1, 15):
            touch("touchMove", *(hand + share * np.array([70, -110]) for hand in hands))
            graph.wait(0.05)
        graph.until(lambda: abs(bends() - rest).min() > 0.3 and len(touches[-1].touches) == 2)
        touch("touchCancel")
        graph.until(lambda: not touches[-1].touches)
        graph.until(lambda: punch(0.17, 4) == ["right_punch", "pose"])
        graph.until(lambda: punch(0.6, 10) == ["right_punch", "return", "pose"])
    graph.ends_cleanly()


def test_rviz_drags_a_hand(graph):
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("touch", "sensor:=none")
    feedback = graph.publisher(InteractiveMarkerFeedback, "handles/feedback")
    assert len(call(graph, GetInteractiveMarkers, "handles/get_interactive_markers").markers) == 6
    drag = InteractiveMarkerFeedback(marker_name="l_hand", event_type=1, pose=Pose(position=Point(x=0.3, y=0.3, z=1.5)))
    graph.until(
        lambda: (
            feedback.publish(drag)
            or (
                poses
                and np.allclose(np.reshape(poses[-1].positions, (-1, 3))[INDEX["l_hand"]], (0.3, 0.3, 1.5), atol=0.01)
            )
        )
    )
    graph.ends_cleanly()
