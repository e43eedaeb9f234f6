"""Training and classifying twenty gestures, beside hmmlearn's own scoring in the same run."""

import time
import timeit

from ball_analysis import load_gestures, train_gestures
from ball_analysis.gestures.mixtures import in_hmmlearn
from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import levelled


def milliseconds(work, runs: int = 20) -> float:
    return 1e3 * min(timeit.repeat(work, number=runs, repeat=7)) / runs


def main() -> None:
    examples, stroke = (
        [(name, drawn(name, Style(), rate=100)) for name in SHAPES],
        drawn("s_up", Style(0.4, 0.5), rate=100),
    )
    models = {"builtin": load_gestures()}
    for method in ("chains", "paper"):
        began = time.perf_counter()
        models[method] = train_gestures(examples, method=method)
        print(f"training by {method}, imports included: {time.perf_counter() - began:.2f} s")
    paper = models["paper"].scorer
    theirs = [in_hmmlearn(*own) for own in zip(paper.stays, paper.weights, paper.means, paper.variances)]
    frames = paper.observations(levelled(stroke))
    peer = milliseconds(lambda: [model.score(frames) for model in theirs], 2)
    print(f"hmmlearn scores the paper's models in {peer:.1f} ms")
    for name, model in models.items():
        ours = milliseconds(lambda model=model: model.classify(stroke))
        print(f"{name}: from samples to a label in {ours:.2f} ms ({peer / ours:.0f} x as fast)")


if __name__ == "__main__":
    main()
