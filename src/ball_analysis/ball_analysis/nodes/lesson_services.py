"""The services by which the recognizer is taught. There is one lesson at a time."""

import time
from collections.abc import Callable

from ball_msgs.srv import ForgetGesture, GiveLesson, TeachGesture

from ball_analysis.gestures.lessons import Learner, Lesson
from ball_analysis.gestures.taught import forget_taught
from ball_motion.errors import BallError
from ball_ros.node import BallNode

LEASE_SECONDS = 1.5
"""A lesson ends when its teacher has not asked after it for this long."""
LONGEST_TIMEOUT = 3600


class LessonServices:
    """`changed` is called whenever the learner has learnt or forgotten something."""

    def __init__(self, node: BallNode, learner: Learner, changed: Callable[[], None]) -> None:
        self._learner = learner
        self._changed = changed
        self._lesson = Lesson("", ends=0.0)
        node.create_service(GiveLesson, "give_lesson", self._give)
        node.create_service(TeachGesture, "teach_gesture", self._teach)
        node.create_service(ForgetGesture, "forget_gesture", self._forget)
        node.serve_trigger("forget_person", self._forget_person)

    @property
    def waiting(self) -> Lesson | None:
        """The lesson that the next stroke is for."""
        is_waiting = self._lesson.stroke is None and time.monotonic() < self._lesson.ends
        return self._lesson if is_waiting else None

    def learn(self, lesson: Lesson) -> None:
        assert lesson.stroke is not None
        lesson.ends = 0.0
        if lesson.is_practice:
            self._learner.practise(lesson.label, lesson.stroke)
        else:
            seen = self._learner.model.classify(lesson.stroke)
            lesson.lookalike = seen.label if seen.label != lesson.label else ""
            self._learner.teach(lesson.label, lesson.stroke)
        lesson.is_learnt = True
        self._changed()

    def _give(self, request: GiveLesson.Request, response: GiveLesson.Response) -> GiveLesson.Response:
        try:
            lesson = self._go_on(request)
        except BallError as error:
            return GiveLesson.Response(status=response.REFUSED, message=str(error))
        if lesson.is_learnt:
            return GiveLesson.Response(status=response.LEARNT, message=lesson.lookalike, tries=lesson.tries)
        return GiveLesson.Response(status=response.WAITING, message=lesson.fault, tries=lesson.tries)

    def _go_on(self, request: GiveLesson.Request) -> Lesson:
        """Begin the lesson that is asked for, or go on with it: the request shows that its teacher is still there."""
        if not request.id:
            raise BallError("a lesson needs an id; give any text that is new for each lesson")
        is_current = request.id == self._lesson.teacher
        if is_current and self._lesson.is_learnt:
            return self._lesson
        if request.cancel:
            if is_current:
                self._lesson = Lesson("", ends=0.0)
            raise BallError("the lesson is cancelled")

        ends = time.monotonic() + LEASE_SECONDS
        if not is_current:
            self._begin(
                Lesson(request.label, ends, request.id, is_practice=request.practice, needs_button=request.needs_button)
            )
        self._lesson.ends = ends
        if self._lesson.stroke is not None:
            self.learn(self._lesson)
        return self._lesson

    def _begin(self, lesson: Lesson) -> None:
        if self._lesson.teacher and time.monotonic() < self._lesson.ends:
            raise BallError("another lesson is under way; finish or cancel that one first")
        self._learner.check(lesson)
        self._lesson = lesson

    def _teach(self, request: TeachGesture.Request, response: TeachGesture.Response) -> TeachGesture.Response:
        """Its caller need not stay, so only the timeout ends this lesson."""
        try:
            if not 0 < request.timeout <= LONGEST_TIMEOUT:
                raise BallError(f"the timeout must be from 0 to {LONGEST_TIMEOUT} seconds")
            self._begin(Lesson(request.label, ends=time.monotonic() + request.timeout))
            response.accepted = True
        except BallError as error:
            response.message = str(error)
        return response

    def _forget(self, request: ForgetGesture.Request, response: ForgetGesture.Response) -> ForgetGesture.Response:
        try:
            forget_taught(request.label)
            self._learner.follow_store()
            self._changed()
            response.success = True
        except BallError as error:
            response.message = str(error)
        return response

    def _forget_person(self) -> str:
        self._learner.forget_person()
        self._changed()
        return "the practice, and what was learnt in play, are forgotten"
