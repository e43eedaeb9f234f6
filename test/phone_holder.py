"""Somebody who is handed the phone: they draw what its page shows, with an arm that owes nothing to the model's."""

import re

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from live import PATIENCE

UPRIGHT, SIDEWAYS, LAPTOP = (390, 844), (844, 390), (1280, 720)
RATE = 60
STILL = [0, 0, 9.81, 0, 0, 0]
_SENSOR = """
window.toFeel = [];
let felt = %s, due = performance.now();
setInterval(() => {
  for (; due < performance.now(); due += 1000 / %d) {
    const [x, y, z, alpha, beta, gamma] = (felt = toFeel.shift() ?? felt);
    const shaky = (value) => %d * value + 0.04 * (Math.random() - 0.5);
    const accelerationIncludingGravity = { x: shaky(x), y: shaky(y), z: shaky(z) };
    const motion = { accelerationIncludingGravity, rotationRate: { alpha, beta, gamma } };
    dispatchEvent(Object.defineProperty(new DeviceMotionEvent("devicemotion", motion), "timeStamp", { value: due }));
  }
}, 10);
window.buzzes = [];
navigator.vibrate = (pattern) => buzzes.push(pattern);
"""


def line_of(picture):
    """The points (n, 2), right and up, of a picture on the page. It must start at its dot."""
    points = np.array(re.findall(r"-?[\d.]+", picture.locator(".line").get_attribute("d")), float).reshape(-1, 2)
    dot = [float(picture.locator(".start").get_attribute(name)) for name in ("cx", "cy")]
    assert np.allclose(points[0], dot)
    return points * [1, -1]


def felt_along(points, *, degrees=22, arm=0.5, pace=0.55):
    """A phone's rows of m/s^2 and degrees a second, as a stiff arm points along a line, and stops at its corners.

    The phone lies on its back with its top ahead: x is right, y ahead and z up.
    """
    points = points[np.r_[True, np.linalg.norm(np.diff(points, axis=0), axis=1) > 1e-6]]
    steps = np.diff(points[:, 0] + 1j * points[:, 1])
    corners = 1 + np.flatnonzero(abs(np.angle(steps[1:] / steps[:-1])) > 1.2)
    track = [np.repeat(points[:1], 10, axis=0)]
    for first, last in zip([0, *corners], [*corners, len(steps)]):
        along = np.r_[0, np.cumsum(abs(steps[first:last]))]
        share = np.linspace(0, 1, round(RATE * pace * (along[-1] / 2) ** 0.8) + 2)
        gone = along[-1] * (1 - np.cos(np.pi * share)) / 2
        track.append(np.column_stack([np.interp(gone, along, axis) for axis in points[first : last + 1].T]))
    track = gaussian_filter1d(np.vstack([*track, np.repeat(points[-1:], 10, axis=0)]), 2.5, axis=0, mode="nearest")

    pointing = Rotation.from_euler("ZX", track * [-degrees, degrees], degrees=True)
    acceleration = np.gradient(np.gradient(pointing.apply([0, arm, 0]), axis=0), axis=0) * RATE**2
    turning = (pointing[:-1].inv() * pointing[1:]).as_rotvec(degrees=True) * RATE
    return np.hstack([pointing.inv().apply(acceleration + STILL[:3])[1:], turning])


class Holder:
    def __init__(self, browser, link, *, sign=1, script="", has_sensor=True, **options):
        size = dict(zip(("width", "height"), UPRIGHT))
        self.page = browser.new_page(ignore_https_errors=True, viewport=size, has_touch=True, **options)
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.add_init_script(script + (_SENSOR % (STILL, RATE, sign) if has_sensor else ""))
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(link)
        self._touches = self.page.context.new_cdp_session(self.page)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.errors

    def resize(self, size):
        self.page.set_viewport_size(dict(zip(("width", "height"), size)))

    def tap(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.tap()

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def state_is(self, state):
        self.page.locator(f"#status[data-state={state}]").wait_for()

    def start(self):
        self.tap("Tap to start")
        self.state_is("ready")

    def shape_for(self, move):
        return line_of(self.page.locator("#shapes").get_by_role("button", name=re.compile(f"^{move}")).first)

    def move(self, rows):
        self.page.evaluate("rows => void toFeel.push(...rows)", np.asarray(rows, float).tolist())
        self.page.wait_for_function("() => !toFeel.length", polling=20)

    def press(self):
        box = self.page.get_by_role("button", name="Hold, draw, let go").bounding_box()
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._touches.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [middle]})

    def draw(self, rows):
        """Get to the start, and then hold, draw and let go."""
        self.move([rows[0]] * 9)
        self.press()
        self.move(rows)
        self._touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
