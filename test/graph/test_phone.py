import numpy as np
import pytest
from ball_msgs.msg import Gesture
from sensor_msgs.msg import Imu

from ball_analysis.gestures.shapes import Style, drawn
from ball_ros.convert import to_array
from ball_sensors.samples import FROM_PHONE
from live import PATIENCE, free_port

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"
AS_SAFARI = """
DeviceMotionEvent.requestPermission = async () => navigator.userActivation.isActive ? "granted" : "denied";
window.WebSocket = class { constructor() { setTimeout(() => this.onclose()); } close() {} };
"""
MOVE = """async (rows) => {
  const began = performance.now();
  for (const [t, x, y, z, alpha, beta, gamma] of rows) {
    await new Promise((resolve) => setTimeout(resolve, began + 1000 * t - performance.now()));
    const motion = { accelerationIncludingGravity: { x, y, z }, rotationRate: { alpha, beta, gamma } };
    const event = new DeviceMotionEvent("devicemotion", motion);
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: began + 1000 * t }));
  }
}"""


def start(graph, port):
    known = graph.output.count("https://") if graph.process else 0
    graph.launch("juggle", "sensor:=phone", "address:=127.0.0.1", f"page_port:={port}")
    graph.until(lambda: graph.output.count("https://") > known)
    return graph.printed(r"https://\S+")[0]


def rows_of(stroke, sign=1):
    return np.column_stack(
        [stroke.times, sign * stroke.accelerations @ FROM_PHONE.T, np.degrees(stroke.rates) @ FROM_PHONE.T]
    ).tolist()


@pytest.mark.parametrize("iphone", [False, True])
@pytest.mark.realtime
def test_a_held_gesture_is_named_on_the_page(graph, browser, iphone):
    gestures, samples = graph.record(Gesture, "gesture"), graph.record(Imu, "imu/data_raw")
    port, stroke = free_port(), drawn("up_left", Style(), rate=60)
    link = start(graph, port)
    with browser.new_page(ignore_https_errors=True, user_agent=IPHONE if iphone else None) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(AS_SAFARI if iphone else "")
        page.goto(link)
        page.locator(f"[data-way={'posts' if iphone else 'socket'}]").wait_for()
        if not iphone:  # The page finds a restarted scene by itself, with the same token.
            graph.ends_cleanly()
            page.get_by_text("Reconnecting").wait_for()
            start(graph, port)
            page.get_by_text("Connected", exact=True).wait_for()
        page.get_by_text("Tap to start").click()
        page.get_by_text("Hold, draw").hover()
        graph.until(lambda: graph.node.count_publishers("gesture") and graph.node.count_publishers("imu/data_raw"))
        graph.wait(1.5)
        page.mouse.down()
        page.evaluate(MOVE, rows_of(stroke, -1 if iphone else 1))
        page.mouse.up()
        page.evaluate(MOVE, [[0.02, *rows_of(stroke, -1 if iphone else 1)[-1][1:]]])
        page.get_by_text("up left").wait_for()
    graph.until(
        lambda: (
            gestures and samples and np.allclose(to_array(samples[-1].linear_acceleration), stroke.accelerations[-1])
        )
    )
    graph.ends_cleanly()


def test_nothing_is_accepted_without_the_token(graph, browser):
    samples = graph.record(Imu, "imu/data_raw")
    address, token = start(graph, free_port()).split("#")
    with browser.new_page(ignore_https_errors=True) as page:
        page.goto(f"{address}#{token[::-1]}")
        page.get_by_text("Tap to start").click()
        page.evaluate(MOVE, rows_of(drawn("up", Style())))
        page.get_by_text("Wrong token").wait_for()
        good = {"page": "a", "gyroscope": False, "samples": [[1, 0, 0, 9.8, 0, 0, 0, 0]]}
        assert page.request.post(f"{address}post", data=good).status == 403
        for bad in ("{", [], good | {"samples": [[1, 2]]}, good | {"samples": [[None] * 8]}):
            assert "error" in page.request.post(f"{address}post?token={token}", data=bad).json()
        graph.wait(1)
        assert not samples
        graph.until(lambda: page.request.post(f"{address}post?token={token}", data=good).ok and samples)
    graph.ends_cleanly()
