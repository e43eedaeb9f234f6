"""Generated reactions to a push, from the body as it is: steps that catch it, and steps that fail to.

Places are x + iy in the world, in metres. Lengths are for the standard avatar, and angles are in degrees.
"""

from cmath import exp, phase
from dataclasses import replace

import numpy as np

from ball_character.state import TICK
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, TOE_HEIGHT, below, both
from ball_motion.take import Take, from_floor, on_floor
from ball_motion.transition import inertialized
from ball_synthesis.mime import figure
from ball_synthesis.skills.recovery.catch_steps import Course, Step, Tracks, catching_steps, first_foot, foot_tracks

BRAKING_SECONDS = 0.72
BRAKING_SECONDS_A_SPEED = 0.24
"""More for each m/s. At 1 m/s the body stops in half a metre, as people do."""
SETTLING_SECONDS = 0.45
TURNING_SECONDS = 0.5
MOST_TURN_SHARE = 0.6
FULL_TURN_SPEED = 1.5
"""A body that goes sideways at this many m/s turns by that share of the angle to its way, so that its legs can pass."""
BACKWARD = -0.3
"""The cosine between heading and travel under which a body goes on backwards, and does not turn to face its way."""

STANDING_LEG = 0.982
"""The share of its length that a leg spans in a stand."""
CROUCH = 0.045
RISING_SPEED = 0.075
LONGEST_RISING = 2.2
"""A body that was crouched straightens at this many m/s, in at most this many seconds."""
DEEPEST_SINK = 0.12
"""Metres by which the pelvis may come down further, for the legs to reach the floor."""
SWAY = 0.025
"""Metres toward the standing foot."""
HEEL_OFF_FROM = 0.02
HEEL_OFF_A_METRE = 125
MOST_HEEL_OFF = 50
"""A heel rises once the pelvis has passed the ball of its foot by that many metres."""
FLAT_FOOTED_CROUCH = 0.12
"""Metres. Any further crouch lifts the heels as well, since an ankle bends only so far."""

FULL_ALARM_SPEED = 2.0
"""m/s at which the trunk and the arms do all that follows. They do their share of it at less."""
FORWARD_LEAN = 17
BACKWARD_FOLD = 8
"""A body that goes backwards folds at the hips, which keeps its head over its feet."""
SIDEWAYS_LEAN = 7
STOOP_A_METRE = 130
"""Of crouch, since a body that bends its knees leans over them."""
LEAN_SHARES = (0.6, 1.0, 0.3)
"""Of the hips, the chest and the head."""
HIP_SWING_A_METRE = 14
ARM_SWING_A_METRE = 42
"""For each metre that one foot is ahead of the other."""
ARM_BLUR_FRAMES = 6
ARM_JOINING_SECONDS = 0.36
"""The arms swing more slowly than the feet, and take this many seconds to join in."""
# Arms are as `figure.swing_arm` takes them: forward, outward, inward twist, and the elbow's bend.
HANGING_ARM = np.array([-2.0, 8, 10, 18])
ALARMED_ARM = np.array([-4.0, 26, 5, 48])
"""What alarm adds to that."""
FAR_ARM_LIFT = 18
"""Further outward, for the arm that a sideways push leaves behind."""

STUMBLE_LANDINGS = (0.2, 0.4)
STUMBLE_SECONDS = 0.54
STUMBLE_LEADS = (0.15, -0.05)
"""Metres ahead of the pelvis at which each foot lands, which is too little to stop it."""
TOPPLING_SHARE = 0.45
"""Of its speed, which is left when the legs give way."""
BUCKLE = 0.24
"""Metres by which the pelvis has sunk by then."""
# The pitch of the hips, the chest and the head by then, and the arms, falling forwards and backwards.
TOPPLED_PITCHES = np.array([[30.0, 48, 20], [-14, 12, 20]])
REACHING_ARMS = np.array([[75.0, 18, 10, 35], [-25, 32, 0, 30]])

UNTWISTING_SECONDS = 0.3
TRUNK_HALF_LIFE = 0.11
ARM_HALF_LIFE = 0.18
LEG_HALF_LIFE = 0.04
LEG_HALF_LIFE_A_SPEED = 0.01
"""Seconds, and more for each m/s. The legs start from where the feet are, so a slow body has little to mend."""
_ARMS = [*below("l_clavicle"), *below("r_clavicle")]


