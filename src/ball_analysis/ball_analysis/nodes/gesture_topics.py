"""What the recognizer tells others: each gesture, each attempt, the shapes that it knows, and how it listens."""

from ball_msgs.msg import Gesture, GestureAttempt, GestureShape, GestureShapes, RecognizerState
from std_msgs.msg import Header

from ball_analysis.gestures.lessons import Learner
from ball_analysis.gestures.model import Recognition
from ball_analysis.gestures.outline import outline_of, shipped_outline
from ball_analysis.gestures.stroke import Stroke
from ball_ros import qos
from ball_ros.convert import to_header
from ball_ros.node import BallNode


class GestureTopics:
    """Unless the base model `is_shipped`, only its taught gestures have a picture."""

    def __init__(self, node: BallNode, *, is_shipped: bool) -> None:
        self._node = node
        self._is_shipped = is_shipped
        self._gestures = node.create_publisher(Gesture, "gesture", qos.STREAM)
        self._attempts = node.create_publisher(GestureAttempt, "gesture_attempt", qos.STREAM)
        self._shapes = node.create_publisher(GestureShapes, "gesture_shapes", qos.LATCHED)
        self._states = node.create_publisher(RecognizerState, "recognizer_state", qos.LATCHED)
        self._told_taught: list[tuple[str, Stroke]] | None = None
        self._told_state: RecognizerState | None = None

    def tell_gesture(self, header: Header, seen: Recognition) -> None:
        self._gestures.publish(Gesture(header=header, label=seen.label, confidence=seen.confidence, power=seen.power))
        self.tell_attempt(header, GestureAttempt.NAMED, label=seen.label, power=seen.power)

    def tell_attempt(self, header: Header, status: str, **fields: str | float) -> None:
        self._attempts.publish(GestureAttempt(header=header, status=status, **fields))

    def tell_state(self, state: RecognizerState) -> None:
        if state != self._told_state:
            self._told_state = state
            fields = {name: getattr(state, name) for name in state.get_fields_and_field_types()}
            self._states.publish(RecognizerState(**fields | {"header": to_header(self._node.now())}))

    def tell_shapes(self, learner: Learner) -> None:
        if learner.taught is self._told_taught:
            return
        self._told_taught = learner.taught
        newest_examples = dict(learner.taught)
        outlines = {label: outline_of(stroke) for label, stroke in newest_examples.items()}
        if self._is_shipped:
            outlines |= {label: shipped_outline(label) for label in learner.base.labels}
        shapes = [GestureShape(label=label, taught=label in newest_examples) for label in learner.model.labels]
        for shape in shapes:
            if shape.label in outlines:
                shape.right = outlines[shape.label].real.tolist()
                shape.up = outlines[shape.label].imag.tolist()
        self._shapes.publish(GestureShapes(header=to_header(self._node.now()), shapes=shapes))
