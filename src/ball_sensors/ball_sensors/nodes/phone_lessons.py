"""The practice and the teaching of the phone's page, as calls to the recognizer and the selector."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ball_msgs.srv import BindGesture, ForgetGesture, GiveLesson
from std_srvs.srv import Trigger

from ball_ros.node import BallNode

ASKING_SECONDS = 0.1
PAGE_GONE_SECONDS = 1.0
"""A page that has not asked for its lesson for this long has gone, and the lesson is cancelled."""
PATIENCE_SECONDS = 3.0
"""A call with no answer by then is given up."""


@dataclass(frozen=True)
class PageLesson:
    """With a `move`, the gesture is taught and bound to that. With none, it is practised."""

    id: str
    label: str
    move: str


@dataclass(frozen=True)
class _Call:
    client: Any
    future: Any
    then: Callable[[Any], None]
    deadline: float


class PhoneLessons:
    """The server's thread says what the page wants. A timer makes the calls, one at a time and in order.

    `complain` gets what went wrong with a call that is no lesson.
    """

    def __init__(self, node: BallNode, complain: Callable[[str], None]) -> None:
        self.progress: dict[str, Any] | None = None
        self._complain = complain
        self._giving = node.create_client(GiveLesson, "give_lesson")
        self._binding = node.create_client(BindGesture, "bind_gesture")
        self._forgetting = node.create_client(ForgetGesture, "forget_gesture")
        self._starting_afresh = node.create_client(Trigger, "forget_person")
        self._wanted: tuple[PageLesson | None, float] = None, 0.0
        self._given: PageLesson | None = None
        self._given_at = 0.0
        self._chores: deque[tuple[Any, Any]] = deque(maxlen=100)
        self._call: _Call | None = None
        node.wall_timer(ASKING_SECONDS, self._go_on)

    def want(self, lesson: PageLesson | None) -> None:
        self._wanted = lesson, time.monotonic()

    def forget(self, label: str) -> None:
        self._chores.append((self._forgetting, ForgetGesture.Request(label=label)))
        self._chores.append((self._binding, BindGesture.Request(label=label)))

    def forget_person(self) -> None:
        self._chores.append((self._starting_afresh, Trigger.Request()))

    def _go_on(self) -> None:
        if not self._finish_call():
            return
        wanted, wanted_at = self._wanted
        if time.monotonic() - wanted_at > PAGE_GONE_SECONDS:
            wanted = None
        if self._given and self._given != wanted:
            self._give(self._given, cancel=True)
            self._given = None
        elif self._chores:
            self._start_call(*self._chores.popleft(), self._check_chore)
        elif wanted and wanted_at > self._given_at and not self._is_over(wanted):
            # Each request stands for a sign of life from the page, since it may confirm a stroke.
            self._given = wanted
            self._given_at = time.monotonic()
            self._give(wanted, cancel=False)

    def _is_over(self, lesson: PageLesson) -> bool:
        progress = self.progress
        return progress is not None and progress["id"] == lesson.id and progress["status"] != "waiting"

    def _give(self, lesson: PageLesson, *, cancel: bool) -> None:
        def note(answer: GiveLesson.Response | None) -> None:
            if answer is None or cancel:
                return
            self.progress = {"id": lesson.id, "status": answer.status, "message": answer.message}
            if answer.status != answer.WAITING:
                self._given = None
            if answer.status == answer.LEARNT and lesson.move:
                self._chores.append((self._binding, BindGesture.Request(label=lesson.label, move=lesson.move)))

        # The button is needed, since a phone is also moved to read it.
        request = GiveLesson.Request(
            id=lesson.id, label=lesson.label, practice=not lesson.move, needs_button=True, cancel=cancel
        )
        self._start_call(self._giving, request, note)

    def _check_chore(self, answer: Any) -> None:
        if answer is None:
            self._complain("the scene does not answer")
        elif not answer.success:
            self._complain(answer.message)

    def _start_call(self, client: Any, request: Any, then: Callable[[Any], None]) -> None:
        self._call = _Call(client, client.call_async(request), then, time.monotonic() + PATIENCE_SECONDS)

    def _finish_call(self) -> bool:
        """Hand on its answer, or None if it is overdue. Gives whether another call may start."""
        call = self._call
        if call is None:
            return True
        if call.future.done():
            call.then(call.future.result())
        elif time.monotonic() > call.deadline:
            call.client.remove_pending_request(call.future)
            call.then(None)
        else:
            return False
        self._call = None
        return True
