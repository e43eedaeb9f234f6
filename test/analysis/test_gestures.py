import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gesture_trials
from ball_analysis import Stroke, load_gestures, train_gestures
from ball_analysis.gestures import evaluation, mixtures, network_training, people
from ball_analysis.gestures.evaluation import Trials, accuracy
from ball_analysis.gestures.model import MOST_RECENT
from ball_analysis.gestures.network import shipped_network
from ball_analysis.gestures.scribbles import wave
from ball_analysis.gestures.sets import read_set
from ball_analysis.gestures.shapes import SHAPES, Style, drawn, swung, traced
from ball_analysis.gestures.spotting import Spotter
from ball_analysis.gestures.stroke import levelled, why_no_gesture
from ball_analysis.gestures.taught import read_taught, taught_file
from ball_motion import rotations as rot
from ball_sensors.performer import performances
from ball_sensors.phone_files import read_recording
from ball_view.gesture_plots import shapes_svg
from gesture_trials import PlainDtw, across_days_and_users, percent_named
from untaught import UNTAUGHT, UNTAUGHT_WAVES

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "test" / "fixtures"


@pytest.fixture(scope="module")
def trials(data):
    return Trials(read_set(data / "gestures" / "smartwatch20.csv.gz"), draws=1, tried=80)


@pytest.fixture(scope="module")
def same_user(trials):
    return accuracy(trials.same_user())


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


def test_one_example_is_enough(trials, same_user):
    assert same_user >= 96
    assert accuracy(trials.other_user()) >= 83


def test_seven_users_teach_the_eighth(trials):
    assert accuracy(trials.left_out("5")) >= 95


def test_the_shipped_model_names_recordings_that_it_never_saw_and_more_after_a_practice(trials):
    as_shipped = []
    practised = []
    for user in "12345678":
        practice, rest = gesture_trials.one_each(gesture_trials.shipped_examples(trials.examples, user))
        as_shipped.append(percent_named(load_gestures(), rest[:100]))
        practised.append(percent_named(load_gestures().practised(practice), rest[:100]))
    assert np.mean(as_shipped) >= 80
    assert np.mean(practised) >= 95


def test_the_shipped_model_drops_shapes_of_kinds_that_it_never_saw():
    assert np.mean([*gesture_trials.untaught_dropped(8, rough=False).values()]) >= 80


@pytest.mark.parametrize("waved", [wave, *UNTAUGHT_WAVES.values()])
def test_the_shipped_model_drops_random_waves(waved):
    random = np.random.default_rng(100)
    assert percent_named(load_gestures(), [("", waved(random)) for _ in range(300)]) >= 90


def test_the_network_knows_the_shapes_that_its_training_generates_today():
    """It fails when the shapes or the features have changed, and the network has not been trained again."""
    examples = network_training.generated(seed=100, rounds=4)
    is_shape = examples.shapes != network_training.NO_SHAPE
    named = [shipped_network().log_odds(row)[0].argmax() for row in examples.rows[is_shape]]
    assert np.mean(named == examples.shapes[is_shape]) >= 0.85


def test_short_strokes_at_100_hz_are_named_as_well_as_by_dtw_and_better_with_use():
    gestures = gesture_trials.remote_set(gesture_trials.FLICKED, seed=7, users=6, days=4, repeats=1)
    assert all(across_days_and_users(gestures, reject=False) >= across_days_and_users(gestures, PlainDtw))
    assert across_days_and_users(gestures, learning=True).sum() > across_days_and_users(gestures).sum()


def test_a_tremor_does_not_hide_a_gentle_line():
    model = train_gestures([(name, drawn(name, Style(size=0.2), rate=100)) for name in gesture_trials.LINES])
    for name in gesture_trials.LINES:
        stroke = drawn(name, Style(size=0.2), rate=100)
        tremor = 3 * np.sin(2 * np.pi * np.outer(stroke.times, [8, 9, 10]))
        assert model.classify(Stroke(stroke.times, stroke.accelerations + tremor)).label == name


