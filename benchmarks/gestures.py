"""Gestures: their speed beside hmmlearn's, what is dropped, and accuracy at 100 Hz beside plain DTW's.

`gestures.py [PART ...] [--set SMARTWATCH.csv.gz] [--users 5678]`. The parts `shipped` and `watch` need the set.
"""

import argparse
import sys
import time
import timeit
from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_analysis import load_gestures, train_gestures
from ball_analysis.gestures.evaluation import Trials, accuracy, at_rate
from ball_analysis.gestures.mixtures import in_hmmlearn
from ball_analysis.gestures.scribbles import wave
from ball_analysis.gestures.sets import read_set
from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import levelled

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
import gesture_trials as trials
from untaught import UNTAUGHT_WAVES


def milliseconds(work, runs: int = 20) -> float:
    return 1e3 * min(timeit.repeat(work, timer=time.process_time, number=runs, repeat=7)) / runs


def speed(_) -> None:
    examples, stroke = (
        [(name, drawn(name, Style(), rate=100)) for name in SHAPES],
        drawn("s_up", Style(0.4, 0.5), rate=100),
    )
    models = {"builtin": load_gestures(), "builtin, practised": load_gestures().practised(examples)}
    for method in ("chains", "paper"):
        began = time.process_time()
        models[method] = train_gestures(examples, method=method)
        print(f"training by {method}, imports included: {time.process_time() - began:.2f} s")
    paper = models["paper"].scorer
    theirs = [in_hmmlearn(*own) for own in zip(paper.stays, paper.weights, paper.means, paper.variances)]
    frames = paper.observations(levelled(stroke))
    peer = milliseconds(lambda: [model.score(frames) for model in theirs], 2)
    print(f"hmmlearn scores the paper's models in {peer:.1f} ms")
    for name, model in models.items():
        ours = milliseconds(lambda model=model: model.classify(stroke))
        print(f"{name}: from samples to a label in {ours:.2f} ms ({peer / ours:.0f} x as fast)")


def untaught(_) -> None:
    for title, rough in (("by the demo's arm", False), ("by rough people", True)):
        dropped = trials.untaught_dropped(30, rough=rough)
        worst = ", ".join(f"{kind} {share:.0f}" for kind, share in dropped.items() if share < 80)
        print(f"untaught shapes drawn {title}: {np.mean([*dropped.values()]):.1f} % dropped ({worst})")
    for kind, waved in {"sines, as in training": wave, **UNTAUGHT_WAVES}.items():
        random = np.random.default_rng(101)
        waves = [("", waved(random)) for _ in range(1000)]
        print(f"random waves ({kind}): {trials.percent_named(load_gestures(), waves):.1f} % dropped")


def remote(_) -> None:
    for title, ranges in (("steady", trials.STEADY), ("flicked", trials.FLICKED)):
        gestures = trials.remote_set(ranges, seed=100, users=12)
        methods = {
            "plain DTW": {"train": trials.PlainDtw},
            "chains": {"reject": False},
            "chains, with rejection": {},
            "chains, with rejection, adapting in use": {"learning": True},
        }
        for method, options in methods.items():
            other_day, other_user = trials.across_days_and_users(gestures, **options)
            print(
                f"{title} strokes at 100 Hz, {method}: another day {other_day:.1f} %, another user {other_user:.1f} %"
            )


def shipped(options) -> None:
    recorded = read_set(options.set)
    figures = []
    for user in options.users:
        examples = trials.shipped_examples(recorded, user)
        practice, rest = trials.one_each(examples)
        model = load_gestures()
        figures.append(
            [
                trials.percent_named(model, examples),
                trials.percent_named(model, examples, learning=True),
                trials.percent_named(model.practised(practice), rest),
            ]
        )
        print(
            f"user {user}: named as shipped, adapting in use, after a practice:", np.round(figures[-1], 1), flush=True
        )
    print("their mean:", np.mean(figures, axis=0).round(1))


def watch(options) -> None:
    recorded = read_set(options.set)
    kept = [index for index, user in enumerate(recorded.column("user")) if user in options.users]
    strokes = [at_rate(recorded.strokes[index], 100) for index in kept]
    resampled = replace(recorded, keys=[recorded.keys[index] for index in kept], strokes=strokes)
    for method, train in (("plain DTW", trials.PlainDtw), ("chains", train_gestures)):
        tried = Trials(resampled, train, draws=3, tried=100)
        same_user, other_user = accuracy(tried.same_user()), accuracy(tried.other_user())
        print(f"the watch's set at 100 Hz, {method}: same user {same_user:.1f} %, another user {other_user:.1f} %")


def main() -> None:
    parts = {part.__name__: part for part in (speed, untaught, remote, shipped, watch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--set", type=Path)
    parser.add_argument("--users", default="5678")
    options = parser.parse_args()
    without_set = ["speed", "untaught", "remote"]
    possible = list(parts) if options.set else without_set
    if not set(options.parts) <= set(possible):
        parser.error(f"the parts are {', '.join(without_set)}, and with --set also shipped and watch")
    for name in options.parts or possible:
        parts[name](options)


if __name__ == "__main__":
    main()
