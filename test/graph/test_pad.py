from collections import defaultdict

import numpy as np
import pytest
from ball_msgs.msg import AvatarPose, Touches
from geometry_msgs.msg import Point, Pose
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import InteractiveMarkerFeedback
from visualization_msgs.srv import GetInteractiveMarkers

from ball_motion.fingers import HANDLES
from ball_motion.skeleton import INDEX
from ball_ros import demo, qos
from ball_sensors.nodes.touch_sensors import FIRST_OTHER_ID
from ball_synthesis.skills.touch.models import USUAL_ACTIONS, load_models
from live import call
from pad_page import PadPage, TouchScene
from rough_strokes import is_completed, played, rough_stroke, slow_drag

LEADING_PARTS = {
    "flip": "head",
    "football_kick": "r_ankle",
    "jump": "pelvis",
    "left_punch": "l_hand",
    "right_kick": "r_ankle",
    "right_punch": "r_hand",
    "spin_kick": "r_ankle",
}


@pytest.fixture
def browser(chromium):
    """Each touch waits for a frame, and on an emulated GPU those come too slowly for a quick stroke."""
    with chromium("--disable-gpu") as started:
        yield started


@pytest.mark.realtime
def test_a_stranger_plays_by_what_the_pad_shows(graph, browser):
    """One scene serves every check. benchmarks/pad.py draws all twenty strokes of each action in real time."""
    scene = TouchScene(graph)
    sent = defaultdict(list)
    for size, drawn in (("phone", USUAL_ACTIONS[::2]), ("laptop", USUAL_ACTIONS[1::2])):
        pad = PadPage(browser, scene, size)
        check_layout(pad)
        for action in USUAL_ACTIONS:
            sent[action].append(copies_of_the_arrow(scene, pad, action))
        for action in drawn:
            assert scene.completes(action, pad, rough_stroke(pad.hint(action), np.random.default_rng(0))), action
            pad.has_said("Done!")
            scene.reset()
        if pad.has_touch:
            check_pins_by_touch(scene, pad, PadPage(browser, scene, "phone on its side"))
        else:
            check_pins_by_mouse(scene, pad)
            check_a_short_stroke_and_a_hidden_one(scene, pad)
        pad.page.close()
        scene.reset()
    graph.ends_cleanly()
    check_twenty_strokes_of_each_action(sent)


def check_layout(pad):
    """Nothing scrolls, and every button is big and in sight."""
    size = pad.page.viewport_size
    assert pad.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == list(size.values())
    boxes = pad.page.locator("#actions button").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == len(USUAL_ACTIONS)
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert max(box["y"] + box["height"] for box in boxes) <= size["height"]
    pad.says("Swipe the hips down, then up")


def copies_of_the_arrow(scene, pad, action):
    """What the page sends for ten rough strokes, and last for a slow drag."""
    random = np.random.default_rng([pad.page.viewport_size["width"], USUAL_ACTIONS.index(action)])
    arrow = pad.hint(action)
    assert ((arrow > 0) & (arrow < pad.size)).all()
    scene.catch_up()  # Or the parts would be where they were some seconds before the arrow.
    joint = LEADING_PARTS[action]
    strokes = [rough_stroke(arrow, random) for _ in range(10)]
    strokes.append(slow_drag(arrow, pad.dot(joint)[1], random))
    return pad.samples_of(strokes, {joint: scene.position(joint).tolist() for joint in HANDLES}, joint)


def check_twenty_strokes_of_each_action(sent):
    """Ten are from each size of screen. They are played once the scene has gone, so as not to starve it."""
    models = load_models()
    for action, screens in sent.items():
        quick = [samples for *strokes, _ in screens for samples in strokes]
        assert sum(is_completed(action, *played(models, samples, fps=10)) for samples in quick) >= 18, action
        for *_, slow in screens:
            moves, take = played(models, slow, fps=10)
            assert moves == ["pose"]
            assert np.ptp(take.position(LEADING_PARTS[action]), axis=0).max() > 0.1


