"""The real VMC node with a sender on loopback, and a take that is played and recorded."""

import socket
import sys
from pathlib import Path

import numpy as np
import pytest
from ball_msgs.msg import TrackedBody

import vmc_sender as sender
from ball_bringup.bags.inputs import inputs_in
from ball_bringup.bags.reading import Bag, stamp_of
from ball_motion import rotations as rot
from ball_motion.reading import read_take
from ball_motion.skeleton import JOINTS
from ball_ros.body_messages import decode_body


def free_udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.mark.realtime
def test_a_take_comes_through_within_a_centimetre_and_bad_packets_leave_it_running(graph):
    take = read_take("pybullet:spinkick")
    truth = take.positions()
    port = free_udp_port()
    own = "--ros-args", "-r", "__ns:=/avatar", "-p", f"vmc_port:={port}"
    graph.start(sys.executable, "-m", "ball_ros", "ball_sensors.nodes.vmc:Vmc", *own)
    bodies = graph.record(TrackedBody, "tracked_body")
    graph.printed("listening for VMC")
    bound = [line.split()[1] for line in Path(f"/proc/{graph.process.pid}/net/udp").read_text().splitlines()]
    assert [place for place in bound if place.endswith(f":{port:04X}")] == [f"0100007F:{port:04X}"]  # 127.0.0.1

    with socket.socket(type=socket.SOCK_DGRAM) as out:
        out.connect(("127.0.0.1", port))

        def is_followed(frame, packed):
            """Send a frame, and say whether the newest body is that one."""
            for datagram in packed(sender.bones_of(take, frame)):
                out.send(datagram)
            graph.wait(0.03)
            if not bodies:
                return False
            return rot.norm(decode_body(bodies[-1]).positions[: len(JOINTS)] - truth[frame]).max() < 0.01

        ways = sender.as_one_bundle, sender.as_several_bundles, sender.as_single_messages
        for number, frame in enumerate(range(0, len(take), 7)):
            graph.until(lambda number=number, frame=frame: is_followed(frame, ways[number % 3]))
            for datagram in sender.bad_datagrams():
                out.send(datagram)

        graph.until(lambda: not bodies[-1].names)  # The sender has stopped.
        graph.until(lambda: is_followed(10, sender.as_one_bundle))

    for warning in ("not OSC", "'Tail'", "not finite"):
        assert graph.output.count(warning) == 1
    graph.ends_cleanly()


@pytest.mark.realtime
def test_a_take_is_played_at_its_pace_into_a_bag_that_can_be_the_sensor(graph):
    truth = read_take("pybullet:walk").resampled(30).positions()
    graph.launch("mirror", "sensor:=pybullet:walk", "record:=bag", "nodes:=sensor,recorder")
    graph.record(TrackedBody, "tracked_body")  # It waits for a listener besides the recorder.
    graph.printed("the take has ended")
    graph.ends_cleanly()

    bag = Bag(graph.folder / "bag")
    assert inputs_in(bag, ["tracked_body"], "") == {"/avatar/tracked_body": "tracked_body"}
    *bodies, last = (message for _, _, message in bag.messages("/avatar/tracked_body"))
    assert np.reshape([body.positions for body in bodies], truth.shape) == pytest.approx(truth)
    assert np.diff([stamp_of(body) for body in bodies]) == pytest.approx(1e9 / 30)
    assert not len(last.names)
