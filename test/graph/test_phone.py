"""The phone's page, used by what it says."""

import numpy as np
import pytest
from ball_msgs.msg import Gesture, Move, MoveRequest
from sensor_msgs.msg import Imu

from ball_analysis.gestures.taught import read_taught, taught_file
from ball_synthesis.bindings import read_own
from live import free_port
from phone_holder import LAPTOP, SIDEWAYS, STILL, UPRIGHT, Holder, felt_along, line_of

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"
AS_SAFARI = """
DeviceMotionEvent.requestPermission = async () => navigator.userActivation.isActive ? "granted" : "denied";
window.WebSocket = class { constructor() { setTimeout(() => this.onclose()); } close() {} };
"""
MISFITS = """() => {
  const shown = [...document.querySelectorAll("button, input, h1, p")].filter((one) => one.checkVisibility());
  const answer = document.getElementById("answer").getBoundingClientRect();
  return shown.filter((one) => {
    const box = one.getBoundingClientRect();
    const isSmall = one.matches("button, input") && Math.min(box.width, box.height) < 44;
    const isBelow = !one.closest("main") && box.bottom > innerHeight + 1;
    const isOutside = box.left < 0 || box.right > innerWidth + 1 || isBelow;
    const isCut = one.closest("#answer") && (box.top < answer.top - 1 || box.bottom > answer.bottom + 1);
    return isSmall || isOutside || isCut || one.scrollWidth > one.clientWidth + 1;
  }).map((one) => one.textContent);
}"""
LONG_NAME = "W" * 40
TRIANGLE = np.array([[-1, -1], [0, 1], [1, -1], [-1, -1.0]])
JAB = np.array(STILL) + np.outer(np.sin(np.linspace(0, 6 * np.pi, 50)), [0, 9, 0, 0, 0, 0])
"""Back and forth, as no shape is drawn."""


def start(graph, port, nodes="sensor,recognizer,selector,animator"):
    known = graph.output.count("https://") if graph.process else 0
    graph.launch("juggle", "sensor:=phone", "address:=127.0.0.1", f"page_port:={port}", f"nodes:={nodes}")
    graph.until(lambda: graph.output.count("https://") > known)
    return graph.printed(r"https://\S+")[0]


def fits_every_screen(holder):
    for size in (SIDEWAYS, LAPTOP, UPRIGHT):
        holder.resize(size)
        holder.page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert holder.page.evaluate(MISFITS) == [], size
        assert holder.page.locator("#hold").bounding_box()["height"] >= 88


def colour_of_status(holder):
    return holder.page.locator("#status").evaluate("status => getComputedStyle(status).backgroundColor")


def plays(graph, holder):
    requests = graph.record(MoveRequest, "request")
    assert holder.page.locator("#shapes button").count() == 20
    fits_every_screen(holder)
    holder.sees("One tap on the button turns that off for 20 s")
    left_instep = felt_along(holder.shape_for("left instep"))
    holder.draw(left_instep)
    holder.sees("up left · power")
    assert holder.page.locator("#label").inner_text() == "left instep"
    graph.until(lambda: requests and requests[-1].names == ["left_instep"])
    holder.sees("drawing without it is off")

    holder.draw(JAB)
    holder.page.locator("#answer[data-mood=miss]").wait_for()
    assert "power" not in holder.page.locator("#answer").inner_text()
    holder.tap("Hold, draw, let go")
    holder.sees("let go too soon")
    holder.tap("Moves", "tab")
    holder.tap("right heel")
    graph.until(lambda: requests[-1].names == ["right_heel"])
    fits_every_screen(holder)
    holder.move([left_instep[0]] * 125)
    holder.move(left_instep)
    holder.sees("Keep it down while you draw")


