"""Our IK beside mink's, on the G1, with the same targets and the same limits. Times are CPU time."""

import os
import re
import time
from collections.abc import Callable
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import mink
import mujoco
import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_robots import collisions
from ball_robots.humanoid import Humanoid
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from ball_robots.whole_body import Targets
from ball_synthesis import load_library, perform

SECONDS = 1 / 60
ENDS = ("l_hand", "r_hand", "l_toe", "r_toe")
"""The sites whose errors are measured."""
TURN = 10
"""Frames that each solver takes in turn, so that all meet the same load on the machine."""
POINT_RADIUS = 0.001
"""Metres. MuJoCo has no points, so a guarded site is a sphere this small."""
WXYZ = [3, 0, 1, 2]


class Frame(NamedTuple):
    """A pose of the robot: its base (7,), its angles, its sites' transforms (sites, 4, 4), and our targets for it."""

    base: Array
    angles: Array
    transforms: Array
    targets: Targets


Step = Callable[[Frame], Array]
"""Takes one step toward a frame, and returns the positions of `ENDS`."""


def record(body: Humanoid) -> Frame:
    solver = body.solver
    transforms = np.tile(np.eye(4), (len(body.sites), 1, 1))
    transforms[:, :3, :3] = solver.rotations
    transforms[:, :3, 3] = solver.positions
    return Frame(solver.base.copy(), solver.angles, transforms, body.ik.reached(solver))


def retargeted(retargeter: Retargeter, body: Humanoid, take: Take) -> list[Frame]:
    """Return the robot's own poses as it follows a take. They can all be reached, with feet on the floor."""
    retargeter.reset()
    frames = []
    for index in range(len(take)):
        retargeter.follow(take[index : index + 1], SECONDS)
        frames.append(record(body))
    return frames


def swaying(body: Humanoid, start: Frame, count: int) -> list[Frame]:
    """Return poses in the air, in which each joint swings at its own rate, up to 0.3 rad toward its middle."""
    solver = body.solver
    swings = (solver.limits.mean(axis=0) - start.angles).clip(-0.3, 0.3)
    rates = np.random.default_rng(0).uniform(2, 8, len(swings))
    frames = []
    for moment in np.arange(count) * SECONDS:
        solver.base = start.base.copy()
        solver.base[:3] += 0.5 * rot.UP + 0.1 * (1 - np.cos(moment * np.array([1, 2, 3])))
        solver.place(start.angles + swings * (1 - np.cos(rates * moment)) / 2)
        frames.append(record(body))
    return frames


def ours(body: Humanoid, start: Frame) -> Step:
    ends = np.array([body.index[name] for name in ENDS])
    body.solver.base = start.base.copy()
    body.solver.place(start.angles)
    body.ik.targets = start.targets
    body.ik.reset()

    def step(frame: Frame) -> Array:
        body.ik.targets = frame.targets
        body.ik.follow(SECONDS)
        return body.solver.positions[ends]

    return step


def mujoco_model(retargeter: Retargeter, body: Humanoid) -> tuple[mujoco.MjModel, list[tuple[list[str], list[str]]]]:
    """Return the robot with our sites, capsules and floor, and the pairs of them that we guard."""
    urdf = retargeter.urdf
    spec = mujoco.MjSpec.from_string(re.sub(r"<(visual|collision|mujoco)>.*?</\1>", "", urdf.text, flags=re.S))
    spec.body(urdf.root).add_freejoint()
    spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    for name, site in body.sites.items():
        link = spec.body(site.link)
        position = site.transform[:3, 3]
        link.add_site(name=name, pos=position, quat=rot.from_matrix(site.transform[:3, :3])[WXYZ])
        link.add_geom(name=name, pos=position, size=[POINT_RADIUS, 0, 0])
        if name in body.floor.outlines:
            points = body.floor.outlines[name] @ site.transform[:3, :3].T + position
            spec.add_mesh(name=name, uservert=points.ravel())
            link.add_geom(name=f"{name} outline", type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name)
    pairs = [([*body.floor.corners, *(f"{name} outline" for name in body.floor.outlines)], ["floor"])]

    link_to_root = urdf.link_poses(np.zeros(len(urdf.names)))
    capsules = set()
    for guard in body.collisions.guards:
        name = f"{guard.start} {guard.end} {guard.distance}"
        if name not in capsules:
            capsules.add(name)
            start, end = body.sites[guard.start], body.sites[guard.end]
            end_to_start = np.linalg.inv(link_to_root[start.link]) @ link_to_root[end.link]
            line = [*start.transform[:3, 3], *(end_to_start @ end.transform)[:3, 3]]
            size = [guard.distance - POINT_RADIUS, 0, 0]
            spec.body(start.link).add_geom(name=name, type=mujoco.mjtGeom.mjGEOM_CAPSULE, fromto=line, size=size)
        pairs.append(([guard.point], [name]))
    return spec.compile(), pairs


