"""The web viewer's 3D view, by mouse at a laptop's size and by finger at a phone's."""

import asyncio
import time
from unittest.mock import Mock

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, BallStates, Push
from nav_msgs.msg import Path
from viser._messages import RunJavascriptMessage
from viser.infra._async_message_buffer import AsyncMessageBuffer

from ball_ros import qos
from ball_ros.convert import to_array
from ball_view.web.lens import FIELD_OF_VIEW, HOLD_SECONDS, Lens, field_for
from ball_view.web.viser_race import guard_buffers
from in_view import LANDSCAPE, LAPTOP, PORTRAIT, Pointer, body_pixels, open_viewer, pixel_of, resize, shares_in_view
from lengths import length
from live import free_port
from pages import text_field

THROWS = length(sample=3, full=10)
MOST_FLICKS = 60
"""On a busy machine, some flicks arrive as a slow lift."""
THROW_SECONDS = 2
HANDS = ("l_hand", "r_hand")


def launch(graph, scene, *arguments):
    graph.launch(scene, *arguments, "viewer:=web", f"port:={free_port()}")


def pointers(page):
    for size in (PORTRAIT, LAPTOP):
        resize(page, size)
        yield Pointer(page, is_finger=size is PORTRAIT)


@pytest.mark.long_run
def test_each_handle_throws_with_its_own_hand_and_a_high_pattern_stays_in_view(graph, browser):
    def held(hand):
        return sum(ball.contact == hand for ball in states[-1].balls)

    def caught():
        """The numbers of the balls that a hand has held, since there were nine."""
        of_nine = [state.balls for state in states if len(state.balls) == 9]
        return {number for balls in of_nine for number, ball in enumerate(balls) if ball.contact in HANDS}

    def has_thrown(hand):
        """Whether a ball has gone from that hand into the air, and upward."""
        return any(
            before.contact == hand and not after.contact and after.twist.linear.z > 1
            for earlier, later in zip(states, states[1:])
            for before, after in zip(earlier.balls, later.balls)
        )

    def flick(pointer, side):
        start = pixel_of(page, node=f"/handle{side}")
        stroke = np.array([random.uniform(-0.02, 0.02), -random.uniform(0.08, 0.14)]) * page.viewport_size["height"]
        pointer.down(start)
        pointer.move(start + stroke / 2)
        pointer.move(start + stroke)
        pointer.up()

    def throws_with(pointer, side):
        del states[:-1]
        flick(pointer, side)
        end = time.monotonic() + THROW_SECONDS
        graph.until(lambda: has_thrown(HANDS[side]) or time.monotonic() > end)
        return has_thrown(HANDS[side])

    random = np.random.default_rng(0)
    states = graph.record(BallStates, "ball_states")
    launch(graph, "hands", "sensor:=mouse", "nodes:=animator,ball,muscles,viewer")
    with open_viewer(graph, browser, PORTRAIT) as page:
        for pointer in pointers(page):
            throws = [0, 0]
            for _ in range(MOST_FLICKS):
                holders = graph.until(lambda: states and [side for side in (0, 1) if held(HANDS[side])])
                side = min(holders, key=throws.__getitem__)
                throws[side] += throws_with(pointer, side)
                if min(throws) == THROWS:
                    break
            assert min(throws) == THROWS

        resize(page, PORTRAIT)
        text_field(page, "pattern").fill("9")
        page.get_by_role("button", name="play it").click()
        graph.until(lambda: len(caught()) == 9)  # The added balls fall in from far above.
        assert max(ball.pose.position.z for ball in states[-1].balls) > 3
        assert min(shares_in_view(page, 2).values()) >= 0.95
    graph.ends_cleanly()


