"""The VMC protocol, from datagrams to a tracked body."""

import socket

import numpy as np
import pytest

import vmc_sender as sender
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.reading import read_take
from ball_motion.skeleton import INDEX, JOINTS, Skeleton
from ball_sensors.vmc import FrameGatherer, open_port
from ball_sensors.vmc_bones import body_of
from vmc_sender import BONE, bones_of, message

STILL = [0.0, 0.0, 0.0, 1.0]
NOWHERE = [0.0, 0.0, 0.0]
HALF = 0.5**0.5


@pytest.fixture(scope="module")
def take():
    return read_take("pybullet:spinkick")


def heard(bones, *more):
    """The body of one frame, which must give no warning."""
    gatherer = FrameGatherer(pytest.fail)
    for datagram in [*sender.as_one_bundle(bones), *more]:
        assert not gatherer.hear(datagram, 0.0)
    (frame,) = gatherer.finish()
    return body_of(frame)


def miss(body, take, frame):
    return np.nanmax(rot.norm(body.positions[: len(JOINTS)] - take[[frame]].positions()[0]))


@pytest.mark.parametrize("packed", [sender.as_one_bundle, sender.as_several_bundles, sender.as_single_messages])
def test_each_frame_comes_whole_with_its_last_datagram(take, packed):
    gatherer = FrameGatherer(pytest.fail)
    for datagram in packed(bones_of(take, 0)):
        assert not gatherer.hear(datagram, 0.0)
    assert len(gatherer.finish()) == 1
    for frame in range(5, len(take), 9):
        *early, last = [gatherer.hear(datagram, frame / 60) for datagram in packed(bones_of(take, frame))]
        assert not any(early)
        body = body_of(*last)
        assert body.is_placed
        assert miss(body, take, frame) < 1e-4
        assert abs(rot.dot(body.rotations, take.rotations[frame])).min() > 0.99999


def test_a_lost_datagram_costs_only_its_own_frame(take):
    gatherer = FrameGatherer(pytest.fail)
    frames = []
    for frame in range(4):
        datagrams = sender.as_several_bundles(bones_of(take, 9 * frame))
        for datagram in datagrams[:-1] if frame == 1 else datagrams:
            frames += gatherer.hear(datagram, frame / 60)
    assert [miss(body_of(bones), take, 9 * frame) < 1e-4 for frame, bones in enumerate(frames)] == [1, 0, 1, 1]


def test_unitys_axes_and_rest_pose():
    """In Unity, a quarter turn about +y takes forward to right, and so takes the left arm forward."""
    bones = dict.fromkeys(sender.NAMES.values(), NOWHERE + STILL)
    body = heard(bones | {"LeftUpperArm": [*NOWHERE, 0.0, HALF, 0.0, HALF]})
    for side, direction in (("l", rot.FORWARD), ("r", -rot.LEFT)):
        arm = body.positions[INDEX[f"{side}_wrist"]] - body.positions[INDEX[f"{side}_shoulder"]]
        assert rot.unit(arm) == pytest.approx(direction, abs=1e-6)
    assert rot.rotate(body.rotations[INDEX["r_hand"]], rot.LEFT) == pytest.approx(-rot.UP)  # The palm is down.


def test_a_sender_with_no_lengths_gets_the_standard_avatars(take):
    bones = {name: NOWHERE + numbers[3:] for name, numbers in bones_of(take, 20).items()}
    bones["Hips"][1] = 1.5
    body = heard(bones)
    assert not body.is_placed
    standard = Skeleton.standard().positions(np.zeros(3), take.rotations[20])
    assert body.positions[: len(JOINTS)] == pytest.approx(standard, abs=1e-4)


def test_the_roots_scale_gives_the_persons_own_size(take):
    bones = bones_of(take, 20, size=0.7)
    bones["root"] += [0.7, 0.7, 0.7, 0.0, 0.02, 0.0]
    assert miss(heard(bones), take, 20) < 1e-4
    bones = bones_of(take, 20)
    bones["root"] += [0.0] * 6
    assert miss(heard(bones), take, 20) < 1e-4


def test_an_upper_chest_carries_the_shoulders(take):
    bones = bones_of(take, 20)
    bones["UpperChest"] = bones["Chest"]
    bones["Chest"] = [0.0, 0.05, 0.0, *STILL]
    bones["UpperChest"][1] -= 0.05
    assert miss(heard(bones), take, 20) < 1e-4


def test_bones_that_an_avatar_lacks_are_left_out_and_add_no_length():
    bones = {
        "hips": [0.0, 1.0, 0.0, *STILL],
        "spine": [0.0, 0.1, 0.0, *STILL],
        "head": [0.0, 0.5, 0.0, *STILL],
        "leftUpperArm": [-0.2, 0.4, 0.0, *STILL],
        "leftEye": NOWHERE + STILL,
        "RightLittleDistal": NOWHERE + STILL,
    }
    body = heard(bones)
    assert [JOINTS[index] for index in np.flatnonzero(body.confidences)] == ["pelvis", "spine", "head", "l_shoulder"]
    assert body.positions[INDEX["head"]] == pytest.approx([0, 0, 1.6])
    assert body.positions[INDEX["l_shoulder"]] == pytest.approx([0, 0.2, 1.5])


@pytest.mark.parametrize("status", [(0,), (1, 3, 0, 0)])
def test_a_sender_may_say_that_it_tracks_nobody(take, status):
    assert not heard(bones_of(take, 0), message("/VMC/Ext/OK", *status).dgram).is_seen


@pytest.mark.parametrize("datagram", sender.bad_datagrams(), ids=lambda _: "")
def test_a_bad_datagram_is_told_of_and_changes_nothing(take, datagram, caplog):
    warnings = []
    gatherer = FrameGatherer(warnings.append)
    gatherer.hear(*sender.as_one_bundle(bones_of(take, 20)), 0.0)
    assert not gatherer.hear(datagram, 0.0)
    assert len(warnings) == 1
    assert not caplog.records
    assert miss(body_of(*gatherer.finish()), take, 20) < 1e-4


def test_damaged_bytes_never_raise_or_give_a_point_that_is_not_finite(take):
    random = np.random.default_rng(0)
    whole = np.frombuffer(*sender.as_one_bundle(bones_of(take, 20)), np.uint8)
    gatherer = FrameGatherer(lambda _: None)
    bodies = []
    for number in range(200):
        damaged = whole.copy()
        damaged[random.integers(len(whole), size=6)] = random.integers(256, size=6)
        bodies += map(body_of, gatherer.hear(damaged.tobytes(), number / 60))
    assert len(bodies) > 50
    assert all(np.isfinite(body.positions[body.confidences > 0]).all() for body in bodies)


def test_only_the_first_unknown_bone_is_named():
    warnings = []
    gatherer = FrameGatherer(warnings.append)
    for name in ("Tail", "Wing"):
        gatherer.hear(message(BONE, name, *NOWHERE, *STILL).dgram, 0.0)
    assert len(warnings) == 1
    assert "'Tail'" in warnings[0]


def test_it_binds_the_address_that_is_asked_for():
    with open_port("127.0.0.2", 0) as receiver:
        assert receiver.getsockname()[0] == "127.0.0.2"
    with pytest.raises(BallError, match="give an IPv4 address"):
        open_port("", 0)  # To a socket, that would mean every address.


def test_a_port_in_use_is_refused_before_the_scene_starts(refusal):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        assert f"127.0.0.1:{port} (Address already in use)" in refusal(
            "launch", "mirror", "viewer:=none", "sensor:=vmc", f"vmc_port:={port}"
        )
