"""A robot's motion, measured by the URDF's own kinematics and not by the solver's."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.skeleton import both


def peak_acceleration(positions, fps):
    return rot.norm(np.diff(positions, 2, axis=0)).max() * fps**2


def forearm_degrees(retargeter, take, rows):
    """Return the angles (frames, 2) between the avatar's forearms and the robot's, in the `rows` of `figures`."""
    sites = [[retargeter.body.sites[f"{side}_{part}"] for side in "lr"] for part in ("elbow", "forearm")]
    forearms = []
    for row in rows:
        poses = retargeter.urdf.link_poses(row[7:])
        elbows, middles = np.array([[(poses[s.link] @ s.transform)[:3, 3] for s in pair] for pair in sites])
        forearms.append(rot.rotate(row[3:7], middles - elbows))
    joints = take.positions()
    wanted = joints[:, both("wrist")] - joints[:, both("elbow")]
    return np.degrees(np.arccos(rot.dot(rot.unit(np.array(forearms)), rot.unit(wanted)).clip(-1, 1)))


def lowest_mesh_height(urdf, row):
    """Return the height of the lowest vertex of all a robot's meshes, in one of the `rows` of `figures`."""
    poses = urdf.link_poses(row[7:])
    up = rot.to_matrix(row[3:7])[2]
    placed = (visual.mesh().apply_transform(poses[visual.link]) for visual in urdf.visuals)
    return row[2] + min((mesh.vertices @ up).min() for mesh in placed)


def figures(retargeter, take):
    urdf, body, rows, hands, gaps = retargeter.urdf, retargeter.body, [], [], []
    retargeter.reset()
    for frame in range(len(take)):
        rows.append(np.concatenate(retargeter.follow(take[frame : frame + 1], 1 / take.fps)))
        hands.append(body.hand_errors())
        gaps.append(body.clearances()[0].min())
    rows, corners = np.array(rows), [site for name, site in body.sites.items() if "corner" in name]
    soles = []
    for row in rows:
        poses = urdf.link_poses(row[7:])
        soles.append(row[:3] + rot.rotate(row[3:7], np.array([(poses[s.link] @ s.transform)[:3, 3] for s in corners])))
    soles, slides = np.array(soles).reshape(len(rows), 2, 4, 3), []
    for sole in soles.swapaxes(0, 1):
        speed, edge = rot.norm(np.diff(sole[..., :2], axis=0)).min(axis=1) * take.fps, round(0.05 * take.fps)
        slides += [
            speed[first + edge : max(last - edge, 0)] for first, last in curves.runs(sole[..., 2].min(axis=1) < 0.01)
        ]
    speeds = np.diff(rows[:, 7:], axis=0) * take.fps
    return {
        "rows": rows,
        "base_acceleration": peak_acceleration(rows[:, :3], take.fps),
        "pelvis_acceleration": peak_acceleration(take.root, take.fps),
        "over_limit": max((urdf.limits[0] - rows[:, 7:]).max(), (rows[:, 7:] - urdf.limits[1]).max()),
        "speed_share": (abs(speeds) / [joint.speed for joint in urdf.moving]).max(),
        "acceleration_share": (
            abs(np.diff(speeds[:, body.solver.free], axis=0)) * take.fps / body.solver.acceleration
        ).max(),
        "slide_cm_s": 100 * np.concatenate(slides).mean() if slides else 0.0,
        "down_share": sum(map(len, slides)) / 2 / len(rows),
        "sink_mm": -1000 * soles[..., 2].min(),
        "hand_cm": 100 * np.median(hands),
        "overlap_cm": -100 * min(gaps),
    }