def check_pins_by_touch(scene, pad, second):
    """Two fingers raise both hands. The one that is then tapped stays up, and a second pad is told why it must wait."""
    graph = scene.graph
    check_layout(second)
    scene.touches.clear()
    hands = [pad.dot(f"{side}_hand")[0] for side in "lr"]
    pad.send("down", *hands)
    for share in np.linspace(0, 1, 6):
        pad.send("move", *(hand + share * np.array([50, -110]) for hand in hands))
    raised = hands[1] + [50, -110]
    graph.until(lambda: scene.position("l_hand")[2] > 1.25)
    graph.until(lambda: np.linalg.norm(pad.dot("r_hand")[0] - raised) < 5)
    held_left = scene.position("l_hand")
    pad.send("up")
    pad.tap(raised)
    second.says("Another pad is in use", "#status")
    second.tap(second.dot("head")[0])
    graph.until(lambda: [(touch.joint, touch.pinned) for touch in scene.touches[-1].touches] == [("r_hand", True)])
    scene.catch_up(0.3)
    # The free hand need not fall far, since the likeliest pose with one hand raised is a guard.
    graph.until(lambda: np.linalg.norm(scene.position("l_hand") - held_left) > 0.15)
    assert scene.position("r_hand")[2] > 1.25
    assert np.linalg.norm(pad.dot("r_hand")[0] - raised) < 10
    assert {touch.joint for message in scene.touches for touch in message.touches} == {"l_hand", "r_hand"}

    pad.page.get_by_role("button", name="Free the pins").tap()
    graph.until(lambda: max(scene.position(f"{side}_hand")[2] for side in "lr") < 0.9)
    second.says("Ready", "#status")
    second.page.close()


def check_pins_by_mouse(scene, pad):
    """A hand that is raised slowly waits for the click."""
    hand, scale = pad.dot("r_hand")
    known = len(scene.states)
    pad.draw(np.linspace(hand, hand + scale * np.array([0.15, -0.45]), 90))
    pad.has_said("Tap the dot to pin it")
    scene.catch_up(0.7)
    assert scene.position("r_hand")[2] > 1.15
    assert all(state.move == "pose" for state in scene.states[known:])
    pad.tap(pad.dot("r_hand")[0], button="right")
    pad.page.locator("#unpin").wait_for()
    pad.tap(pad.dot("r_hand")[0])
    scene.graph.until(lambda: scene.position("r_hand")[2] < 0.85)


def check_a_short_stroke_and_a_hidden_one(scene, pad):
    start, tip = pad.hint("right_punch")
    pad.draw(np.linspace(start, start + 0.3 * (tip - start), 5), lifts=False)
    pad.says("Right punch!")
    pad.send("up", start + 0.3 * (tip - start))
    pad.has_said("Nearly a right punch")

    pad.hint("football_kick")
    pad.draw(np.linspace([200, 50], [50, 50], 3))  # To the front of the avatar.
    pad.says("Tap a move to see its swipe")
    assert len(pad.hint("football_kick")) == 3


def test_rviz_drags_a_hand_and_the_demo_gives_way(graph):
    touches = graph.record(Touches, "touches")
    states = graph.record(String, demo.STATE_TOPIC, qos.LATCHED)
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("touch", "sensor:=demo")
    feedback = graph.publisher(InteractiveMarkerFeedback, "handles/feedback")
    assert len(call(graph, GetInteractiveMarkers, "handles/get_interactive_markers").markers) == 6
    graph.until(lambda: states and states[-1].data == demo.DRIVING and touches and touches[-1].touches)

    call(graph, Trigger, demo.DISABLE)
    graph.until(lambda: states[-1].data == demo.OFF and not touches[-1].touches)
    call(graph, Trigger, demo.ENABLE)
    graph.until(lambda: states[-1].data == demo.DRIVING and touches[-1].touches)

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
    graph.until(lambda: states[-1].data == demo.WAITING)
    assert all(touch.id >= FIRST_OTHER_ID for message in touches[-5:] for touch in message.touches)
    graph.ends_cleanly()
