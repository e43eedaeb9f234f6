"""What a running recogniser learns: the owner's taught gestures, which are stored, and over them one person's ways."""

from dataclasses import dataclass

from ball_analysis.gestures.model import GestureModel
from ball_analysis.gestures.stroke import Stroke
from ball_analysis.gestures.taught import check_label, read_taught, taught_file, write_taught
from ball_motion.errors import BallError, UnknownNameError

MOST_PRACTICE = 100
"""Strokes that are kept of a person's practice: five rounds of the shipped shapes. Each slows recognition a little."""


@dataclass
class Lesson:
    """It waits for a `stroke` until the second `ends`. `fault` says why the last of its `tries` would not do.

    `teacher` is the id of whoever must confirm the stroke. With none, the stroke is learnt at once.
    `lookalike` is another gesture that the stroke would have been taken for.
    """

    label: str
    ends: float
    teacher: str = ""
    is_practice: bool = False
    needs_button: bool = False
    stroke: Stroke | None = None
    is_learnt: bool = False
    lookalike: str = ""
    fault: str = ""
    tries: int = 0

    def turn_down(self, fault: str) -> None:
        self.fault = fault
        self.tries += 1


class Learner:
    """`model` is the `base` with all that has been learnt. Only `teach` writes to the store."""

    def __init__(self, base: GestureModel) -> None:
        self.base = base
        self.model = base
        self.taught: list[tuple[str, Stroke]] = []
        self.practice: list[tuple[str, Stroke]] = []
        self._owners_model = base
        self._store_version = (0, 0)

    @property
    def can_learn(self) -> bool:
        try:
            self.base.check_teachable()
        except BallError:
            return False
        return True

    def follow_store(self) -> None:
        """Read the store if it has changed, as `ball gestures forget` does. A damaged one is refused once."""
        status = taught_file().stat() if taught_file().exists() else None
        version = (status.st_mtime_ns, status.st_size) if status else (0, 0)
        if version == self._store_version:
            return
        self._store_version = version
        taught = read_taught()
        self._owners_model = self.base.with_examples(taught)
        self.taught = taught
        self._fit_to_person()

    def check(self, lesson: Lesson) -> None:
        """Refuse a lesson that could not be learnt, before anybody performs for it."""
        self.base.check_teachable()
        if not lesson.is_practice:
            check_label(lesson.label)
            read_taught()  # A damaged store must not be written over.
        elif lesson.label not in self.model.labels:
            raise UnknownNameError("gesture", lesson.label[:60], self.model.labels)

    def teach(self, label: str, stroke: Stroke) -> None:
        write_taught([*read_taught(), (label, stroke)])
        self.follow_store()

    def practise(self, label: str, stroke: Stroke) -> None:
        self.practice = [*self.practice, (label, stroke)][-MOST_PRACTICE:]
        self._fit_to_person()

    def use(self, stroke: Stroke) -> None:
        self.model = self.model.after_use(stroke)

    def forget_person(self) -> None:
        self.practice = []
        self._fit_to_person()

    def _fit_to_person(self) -> None:
        self.model = self._owners_model.practised(self.practice) if self.practice else self._owners_model
