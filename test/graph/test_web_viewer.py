import io

import numpy as np
from ball_msgs.msg import ClipSelection
from PIL import Image

from live import PATIENCE, free_port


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
