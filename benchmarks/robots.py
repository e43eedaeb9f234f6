"""Retargeting onto the G1, beside plain mink on the same targets for the pelvis, hands and feet."""

import os
import re
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import mink
import mujoco
import numpy as np

from ball_motion import rotations as rot
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from ball_synthesis import load_library, perform

ENDS = ("pelvis", "l_hand", "r_hand", "l_toe", "r_toe")


def by_mink(retargeter: Retargeter, start: np.ndarray, targets: list[np.ndarray], steps: int) -> tuple[float, float]:
    """Milliseconds a frame, and the mean error in millimetres."""
    spec = mujoco.MjSpec.from_string(
        re.sub(r"<(visual|collision|mujoco)>.*?</\1>", "", retargeter.urdf.text, flags=re.S)
    )
    spec.body(retargeter.urdf.root).add_freejoint()
    for name in ENDS:
        site = retargeter.body.sites[name]
        turn = rot.from_matrix(site.transform[:3, :3])[[3, 0, 1, 2]]
        spec.body(site.link).add_site(name=name, pos=site.transform[:3, 3], quat=turn)
    model = spec.compile()
    state = mink.Configuration(model, start[[0, 1, 2, 6, 3, 4, 5, *range(7, len(start))]])
    tasks, posture = [mink.FrameTask(name, "site", 10.0, 1.0) for name in ENDS], mink.PostureTask(model, 0.05)
    posture.set_target_from_configuration(state)
    limits, errors, began = [mink.ConfigurationLimit(model)], [], time.process_time()
    for frame in targets:
        for task, pose in zip(tasks, frame):
            task.set_target(mink.SE3.from_matrix(pose))
        for _ in range(steps):
            state.integrate_inplace(
                mink.solve_ik(state, [*tasks, posture], 1 / 60, "daqp", damping=1e-3, limits=limits), 1 / 60
            )
        errors.append(state.data.site_xpos - [frame[ENDS.index(model.site(n).name), :3, 3] for n in range(model.nsite)])
    return 1e3 * (time.process_time() - began) / len(targets), 1e3 * rot.norm(np.array(errors)).mean()


def main() -> None:
    retargeter, take = Retargeter(*load_robot("g1")), perform(load_library("dribble"), 15).take
    body, targets, errors, solving, aiming = retargeter.body, [], [], 0.0, 0.0
    start, sites = np.concatenate(retargeter.follow(take[:1], 1 / 60)), [body.index[name] for name in ENDS]
    for frame in range(1, len(take)):
        began = time.process_time()
        body.aim(take[frame : frame + 1], 1 / 60)
        aimed = time.process_time()
        body.follow(1 / 60)
        aiming, solving = aiming + aimed - began, solving + time.process_time() - aimed
        poses = np.tile(np.eye(4), (len(ENDS), 1, 1))
        poses[:, :3, :3], poses[:, :3, 3] = body.solver.rotations[sites], body.solver.positions[sites]
        targets.append(poses)
        errors.append(body.hand_errors())
    count = len(targets)
    print(
        f"ours: {count / (aiming + solving):.0f} frames/s; IK alone "
        f"{1e3 * solving / count:.2f} ms, hands {1e3 * np.mean(errors):.1f} mm off"
    )
    for steps in (1, 2):
        print("mink, {} steps: {:.2f} ms, {:.1f} mm off".format(steps, *by_mink(retargeter, start, targets, steps)))


if __name__ == "__main__":
    main()
