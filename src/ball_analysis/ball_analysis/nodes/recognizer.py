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
"""In m/s^2 or rad/s. No device that a hand holds gives more."""
SILENT_SECONDS = 3
"""A sensor that sends nothing for this long is reported."""
SAME_CLOCK_SECONDS = 0.5
"""A button whose stamp is further from the newest sample's is on a device with another clock."""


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
        self._spotter = Spotter()
        self._restamper = Restamper()
        self._sensor_frame = ""
        self._heard_at = 0
        self._sample_count = 0
        self._lesson = ""  # The label that the next stroke is to be taught under.
        self._lesson_ends = 0
        self._gestures = self.create_publisher(Gesture, "gesture", qos.STREAM)
        self.listen(Imu, "imu/data_raw", self._feel, qos.FAST_INPUT)
        self.listen(Joy, "joy", self._press)
        self.create_service(TeachGesture, "teach_gesture", self._teach)
        self.create_timer(1.0, self._report)

    def _feel(self, imu: Imu) -> None:
        felt = imu.linear_acceleration
        turning = imu.angular_velocity
        has_gyroscope = not imu.angular_velocity_covariance[0] < 0
        acceleration = (felt.x, felt.y, felt.z)
        rate = (turning.x, turning.y, turning.z) if has_gyroscope else (0.0, 0.0, 0.0)
        if not all(abs(value) < LARGEST_READING for value in (*acceleration, *rate)):
            raise BadMessageError("it holds a reading that is not a finite, possible number")
        self._sensor_frame = imu.header.frame_id
        self._heard_at = self.now()
        self._sample_count += 1
        stamp = nanoseconds(imu.header.stamp) or self._heard_at
        self._restamper.observe(stamp, self._heard_at)
        stroke = self._spotter.feed(stamp / 1e9, acceleration, rate)
        if stroke and (self._spots or self._lesson):
            self._name(stroke, stamp)

    def _press(self, joy: Joy) -> None:
        down = 0 <= self._button < len(joy.buttons) and bool(joy.buttons[self._button])
        time = (nanoseconds(joy.header.stamp) or self.now()) / 1e9
        if abs(time - self._spotter.latest) >= SAME_CLOCK_SECONDS:
            time = self._spotter.latest
        if stroke := self._spotter.button(time, down):
            self._name(stroke, round(time * 1e9))

    def _name(self, stroke: Stroke, stamp: int) -> None:
        is_lesson = self._lesson and self.now() < self._lesson_ends
        seen = self._learn(stroke) if is_lesson else self._model.classify(stroke)
        if seen.label:
            gesture = Gesture(label=seen.label, confidence=seen.confidence, power=seen.power)
            gesture.header.stamp = to_stamp(self._restamper.ours(stamp))
            gesture.header.frame_id = self._sensor_frame
            self._gestures.publish(gesture)

    def _learn(self, stroke: Stroke) -> Recognition:
        """End the lesson with this stroke as its example."""
        label = self._lesson
        self._lesson = ""
        examples = [*read_taught(), (label, stroke)]
        self._model = self._base.with_examples(examples)
        write_taught(examples)
        return Recognition(label, confidence=1.0, power=1.0)

    def _teach(self, request: TeachGesture.Request, response: TeachGesture.Response) -> TeachGesture.Response:
        try:
            self._base.check_teachable()
            read_taught()  # A damaged store must not be written over.
            if not 0 < request.timeout <= 3600:
                raise BallError("the timeout must be from 0 to 3600 seconds")
            self._lesson = check_label(request.label)
            self._lesson_ends = self.now() + round(request.timeout * 1e9)
            response.accepted = True
        except BallError as error:
            response.message = str(error)
        return response

    def _from_demo(self) -> bool:
        """Whether the sensor is the generated performer, which falls quiet on purpose."""
        publishers = self.get_publishers_info_by_topic(self.resolve_topic_name("imu/data_raw"))
        return any(publisher.node_name == "demo" for publisher in publishers)

    def _report(self) -> None:
        healthy = True
        if not self._heard_at:
            summary = "no sensor yet"
        elif self.now() - self._heard_at > SILENT_SECONDS * 10**9 and not self._from_demo():
            summary = "the sensor has gone silent"
            healthy = False
        else:
            summary = "listening"
        self.report(summary, healthy=healthy, samples_a_second=self._sample_count, gestures=len(self._model.labels))
        self._sample_count = 0
