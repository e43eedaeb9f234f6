import gzip
import io
import json
import sys
import threading
import time

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, BallStates, Muscles, Tally, TrackedHand, TrackedHands
from geometry_msgs.msg import Point, PoseStamped
from PIL import Image
from std_msgs.msg import String
from websockets.sync.server import serve

from ball_ros import qos
from live import PATIENCE, free_port


@pytest.mark.realtime
def test_three_balls_are_juggled_with_no_device_and_the_exercise_is_summed_up(graph, ball):
    tallies, balls = graph.record(Tally, "tally", qos.LATCHED), graph.record(BallStates, "ball_states", qos.NEWEST)
    states, muscles = (
        graph.record(AnimatorState, "animator_state", qos.LATCHED),
        graph.record(Muscles, "muscles", qos.NEWEST),
    )
    scene = graph.launch("hands", "record:=run")
    graph.until(lambda: tallies and tallies[-1].throws)  # The recorder gives up on a scene that is slow to start.
    recorder = graph.start(sys.executable, "-m", "ball_bringup", "hands", "record", "--seconds", "4")
    graph.until(lambda: tallies and tallies[-1].catches >= 10 and recorder.poll() is not None and balls and muscles)
    assert (len(balls[-1].balls), recorder.returncode) == (3, 0)
    commands = graph.publisher(String, "command")
    for name in ("43", "5"):
        commands.publish(String(data=name))
    graph.until(lambda: states[-1].move == "5" and len(balls[-1].balls) == 5)
    graph.process = scene
    graph.ends_cleanly()
    assert "average 3.5" in graph.output
    rows = dict(
        line.split(",", 1)
        for line in ball("hands", "summary", graph.folder / "run", "--plot", graph.folder / "a.png")[1].split()
    )
    assert all(float(count) >= 4 for count in rows["repetitions"].split(",")[:2])
    assert (graph.folder / "a.png").exists()


@pytest.mark.realtime
def test_a_leap_service_drives_it_through_a_break(graph, data):
    frames, asked = json.loads(gzip.decompress((data / "leap" / "flapping.json.gz").read_bytes()))["frames"], []

    def replay(socket):
        socket.send('{"version": 6}')
        asked.append([socket.recv(), socket.recv()])
        socket.send('{"hands": [{"palmPosition": "x"}]}')
        began = time.monotonic() - frames[0]["timestamp"] / 1e6
        for frame in frames:
            time.sleep(max(began + frame["timestamp"] / 1e6 - time.monotonic(), 0))
            socket.send(json.dumps(frame))

    tallies, port = graph.record(Tally, "tally", qos.LATCHED), free_port()
    graph.launch("hands", "sensor:=leap", f"leap_url:=ws://127.0.0.1:{port}/v6.json")
    graph.printed("no Leap service")
    with serve(replay, "127.0.0.1", port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        graph.until(lambda: len(asked) > 1 and tallies and tallies[-1].catches >= 6)
        graph.ends_cleanly()
    assert asked[0] == ['{"background": true}', '{"focused": true}']
    assert graph.output.count("no Leap frame") == 1


def test_a_robots_grippers_throw_by_remapping_alone(graph):
    tallies = graph.record(Tally, "tally", qos.LATCHED)
    graph.launch("hands", "sensor:=poses", "remap:=left_hand:=/arm/left,right_hand:=/arm/right")
    arms = [graph.publisher(PoseStamped, f"/arm/{side}", qos.INPUT) for side in ("left", "right")]
    tracked = graph.publisher(TrackedHands, "tracked_hands")
    broken = TrackedHands(hands=[TrackedHand(palm=Point(x=np.nan))])
    graph.until(lambda: tracked.publish(broken) or "dropped a message on tracked_hands" in graph.output)

    def wave():
        for arm, sign in zip(arms, (1, -1)):
            pose = PoseStamped()
            pose.pose.position = Point(x=3.0, y=0.3 * sign, z=1 + 0.1 * sign * np.sin(8 * time.monotonic()))
            arm.publish(pose)
        return tallies and tallies[-1].catches >= 3

    graph.until(wave)
    graph.ends_cleanly()


@pytest.mark.realtime
def test_the_handles_for_the_mouse_are_drawn(graph, browser):
    """test_viewer_stage.py throws with them, on a page that draws nothing."""

    def green_pixels():
        red, green, blue = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)[:, :330].T
        return np.count_nonzero((green > red + 22) & (green > blue + 4) & (blue > red + 10))

    graph.launch("hands", "sensor:=mouse", "viewer:=web", f"port:={free_port()}")
    with browser.new_page(viewport={"width": 600, "height": 450}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
        page.locator("[data-role=catches]").wait_for(state="attached")
        graph.until(lambda: green_pixels() > 150)
    graph.ends_cleanly()
