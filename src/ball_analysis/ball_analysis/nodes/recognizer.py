"""`imu/data_raw` and `joy` in; `gesture` out, and an answer to every attempt."""

from collections.abc import Sequence

from ball_msgs.msg import GestureAttempt, RecognizerState
from sensor_msgs.msg import Imu, Joy
from std_msgs.msg import Header

from ball_analysis.gestures.lessons import Learner, Lesson
from ball_analysis.gestures.model import BUILT_IN, Recognition, load_gestures
from ball_analysis.gestures.shapes import Style, drawn
from ball_analysis.gestures.spotting import BUTTON_HABIT_SECONDS, Spotter
from ball_analysis.gestures.stroke import Stroke, why_no_gesture
from ball_analysis.imu_units import IN_G_WARNING, AccelerationUnit
from ball_analysis.nodes.gesture_topics import GestureTopics
from ball_analysis.nodes.lesson_services import LessonServices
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
RETURN_SECONDS = 2.0
"""For this long after the button is let go, a movement is the arm on its way back, and no attempt."""
CLICKED = "the button was let go too soon"
UNPRESSED = "the button was not held"


class Recognizer(BallNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        source = self.parameter("gestures", BUILT_IN, "A model from `ball gestures train`")
        self._button = self.parameter(
            "button", 3, "The joy button that is held to gesture; -1 for none", within=(-1, 63)
        )
        self._spots = self.parameter("spot", True, "Find gestures with no button")
        self._learner = Learner(load_gestures(source))
        self._learner.model.classify(drawn("left", Style()))  # A model loads at its first use, which would come late.
        self._spotter = Spotter()
        self._ignored_spotter = Spotter()  # It finds the strokes that the other ignores once the button has been used.
        self._unit = AccelerationUnit()
        self._restamper = Restamper()
        self._sensor_frame = ""
        self._heard_at = 0
        self._hears = False
        self._is_demo = False
        self._sample_count = 0
        self._is_pressed = False
        self._released_at = float("-inf")  # In seconds on the sensor's clock.
        self._button_only_until = 0  # In nanoseconds on ours.
        self._topics = GestureTopics(self, is_shipped=source == BUILT_IN)
        self._lessons = LessonServices(self, self._learner, self._tell)
        self.listen(Imu, "imu/data_raw", self._feel, qos.FAST_INPUT)
        self.listen(Joy, "joy", self._press)
        self.create_timer(1.0, self._report)
        self.wall_timer(0.5, self._follow_store)
        self._follow_store()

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
        if not self._hears:
            self._hears = True
            self._is_demo = self._from_demo()
            self._tell()
        stamp = nanoseconds(imu.header.stamp) or self._heard_at
        self._restamper.observe(stamp, self._heard_at)
        in_si = self._unit.in_si(stamp / 1e9, acceleration)
        if self._unit.is_g:
            self.warn_once(IN_G_WARNING)
        self._spot(stamp, in_si, rate)

    def _spot(self, stamp: int, acceleration: Sequence[float], rate: Sequence[float]) -> None:
        time = stamp / 1e9
        if stroke := self._spotter.feed(time, acceleration, rate):
            lesson = self._lessons.waiting
            if lesson and lesson.needs_button:
                self._answer_unpressed(stroke, self._header(stamp))
            elif lesson or self._spots:
                self._take(stroke, self._header(stamp))
        is_ignored = not self._is_pressed and RETURN_SECONDS < time - self._released_at < BUTTON_HABIT_SECONDS
        if is_ignored and (stroke := self._ignored_spotter.feed(time, acceleration, rate)):
            self._answer_unpressed(stroke, self._header(stamp))

    def _press(self, joy: Joy) -> None:
        down = 0 <= self._button < len(joy.buttons) and bool(joy.buttons[self._button])
        time = (nanoseconds(joy.header.stamp) or self.now()) / 1e9
        if abs(time - self._spotter.latest) >= SAME_CLOCK_SECONDS:
            time = self._spotter.latest
        stroke = self._spotter.button(time, down)
        is_released = self._is_pressed and not down
        self._is_pressed = down
        if not is_released or not self._hears:
            return
        self._released_at = time
        self._button_only_until = self.now() + round(BUTTON_HABIT_SECONDS * 1e9)
        header = self._header(round(time * 1e9))
        if stroke:
            self._take(stroke, header)
        else:
            self._turn_down(CLICKED, header)
        self._tell()

    def _header(self, stamp: int) -> Header:
        return Header(stamp=to_stamp(self._restamper.ours(stamp)), frame_id=self._sensor_frame)

    def _take(self, stroke: Stroke, header: Header) -> None:
        if lesson := self._lessons.waiting:
            self._take_example(lesson, stroke, header)
            return
        seen = self._learner.model.classify(stroke)
        if seen.label:
            self._topics.tell_gesture(header, seen)
            if not self._is_demo:
                self._learner.use(stroke)
        elif fault := why_no_gesture(stroke):
            self._turn_down(fault, header)
        else:
            self._topics.tell_attempt(header, GestureAttempt.UNKNOWN, label=seen.nearest, power=seen.power)

    def _take_example(self, lesson: Lesson, stroke: Stroke, header: Header) -> None:
        if fault := why_no_gesture(stroke):
            self._turn_down(fault, header)
            return
        lesson.stroke = stroke
        if lesson.teacher:
            self._topics.tell_attempt(header, GestureAttempt.EXAMPLE, label=lesson.label)
        else:
            self._lessons.learn(lesson)
            self._topics.tell_gesture(header, Recognition(lesson.label, confidence=1.0, power=1.0))

    def _turn_down(self, fault: str, header: Header) -> None:
        if lesson := self._lessons.waiting:
            lesson.turn_down(fault)
        self._topics.tell_attempt(header, GestureAttempt.FAULTY, reason=fault)

    def _answer_unpressed(self, stroke: Stroke, header: Header) -> None:
        """Outside a lesson, only what would have been a gesture counts as an attempt."""
        if lesson := self._lessons.waiting:
            lesson.turn_down(UNPRESSED)
        elif not self._learner.model.classify(stroke).label:
            return
        self._topics.tell_attempt(header, GestureAttempt.UNPRESSED, reason=UNPRESSED)

    def _follow_store(self) -> None:
        try:
            self._learner.follow_store()
        except BallError as error:
            self.warn_once(f"taught gestures are left out: {error}")
        self._tell()

    def _tell(self) -> None:
        self._topics.tell_shapes(self._learner)
        self._topics.tell_state(
            RecognizerState(
                hears=self._hears,
                spots=self._spots,
                button_only_until=to_stamp(self._button_only_until),
                can_learn=self._learner.can_learn,
                practised=len(self._learner.practice),
            )
        )

    def _from_demo(self) -> bool:
        """Whether the sensor is the generated performer, which falls quiet on purpose."""
        publishers = self.get_publishers_info_by_topic(self.resolve_topic_name("imu/data_raw"))
        return any(publisher.node_name == "demo" for publisher in publishers)

    def _report(self) -> None:
        self._is_demo = self._from_demo()
        if self.now() - self._heard_at > SILENT_SECONDS * 10**9:
            self._hears = False
        healthy = True
        if not self._heard_at:
            summary = "no sensor yet"
        elif not self._hears and not self._is_demo:
            summary = "the sensor has gone silent"
            healthy = False
        else:
            summary = "listening"
        gestures = len(self._learner.model.labels)
        self.report(summary, healthy=healthy, samples_a_second=self._sample_count, gestures=gestures)
        self._sample_count = 0