def practises(holder):
    holder.tap("Practise", "tab")
    holder.tap("Start practice")
    holder.sees("Shape 1 of 20")
    fits_every_screen(holder)
    holder.draw([STILL] * 30)
    holder.sees("hardly moved")
    holder.draw(felt_along(line_of(holder.page.locator("#drill-picture"))))
    holder.sees("Shape 2 of 20")
    holder.tap("Stop")
    holder.sees("Practice done")
    holder.tap("Practise", "tab")
    holder.sees("Shapes practised: 1")
    assert not taught_file().exists()
    holder.tap("New player")
    holder.tap("Practise", "tab")
    holder.sees("It lasts until")


def teaches(graph, holder):
    holder.tap("Teach", "tab")
    holder.page.get_by_label("Name").fill("up")
    holder.tap("chest")
    holder.sees("That name is taken")
    holder.page.get_by_label("Name").fill(LONG_NAME)
    holder.tap("chest")
    holder.draw(felt_along(TRIANGLE))
    holder.sees("Learnt")
    drawn = holder.shape_for("chest")
    assert np.linalg.norm(drawn[:, None] - TRIANGLE, axis=2).min(axis=0).max() < 0.3
    holder.draw(felt_along(TRIANGLE, degrees=26, pace=0.5))
    holder.sees(f"{LONG_NAME} · power")
    fits_every_screen(holder)
    assert read_own()["gestures"] == {LONG_NAME: ["chest"]}

    holder.tap("Teach", "tab")
    fits_every_screen(holder)
    holder.tap(f"Forget “{LONG_NAME}”")
    graph.until(lambda: not read_taught() and not read_own()["gestures"])


@pytest.mark.realtime
def test_a_stranger_plays_practises_and_teaches_and_the_next_takes_over(graph, browser):
    gestures = graph.record(Gesture, "gesture")
    port = free_port()
    link = start(graph, port)
    with Holder(browser, link) as first:
        first.start()
        ready = colour_of_status(first)
        plays(graph, first)
        practises(first)
        teaches(graph, first)

        with Holder(browser, link, sign=-1, script=AS_SAFARI, user_agent=IPHONE) as second:
            second.sees("Another phone is playing")
            assert colour_of_status(second) != ready
            first.tap("head")
            first.sees("Your shape for head")
            first.press()
            first.move(felt_along(TRIANGLE)[:50])
            first.page.close()  # In the middle of its lesson.

            second.start()
            assert second.page.locator("#status").get_attribute("data-way") == "posts"
            second.draw(felt_along(second.shape_for("right inside")))
            second.sees("vee right · power")
            graph.until(lambda: gestures and gestures[-1].label == "vee_right")
            assert not read_taught()

            # The page finds a restarted scene by itself. This one hears no gestures, so it is never ready.
            buzzes = second.page.evaluate("buzzes.length")
            graph.ends_cleanly()
            second.sees("Reconnecting")
            assert colour_of_status(second) != ready
            start(graph, port, nodes="sensor")
            second.sees("Waiting for the game")
            assert second.page.evaluate("buzzes.length") == buzzes
            assert "power 0.0" not in second.page.locator("#answer").inner_text()
    graph.ends_cleanly()


def test_nothing_is_accepted_without_the_token(graph, browser):
    samples = graph.record(Imu, "imu/data_raw")
    moves = graph.record(Move, "move")
    address, token = start(graph, free_port(), nodes="sensor").split("#")
    with Holder(browser, f"{address}#{token[::-1]}") as holder:
        holder.sees("Scan the code again")
        holder.state_is("error")
        post = holder.page.request.post
        good = {"page": "a", "gyroscope": False, "samples": [[1, 0, 0, 9.8, 0, 0, 0, 0]], "moves": ["no such move"]}
        assert post(f"{address}post", data=good).status == 403
        for bad in ("{", [], good | {"samples": [[1, 2]]}, good | {"samples": [[None] * 8]}):
            assert "error" in post(f"{address}post?token={token}", data=bad).json()
        graph.wait(0.5)
        assert not samples
        graph.until(lambda: post(f"{address}post?token={token}", data=good).ok and samples)
    assert not moves
    graph.ends_cleanly()
