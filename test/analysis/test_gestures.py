import csv
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ball_analysis import Stroke, load_gestures, train_gestures
from ball_analysis.gestures import evaluation, mixtures
from ball_analysis.gestures.evaluation import Trials, accuracy
from ball_analysis.gestures.sets import read_set
from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.spotting import Spotter
from ball_analysis.gestures.stroke import levelled
from ball_analysis.gestures.taught import read_taught, taught_file
from ball_motion import rotations as rot
from ball_sensors.performer import performances
from ball_sensors.phone_files import read_recording
from ball_view.gesture_plots import shapes_svg

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "test" / "fixtures"


@pytest.fixture(scope="module")
def trials(data):
    return Trials(read_set(data / "gestures" / "smartwatch20.csv.gz"), draws=2, tried=120)


def labels_in(stroke, model, spotter=None, start=0.0):
    spotter, rates = spotter or Spotter(), np.zeros((len(stroke.times), 3)) if stroke.rates is None else stroke.rates
    cut = [spotter.feed(start + t, a, w) for t, a, w in zip(stroke.times, stroke.accelerations, rates)]
    return [label for part in cut if part and (label := model.classify(part).label)]


def write_set(path, names, *, styles=(Style(),), scale=1.0):  # noqa: B008
    with path.open("w") as file:
        table = csv.writer(file)
        table.writerow(["gesture", "repeat", "t", "ax", "ay", "az"])
        for label, name in names.items():
            for repeat, style in enumerate(styles):
                stroke = drawn(name, style, rate=25)
                table.writerows([label, repeat, t, *a * scale] for t, a in zip(stroke.times, stroke.accelerations))
    return path


def test_one_example_is_enough(trials):
    assert accuracy(trials.same_user()) >= 96
    assert accuracy(trials.other_user()) >= 83


def test_seven_users_teach_the_eighth(trials):
    assert accuracy(trials.left_out("5678")) >= 95


def test_the_shipped_model_names_recordings_that_it_never_saw(trials):
    model = evaluation.numbered_like(load_gestures(), trials.examples.labels)
    assert accuracy(trials.named_by(model, np.arange(len(trials.labels)))) >= 75


@pytest.mark.parametrize("change", evaluation.CHANGES)
def test_speed_size_grip_and_rate_cost_little(trials, change):
    assert accuracy(trials.same_user(evaluation.CHANGES[change])) >= accuracy(trials.same_user()) - 5


def test_real_gestures_are_found_with_no_button(trials):
    assert accuracy(trials.in_a_stream()) >= 90


def test_everyday_movement_sets_off_little(data):
    folder = data / "phone"
    strokes = [read_recording(path) for path in folder.iterdir() if not path.name.startswith("DERIVED")]
    false = sum(len(labels_in(stroke, load_gestures())) for stroke in strokes)
    assert false <= sum(stroke.times[-1] for stroke in strokes) / 60


def test_the_generated_performer_is_understood():
    spotter, now, heard, meant = Spotter(), 0.0, [], []
    for _, (name, stroke) in zip(range(40), performances(1)):
        meant.append(name)
        heard += labels_in(stroke, load_gestures(), spotter, now)
        now += stroke.times[-1] + 0.02
    assert heard == meant


@given(st.sampled_from(list(SHAPES)), st.floats(-3, 3), st.floats(-1, 1))
def test_gravity_undoes_roll_and_pitch(name, roll, pitch):
    stroke = drawn(name, Style(0.4, 0.55, follow=0.3))
    held = Stroke(stroke.times, stroke.accelerations).turned(rot.from_euler("yx", np.array([pitch * 0.6, roll])))
    assert load_gestures().classify(held).label == name


def test_the_gyroscope_undoes_a_sideways_grip():
    sideways = {name: drawn(name, Style(follow=1.0)).turned(rot.about(rot.UP, np.pi / 2)) for name in SHAPES}
    assert all(load_gestures().classify(stroke).label == name for name, stroke in sideways.items())
    blind = [load_gestures().classify(Stroke(s.times, s.accelerations)).label == n for n, s in sideways.items()]
    assert sum(blind) < 15


def test_a_harder_flick_has_more_power():
    soft, usual, hard = (load_gestures().classify(drawn("right", Style(pace=pace))) for pace in (0.85, 0.6, 0.42))
    assert soft.label == hard.label == "right"
    assert [soft.power, usual.power, hard.power] == pytest.approx([0.5, 1, 2], rel=0.2)


