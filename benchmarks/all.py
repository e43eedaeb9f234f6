"""Runs the benchmarks, each beside its peer or floor. One that fails is reported at the end, and the rest still run."""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).parent
INPUTS = ("data", "release", "model")
"""The options whose values a run's command may need."""


@dataclass(frozen=True)
class Run:
    """`command` is a script and its arguments, in which {scratch} or one of `INPUTS` stands for a path."""

    name: str
    command: str
    peer: str

    @property
    def needs(self) -> list[str]:
        return [option for option in INPUTS if f"{{{option}}}" in self.command]


USUAL_RUNS = (
    # The live graph. These need an idle machine.
    Run("rates", "running.py rates", "a bare Python timer"),
    Run("release", "running.py against {release}", "the same scene in another checkout"),
    Run("avatars", "running.py avatars", "the 60 Hz that are asked for"),
    Run("one_core", "running.py one_core", "the 60 Hz that are asked for"),
    Run("flood", "running.py flood", "the same scene with no pushes"),
    Run("restarts", "running.py restarts", "a bare rclpy node's start, which `scenes` prints"),
    Run("restarts_play", "running.py restarts play", "a bare rclpy node's start"),
    Run("restarts_keepup", "running.py restarts keepup robot:=panda", "a bare rclpy node's start"),
    Run("stops", "running.py stops 10", "a clean exit"),
    Run("stops_play", "running.py stops 10 play", "a clean exit"),
    Run("stops_keepup", "running.py stops 10 keepup robot:=panda", "a clean exit"),
    Run("players", "players.py 10", "a graph with one player"),
    Run("hands", "hands.py", "a bare rclpy relay"),
    Run("mirror", "mirror.py", "a bare rclpy relay"),
    Run("recording", "recording.py 20", "the count of messages sent"),
    Run("scenes", "scenes.py", "real time, and a bare rclpy node's start"),
    # Pages, in Chromium.
    Run("viewer", "viewer.py", "the same viewer with only capsules"),
    Run("framing", "framing.py", "the edges of a phone's screen"),
    Run("pad", "pad.py --strokes 2", "slow drags, which must start nothing"),
    # Offline speed.
    Run("reading", "reading.py {data}/cmu/144_05.bvh", "pybvh"),
    Run("walking", "walking.py {data}/cmu/16_* 1 {data}/paths", "real time"),
    Run("gestures", "gestures.py", "hmmlearn, and plain DTW"),
    Run("robots", "robots.py", "mink, and real time"),
    Run("keepup", "keepup.py cost football pushes --seeds 2", "real time, and the simulator's true state"),
    Run("pushes", "pushes.py {scratch}/pushes.png", "the capture-point limit, and real time"),
    Run("touch", "touch.py", "a frame at 60 Hz"),
    Run("props", "props.py", "a frame at 60 Hz, and one player"),
    Run("films", "films.py", "real time"),
    # The quality of the motion.
    Run("watch", "gestures.py shipped watch --set {data}/gestures/smartwatch20.csv.gz", "recorded strokes, plain DTW"),
    Run("kicks", "kicks.py", "the bounds of lifelike motion"),
    Run("court", "court.py", "the bounds of lifelike motion"),
    Run("catches", "hands.py catches 100", "the count of throws"),
    Run("passing", "passing.py 40", "one juggler, and real time"),
    Run("clip_cues", "clip_cues.py", "a frame at 60 Hz"),
    Run("shows", "shows.py", "a frame at 60 Hz, a loop's other steps, and real time"),
    Run("athlete", "athlete.py 1", "the capsules that the ball touches"),
    Run("characters", "characters.py", "the written mesh"),
    Run("fingers", "fingers.py 3", "the ball's surface, and a frame at 60 Hz"),
    Run("following", "following.py", "the take that is followed, and a frame at 60 Hz"),
    Run("mirror_dribble", "mirror_dribble.py {data}", "the pushes in captured takes"),
    Run("mirror_keepups", "mirror_keepups.py 10 400", "the bounds of a sound ball"),
    Run("webcam", "webcam.py {model} {data}", "the captured takes that are filmed, and real time"),
    Run("long_runs", "long_runs.py", "the tests' own bounds"),
)
LONG_RUNS = (
    Run("soak", "running.py soak 1800", "its own memory in the first minutes"),
    Run("soak_play", "running.py soak 1800 play", "its own memory in the first minutes"),
    Run("soak_keepup", "running.py soak 1800 keepup robot:=panda", "its own memory in the first minutes"),
    Run("keepup_full", "keepup.py", "real time, and the simulator's true state"),
    Run("long_takes", "long_takes.py {data}/cmu/144_05.bvh", "real time"),
)
"""Each takes up to half an hour, so it runs only when it is named."""
RUNS = {run.name: run for run in (*USUAL_RUNS, *LONG_RUNS)}


def existing_path(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the runs to make. Default: all but the longest")
    parser.add_argument("--list", action="store_true", help="print each run's name, command and peer, and run none")
    parser.add_argument("--data", type=existing_path, help="a folder with cmu/, skillmimic/, gestures/ and paths/")
    parser.add_argument("--release", type=existing_path, help="another checkout of this project, to compare with")
    parser.add_argument("--model", type=existing_path, help="MediaPipe's pose_landmarker_full.task")
    options = parser.parse_intermixed_args()

    for word in [word for word in options.names if word not in RUNS]:
        if options.data or not Path(word).is_dir():
            parser.error(f"no run is named {word}. The names are {', '.join(RUNS)}")
        options.data = existing_path(word)  # `all.py DATA` means `all.py --data DATA`.
        options.names.remove(word)
    for name in options.names:
        if not options.list and (missing := missing_options(RUNS[name], options)):
            parser.error(f"{name} needs {missing}")
    return options


def missing_options(run: Run, options: argparse.Namespace) -> str:
    return " and ".join(f"--{option}" for option in run.needs if not getattr(options, option))


def described(run: Run) -> str:
    command = run.command.format(**{option: option.upper() for option in (*INPUTS, "scratch")})
    remark = " (only when named)" if run in LONG_RUNS else ""
    return f"{run.name:16} {command}{remark}\n{'':16}   beside {run.peer}"


def succeeds(run: Run, options: argparse.Namespace) -> bool:
    print(f"\n== {run.name}, beside {run.peer}", flush=True)
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        script, *arguments = (word.format(scratch=scratch, **vars(options)) for word in run.command.split())
        status = subprocess.call([sys.executable, SCRIPTS / script, *arguments])
    print(f"-- {run.name} {'failed after' if status else 'took'} {time.monotonic() - began:.0f} s", flush=True)
    return status == 0


def main() -> None:
    options = parse_options()
    named = [RUNS[name] for name in options.names]
    if options.list:
        print("\n".join(map(described, named or RUNS.values())))
        return

    wanted = named or USUAL_RUNS
    possible = [run for run in wanted if not missing_options(run, options)]
    failed = [run.name for run in possible if not succeeds(run, options)]

    print(f"\n{len(possible) - len(failed)} of {len(possible)} runs finished.", flush=True)
    for run in wanted:
        if run not in possible:
            print(f"{run.name} was left out: it needs {missing_options(run, options)}.", flush=True)
    if failed:
        sys.exit(f"These failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
