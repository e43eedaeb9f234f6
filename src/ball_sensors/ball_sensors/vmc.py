"""The VMC protocol (protocol.vmc.info): OSC datagrams in, whole frames of bones out.

The protocol marks no frame's end. SlimeVR sends a frame as one bundle, Virtual Motion Capture as several with the root
last, and others as a datagram for each bone.
"""

import math
import re
import socket
from collections.abc import Callable
from ipaddress import IPv4Address
from typing import Any

from pythonosc.osc_message import OscMessage, ParseError

from ball_motion.errors import BallError
from ball_sensors.vmc_bones import BONES, ROOT, UNUSED_BONE, Transform

Frame = dict[str, Transform]
"""The newest of each bone. It is empty where the sender says that it tracks nobody."""

RECENT_SECONDS = 0.25
"""A frame waits for each bone that was heard within this time."""
LONGEST_BONE = 2.0
FURTHEST = 100.0
"""Metres, for a bone's offset and for the place of the root or the hips."""
SCALES = (0.1, 10.0)
"""The least and the most that an avatar's size can be, against its person's."""

_BONE = "/VMC/Ext/Bone/Pos"
_ROOT = "/VMC/Ext/Root/Pos"
_STATUS = "/VMC/Ext/OK"
_USED_ADDRESSES = tuple(f"{address}\0".encode() for address in (_BONE, _ROOT, _STATUS))
_USUAL_TYPES = re.compile(rb"[^\0]+\0+,[sifdhTFN]+\0")
"""python-osc logs a line for every argument of a type that it does not know."""
_BUNDLE = b"#bundle\0"
_BUNDLE_HEADER_BYTES = 16
_SIZE_BYTES = 4


def open_port(address: str, port: int) -> socket.socket:
    """Return a UDP socket that is bound there."""
    try:
        host = str(IPv4Address("127.0.0.1" if address == "localhost" else address))
    except ValueError:
        raise BallError(
            f"vmc_address:={address} is not usable; give an IPv4 address of this machine, or 0.0.0.0 for all of them"
        ) from None
    receiver = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        receiver.bind((host, port))
    except OSError as error:
        receiver.close()
        raise BallError(
            f"cannot listen for VMC on {host}:{port} ({error.strerror}); give a free port as vmc_port:=, "
            "and as vmc_address:= this machine's own address, not the sender's"
        ) from None
    return receiver


def messages_in(datagram: bytes) -> list[bytes]:
    """Return a datagram's messages in order, out of any bundles. Raises ValueError if it is not OSC.

    python-osc's own reader of bundles never returns from one in which a size is negative.
    """
    messages = []
    unread = [datagram]
    while unread:
        packet = unread.pop()
        if packet.startswith(b"/"):
            messages.append(packet)
        elif packet.startswith(_BUNDLE):
            unread += reversed(_elements(packet))
        else:
            raise ValueError("neither a message nor a bundle")
    return messages


def _elements(bundle: bytes) -> list[bytes]:
    elements = []
    end = _BUNDLE_HEADER_BYTES
    while end < len(bundle):
        start = end + _SIZE_BYTES
        end = start + int.from_bytes(bundle[end:start], "big")
        elements.append(bundle[start:end])
    if end != len(bundle):
        raise ValueError("the bundle is cut short")
    return elements


