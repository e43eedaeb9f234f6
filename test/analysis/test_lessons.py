"""What a running recogniser learns and forgets, and the pictures of its gestures."""

import numpy as np
import pytest

from ball_analysis.gestures.lessons import Learner, Lesson
from ball_analysis.gestures.model import load_gestures
from ball_analysis.gestures.outline import outline_of, shipped_outline
from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import Stroke
from ball_analysis.gestures.taught import read_taught, taught_file, write_taught
from ball_motion.errors import BallError
from ball_sensors.samples import FROM_PHONE
from ball_synthesis.bindings import bind, read_own
from phone_holder import RATE, felt_along


def stroke_along(outline, **manner):
    rows = felt_along(np.column_stack([outline.real, outline.imag]), **manner)
    return Stroke(np.arange(len(rows)) / RATE, rows[:, :3] @ FROM_PHONE, np.radians(rows[:, 3:]) @ FROM_PHONE)


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_that_is_drawn_from_its_picture_is_named_and_pictured_alike(name):
    picture = shipped_outline(name)
    stroke = stroke_along(picture)
    assert load_gestures().classify(stroke).label == name
    outline = outline_of(stroke)
    assert abs(outline[[0, -1]] - picture[[0, -1]]).max() < 0.3
    assert abs(outline[:, None] - picture).min(axis=1).max() < 0.3


def test_a_practice_fits_one_person_and_leaves_the_store_alone():
    learner = Learner(load_gestures())
    learner.teach("mine", drawn("s_up", Style()))
    stored = taught_file().read_bytes()
    loop = np.sin(np.linspace(0, 4 * np.pi, 80)) + 1j * np.sin(np.linspace(0, 2 * np.pi, 80))
    odd_circle = stroke_along(loop, degrees=18)
    before = learner.model.classify(odd_circle)
    assert before.label != "circle_clockwise"

    learner.practise("circle_clockwise", stroke_along(loop))
    assert learner.model.classify(odd_circle).label == "circle_clockwise"
    assert taught_file().read_bytes() == stored
    learner.forget_person()
    assert learner.model.classify(odd_circle) == before
    assert "mine" in learner.model.labels


def test_a_lesson_is_refused_that_could_not_be_learnt():
    learner = Learner(load_gestures())
    with pytest.raises(BallError, match="unknown gesture"):
        learner.check(Lesson("mine", ends=1, is_practice=True))
    write_taught([])
    taught_file().write_text("{")
    with pytest.raises(BallError, match="not valid JSON"):
        learner.check(Lesson("mine", ends=1))


def test_forget_takes_the_binding_too(ball, refusal):
    write_taught([(name, drawn("up", Style())) for name in ("shake", "kept")])
    for name in ("shake", "kept", "left_over", "up"):
        bind(name, "head")
    assert "so is its binding" in ball("gestures", "forget", "shake")[1]
    assert ball("gestures", "forget", "left_over")[0] == 0
    assert "kept" in refusal("gestures", "forget", "up")  # It was never taught, so its binding was written by hand.
    assert list(dict(read_taught())) == ["kept"]
    assert list(read_own()["gestures"]) == ["kept", "up"]
