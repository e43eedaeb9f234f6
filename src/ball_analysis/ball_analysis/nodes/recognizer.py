"""`imu/data_raw` and `joy` in; `gesture` out."""

from ball_msgs.msg import Gesture
from ball_msgs.srv import TeachGesture
from sensor_msgs.msg import Imu, Joy

from ball_analysis.gestures.model import BUILT_IN, Recognition, load_gestures
from ball_analysis.gestures.spotting import Spotter
from ball_analysis.gestures.stroke import Stroke
from ball_analysis.gestures.taught import check_label, read_taught, write_taught
from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import nanoseconds, to_stamp
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode

LARGEST_READING = 2000.0
SILENT_SECONDS = 3


class Recognizer(BallNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        self._base = load_gestures(self.parameter("gestures", BUILT_IN, "A model from `ball gestures train`"))
        self._button = self.parameter(
            "button", 3, "The joy button that is held to gesture; -1 for none", within=(-1, 63)
        )
        self._spots = self.parameter("spot", True, "Find gestures with no button")
        try:
            self._model = self._base.with_examples(read_taught())
        except BallError as error:
            self._model = self._base
            self.warn_once(f"taught gestures are left out: {error}")
        self._spotter, self._restamper = Spotter(), Restamper()
        self._frame, self._heard, self._samples = "", 0, 0
        self._lesson, self._lesson_ends = "", 0
        self._gestures = self.create_publisher(Gesture, "gesture", qos.STREAM)
        self.listen(Imu, "imu/data_raw", self._feel, qos.FAST_INPUT)
        self.listen(Joy, "joy", self._press)
        self.create_service(TeachGesture, "teach_gesture", self._teach)
        self.create_timer(1.0, self._report)

    def _feel(self, imu: Imu) -> None:
        a, w = imu.linear_acceleration, imu.angular_velocity
        rate = (0.0, 0.0, 0.0) if imu.angular_velocity_covariance[0] < 0 else (w.x, w.y, w.z)
        if not all(abs(value) < LARGEST_READING for value in (a.x, a.y, a.z, *rate)):
            raise BadMessageError("it holds a reading that is not a finite, possible number")
        self._frame, self._heard, self._samples = imu.header.frame_id, self.now(), self._samples + 1
        stamp = nanoseconds(imu.header.stamp) or self._heard
        self._restamper.observe(stamp, self._heard)
        stroke = self._spotter.feed(stamp / 1e9, (a.x, a.y, a.z), rate)
        if stroke and (self._spots or self._lesson):
            self._name(stroke, stamp)

    def _press(self, joy: Joy) -> None:
        down = 0 <= self._button < len(joy.buttons) and bool(joy.buttons[self._button])
        stamp = nanoseconds(joy.header.stamp) or self.now()
        # A button on another device has another clock. Then it counts from the newest sample.
        time = stamp / 1e9 if abs(stamp / 1e9 - self._spotter.latest) < 0.5 else self._spotter.latest
        if stroke := self._spotter.button(time, down):
            self._name(stroke, round(time * 1e9))

    def _name(self, stroke: Stroke, stamp: int) -> None:
        if self._lesson and self.now() < self._lesson_ends:
            label, self._lesson = self._lesson, ""
            examples = [*read_taught(), (label, stroke)]
            self._model, seen = self._base.with_examples(examples), Recognition(label, 1.0, 1.0)
            write_taught(examples)
        else:
            seen = self._model.classify(stroke)
        if seen.label:
            gesture = Gesture(label=seen.label, confidence=seen.confidence, power=seen.power)
            gesture.header.stamp, gesture.header.frame_id = to_stamp(self._restamper.ours(stamp)), self._frame
            self._gestures.publish(gesture)

    def _teach(self, request: TeachGesture.Request, response: TeachGesture.Response) -> TeachGesture.Response:
        try:
            self._base.check_teachable()
            read_taught()  # A damaged store must not be written over.
            if not 0 < request.timeout <= 3600:
                raise BallError("the timeout must be from 0 to 3600 seconds")
            self._lesson, self._lesson_ends = check_label(request.label), self.now() + round(request.timeout * 1e9)
            response.accepted = True
        except BallError as error:
            response.message = str(error)
        return response

    def _from_demo(self) -> bool:
        """It falls quiet on purpose."""
        return any(
            one.node_name == "demo"
            for one in self.get_publishers_info_by_topic(self.resolve_topic_name("imu/data_raw"))
        )

    def _report(self) -> None:
        silent = bool(self._heard) and self.now() - self._heard > SILENT_SECONDS * 10**9 and not self._from_demo()
        summary = "the sensor has gone silent" if silent else "listening" if self._heard else "no sensor yet"
        self.report(summary, healthy=not silent, samples_a_second=self._samples, gestures=len(self._model.labels))
        self._samples = 0
