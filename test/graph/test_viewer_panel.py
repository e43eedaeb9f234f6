"""The web viewer's panel, used as its own words say, at a phone's size and a laptop's."""

import re

from ball_msgs.msg import AnimatorState, Gesture, Move, Playback, Push, TrackedHand, TrackedHands
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Imu, Joy
from std_msgs.msg import String
from std_srvs.srv import Trigger

from bag_making import START, record
from ball_bringup.bags.writing import Topic, profile
from ball_ros import qos
from ball_ros.convert import to_header
from in_view import LANDSCAPE, LAPTOP, PORTRAIT
from live import call, free_port
from pages import text_field, undrawn_page

_IS_IN_SIGHT = """element => {
  const {x, y, width, height} = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def is_in_sight(locator):
    return locator.evaluate(_IS_IN_SIGHT)


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def phone_page(graph, browser):
    page = undrawn_page(browser, **PORTRAIT, has_touch=True)
    page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
    return page


def test_any_input_quiets_the_demo_and_its_services_switch_it(graph):
    def becomes(state):
        graph.until(lambda: states and states[-1].data == state)

    states = graph.record(String, "demo/state", qos.LATCHED)
    inputs = {
        "move": Move(name="heel"),
        "push": Push(joint="chest"),
        "joy": Joy(buttons=[1]),
        "tracked_hands": TrackedHands(hands=[TrackedHand()]),
    }
    publishers = {topic: graph.node.create_publisher(type(sent), topic, qos.STREAM) for topic, sent in inputs.items()}
    graph.launch("juggle", "nodes:=demo")
    becomes("driving")
    enable = graph.node.create_client(Trigger, "demo/enable")
    call(graph, Trigger, "demo/disable")
    becomes("off")
    for topic, sent in inputs.items():
        graph.until(publishers[topic].get_subscription_count)
        enable.call_async(Trigger.Request())
        becomes("driving")
        publishers[topic].publish(sent)
        becomes("waiting")
    graph.ends_cleanly()


def test_walk_says_what_to_do_and_its_demo_gives_way_to_a_drawn_path(graph, browser):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    samples = graph.record(Imu, "imu/data_raw", qos.NEWEST)
    graph.launch("walk", "viewer:=web", "nodes:=animator,demo,web_viewer", f"port:={free_port()}")
    with phone_page(graph, browser) as page:
        button(page, re.compile("A demo is playing")).wait_for()
        assert page.title() == "ball: walk"
        assert "tap the floor" in page.locator("[data-role=tip]").inner_text()
        first_move = button(page, graph.until(lambda: states)[-1].moves[0])
        chart = page.locator(".uplot")
        chart.wait_for(state="attached")
        for size in (LAPTOP, LANDSCAPE, PORTRAIT):
            page.set_viewport_size(size)
            graph.until(lambda: is_in_sight(first_move) and is_in_sight(page.locator("[data-role=current]")))
            assert is_in_sight(button(page, "walk it"))
            assert first_move.bounding_box()["y"] < graph.until(chart.bounding_box)["y"]
            assert first_move.bounding_box()["height"] >= 44

        # The demo has set the avatar off, as a gesture of its own would.
        graph.publisher(Gesture, "gesture").publish(Gesture(label="up"))
        graph.until(lambda: states[-1].move == "walk")
        page.touchscreen.tap(50, 420)
        button(page, re.compile("Demo waits for you")).wait_for()
        graph.until(lambda: states[-1].move == "stand")
        button(page, re.compile("Tap to stop it")).tap()
        button(page, re.compile("The demo is off")).wait_for()
        samples.clear()
        button(page, "erase it").tap()
        graph.wait(0.5)
        assert len(samples) <= 1  # One may have waited unread.
        button(page, re.compile("Tap to start it")).tap()
        graph.until(lambda: len(samples) > 5)

        button(page, "reset").scroll_into_view_if_needed()
        assert is_in_sight(page.locator("[data-role=current]"))
    graph.ends_cleanly()


def test_a_bad_siteswap_is_explained_in_the_page_and_no_button_moves(graph, browser):
    hands = graph.record(TrackedHands, "tracked_hands", qos.NEWEST)
    graph.launch("hands", "viewer:=web", "nodes:=animator,ball,muscles,demo_hands,web_viewer", f"port:={free_port()}")
    with phone_page(graph, browser) as page:
        button(page, re.compile("A demo is playing")).wait_for()
        for size, pattern, reason in ((PORTRAIT, "54", "average 4.5"), (LAPTOP, "432", "land on the same beat")):
            page.set_viewport_size(size)
            text_field(page, "pattern").fill(pattern)
            button(page, "play it").click(trial=True)
            place = button(page, "play it").bounding_box()
            button(page, "play it").click()
            alert = page.get_by_role("alert").filter(has_text=reason)
            alert.wait_for()
            assert 0 <= alert.bounding_box()["y"] < size["height"] / 2
            assert button(page, "play it").bounding_box() == place

        button(page, re.compile("Demo waits for you")).wait_for()
        hands.clear()
        graph.wait(0.5)
        assert len(hands) <= 1
        assert not page.get_by_role("alert").filter(has_text="demo_hands").count()
    graph.ends_cleanly()


def gesture_bag(folder):
    """A minute long. Its gestures are stamped by a sensor's own clock, and come at 10, 20, 30, 40 and 50 s."""

    def entry(name, message, seconds, latched=False):
        kind = f"{type(message).__module__.partition('.')[0]}/msg/{type(message).__name__}"
        topic = Topic(f"/avatar/{name}", kind, "", "", [profile(reliable=True, latched=latched, depth=1)])
        return topic, START + round(1e9 * seconds), serialize_message(message)

    entries = [entry("animator_state", AnimatorState(move="left_heel", moves=["left_heel"]), 0, latched=True)]
    entries += [entry("imu/data_raw", Imu(), tenth / 10) for tenth in range(601)]
    for number, label in enumerate(("up", "down", "left", "right", "vee_left"), start=1):
        entries.append(entry("gesture", Gesture(header=to_header(number), label=label), 10 * number))
    return record(folder, sorted(entries, key=lambda entry: entry[1]))


