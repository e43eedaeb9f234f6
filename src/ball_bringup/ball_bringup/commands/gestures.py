"""`ball gestures`: train, try and teach the gesture recogniser."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ball_analysis.gestures import evaluation
from ball_analysis.gestures.evaluation import Trials, accuracy
from ball_analysis.gestures.mixtures import NOISES
from ball_analysis.gestures.model import BUILT_IN, METHODS, GestureModel, load_gestures, train_gestures
from ball_analysis.gestures.sets import GestureSet, read_set
from ball_analysis.gestures.shapes import SHAPES
from ball_analysis.gestures.taught import check_label, forget_taught, read_taught
from ball_bringup.arguments import parse_namespace
from ball_bringup.commands.options import check_plot, checked, warn_unused, within
from ball_bringup.outputs import reserved
from ball_character.scene import SEED
from ball_motion.errors import UnknownNameError
from ball_motion.formats.spreadsheet import as_text
from ball_motion.rotations import Array
from ball_synthesis.bindings import GESTURE_KINDS, own_file, read_own, unbind

SNRS = (0.5, 1, 2, 4, 8, 16)
MAGNITUDES = (0.25, 0.5, 1, 2, 4)
"""The points of the paper's two curves: signal-to-noise ratios, and sizes as multiples of the recorded one."""
SNR_CURVE_USERS = 2
"""The first curve is measured on only so many users, since hmmlearn trains slowly."""


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    train = actions.add_parser("train", help="make a model from a set of examples")
    classify = actions.add_parser("classify", help="name each example of a set, as CSV")
    evaluate = actions.add_parser("evaluate", help="measure accuracy on a set")
    teach = actions.add_parser("teach", help="add a gesture from one performance, while a scene runs")
    forget = actions.add_parser("forget", help="drop what was taught under a name, and its binding")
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
    actions = {"train": _train, "classify": _classify, "evaluate": _evaluate, "teach": _teach, "forget": _forget}
    actions[options.action](options)


def _trainer(options: Namespace) -> Callable[..., GestureModel]:
    return partial(train_gestures, method=options.method, snr=options.snr, noise=options.noise, seed=options.seed)


def _train(options: Namespace) -> None:
    with reserved(options.output):
        examples = read_set(options.set).examples
    if options.method != "paper":
        warn_unused(options, ["snr", "noise", "seed"], "without --method paper")
    train = _trainer(options)
    model = train(examples)
    model.save(options.output)
    print(f"{options.output}: {len(model.labels)} gestures, from {len(examples)} examples")


def _classify(options: Namespace) -> None:
    model = load_gestures(options.model)
    examples = read_set(options.set)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow([*map(as_text, examples.columns), "label", "confidence"])
    for key, stroke in zip(examples.keys, examples.strokes):
        seen = model.classify(stroke, reject=not options.no_reject)
        table.writerow([*map(as_text, (*key, seen.label)), f"{seen.confidence:.3f}"])


def _of_users(examples: GestureSet, chosen: list[str]) -> GestureSet:
    """The examples of the chosen users, or of all if none is chosen."""
    users = examples.column("user")
    for name in chosen:
        if name not in users:
            raise UnknownNameError("user", name, dict.fromkeys(users), where=examples.path)
    kept = np.flatnonzero(np.isin(users, chosen or users))
    keys = [examples.keys[index] for index in kept]
    strokes = [examples.strokes[index] for index in kept]
    return replace(examples, keys=keys, strokes=strokes)


def _evaluate(options: Namespace) -> None:
    check_plot(options.plot)
    if options.model:
        warn_unused(options, ["method", "snr", "noise", "seed", "draws"], "with --model, which is trained already")
    elif options.method != "paper":
        warn_unused(options, ["snr", "noise"], "without --method paper")
    with reserved(options.plot):
        everyone = read_set(options.set)
        chosen = [name.strip() for name in options.users.split(",") if name.strip()]
        trials = Trials(_of_users(everyone, chosen), _trainer(options), options.draws, options.seed)
        if options.model:
            _measure_model(options, trials, everyone)
        else:
            _measure_method(options, trials, everyone)


def _show(title: str, pairs: Array) -> None:
    """Print the accuracy of pairs (n, 2) of a true and a given label, if there are any."""
    if len(pairs):
        print(f"{title:48} {accuracy(pairs):5.1f} % of {len(pairs)}", flush=True)


def _measure_model(options: Namespace, trials: Trials, everyone: GestureSet) -> None:
    """Try a trained model on every chosen example."""
    model = evaluation.numbered_like(load_gestures(options.model), everyone.labels)
    measure = partial(trials.named_by, model, np.arange(len(trials.labels)))
    pairs = measure()
    _show(options.model, pairs)
    for title, change in evaluation.CHANGES.items():
        _show(f"  {title}", measure(change))
    if options.plot:
        from ball_view.gesture_plots import plot_evaluation

        plot_evaluation(pairs, {"magnitude": {options.model: _magnitude_curve(measure)}}, options.plot)


def _measure_method(options: Namespace, trials: Trials, everyone: GestureSet) -> None:
    """Train on some of the examples, and try the rest."""
    same_user = trials.same_user()
    _show("one example a gesture, same user", same_user)
    other_user = trials.other_user()
    _show("  another user", other_user)
    _show("  same user, in a stream with no button", trials.in_a_stream())
    for title, change in evaluation.CHANGES.items():
        _show(f"  same user, {title}", trials.same_user(change))
    if len(set(everyone.column("user"))) > 1:
        _show("all examples of the other users", Trials(everyone, trials.train).left_out(_users_of(trials)))
    if options.plot:
        from ball_view.gesture_plots import plot_evaluation

        curves = {}
        if len(same_user):
            curves["magnitude"] = {options.method: _magnitude_curve(trials.same_user)}
            curves["SNR of the paper's noisy copies"] = _snr_curves(trials)
        plot_evaluation(np.concatenate([same_user, other_user]), curves, options.plot)


def _users_of(trials: Trials) -> list[str]:
    return list(dict.fromkeys(trials.users))


def _magnitude_curve(measure: Callable[[evaluation.Change], Array]) -> dict[float, float]:
    """The accuracy with the examples made each of MAGNITUDES times as large."""
    return {size: accuracy(measure(partial(evaluation.rescaled, size=size))) for size in MAGNITUDES}


def _snr_curves(trials: Trials) -> dict[str, dict[float, float]]:
    """The accuracy of the paper's method, for each kind of noise at each of SNRS."""
    examples = _of_users(trials.examples, _users_of(trials)[:SNR_CURVE_USERS])

    def accuracy_at(snr: float, noise: str) -> float:
        train = partial(train_gestures, method="paper", snr=snr, noise=noise)
        return accuracy(Trials(examples, train, draws=1, seed=trials.seed).same_user())

    return {noise: {snr: accuracy_at(snr, noise) for snr in SNRS} for noise in NOISES}


def _teach(options: Namespace) -> None:
    from ball_bringup.teaching import teach

    teach(check_label(options.name), options.move, namespace=options.namespace, timeout=options.timeout)


def _forget(options: Namespace) -> None:
    own = read_own()
    is_bound = any(options.name in own[kind] for kind in GESTURE_KINDS)
    is_only_bound = is_bound and options.name not in [*dict(read_taught()), *SHAPES]
    if not is_only_bound:
        forget_taught(options.name)
    unbind(options.name)
    print(f"{options.name} is forgotten" + (f", and so is its binding in {own_file()}" if is_bound else ""))