def stagger(recent: Take, velocity: complex) -> Take:
    """What follows two poses whose centre of mass has a velocity: quick steps, until the body stands again."""
    speed = abs(velocity)
    scale = recent.skeleton.scale
    braking_seconds = BRAKING_SECONDS + BRAKING_SECONDS_A_SPEED * speed
    standing = STANDING_LEG * recent.skeleton.leg_length + recent.skeleton.ankle_height
    start = min(recent.root[1, 2], standing)
    rising_seconds = min((standing - start) / RISING_SPEED, LONGEST_RISING)
    course = _course(recent, velocity, braking_seconds, max(braking_seconds + SETTLING_SECONDS, rising_seconds))
    tracks = foot_tracks(recent, course, catching_steps(recent[1:], course))

    times = course.times
    effort = curves.bump(times, -0.15, 0.3, times[-1])
    alarm = effort * min(speed / FULL_ALARM_SPEED, 1)
    travel = np.exp(1j * (phase(velocity) - course.headings))  # In the body's frame.
    pitch = alarm * np.where(travel.real > 0, FORWARD_LEAN, -BACKWARD_FOLD) * travel.real
    roll = -alarm * SIDEWAYS_LEAN * travel.imag
    heights = np.minimum(np.linspace(start, standing, len(times)), standing - CROUCH * scale * effort)
    pitch += STOOP_A_METRE * (standing - heights)
    take = _trunk(recent, course, tracks, curves.smooth(heights, 4), np.outer(pitch, LEAN_SHARES), roll)

    left_ahead = curves.smooth(_left_ahead(course, tracks), ARM_BLUR_FRAMES) * curves.ease(times / ARM_JOINING_SECONDS)
    for side in SIDES:
        sign = SIDE_SIGN[side]
        arm = HANGING_ARM + np.outer(alarm, ALARMED_ARM)
        arm += np.outer(-sign * ARM_SWING_A_METRE * left_ahead, [1, 0, 0, 0.3])
        arm[:, 1] -= sign * FAR_ARM_LIFT * alarm * travel.imag
        figure.swing_arm(take, side, arm)
    return _on_its_feet(take, recent, course, tracks)


def stumble(recent: Take, velocity: complex) -> Take:
    """The same for a push that is too hard: two steps fall short, the knees give way, and the hands go out."""
    scale = recent.skeleton.scale
    direction = exp(1j * phase(velocity))
    course = _course(recent, velocity, STUMBLE_SECONDS, STUMBLE_SECONDS, TOPPLING_SHARE * velocity)
    foot = first_foot(recent[1:], velocity)
    steps = [
        Step((foot + number) % 2, time, course.place_at(time) + lead * scale * direction)
        for number, (time, lead) in enumerate(zip(STUMBLE_LANDINGS, STUMBLE_LEADS))
    ]
    tracks = foot_tracks(recent, course, steps)

    share = course.times / STUMBLE_SECONDS
    travel = direction * np.exp(-1j * course.headings)
    way = 0 if travel[-1].real > 0 else 1
    heights = min(recent.root[1, 2], recent.skeleton.rest_positions[0, 2]) - BUCKLE * scale * share**2
    roll = -2 * SIDEWAYS_LEAN * travel.imag * share
    take = _trunk(recent, course, tracks, heights, np.outer(share, TOPPLED_PITCHES[way]), roll)

    left_ahead = curves.smooth(_left_ahead(course, tracks), 3)
    reaching = curves.ease(share)[:, None]
    for side in SIDES:
        arm = (HANGING_ARM + ALARMED_ARM) * (1 - reaching) + REACHING_ARMS[way] * reaching
        arm[:, 0] -= SIDE_SIGN[side] * ARM_SWING_A_METRE * left_ahead
        figure.swing_arm(take, side, arm)
    return _on_its_feet(take, recent, course, tracks)


def _course(recent: Take, velocity: complex, braking_seconds: float, seconds: float, left: complex = 0j) -> Course:
    """From the later pose, slowing smoothly to the velocity that is `left`, and turning toward its way."""
    times = np.arange(0, seconds, TICK)
    velocities = velocity + (left - velocity) * curves.ease(times / braking_seconds)
    start = on_floor(recent.root[1] + centre_of_mass(recent.positions()[1])) / 2
    places = start + (np.cumsum(velocities) - velocity) * TICK

    heading = float(rot.heading(recent.rotations[1, 0]))
    travel = velocity * exp(-1j * heading)
    aside = phase(-travel if travel.real < BACKWARD * abs(travel) else travel)
    turn = aside * MOST_TURN_SHARE * curves.ease(abs(travel.imag) / FULL_TURN_SPEED)
    return Course(times, places, heading + turn * curves.ease(times / TURNING_SECONDS))


def _left_ahead(course: Course, tracks: Tracks) -> Array:
    """Metres by which the left foot is ahead of the right."""
    return ((tracks.toes[:, 0] - tracks.toes[:, 1]) * np.exp(-1j * course.headings)).real


def _trunk(recent: Take, course: Course, tracks: Tracks, heights: Array, pitches: Array, roll: Array) -> Take:
    """`pitches` (frames, 3) are those of the hips, the chest and the head."""
    onto_left = curves.smooth(tracks.planted[:, 0] - tracks.planted[:, 1], 6)
    places = course.places + SWAY * onto_left * 1j * np.exp(1j * course.headings)
    swing = HIP_SWING_A_METRE * curves.smooth(_left_ahead(course, tracks), 3)
    yaws = np.degrees(course.headings)
    hips = np.column_stack([roll / 2, pitches[:, 0], yaws - swing])
    chest = np.column_stack([roll, pitches[:, 1], yaws + swing / 2])
    head = np.column_stack([roll / 3, pitches[:, 2], yaws])
    take = figure.trunk("generated", from_floor(places) + rot.UP * heights[:, None], hips, chest, head)
    return replace(take, skeleton=recent.skeleton)


