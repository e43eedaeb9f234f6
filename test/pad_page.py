"""The pad in a real browser, used by touch on a phone and by mouse on a laptop."""

import json
import time
from itertools import groupby

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, Touches
from std_srvs.srv import Trigger

from ball_motion.skeleton import INDEX
from ball_motion.take import join
from ball_ros import qos
from ball_ros.convert import PoseCodec
from ball_sensors.pad_input import read_samples
from live import PATIENCE, free_port, stamp_of
from rough_strokes import RATE, is_completed

SIZES = {"phone": (390, 844), "phone on its side": (844, 390), "laptop": (1280, 720)}

_THROUGH_THE_PAGES_CODE = """async ([strokes, handles, favoured, rate]) => {
  const [{ Camera }, { Fingers }] = await Promise.all([import("./camera.js"), import("./fingers.js")]);
  return JSON.stringify(strokes.map((points) => {
    const fingers = Object.assign(new Fingers(new Camera(document.getElementById("pad"))), { handles, favoured });
    const samples = [];
    fingers.down(1, ...points[0], 0);
    points.forEach((point, index) => {
      fingers.move(1, ...point, (1000 * index) / rate);
      samples.push(fingers.collect((1000 * index) / rate).at(-1));
    });
    fingers.cancel(1, (1000 * points.length) / rate);
    return [...samples, fingers.collect((1000 * points.length) / rate).at(-1)];
  }));
}"""
_NOTE_ALL_ADVICE = """advice => {
  window.said = [];
  new MutationObserver(() => said.push(advice.textContent)).observe(advice, { childList: true });
  addEventListener("pointerdown", () => (window.said = []));
}"""


def _corner_or_last(points):
    """The index of the point by way of which the line is longest, if that is a detour."""
    ways = np.linalg.norm(points - points[0], axis=1) + np.linalg.norm(points - points[-1], axis=1)
    return int(ways.argmax()) if ways.max() > ways[0] + 10 else len(points) - 1


class TouchScene:
    def __init__(self, graph):
        self.graph = graph
        self.states = graph.record(AnimatorState, "animator_state", qos.STATIC)
        self.poses = graph.record(AvatarPose, "pose", qos.FAST_STREAM)
        self.balls = graph.record(BallStates, "ball_states", qos.NEWEST)
        self.touches = graph.record(Touches, "touches")
        self._reset = graph.node.create_client(Trigger, "reset")
        graph.launch("touch", "sensor:=mouse", f"page_port:={free_port()}")
        self.link = graph.printed(r"https://\S+")[0]
        graph.until(lambda: self.states and self.poses and self.balls and self._reset.service_is_ready())

    def position(self, joint):
        return np.reshape(self.poses[-1].positions, (-1, 3))[INDEX[joint]]

    def catch_up(self, seconds=0.0):
        """Until the poses that have been read reach so far past this moment."""
        stamp = time.time_ns() + seconds * 1e9
        self.graph.until(lambda: stamp_of(self.poses[-1]) > stamp)

    def reset(self):
        self.graph.until(self._reset.call_async(Trigger.Request()).done)
        self.catch_up(0.15)
        self.graph.until(lambda: self.states[-1].move == "pose")

    def settle(self):
        """Until the animator has answered the finger that has just lifted, however busy the machine is."""
        self.graph.until(lambda: self.touches and all(touch.pinned for touch in self.touches[-1].touches))
        self.catch_up(0.25)

    def completes(self, action, pad, points):
        """Whether a stroke plays the action to its end. A football kick must also send the ball off."""
        known = len(self.states)
        del self.poses[:-1], self.balls[:-1], self.touches[:]
        pad.draw(points)
        self.settle()
        if not self.states[known:]:
            self.catch_up(1.0)
        self.graph.until(lambda: self.states[-1].move in ("pose", "return"))
        self.catch_up()
        moves = [move for move, _ in groupby(["pose", *(state.move for state in self.states[known:])])]
        codec = PoseCodec()
        take = join([codec.decode(pose) for pose in self.poses])
        has_ball_gone = max(state.pose.position.x for balls in self.balls for state in balls.balls) > 1
        return is_completed(action, moves, take) and (has_ball_gone or action != "football_kick")


class PadPage:
    """Places are in pixels on the canvas."""

    def __init__(self, browser, scene, size):
        width, height = SIZES[size]
        self.graph = scene.graph
        self.has_touch = size != "laptop"
        self.page = browser.new_page(
            ignore_https_errors=True, has_touch=self.has_touch, viewport={"width": width, "height": height}
        )
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.goto(scene.link)
        self.page.locator("#actions button").first.wait_for()
        self.page.locator("#advice").evaluate(_NOTE_ALL_ADVICE)
        self._screen = self.page.context.new_cdp_session(self.page)
        box = self.page.locator("#pad").bounding_box()
        self._corner = np.array([box["x"], box["y"]])
        self.size = np.array([box["width"], box["height"]])

    def _data(self, name):
        return json.loads(self.page.locator("#pad").get_attribute(f"data-{name}"))

    def dot(self, joint):
        """Its place, and the pixels of a metre there."""
        seen = self._data("handles")[joint]
        return np.array([seen["x"], seen["y"]]), seen["scale"]

    def hint(self, action):
        """Press the action's button. Gives the corners of the arrow that is then drawn."""
        self.page.get_by_role("button", name=action.replace("_", " ").capitalize(), exact=True).click()
        self.page.locator(f"#pad[data-action={action}]").wait_for()
        return np.array([[corner["x"], corner["y"]] for corner in self._data("arrow")])

    def says(self, words, where="#advice"):
        self.graph.until(lambda: words in self.page.locator(where).inner_text())

    def has_said(self, words):
        """At any time since the last touch. Some advice is gone again before a busy machine gets to look."""
        self.graph.until(lambda: any(words in advice for advice in self.page.evaluate("said")))

    def send(self, kind, *points, at=None, button="left"):
        """Fingers, or the mouse, go `down`, `move` or come `up`."""
        places = [dict(zip("xy", point + self._corner)) for point in points]
        event = {"timestamp": at or time.time()}
        if self.has_touch:
            fingers = [] if kind == "up" else [{**place, "id": number} for number, place in enumerate(places)]
            event |= {"type": {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[kind]}
            self._screen.send("Input.dispatchTouchEvent", {**event, "touchPoints": fingers})
        else:
            event |= {"type": {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[kind]}
            self._screen.send("Input.dispatchMouseEvent", {**event, **places[0], "button": button, "clickCount": 1})

    def draw(self, points, *, lifts=True):
        """In real time. Each event waits for the browser, so points that are overdue are left out, but for a corner."""
        began, index = time.time(), 0
        self.send("down", points[0])
        while index < len(points) - 1:
            due = max(index + 1, int((time.time() - began) * RATE))
            index += _corner_or_last(points[index : due + 1])
            time.sleep(max(began + index / RATE - time.time(), 0))
            self.send("move", points[index])
            self.graph.executor.spin_once(0)
        if lifts:
            self.send("up", points[-1])

    def tap(self, point, button="left"):
        now = time.time()
        self.send("down", point, at=now, button=button)
        self.send("up", point, at=now + 0.05, button=button)

    def samples_of(self, strokes, handles, joint):
        """What the page's own code would send for each stroke, as the node reads it, without waiting for real time."""
        arguments = [[points.tolist() for points in strokes], handles, joint, RATE]
        sent = json.loads(self.page.evaluate(_THROUGH_THE_PAGES_CODE, arguments))
        return [[read_samples([sample])[0] for sample in samples] for samples in sent]
