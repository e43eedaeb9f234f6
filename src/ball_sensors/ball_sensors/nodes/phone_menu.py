"""What the phone's page shows: this scene's shapes and moves, how the recognizer listens, and the last answer."""

import json
import zlib
from math import ceil
from typing import Any

import numpy as np
from ball_msgs.msg import (
    AnimatorState,
    GestureAttempt,
    GestureBinding,
    GestureBindings,
    GestureShape,
    GestureShapes,
    MoveAliases,
    Outcome,
    RecognizerState,
)

from ball_analysis.gestures.spotting import BUTTON_HABIT_SECONDS
from ball_character.names import plain
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_ros.node import BallNode

FRESH = 2 * 10**9
"""Nanoseconds for which an answer is offered to the page. A page that comes later must not take it for its own."""
ASKED_WITHIN = 15 * 10**9
"""A refusal is the phone's own if it asked for that move within so many nanoseconds."""


class PhoneMenu:
    """It listens on the node's thread, and the server's thread reads it. So each field is replaced whole."""

    def __init__(self, node: BallNode) -> None:
        self._node = node
        self._moves: list[str] = []
        self._aliases: list[str] = []
        self._shapes: list[GestureShape] = []
        self._bindings: dict[str, GestureBinding] = {}
        self._state: RecognizerState | None = None
        self._has_recognizer = True
        self._answer: tuple[int, dict[str, Any]] | None = None
        self._asked_at: dict[str, int] = {}
        self._compose()
        node.listen(AnimatorState, "animator_state", self._take_moves, qos.LATCHED)
        node.listen(MoveAliases, "move_aliases", self._take_aliases, qos.LATCHED)
        node.listen(GestureShapes, "gesture_shapes", self._take_shapes, qos.LATCHED)
        node.listen(GestureBindings, "gesture_bindings", self._take_bindings, qos.LATCHED)
        node.listen(RecognizerState, "recognizer_state", self._take_state, qos.LATCHED)
        node.listen(GestureAttempt, "gesture_attempt", self._take_attempt)
        node.listen(Outcome, "outcome", self._take_outcome)
        node.wall_timer(1.0, self._look_for_recognizer)

    def knows(self, move: str) -> bool:
        return plain(move) in map(plain, [*self._moves, *self._aliases])

    def note_asked(self, move: str) -> None:
        self._asked_at[plain(move)] = self._node.now()

    def answer(self, status: str, **fields: object) -> None:
        now = self._node.now()
        self._answer = now, {"id": str(now), "status": status, **fields}

    def reply(self, version: object) -> dict[str, Any]:
        """The menu itself is left out if the page has this `version` of it."""
        now = self._node.now()
        reply: dict[str, Any] = {"listening": self._listening(now)}
        if self._menu["version"] != version:
            reply["menu"] = self._menu
        if self._answer and now - self._answer[0] < FRESH:
            reply["answer"] = self._answer[1]
        return reply

    def _listening(self, now: int) -> dict[str, Any] | None:
        state = self._state
        if state is None or not self._has_recognizer:
            return None
        return {
            "hears": state.hears and bool(self._moves and self._bindings),
            "spots": state.spots,
            "buttonOnlyFor": max(ceil((nanoseconds(state.button_only_until) - now) / 1e9), 0),
            "habitSeconds": BUTTON_HABIT_SECONDS,
            "canLearn": state.can_learn,
            "practised": state.practised,
        }

    def _look_for_recognizer(self) -> None:
        self._has_recognizer = self._node.count_publishers(self._node.resolve_topic_name("recognizer_state")) > 0

    def _take_state(self, state: RecognizerState) -> None:
        self._state = state
        self._has_recognizer = True

    def _take_moves(self, state: AnimatorState) -> None:
        if list(state.moves) != self._moves:
            self._moves = list(state.moves)
            self._compose()

    def _take_aliases(self, aliases: MoveAliases) -> None:
        self._aliases = list(aliases.names)
        self._compose()

    def _take_shapes(self, message: GestureShapes) -> None:
        self._shapes = list(message.shapes)
        self._compose()

    def _take_bindings(self, message: GestureBindings) -> None:
        self._bindings = {binding.label: binding for binding in message.bindings}
        self._compose()

    def _take_attempt(self, attempt: GestureAttempt) -> None:
        if attempt.status == attempt.NAMED:
            self.note_asked(self._move_of(attempt.label))
        power = float(np.nan_to_num(attempt.power))
        self.answer(attempt.status, label=attempt.label, power=power, reason=attempt.reason)

    def _take_outcome(self, outcome: Outcome) -> None:
        is_ours = self._node.now() - self._asked_at.get(plain(outcome.name), 0) < ASKED_WITHIN
        if outcome.status == outcome.REFUSED and is_ours:
            self.answer("refused", move=outcome.name, reason=outcome.reason)

    def _move_of(self, label: str) -> str:
        """The move that a gesture asks for in this scene, or nothing."""
        moves = self._bindings.get(label, GestureBinding()).moves
        return next((move for move in moves if self.knows(move)), "")

    def _compose(self) -> None:
        shapes = [
            {
                "label": shape.label,
                "taught": shape.taught,
                "points": [[round(x, 2), round(y, 2)] for x, y in zip(shape.right, shape.up) if np.isfinite(x + y)],
                "move": self._move_of(shape.label),
                "push": self._bindings.get(shape.label, GestureBinding()).push,
            }
            for shape in self._shapes
        ]
        menu = {"shapes": shapes, "moves": self._moves}
        self._menu: dict[str, Any] = menu | {"version": zlib.crc32(json.dumps(menu).encode())}
