import io

import numpy as np
from ball_msgs.msg import AvatarPose, Ball, BallState, BallStates, ClipSelection, Outcome
from PIL import Image
from std_msgs.msg import ColorRGBA, String
from visualization_msgs.msg import InteractiveMarkerFeedback, Marker, MarkerArray
from visualization_msgs.srv import GetInteractiveMarkers

from ball_motion import rotations as rot
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, to_stamp
from live import PATIENCE, call, free_port
from pages import undrawn_page


def shirt_pixels(page):
    red, _, blue = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)[:, :450].T
    return (blue > red + 60).sum()


def test_a_click_in_chromium_becomes_a_clip(graph, browser):
    clips = graph.record(ClipSelection, "clip")
    graph.launch("juggle", "viewer:=web", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    with browser.new_page(viewport={"width": 800, "height": 600}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        page.locator("[data-role=gesture]").first.wait_for()
        assert page.locator(".uplot canvas").is_visible()
        page.get_by_role("button", name="left heel").click()
        graph.until(lambda: any(clip.request == clip.move == "left_heel" for clip in clips))
        page.locator("[data-role=current]").filter(has_text="left").wait_for()
        graph.until(lambda: shirt_pixels(page) > 1500)
    assert all(url.startswith((address, "blob:", "data:")) for url in fetched)
    graph.ends_cleanly()


def test_the_page_directs_play_and_shows_what_is_refused(graph, browser):
    outcomes = graph.record(Outcome, "outcome")
    poses = graph.record(AvatarPose, "pose")
    graph.launch("play", "viewer:=web", "sensor:=none", "idle:=wait", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]

    def stands_still():
        poses.clear()
        graph.wait(0.5)
        return len({bytes(pose.positions) for pose in poses}) <= 1

    with undrawn_page(browser, 800, 900) as page:
        page.goto(address)
        page.get_by_role("button", name="walk it").wait_for()
        page.get_by_role("button", name="pause", exact=True).click()
        graph.until(stands_still)
        page.get_by_role("button", name="left heel").click()
        graph.wait(0.5)
        page.get_by_role("button", name="clear", exact=True).click()
        graph.until(lambda: any((each.name, each.status) == ("left_heel", Outcome.CANCELLED) for each in outcomes))
        page.get_by_role("button", name="resume", exact=True).click()
        page.get_by_role("button", name="fetch", exact=True).click()
        graph.until(lambda: not stands_still())

        graph.publisher(String, "command").publish(String(data="<b>moonwalk</b>"))
        alert = page.get_by_role("alert").filter(has_text="<b>moonwalk</b> was refused")
        alert.wait_for()
        alert.wait_for(state="detached")
    graph.ends_cleanly()


def test_both_viewers_draw_props_and_an_unknown_ball_until_they_are_gone(graph, browser):
    def count(page, test):
        picture = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)
        return test(*picture[160:, :450].T).sum()  # Below the page's orange notice, and left of its panel.

    def is_green(red, green, blue):
        return (green > red + 80) & (green > blue + 80)

    def is_yellow(red, green, blue):
        return (red > blue + 100) & (green > blue + 80)

    def drawn(group):
        markers = arrays[-1].markers if arrays else []
        return [marker for marker in markers if marker.ns == group and marker.action == Marker.ADD]

    arrays = graph.record(MarkerArray, "markers")
    graph.launch("juggle", "viewer:=web", "nodes:=viewer", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    skeleton = Skeleton.standard()
    standing = Take(skeleton, skeleton.rest_positions[:1], np.tile(rot.IDENTITY, (1, len(JOINTS), 1)), 60.0)
    balls = BallStates(balls=[BallState(ball=Ball(kind="table_tennis", radius=0.02))])
    filled(balls.balls[0].pose.position, (1.5, -0.8, 1.2))
    paddle = Marker(type=Marker.CYLINDER, color=ColorRGBA(g=0.8, a=1.0), frame_locked=True)
    paddle.header.frame_id = "avatar/r_hand"
    filled(paddle.scale, (0.3, 0.3, 0.02))
    filled(paddle.pose.orientation, rot.between(rot.UP, rot.FORWARD))

    props = graph.node.create_publisher(MarkerArray, "props", qos.LATCHED)
    pose_publisher = graph.node.create_publisher(AvatarPose, "pose", qos.STREAM)
    ball_publisher = graph.node.create_publisher(BallStates, "ball_states", qos.STREAM)
    graph.node.create_timer(0.1, lambda: pose_publisher.publish(PoseCodec().encode(standing, to_stamp(0))))
    graph.node.create_timer(0.1, lambda: ball_publisher.publish(balls))
    props.publish(MarkerArray(markers=[paddle]))
    with browser.new_page(viewport={"width": 800, "height": 600}) as page:
        page.goto(address)
        graph.until(lambda: drawn("props") and drawn("ball"))
        assert [(marker.header.frame_id, marker.frame_locked) for marker in drawn("props")] == [("avatar/r_hand", True)]
        assert drawn("ball")[0].scale.x == 0.04
        graph.until(lambda: graph.wait(0.3) or (count(page, is_green) > 300 and count(page, is_yellow) > 20))
        page.screenshot(path=graph.folder / "props.png")
        assert not page.get_by_role("button", name="pause").count()  # No animator is there to take it.

        props.publish(MarkerArray())
        balls.balls = []
        graph.until(lambda: not drawn("props") and not drawn("ball"))
        assert {"props", "ball"} <= {marker.ns for marker in arrays[-1].markers if marker.action == Marker.DELETE}
        graph.until(lambda: graph.wait(0.3) or count(page, is_green) + count(page, is_yellow) == 0)
    graph.ends_cleanly()


def test_rvizs_menu_directs_play_and_its_label_shows_what_is_refused(graph):
    def choose(title):
        (entry,) = (entry for entry in menu.menu_entries if entry.title == title)
        select = InteractiveMarkerFeedback.MENU_SELECT
        feedback.publish(InteractiveMarkerFeedback(event_type=select, menu_entry_id=entry.id))
        graph.wait(0.5)

    outcomes = graph.record(Outcome, "outcome")
    arrays = graph.record(MarkerArray, "markers")
    graph.launch("play", "sensor:=none", "idle:=wait", "nodes:=animator,selector,markers")
    feedback = graph.publisher(InteractiveMarkerFeedback, "menu/feedback")
    (menu,) = graph.until(lambda: call(graph, GetInteractiveMarkers, "menu/get_interactive_markers").markers)
    choose("left_heel")
    choose("clear")
    graph.until(lambda: any((each.name, each.status) == ("left_heel", Outcome.CANCELLED) for each in outcomes))
    graph.publisher(String, "command").publish(String(data="moonwalk"))
    graph.until(lambda: arrays and "moonwalk was refused" in arrays[-1].markers[-1].text)
    graph.ends_cleanly()
