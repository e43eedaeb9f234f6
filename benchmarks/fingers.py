"""`fingers.py [SEEDS]`: how the athlete's drawn fingers meet the ball, how fast they turn, and what they cost."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.append(str(Path(__file__).parents[1] / "test"))

import numpy as np
from floors import beside_a_frame

from ball_motion import rotations as rot
from ball_motion.hand_acting import LiveFingers, fingers_of
from ball_motion.performance import Performance
from ball_motion.reading import read_source
from finger_gaps import finger_gaps

SCENES = {
    "dribble": ["dribble", "--moves", "crossover,between_legs,behind_back"],
    "hands 3": ["hands"],
    "hands 531": ["hands", "--pattern", "531"],
    "spar": ["spar", "--moves", "left_punch,right_punch,spin_kick"],
    "walk": ["walk", "--moves", "walk,run,jump"],
}


def generated(words: list[str], seed: int) -> Performance:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "take.csv"
        command = [sys.executable, "-m", "ball_bringup", "synth", *words, "--seconds", "8", "--seed", str(seed)]
        subprocess.run([*command, "-o", path], check=True, capture_output=True)
        return read_source(path).performance


def largest_step(performance: Performance) -> float:
    fingers = fingers_of(performance)
    return float(np.degrees(rot.norm(rot.to_rotvec(rot.multiply(fingers[1:], rot.inverse(fingers[:-1]))))).max())


def live_seconds(performance: Performance) -> float:
    take = performance.take
    velocities = [np.gradient(ball.centres, axis=0) * take.fps for ball in performance.balls]
    live = LiveFingers()
    start = time.process_time()
    for frame, second in enumerate(take.times):
        balls = [(ball.centres[frame], rates[frame], ball.radius) for ball, rates in zip(performance.balls, velocities)]
        live.step(second, take[frame : frame + 1], balls)
    return (time.process_time() - start) / len(take)


def main(seeds: int) -> None:
    for name, words in SCENES.items():
        performances = [generated(words, seed) for seed in range(seeds)]
        line = f"{name}: at most {max(map(largest_step, performances)):.0f} degrees a frame"
        line += f", a live pose in {beside_a_frame(live_seconds(performances[0]))}"
        if len(gaps := 1000 * np.concatenate([finger_gaps(each) for each in performances])):
            line += f", fingers {np.median(gaps):.1f} mm from a held ball (median), and {gaps.min():.1f} mm at least"
        print(line)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