def _on_its_feet(take: Take, recent: Take, course: Course, tracks: Tracks) -> Take:
    """Give legs to a take that starts at the later of two `recent` poses, and make the rest of it follow on from them.

    The trunk is joined first and the legs are fitted to it, so that the feet keep to their tracks.
    """
    passed = ((course.places[:, None] - tracks.toes) * np.exp(-1j * tracks.yaws)).real
    squat = np.maximum(take.skeleton.rest_positions[0, 2] - take.root[:, 2:] - FLAT_FOOTED_CROUCH, 0)
    pitches = curves.smooth(np.clip(HEEL_OFF_A_METRE * (passed + squat - HEEL_OFF_FROM), 0, MOST_HEEL_OFF), 2)
    take.rotations[:, feet.ANKLES] = figure.turned(np.stack([0 * pitches, pitches, np.degrees(tracks.yaws)], axis=-1))
    toes = from_floor(tracks.toes) + rot.UP * tracks.lifts[..., None]

    joined = inertialized(take[1:], recent, TRUNK_HALF_LIFE)
    joined.rotations[:, _ARMS] = inertialized(take[1:], recent, ARM_HALF_LIFE).rotations[:, _ARMS]
    foot_rotations = inertialized(take[1:], recent, 2 * LEG_HALF_LIFE).rotations[:, feet.ANKLES]
    ankles = _ankles(take, toes[1:], foot_rotations)
    joined.root[:, 2] -= _sink(joined, ankles, tracks.planted[1:])
    for foot, side in enumerate(SIDES):
        joined.rotations[:, below(f"{side}_ankle")] = foot_rotations[:, foot, None]
        hinges = _knee_hinges(joined, recent, side, ankles[:, foot], (tracks.yaws[:, foot] - course.headings)[1:])
        ik.reach(joined, f"{side}_ankle", ankles[:, foot], hinge=hinges)
    feet.bend_toes(joined)
    return inertialized(joined, recent, LEG_HALF_LIFE + LEG_HALF_LIFE_A_SPEED * course.speed_at(0))


def _ankles(take: Take, toes: Array, foot_rotations: Array) -> Array:
    """Of feet whose balls are at `toes` (frames, 2, 3), and whose lowest point, heel or ball, is at that height."""
    to_toe = rot.rotate(foot_rotations, take.skeleton.offsets[INDEX["l_toe"]])
    to_heel = rot.rotate(foot_rotations, np.array([-feet.HEEL_LENGTH, 0, TOE_HEIGHT - take.skeleton.ankle_height]))
    ankles = toes - to_toe
    ankles[..., 2] = toes[..., 2] + TOE_HEIGHT - np.minimum(to_toe[..., 2], to_heel[..., 2])
    return ankles


def _knee_hinges(take: Take, recent: Take, side: str, ankles: Array, toe_out: Array) -> Array:
    """The knee's axis (frames, 3) in the world. The thigh untwists from how it was, to half of the foot's radians.

    The twist is measured from the leg's shortest swing out of hanging, so that it holds for a high kick too.
    """
    pelvis = take.rotations[:, 0]
    up_the_leg = rot.unit(take.position(f"{side}_hip") - ankles)
    untwisted = rot.multiply(rot.between(rot.rotate(pelvis, rot.UP), up_the_leg), pelvis)
    hinge_before = rot.unrotate(untwisted[0], rot.rotate(recent.rotations[1, INDEX[f"{side}_hip"]], rot.LEFT))
    twist_before = np.arctan2(-hinge_before[0], hinge_before[1])
    twists = twist_before + (toe_out / 2 - twist_before) * curves.ease(take.times / UNTWISTING_SECONDS)
    return rot.rotate(rot.multiply(untwisted, rot.about(rot.UP, twists)), rot.LEFT)


def _sink(take: Take, ankles: Array, planted: Array) -> Array:
    """Metres by which the pelvis must come down for the planted feet to be within reach."""
    legs = ankles - take.positions()[:, both("hip")]
    longest = STANDING_LEG * take.skeleton.leg_length
    upright = np.sqrt(np.maximum(longest**2 - abs(on_floor(legs)) ** 2, 0))
    needed = np.clip(((-legs[..., 2] - upright) * planted).max(axis=1), 0, DEEPEST_SINK)
    neighbours = np.clip(np.arange(len(needed))[:, None] + np.arange(-3, 4), 0, len(needed) - 1)
    return curves.smooth(needed[neighbours].max(axis=1), 3) * curves.ease(take.times / (3 * LEG_HALF_LIFE))