def minks(retargeter: Retargeter, body: Humanoid, start: Frame, sites: list[str], *, all_limits: bool) -> Step:
    model, pairs = mujoco_model(retargeter, body)
    state = mink.Configuration(model, np.concatenate([start.base[:3], start.base[3:][WXYZ], start.angles]))
    tasks = [mink.FrameTask(name, "site", position_cost=10.0, orientation_cost=1.0) for name in sites]
    posture = mink.PostureTask(model, 0.05)
    posture.set_target_from_configuration(state)
    limits: list[mink.Limit] = [mink.ConfigurationLimit(model)]
    if all_limits:
        limits.append(mink.VelocityLimit(model, {joint.name: joint.speed for joint in retargeter.urdf.moving}))
        limits.append(
            mink.CollisionAvoidanceLimit(
                model,
                pairs,
                minimum_distance_from_collisions=-POINT_RADIUS,
                collision_detection_distance=collisions.NEAR,
            )
        )
    rows = [body.index[name] for name in sites]
    ends = np.array([model.site(name).id for name in ENDS])

    def step(frame: Frame) -> Array:
        for task, row in zip(tasks, rows):
            task.set_target(mink.SE3.from_matrix(frame.transforms[row]))
        velocity = mink.solve_ik(state, [*tasks, posture], SECONDS, "daqp", damping=1e-3, limits=limits)
        state.integrate_inplace(velocity, SECONDS)
        return state.data.site_xpos[ends]

    return step


def compare(retargeter: Retargeter, body: Humanoid, frames: list[Frame]) -> None:
    our_sites = list(dict.fromkeys(body.ik.positioned + body.ik.rotated))
    five_sites = ["pelvis", *ENDS]
    solvers = {
        f"ours, {len(our_sites)} sites": ours(body, frames[0]),
        "mink, same limits, same sites": minks(retargeter, body, frames[0], our_sites, all_limits=True),
        "mink, same limits, 5 sites": minks(retargeter, body, frames[0], five_sites, all_limits=True),
        "mink, position limits, 5 sites": minks(retargeter, body, frames[0], five_sites, all_limits=False),
    }
    spent = dict.fromkeys(solvers, 0.0)
    reached: dict[str, list[Array]] = {name: [] for name in solvers}
    for first in range(0, len(frames), TURN):
        for name, step in solvers.items():
            began = time.process_time()
            reached[name] += [step(frame) for frame in frames[first : first + TURN]]
            spent[name] += time.process_time() - began

    wanted = np.array([frame.transforms[[body.index[name] for name in ENDS], :3, 3] for frame in frames])
    for name in solvers:
        errors = 1e3 * rot.norm(np.array(reached[name]) - wanted)
        milliseconds = 1e3 * spent[name] / len(frames)
        print(f"  {name}: {milliseconds:.2f} ms a frame; off by {errors.mean():.2f} mm, at worst {errors.max():.2f}")


def main() -> None:
    retargeter = Retargeter(*load_robot("g1"))
    body = retargeter.body
    assert isinstance(body, Humanoid)
    take = perform(load_library("dribble"), 15).take
    began = time.process_time()
    retargeter.whole(take)
    rate = len(take) / (time.process_time() - began)
    print(f"retargeting a dribble: {rate:.0f} frames/s ({rate / take.fps:.0f} x real time)")

    dribble = retargeted(retargeter, body, take)
    print("the IK alone, on the robot's own dribble:")
    compare(retargeter, body, dribble)
    print("the IK alone, with every joint swinging:")
    compare(retargeter, body, swaying(body, dribble[0], len(dribble)))


if __name__ == "__main__":
    main()