def test_a_push_adds_no_point_to_a_path_and_clear_erases_the_path(graph, browser):
    def shows_path(is_shown):
        page.wait_for_function("is => Boolean(__viserMutable.nodeRefFromName['/path']?.visible) === is", arg=is_shown)

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    paths = graph.record(Path, "path")
    pushes = graph.record(Push, "push")
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    launch(graph, "walk", "sensor:=none", "idle:=wait", "nodes:=animator,viewer")
    with open_viewer(graph, browser, PORTRAIT) as page:
        for pointer in pointers(page):
            paths.clear()
            pushes.clear()
            click("reset")
            graph.wait(0.5)
            pointer.tap(pixel_of(page, (1, 0.3, 0)))
            shows_path(True)
            click("clear")
            shows_path(False)

            corners = [(-0.5, -1, 0), (-6, 0, 0)] if pointer.is_finger else [(-3, -1, 0)]  # One tap is a place to go.
            for corner in corners:
                pointer.tap(pixel_of(page, corner))
            pointer.tap(pixel_of(page, (0, 0, 1.0)))
            graph.until(lambda: pushes)
            click("walk it")
            (path,) = graph.until(lambda: paths)
            points = [to_array(pose.pose.position) for pose in path.poses]
            assert np.array(points) == pytest.approx(np.array([(0, 0, 0), *corners][-2:]), abs=0.5)
            graph.until(lambda: states[-1].move == "path")
            shows_path(True)
            click("clear")
            shows_path(False)
            graph.until(lambda: states[-1].move != "path")
    graph.ends_cleanly()


def test_a_phone_shows_the_whole_juggler_and_the_ball(graph, browser):
    launch(graph, "juggle", "sensor:=none", "nodes:=animator,ball,viewer")
    with open_viewer(graph, browser, PORTRAIT) as page:
        assert min(shares_in_view(page, 2).values()) >= 0.95
        assert np.ptp(body_pixels(page, "")[:, 1]) > PORTRAIT["height"] / 5
        resize(page, LANDSCAPE)
        assert min(shares_in_view(page, 1).values()) >= 0.95
    graph.ends_cleanly()


def test_the_rival_stands_beside_the_avatar_on_the_page(graph, browser):
    def is_beside():
        avatar, rival = (body_pixels(page, who)[:, 0] for who in ("", "rival"))
        return len(rival) and np.percentile(avatar, 90) < np.percentile(rival, 10)

    launch(graph, "spar", "sensor:=none", "idle:=wait", "nodes:=animator,rival/animator,viewer")
    with open_viewer(graph, browser, PORTRAIT) as page:
        for size in (PORTRAIT, LAPTOP):
            resize(page, size)
            graph.until(is_beside)
            assert shares_in_view(page, 0.5)["bodies"] == 1
    graph.ends_cleanly()


def test_the_view_widens_for_a_narrow_page_but_not_for_a_ball_that_is_gone():
    def field(point, aspect):
        return field_for(np.array([point]), np.zeros(3), np.array([1.0, 0, 0]), aspect)

    assert field([4, 1.5, 0], aspect=1.5) == FIELD_OF_VIEW
    assert np.tan(field([4, 1.5, 0], aspect=0.6) / 2) * 0.6 > 1.5 / 4
    assert field([4, 30, 0], aspect=1.5) == field([-4, 0, 0], aspect=1.5) == FIELD_OF_VIEW


def test_the_view_does_not_pump_with_each_throw():
    lens = Lens()
    times = np.arange(0, 30, 0.03)
    is_high = (times % 2 < 0.5) & (times < 10)
    fields = np.array([lens.step(1.2 if high else FIELD_OF_VIEW, time) for high, time in zip(is_high, times)])
    assert fields[times < 8 + HOLD_SECONDS] == pytest.approx(1.2)
    assert fields[-1] == pytest.approx(FIELD_OF_VIEW, abs=0.01)


def test_a_message_is_kept_though_a_page_stops_waiting_just_as_it_is_sent():
    guard_buffers()
    loop = asyncio.new_event_loop()
    buffer = AsyncMessageBuffer(loop, persistent_messages=True)
    waiters = buffer.message_event._waiters
    waiters.extend([Mock(done=waiters.pop), Mock(), Mock()])
    message = RunJavascriptMessage("")
    buffer.push(message)
    loop.close()
    assert list(buffer.message_from_id.values()) == [message]
