import csv
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ball_analysis.gestures import evaluation
from ball_analysis.gestures.evaluation import Trials, accuracy
from ball_analysis.gestures.mixtures import NOISES
from ball_analysis.gestures.model import BUILT_IN, METHODS, load_gestures, train_gestures
from ball_analysis.gestures.sets import GestureSet, read_set
from ball_analysis.gestures.taught import check_label, read_taught, write_taught
from ball_bringup.arguments import parse_namespace
from ball_bringup.commands.options import check_plot, checked, warn_unused, within
from ball_bringup.outputs import reserved
from ball_character.scene import SEED
from ball_motion.errors import UnknownNameError
from ball_motion.formats.spreadsheet import as_text

SNRS = (0.5, 1, 2, 4, 8, 16)
MAGNITUDES = (0.25, 0.5, 1, 2, 4)


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    train = actions.add_parser("train", help="make a model from a set of examples")
    classify = actions.add_parser("classify", help="name each example of a set, as CSV")
    evaluate = actions.add_parser("evaluate", help="measure accuracy on a set")
    teach = actions.add_parser("teach", help="add a gesture from one performance, while a scene runs")
    forget = actions.add_parser("forget", help="drop what was taught under a name")
    classify.add_argument("model", help=f"a model's file, or {BUILT_IN}")
    for action in (train, classify, evaluate):
        action.add_argument("set", type=Path, help="a CSV with gesture,t,ax,ay,az, and columns such as user and repeat")
    for action in (train, evaluate):
        action.add_argument("--method", choices=METHODS, default="chains")
        action.add_argument("--snr", type=within(float, 0.01, 1e6), default=4.0, help="of the paper's noisy copies")
        action.add_argument("--noise", choices=NOISES, default=NOISES[0])
        action.add_argument("--seed", type=checked(SEED.parse), default=0)
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    classify.add_argument("--no-reject", action="store_true", help="always give the nearest gesture")
    evaluate.add_argument("--model", help=f"measure this model, or {BUILT_IN}, instead of training")
    evaluate.add_argument("--users", default="", metavar="A,B", help="only these")
    evaluate.add_argument("--draws", type=within(int, 1, 1000), default=3, help="models for each user. Default: 3")
    evaluate.add_argument("--plot", type=Path, metavar="PNG", help="the confusion matrix, and the paper's two curves")
    for action in (teach, forget):
        action.add_argument("name")
    teach.add_argument("--move", help="bind it to this move, for good")
    teach.add_argument("--timeout", type=within(float, 1, 3600), default=30.0, help="seconds. Default: 30")
    teach.add_argument("--namespace", type=checked(parse_namespace), default="/avatar")


def run(options: Namespace) -> None:
    {"train": _train, "classify": _classify, "evaluate": _evaluate, "teach": _teach, "forget": _forget}[options.action](
        options
    )


def _training(options: Namespace) -> dict[str, object]:
    return {name: getattr(options, name) for name in ("method", "snr", "noise", "seed")}


def _train(options: Namespace) -> None:
    with reserved(options.output):
        examples = read_set(options.set).examples
    if options.method != "paper":
        warn_unused(options, ["snr", "noise", "seed"], "without --method paper")
    model = train_gestures(examples, **_training(options))  # type: ignore[arg-type]
    model.save(options.output)
    print(f"{options.output}: {len(model.labels)} gestures, from {len(examples)} examples")


def _classify(options: Namespace) -> None:
    model, examples = load_gestures(options.model), read_set(options.set)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow([*map(as_text, examples.columns), "label", "confidence"])
    for key, stroke in zip(examples.keys, examples.strokes):
        seen = model.classify(stroke, reject=not options.no_reject)
        table.writerow([*map(as_text, (*key, seen.label)), f"{seen.confidence:.3f}"])


def _of_users(examples: GestureSet, names: str) -> GestureSet:
    users = examples.column("user")
    chosen = [name.strip() for name in names.split(",") if name.strip()] or users
    for name in set(chosen) - set(users):
        raise UnknownNameError("user", name, dict.fromkeys(users), where=examples.path)
    kept = np.flatnonzero(np.isin(users, chosen))
    return replace(examples, keys=[examples.keys[n] for n in kept], strokes=[examples.strokes[n] for n in kept])


def _evaluate(options: Namespace) -> None:
    check_plot(options.plot)
    if options.model:
        warn_unused(options, ["method", "snr", "noise", "seed", "draws"], "with --model, which is trained already")
    elif options.method != "paper":
        warn_unused(options, ["snr", "noise"], "without --method paper")
    with reserved(options.plot):
        _measure(options)


def _measure(options: Namespace) -> None:
    everyone, train = read_set(options.set), partial(train_gestures, **_training(options))  # type: ignore[arg-type]
    trials = Trials(_of_users(everyone, options.users), train, options.draws, options.seed)

    def show(title: str, pairs: np.ndarray) -> np.ndarray:
        if len(pairs):
            print(f"{title:48} {accuracy(pairs):5.1f} % of {len(pairs)}", flush=True)
        return pairs

    if options.model:
        model = evaluation.numbered_like(load_gestures(options.model), everyone.labels)
        measure = partial(trials.named_by, model, np.arange(len(trials.labels)))
        pairs = show(options.model, measure())
    else:
        measure = trials.same_user  # type: ignore[assignment]
        pairs = np.concatenate(
            [show("one example a gesture, same user", measure()), show("  another user", trials.other_user())]
        )
        show("  same user, in a stream with no button", trials.in_a_stream())
    for title, change in evaluation.CHANGES.items():
        show(f"  {'' if options.model else 'same user, '}{title}", measure(change))
    if not options.model and len(set(everyone.column("user"))) > 1:
        show("all examples of the other users", Trials(everyone, train).left_out(list(dict.fromkeys(trials.users))))
    if options.plot:
        from ball_view.gesture_plots import plot_evaluation

        curves = {}
        if len(measure()):
            sizes = {size: accuracy(measure(partial(evaluation.rescaled, size=size))) for size in MAGNITUDES}
            curves["magnitude"] = {options.model or options.method: sizes}
            if not options.model:
                curves["SNR of the paper's noisy copies"] = _snr_curves(trials)
        plot_evaluation(pairs, curves, options.plot)


def _snr_curves(trials: Trials) -> dict[str, dict[float, float]]:
    """On two users only, since hmmlearn trains slowly."""
    few = _of_users(trials.examples, ",".join(list(dict.fromkeys(trials.users))[:2]))

    def at(snr: float, noise: str) -> float:
        return accuracy(
            Trials(few, partial(train_gestures, method="paper", snr=snr, noise=noise), 1, trials.seed).same_user()
        )

    return {noise: {snr: at(snr, noise) for snr in SNRS} for noise in NOISES}


def _teach(options: Namespace) -> None:
    from ball_bringup.teaching import teach

    teach(check_label(options.name), options.move, namespace=options.namespace, timeout=options.timeout)


def _forget(options: Namespace) -> None:
    taught = read_taught()
    if options.name not in dict(taught):
        raise UnknownNameError("taught gesture", options.name, dict(taught) or ["(none has been taught)"])
    write_taught([example for example in taught if example[0] != options.name])
    print(f"{options.name} is forgotten, from the next launch on")
