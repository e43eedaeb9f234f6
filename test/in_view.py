"""What a person can see and touch of the web viewer's 3D view, as the page itself has it."""

import numpy as np

from live import PATIENCE
from pages import undrawn_page, wait_for_skin

PORTRAIT = {"width": 390, "height": 844}
LANDSCAPE = {"width": 844, "height": 390}
LAPTOP = {"width": 1280, "height": 720}

_SIGHT = """
window.sight = {
  vector: (...values) => __viserMutable.camera.position.clone().set(...values),
  pixel(point) {
    const seen = point.clone().project(__viserMutable.camera);
    const {left, top, width, height} = __viserMutable.canvas.getBoundingClientRect();
    return seen.z < 1 ? [left + (1 + seen.x) * width / 2, top + (1 - seen.y) * height / 2] : [-1, -1];
  },
  // The pixels of each instance of the batches whose names match.
  pixels(pattern) {
    const found = [];
    for (const [name, node] of Object.entries(__viserMutable.nodeRefFromName)) {
      if (!name.match(pattern)) continue;
      node?.traverse((batch) => {
        for (let index = 0; batch.isInstancedMesh2 && index < batch.instancesCount; index++) {
          found.push(sight.pixel(batch.localToWorld(sight.vector().setFromMatrixPosition(batch.getMatrixAt(index)))));
        }
      });
    }
    return found;
  },
  // With `room` pixels round it, and with no panel over it.
  shows: (room) => ([x, y]) => [[-room, -room], [room, room]].every(
    ([across, down]) => document.elementFromPoint(x + across, y + down)?.tagName === "CANVAS"
  ),
};
"""
_SHARES = """async seconds => {
  const samples = [];
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const groups = [[/^\\/ball\\d+$/, 8], [/\\/tips$/, 8]].map(([names, room]) => [sight.pixels(names), room]);
    samples.push(groups.map(([pixels, room]) => pixels.length > 0 && pixels.every(sight.shows(room))));
  }
  return samples;
}"""


def open_viewer(graph, browser, size):
    page = undrawn_page(browser, **size)
    page.add_init_script(_SIGHT)
    page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
    page.locator(".mantine-Notification-closeButton").click()  # It says that this browser has no GPU.
    wait_for_skin(page)
    return page


def resize(page, size):
    page.set_viewport_size(size)
    page.wait_for_function(
        """() => {
          const {width, height} = __viserMutable.canvas.getBoundingClientRect();
          const fills = innerWidth < innerHeight ? width === innerWidth : height === innerHeight && width < innerWidth;
          return fills && Math.abs(__viserMutable.camera.aspect - width / height) < 0.01;
        }""",
        timeout=PATIENCE * 1000,
    )


def pixel_of(page, point=(0, 0, 0), node=""):
    """Of a point in the frame of a node. By default that is the world."""
    script = "([point, node]) => sight.pixel(__viserMutable.nodeRefFromName[node].localToWorld(sight.vector(...point)))"
    return np.array(page.evaluate(script, [list(map(float, point)), node]))


def body_pixels(page, who):
    """Of the ends of a body's capsules."""
    return np.array(page.evaluate("name => sight.pixels(name)", f"^/bodies/{who}body/tips$"))


def shares_in_view(page, seconds):
    """The shares of that time in which every ball, and every body from head to toe, can be seen."""
    balls, bodies = np.mean(page.evaluate(_SHARES, seconds), axis=0)
    return {"balls": balls, "bodies": bodies}


class Pointer:
    """A mouse or a finger. Its events enter Chromium where a device's do."""

    def __init__(self, page, *, is_finger):
        self.is_finger = is_finger
        self._page = page
        self._session = page.context.new_cdp_session(page) if is_finger else None

    def down(self, pixel):
        if self._session:
            self._touch("touchStart", pixel)
        else:
            self._page.mouse.move(*pixel)
            self._page.mouse.down()

    def move(self, pixel):
        if self._session:
            self._touch("touchMove", pixel)
        else:
            self._page.mouse.move(*pixel)

    def up(self):
        if self._session:
            self._touch("touchEnd")
        else:
            self._page.mouse.up()

    def tap(self, pixel):
        self.down(pixel)
        self.up()

    def _touch(self, kind, *pixels):
        points = [{"x": float(x), "y": float(y)} for x, y in pixels]
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
