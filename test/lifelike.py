"""What an animator sees first, as figures: joints in range, no freeze, and nothing inside the ball or the floor."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.skeleton import INDEX, SIDES

STILL_SPEED = 0.002
# Each is a line between two joints. A mass is its share of the body's, at a share of the way along the line.
MASSES = [("pelvis", "neck", 0.43, 0.5), ("head", "head", 0.07, 0)] + [
    (f"{side}_{near}", f"{side}_{far}", share, 0.43)
    for side in SIDES
    for near, far, share in [
        ("hip", "knee", 0.14),
        ("knee", "ankle", 0.06),
        ("shoulder", "elbow", 0.028),
        ("elbow", "wrist", 0.022),
    ]
]
# These radii are less than the drawn body's, so a fair touch counts for nothing.
CORES = [("pelvis", "chest", 0.08), ("chest", "neck", 0.05), ("head", "head", 0.06)] + [
    (f"{side}_{near}", f"{side}_{far}", radius)
    for side in SIDES
    for near, far, radius in [("hip", "knee", 0.05), ("knee", "ankle", 0.035)]
]


def rotation_of(take, joint):
    return take.rotations[:, INDEX[joint]]


def derivative(take, values, order, blur_seconds):
    """The ends, which the blur spoils, are left out."""
    sigma = blur_seconds * take.fps
    spoilt = max(1, min(round(3 * sigma), len(take) // 3))
    blurred = gaussian_filter1d(values, sigma, axis=0, mode="nearest")
    return np.diff(blurred, order, axis=0)[spoilt:-spoilt] * take.fps**order


def knee_backwards(take, side):
    shin = rot.unrotate(
        rotation_of(take, f"{side}_hip"), take.position(f"{side}_ankle") - take.position(f"{side}_knee")
    )
    degrees = np.degrees(np.arctan2(shin[:, 0], -shin[:, 2]))
    return degrees[degrees < 90].max(initial=0)


def wrist_bend(take, side):
    forearm = rot.rotate(rotation_of(take, f"{side}_elbow"), rot.UP)
    hand = rot.rotate(rotation_of(take, f"{side}_wrist"), rot.UP)
    return np.degrees(np.arccos(rot.dot(forearm, hand).clip(-1, 1))).max()


def ground_acceleration(take):
    centre = sum(
        share * (take.position(near) * (1 - along) + take.position(far) * along) for near, far, share, along in MASSES
    )
    return rot.norm(derivative(take, centre[:, :2], 2, blur_seconds=0.1)).max()


def pelvis_bob(take):
    """The largest change of height within any second."""
    second = round(take.fps)
    return (maximum_filter1d(take.root[:, 2], second) - minimum_filter1d(take.root[:, 2], second)).max()


def longest_freeze(take):
    fastest = rot.norm(np.diff(take.positions(), axis=0)).max(axis=1) * take.fps
    return max((last - first + 1 for first, last in curves.runs(fastest <= STILL_SPEED)), default=0) / take.fps


def depth_in_body(take, ball):
    deepest = 0
    for near, far, radius in CORES:
        line = take.position(far) - take.position(near)
        offset = ball.centres - take.position(near)
        along = (rot.dot(offset, line) / (rot.dot(line, line) + 1e-12)).clip(0, 1)
        deepest = max(deepest, ball.radius + radius - rot.norm(offset - along[:, None] * line).min())
    return deepest


def depth_in_floor(take):
    body = body_of(take.skeleton)
    return max(0, (body.radii[:, None] - body.axes(take)[..., 2]).max())


def figures(performance):
    take = performance.take
    chest = rotation_of(take, "chest")
    chest_turns = rot.norm(rot.to_rotvec(rot.multiply(chest[1:], rot.inverse(chest[:-1]))))
    gaze_pitch = np.arcsin(rot.rotate(rotation_of(take, "head"), rot.FORWARD)[:, 2].clip(-1, 1))
    ankle_velocities = [derivative(take, take.position(f"{side}_ankle"), 1, blur_seconds=0.03) for side in SIDES]
    measured = {
        "knee_backwards_deg": max(knee_backwards(take, side) for side in SIDES),
        "wrist_bend_deg": max(wrist_bend(take, side) for side in SIDES),
        "ground_acceleration_m_s2": ground_acceleration(take),
        "pelvis_bob_cm": 100 * pelvis_bob(take),
        "longest_freeze_s": longest_freeze(take),
        "chest_turning_deg_s": np.degrees(chest_turns.mean()) * take.fps,
        "gaze_spread_deg": np.degrees(gaze_pitch.std()),
        "ankle_speed_m_s": rot.norm(np.array(ankle_velocities)).mean(),
        "ball_in_body_cm": 100 * max((depth_in_body(take, ball) for ball in performance.balls), default=0),
        "floor_cm": 100 * depth_in_floor(take),
    }
    return {name: round(float(value), 3) for name, value in measured.items()}


def assert_lifelike(performance, *, pushed=False):
    """Soundness is checked apart. Gives the figures, for a test that asks more of them."""
    found = figures(performance)
    assert found["knee_backwards_deg"] <= 5, found
    assert found["wrist_bend_deg"] <= 85, found
    assert found["longest_freeze_s"] <= 0.5, found
    assert found["ball_in_body_cm"] <= 1, found
    assert found["floor_cm"] < 1, found
    assert pushed or found["ground_acceleration_m_s2"] < 7, found
    return found