def test_a_replay_goes_to_a_typed_time_and_the_page_outlives_a_minute_without_it(graph, browser):
    def go_to(text):
        text_field(page, "go to second").fill("")
        text_field(page, "go to second").press_sequentially(text, delay=120)
        page.keyboard.press("Enter")

    def lists(*labels):
        graph.until(lambda: page.locator("[data-role=gesture]").all_inner_texts() == list(labels))

    states = graph.record(Playback, "playback")
    bag = gesture_bag(graph.folder / "run")
    arguments = f"bag:={bag}", "viewer:=web", "nodes:=player,web_viewer", "speed:=0.1", f"port:={free_port()}"
    graph.launch("replay", *arguments, "start:=5")
    with undrawn_page(browser, **LAPTOP) as page:
        page.clock.install()
        page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
        page.locator("[data-role=current]").filter(has_text="left heel").wait_for()
        assert not button(page, "left heel").is_visible()
        go_to("42.5")
        lists("right", "left", "down")
        graph.until(lambda: states and 42.5 <= states[-1].position < 45)
        assert not any(state.position < 5 or 42 <= state.position < 42.5 for state in states)  # Not 4, nor 42.

        page.set_viewport_size(PORTRAIT)
        go_to("99")
        page.get_by_role("alert").filter(has_text="from 0 to 60").wait_for()
        slider = page.locator(".mantine-Slider-root")
        slider.click(position={"x": slider.bounding_box()["width"] / 4, "y": 5})
        lists("up")

        graph.ends_cleanly()
        notice = page.get_by_role("alert").filter(has_text="The scene has stopped")
        notice.wait_for()
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        for _ in range(60):
            page.clock.fast_forward(1000)
        assert not sockets  # Each one that fails makes Chromium hold the next back for longer.
        graph.launch("replay", *arguments, "start:=25", "paused:=true")
        notice.wait_for(state="detached")
        page.get_by_text("Replay: paused").wait_for()
        assert len(sockets) >= 1
        page.set_viewport_size(LAPTOP)
        lists("down", "up")
    graph.ends_cleanly()