def test_the_button_bounds_a_stroke_and_then_stray_movement_is_ignored():
    spotter, stroke = Spotter(), drawn("vee_left", Style())
    spotter.button(0.0, True)
    assert not labels_in(stroke, load_gestures(), spotter)
    assert load_gestures().classify(spotter.button(stroke.times[-1], False)).label == "vee_left"
    assert not labels_in(next(performances(0))[1], load_gestures(), spotter, stroke.times[-1] + 0.02)


@pytest.mark.parametrize("method", ["chains", "paper"])
def test_degenerate_examples_never_give_nan(method):
    plain = drawn("circle_clockwise", Style())
    times, values = plain.times, plain.accelerations
    examples = [
        ("constant axis", Stroke(times, values * [0, 1, 0])),
        ("clipped", Stroke(times, values.clip(-2, 2))),
        ("six samples", Stroke(times[:60:10], values[:60:10])),
        ("still", Stroke(times, values * 0)),
        *[("copies", plain)] * 16,
    ]
    model = train_gestures(examples, method=method)
    assert all(np.isfinite(model.scorer.log_odds(levelled(stroke))).all() for _, stroke in examples)
    assert model.classify(plain).label == "copies"
    assert model.classify(examples[3][1]).label == ""


def test_our_forward_pass_agrees_with_hmmlearn():
    model = train_gestures([(name, drawn(name, Style())) for name in ("up", "s_up", "vee_left")], method="paper").scorer
    frames = model.observations(levelled(drawn("s_up", Style(0.3, 0.5))))
    theirs = [
        mixtures.in_hmmlearn(*own).score(frames)
        for own in zip(model.stays, model.weights, model.means, model.variances)
    ]
    np.testing.assert_allclose(model.log_likelihoods(frames), theirs, rtol=1e-6)


@pytest.mark.parametrize("noise", mixtures.NOISES)
def test_noisy_copies_have_the_asked_ratio(noise):
    signal = np.random.default_rng(0).normal(0, [1, 3, 9], (5000, 3))
    added = mixtures.noisy_copy(signal, 4, noise, np.random.default_rng(1)) - signal
    np.testing.assert_allclose(signal.var(axis=0) / added.var(axis=0), 4, rtol=0.1)


@pytest.mark.parametrize("method", ["chains", "paper"])
def test_train_then_classify_in_g_keeps_labels_as_text(ball, tmp_path, method):
    names = {"=1+1": "up", "wave, big": "s_up"}
    assert (
        ball("gestures", "train", write_set(tmp_path / "a.csv", names), "--method", method, "-o", tmp_path / "m")[0]
        == 0
    )
    other = write_set(tmp_path / "b.csv", names, styles=[Style(0.4, 0.55)], scale=1 / 9.81)
    header, *rows = csv.reader(io.StringIO(ball("gestures", "classify", tmp_path / "m", other)[1]))
    assert header == ["gesture", "repeat", "label", "confidence"]
    assert [row[2] for row in rows] == ["'=1+1", "wave, big"]


def test_evaluate_prints_and_plots(ball, tmp_path):
    examples = write_set(tmp_path / "a.csv", {"a": "up", "b": "left"}, styles=[Style(), Style(0.4, 0.5)])
    status, output, _ = ball("gestures", "evaluate", examples, "--plot", tmp_path / "a.png")
    assert status == 0
    assert "100.0 %" in output.splitlines()[0]
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_bad_models_and_sets_are_refused(refusal, tmp_path):
    examples = write_set(tmp_path / "a.csv", {"a": "up"})
    for text, cause in (
        ("[1]", "not a whole gesture model"),
        ('{"format": 9}', "update ball"),
        ("{", "not valid JSON"),
    ):
        (tmp_path / "m").write_text(text)
        assert cause in refusal("gestures", "classify", tmp_path / "m", examples)
    assert "two or more examples" in refusal("gestures", "evaluate", examples)
    assert "cannot name a gesture" in refusal("gestures", "teach", "<b>")


def test_files_of_format_1_still_open():
    for method in ("chains", "paper"):
        assert (
            load_gestures(FIXTURES / f"gestures_{method}_format_1.json").classify(drawn("left", Style())).label
            == "left"
        )
    taught_file().parent.mkdir(parents=True)
    taught_file().write_bytes((FIXTURES / "taught_gestures_format_1.json").read_bytes())
    assert load_gestures().with_examples(read_taught()).classify(drawn("left", Style(), rate=12)).label == "mine"


def test_the_docs_draw_the_shipped_shapes():
    assert (ROOT / "docs" / "images" / "gestures.svg").read_text() == shapes_svg()