def test_use_teaches_only_what_is_sure_and_keeps_only_the_newest():
    model = load_gestures()
    assert model.after_use(swung(*traced(UNTAUGHT["star"], Style()), Style())) is model
    for _ in range(MOST_RECENT + 2):
        model = model.after_use(drawn("up", Style()))
    assert [model.labels[index] for index, _ in model.recent] == ["up"] * MOST_RECENT


def test_a_practice_of_some_shapes_shows_the_grip_for_the_others():
    def backward(name, follow):
        stroke = drawn(name, Style(follow=follow))
        return Stroke(stroke.times, stroke.accelerations).turned(rot.about(rot.UP, np.pi))

    model = load_gestures().practised([(name, backward(name, 1.0)) for name in ("up", "down", "up_right", "s_up")])
    assert load_gestures().classify(backward("left", 0.1)).label == "right"
    assert model.classify(backward("left", 0.1)).label == "left"


def test_a_taught_gesture_and_the_shipped_ones_leave_each_other_alone():
    def untaught(kind, style):
        return swung(*traced(UNTAUGHT[kind], style), style)

    model = load_gestures().with_examples([(kind, untaught(kind, Style())) for kind in UNTAUGHT])
    style = Style(0.4, 0.55, follow=0.7)
    assert [model.classify(untaught(kind, style)).label for kind in UNTAUGHT] == list(UNTAUGHT)
    assert [model.classify(drawn(name, style)).label for name in SHAPES] == list(SHAPES)


def test_a_dropped_stroke_says_what_it_nearly_was():
    random = np.random.default_rng(0)
    circles = [
        people.performed(SHAPES["circle_clockwise"], people.Manner.anyone(random), people.PHONE, random)
        for _ in range(30)
    ]
    model = train_gestures([(name, drawn(name, Style())) for name in ("circle_clockwise", "left")])
    seen = [model.classify(stroke) for stroke in circles]
    assert {one.nearest for one in seen if one.label} == {""}
    assert {one.nearest for one in seen if not one.label} - {""} == {"circle_clockwise"}


def test_what_is_no_gesture_is_told_why():
    times = np.arange(60) / 60
    still = np.random.default_rng(0).normal([0, 0, 9.81], 0.2, (60, 3))
    tilting = 9.81 * np.column_stack([np.sin(times), 0 * times, np.cos(times)])
    assert why_no_gesture(Stroke(times, still)) == "it hardly moved"
    assert why_no_gesture(Stroke(times, tilting)) == "it only tilted"
    assert why_no_gesture(Stroke(times[:8], still[:8] * 5)) == "that was too short"
    assert not any(why_no_gesture(drawn(name, Style(size=0.2))) for name in SHAPES)


@pytest.mark.parametrize("change", evaluation.CHANGES)
def test_speed_size_grip_and_rate_cost_little(trials, same_user, change):
    assert accuracy(trials.same_user(evaluation.CHANGES[change])) >= same_user - 5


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


def test_the_shipped_model_is_saved_with_what_was_taught_and_practised(tmp_path):
    model = load_gestures(FIXTURES / "gestures_shipped_format_2.json")
    model.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(
        (FIXTURES / "gestures_shipped_format_2.json").read_text()
    )
    named = [model.classify(drawn(name, Style())).label for name in ("left", "up", "down")]
    assert named == ["mine", "up", "down"]
    load_gestures().save(tmp_path / "plain.json")
    assert load_gestures(tmp_path / "plain.json").classify(drawn("left", Style())).label == "left"


def test_the_docs_draw_the_shipped_shapes():
    assert (ROOT / "docs" / "images" / "gestures.svg").read_text() == shapes_svg()


def test_a_stroke_is_cut_at_the_same_samples_whatever_the_clock_reads():
    def cut(start):
        spotter = Spotter()
        fed = (spotter.feed(start + time, felt) for time, felt in zip(stroke.times, stroke.accelerations))
        return [(index, len(found.times)) for index, found in enumerate(fed) if found]

    _, stroke = next(performances(5))
    assert len(cut(0)) == 1
    assert all(cut(1.8e9 + fraction) == cut(0) for fraction in np.linspace(0, 1, 14))