class FrameGatherer:
    """A frame is whole when every recent bone has come again, or when one comes twice, or when `finish` is called.

    A bone that is dropped or lost keeps its last transform. `warn` may be given the same line many times.
    """

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._has_named_unknown = False
        self.forget()

    def forget(self) -> None:
        """Start afresh, as for another sender."""
        self._transforms: Frame = {}
        self._heard_at: dict[str, float] = {}
        self._gathered: set[str] = set()
        self._is_tracking = True

    @property
    def is_gathering(self) -> bool:
        return bool(self._gathered)

    def hear(self, datagram: bytes, seconds: float) -> list[Frame]:
        """Return the frames that a datagram completes. `seconds` is when it came, on any steady clock."""
        try:
            messages = messages_in(datagram)
        except ValueError:
            self._warn("dropped a packet that is not OSC, or is cut short; set the sender to the VMC protocol")
            return []
        bones = list(filter(None, map(self._read, messages)))
        if not bones:
            return []
        awaited = {name for name, heard in self._heard_at.items() if seconds - heard < RECENT_SECONDS}
        frames = []
        for name, transform in bones:
            if name in self._gathered:
                frames += self.finish()
            self._transforms[name] = transform
            self._heard_at[name] = seconds
            self._gathered.add(name)
        if self._gathered == awaited:
            frames += self.finish()
        return frames

    def finish(self) -> list[Frame]:
        """Return the frame that is being gathered, if it has a bone. Call it when the sender pauses."""
        has_bone = bool(self._gathered - {ROOT})
        self._gathered = set()
        if not has_bone:
            return []
        return [dict(self._transforms) if self._is_tracking else {}]

    def _read(self, message: bytes) -> tuple[str, Transform] | None:
        """Return a message's bone, if it has one that we use."""
        if not message.startswith(_USED_ADDRESSES):
            return None  # Faces, cameras and the rest. The protocol says to ignore them.
        address = message.partition(b"\0")[0].decode()
        try:
            if not _USUAL_TYPES.match(message):
                raise ValueError("it has no arguments of the usual types")
            arguments = OscMessage(message).params
            if address == _STATUS:
                self._note_status(arguments)
                return None
            name = ROOT if address == _ROOT else self._used_bone(arguments[0])
            return (name, _transform(name, arguments[1:])) if name else None
        except _BadNumbersError as error:
            self._warn(f"dropped a message {address}: {error}")
        except (ParseError, ValueError):
            self._warn(f"dropped a message {address}: its arguments are not those of the VMC protocol")
        return None

    def _note_status(self, arguments: list[Any]) -> None:
        """The first says whether an avatar is loaded. From version 2.7, the fourth says whether tracking works."""
        self._is_tracking = arguments[0] != 0 and arguments[3:4] != [0]

    def _used_bone(self, sent_name: object) -> str | None:
        if not isinstance(sent_name, str):
            raise ValueError("a bone's name is a string")
        name = sent_name.lower()
        if name in BONES:
            return name
        if not UNUSED_BONE.fullmatch(name) and not self._has_named_unknown:
            self._has_named_unknown = True
            self._warn(
                f"ignored the bone {sent_name[:40]!r}, and will ignore any other that is not one of Unity's "
                "HumanBodyBones, such as Hips or LeftUpperArm"
            )
        return None


class _BadNumbersError(BallError):
    """The message is well formed, but no body is like that."""


def _transform(name: str, numbers: list[Any]) -> Transform:
    """A position and a quaternion. From version 2.1, the root's are followed by a scale and an offset."""
    if len(numbers) < 7 or not all(isinstance(number, int | float) for number in numbers[:7]):
        raise ValueError("a transform is seven numbers")
    position = tuple(numbers[:3])
    rotation = tuple(numbers[3:7])
    if not all(map(math.isfinite, position + rotation)):
        raise _BadNumbersError("it holds a number that is not finite")
    if math.hypot(*position) > (FURTHEST if name in (ROOT, "hips") else LONGEST_BONE):
        raise _BadNumbersError("its position is too large for a person; set the sender to metres")
    if abs(math.hypot(*rotation) - 1) > 0.1:
        raise _BadNumbersError("its quaternion is not of unit length")
    # The offset is left in: it is what stands the avatar on the floor.
    upward_scale = numbers[8] if name == ROOT and len(numbers) > 8 else None
    if isinstance(upward_scale, float) and SCALES[0] <= upward_scale <= SCALES[1]:
        return Transform(position, rotation, upward_scale)
    return Transform(position, rotation)
