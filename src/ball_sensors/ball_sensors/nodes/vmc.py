"""A suit or a tracker that speaks the VMC protocol, such as mocopi or SlimeVR."""

import select
import threading
import time

from ball_motion.tracked_body import TrackedBody
from ball_sensors.declarations import VMC_ADDRESS, VMC_PORT
from ball_sensors.nodes.body_sensor import BodySensor
from ball_sensors.vmc import Frame, FrameGatherer, open_port
from ball_sensors.vmc_bones import body_of

LARGEST_DATAGRAM = 65535
PAUSE_SECONDS = 0.01
"""A silence that ends a frame, even if some of its bones have not come."""
SHORTEST_GAP_SECONDS = 0.01
"""Between two bodies that are published. The animator steps for each, and SlimeVR sends over 200 a second."""
STOPPED_SECONDS = 0.5
"""A sender that has sent no frame for this long has stopped."""
IDLE_SECONDS = 0.1
"""How often the thread looks up while nothing comes."""
PATIENCE_SECONDS = 10.0
"""If no frame has come by then, a warning says what to check."""


class Vmc(BodySensor):
    """A thread of its own waits on the socket, so that a frame goes out as soon as it is whole."""

    def __init__(self) -> None:
        super().__init__("vmc")
        address = self.parameter(VMC_ADDRESS.name, str(VMC_ADDRESS.default), VMC_ADDRESS.description)
        port = self.parameter(VMC_PORT.name, int(VMC_PORT.default), VMC_PORT.description, within=(1024, 65535))
        self._socket = open_port(address, port)
        host, _ = self._socket.getsockname()
        self.get_logger().info(f"listening for VMC on {host}:{port}")
        self.trouble = f"no VMC bones are coming to {host}:{port}; point the sender at that port"
        if host.startswith("127."):
            self.trouble += ", and give vmc_address:=0.0.0.0 if it is a phone or another machine"

        self._gatherer = FrameGatherer(self.warn_once)
        self._unsent: Frame | None = None
        self._published_at: float | None = None
        self._is_closing = threading.Event()
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._starter = self.wall_timer(IDLE_SECONDS, self._start)  # It fires once any recorder is ready.
        self._reminder = self.wall_timer(PATIENCE_SECONDS, self._remind)

    def _start(self) -> None:
        self._starter.cancel()
        self._thread.start()

    def _remind(self) -> None:
        self._reminder.cancel()
        if not self._sent_at:
            self.warn_once(self.trouble)

    def _listen(self) -> None:
        while not self._is_closing.is_set():
            is_busy = self._gatherer.is_gathering or self._unsent is not None
            is_readable, _, _ = select.select([self._socket], [], [], PAUSE_SECONDS if is_busy else IDLE_SECONDS)
            now = time.monotonic()
            if is_readable:
                frames = self._gatherer.hear(self._socket.recv(LARGEST_DATAGRAM), now)
            else:
                frames = self._gatherer.finish()
            if frames:
                self._unsent = frames[-1]
            self._publish(now)

    def _publish(self, now: float) -> None:
        if self._unsent is not None:
            if self._published_at is None or now - self._published_at >= SHORTEST_GAP_SECONDS:
                self.send(body_of(self._unsent), self.now())
                self._unsent = None
                self._published_at = now
        elif self._published_at is not None and now - self._published_at > STOPPED_SECONDS:
            if self._gatherer.is_gathering:
                return  # It was this process that stood still.
            self.send(TrackedBody.nobody(), self.now())
            self._gatherer.forget()
            self._published_at = None

    def destroy_node(self) -> None:
        self._is_closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self._socket.close()
        super().destroy_node()
