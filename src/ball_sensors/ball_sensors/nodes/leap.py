"""A Leap Motion controller: through Ultraleap's Python bindings where they are installed, else its WebSocket."""

import asyncio
import json
import threading
from contextlib import suppress
from typing import Any

import aiohttp

from ball_motion.errors import BallError
from ball_motion.hands import Hand
from ball_ros.clocks import Restamper
from ball_sensors.leap import BAD_FRAME, MIDDLE_FINGER, frame_of, hand_from
from ball_sensors.nodes.hand_sensor import HandSensor

USUAL_URL = "ws://127.0.0.1:6437/v6.json"
RETRY_SECONDS = 0.5


class Leap(HandSensor):
    def __init__(self) -> None:
        super().__init__("leap")
        self._url = self.parameter("leap_url", USUAL_URL, "The service's WebSocket")
        if not self._url.startswith(("ws://", "wss://")):
            raise BallError(f"leap_url:={self._url} is not usable; give one such as {USUAL_URL}")
        self._restamper = Restamper()
        self.trouble = f"no Leap service at {self._url}; switch on Allow Web Apps, or start UltraleapTrackingWebSocket"
        if self._url != USUAL_URL or not self._use_bindings():
            threading.Thread(target=asyncio.run, args=[self._listen()], daemon=True).start()

    def _take(self, seconds: float, hands: list[Hand]) -> None:
        self.send(hands, self._restamper.observe(round(seconds * 1e9), self.now()))

    async def _listen(self) -> None:
        async with aiohttp.ClientSession() as session:
            while True:
                with suppress(aiohttp.ClientError, OSError, asyncio.TimeoutError):
                    async with session.ws_connect(self._url) as socket:
                        self.get_logger().info(f"connected to {self._url}")
                        for key in ("background", "focused"):  # One at a time: the newer bridge fails on long messages.
                            await socket.send_str(json.dumps({key: True}))
                        async for message in socket:
                            self._read(message.data)
                self.warn_once(self.trouble)
                await asyncio.sleep(RETRY_SECONDS)

    def _read(self, text: Any) -> None:
        try:
            if frame := frame_of(json.loads(text)):
                self._take(*frame)
        except BAD_FRAME:
            self.warn_once("dropped a message that is no Leap frame")

    def _use_bindings(self) -> bool:
        """Listen through Ultraleap's bindings. Gives whether they are there, and could connect."""
        try:
            import leap
        except Exception:  # They raise a bare one where the tracking software is missing.
            return False
        if not hasattr(leap, "Listener"):
            return False
        take = self._take

        class Listener(leap.Listener):
            def on_tracking_event(self, event: Any) -> None:
                take(event.timestamp / 1e6, [_hand_of_bindings(hand) for hand in event.hands])

        self.trouble = "no frames from Ultraleap's service; plug the device in, and start the service"
        self._connection = leap.Connection()
        self._connection.add_listener(Listener())
        try:
            self._connection.connect()
        except Exception:
            return False
        return True


def _hand_of_bindings(hand: Any) -> Hand:
    def xyz(point: Any) -> tuple[float, float, float]:
        return point.x, point.y, point.z

    return hand_from(
        side=str(hand.type).rpartition(".")[2].lower(),  # Such as HandType.Left.
        number=hand.id,
        palm=xyz(hand.palm.position),
        normal=xyz(hand.palm.normal),
        wrist=xyz(hand.arm.next_joint),
        finger=xyz(hand.digits[MIDDLE_FINGER].bones[3].next_joint),
        elbow=xyz(hand.arm.prev_joint),
    )
