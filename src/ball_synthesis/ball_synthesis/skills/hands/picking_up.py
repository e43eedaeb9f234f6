"""A generated stoop, in which one hand takes a ball off the floor while both keep those that they have."""

from cmath import phase, rect
from dataclasses import replace

import numpy as np

from ball_character.balls import BallState
from ball_character.placement import Placement
from ball_character.skill import Entry
from ball_character.state import FPS, BodyState, WorldState
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, below
from ball_motion.take import Take, on_floor
from ball_physics.balls import Contact, Kind
from ball_physics.plan import follow
from ball_synthesis.mime import figure as mime
from ball_synthesis.skills.fitting import Fitting
from ball_synthesis.skills.hands import figure
from ball_synthesis.skills.hands.figure import BALL, HANDS, LEFT, RIGHT
from ball_synthesis.skills.hands.own_balls import as_it_is

USUAL_DISTANCE = 0.42
"""Metres from the pelvis, along the floor, to a ball that is easy to pick up."""
DISTANCES = (0.29, 0.56)
WIDEST_BEARING = np.radians(45)
"""A ball within these distances and this angle of the heading is picked up with no walk."""
BEARING = np.radians(9)
"""The body turns until the ball is this far to the side of the hand that takes it."""
ROLLING_SECONDS = 0.9
"""The stoop may begin this long before the ball lies still, since by the grasp it only creeps."""

GRASP_SECONDS = 0.9
WHOLE_SECONDS = 1.8
SETTLE_SECONDS = (1.15, 1.55)
"""Between these, the new ball rolls from the fingers to the palm, and the others make room."""
CARRYING_SLOTS = (figure.PALM, figure.WRIST, figure.ON_WRIST, figure.ON_FINGERS, figure.FINGERS)
"""The newest ball has the first. The fingers stay free for as long as they can."""

STANDING_PELVIS = np.array([0, 0, 0.9])
STOOPED_PELVIS = np.array([-0.2, 0, 0.56])
HIPS_PITCH = 58.0
CHEST_PITCH = 84.0
HEAD_PITCH = 62.0
SHOULDER_DIP = np.radians(22)
"""The chest twists by this much, which brings the reaching shoulder down."""
ARM_REACH = 0.525
"""Metres from shoulder to wrist at the grasp: the arm is almost straight."""
HAND_PITCH = np.radians(58)
# Arms against the chest, in degrees: forward, outward, inward twist and elbow bend.
HANGING_ARM = np.array([0.0, 15, 10, 22])
REACHING_ARM = np.array([95.0, 2, 25, 25])
FREE_ARM = np.array([5.0, 34, 15, 60])
ROUND_THE_KNEE = np.array([42.0, 20, 0, 22])
"""Added to the reaching arm half way down and up, so that the balls in its hand pass the leg."""


def entry_by(ball: BallState, body: BodyState) -> Entry:
    """Where and when the body can pick up a loose ball."""
    not_before = max(ball.resting_time - ROLLING_SECONDS, ball.contacts[-1].time - GRASP_SECONDS)
    way = ball.resting_place - body.place
    bearing = phase(way * rect(1, -body.heading))
    if DISTANCES[0] <= abs(way) <= DISTANCES[1] and abs(bearing) <= WIDEST_BEARING:
        return Entry(not_before=not_before)
    return Entry(ball.resting_place - rect(USUAL_DISTANCE, phase(way)), phase(way), not_before)


class PickUp:
    """The `take`, in the world, begins at `world.time`. `plans` are by ball number."""

    def __init__(self, ball: BallState, body: BodyState, world: WorldState, fitting: Fitting) -> None:
        self._began = world.time
        held = [[state for state in world.balls_for_me(BALL.kind) if state.carrier == hand] for hand in HANDS]
        side = LEFT if len(held[LEFT]) < len(held[RIGHT]) else RIGHT

        grasp_time = world.time + GRASP_SECONDS
        track = follow(BALL, ball.contacts, np.array([grasp_time]), body.pose).track
        centre = track.centres[0]
        placement = Placement(body.place, phase(on_floor(centre) - body.place) - SIGNS[side] * BEARING)
        self.take = placement.take(fitting.apply(stoop(side, placement.inverse.point(centre))))

        grasp = _grasp(self.take[[round(GRASP_SECONDS * FPS)]], side, grasp_time, centre, track.rotations[0])
        before = [contact for contact in ball.contacts if contact.time < grasp_time]
        self.plans = {ball.number: [*before, grasp, *self._settling(grasp, side, 0)]}
        others = {state.number: as_it_is(state, world) for state in held[side]}
        in_order = sorted(others, key=lambda number: CARRYING_SLOTS.index(figure.slot_of(side, others[number].grip)))
        for age, number in enumerate(in_order, start=1):
            self.plans[number] = [others[number], *self._settling(others[number], side, age)]

    def pose(self, time: float) -> Take:
        frame = min(round((time - self._began) * FPS), len(self.take) - 1)
        return self.take[frame : frame + 1]

    def is_over(self, time: float) -> bool:
        return round((time - self._began) * FPS) >= len(self.take) - 1

    def _settling(self, held: Contact, side: int, age: int) -> list[Contact]:
        """A held ball moves to the slot of its age, which is 0 for the newest."""
        grips = held.grip, figure.grip(side, CARRYING_SLOTS[age % len(CARRYING_SLOTS)])
        contacts = []
        for seconds, grip in zip(SETTLE_SECONDS, grips):
            centre = self.pose(self._began + seconds).point(HANDS[side], grip)[0]
            contacts.append(replace(held, time=self._began + seconds, centre=centre, grip=grip))
        return contacts


def _grasp(pose: Take, side: int, time: float, centre: Array, rotation: Array) -> Contact:
    hand_rotation = pose.rotations[0, INDEX[HANDS[side]]]
    grip = rot.unrotate(hand_rotation, centre - pose.position(HANDS[side])[0])
    grip_rotation = rot.multiply(rot.inverse(hand_rotation), rotation)
    return Contact(Kind.CATCH, time, HANDS[side], centre, rotation, grip=grip, grip_rotation=grip_rotation)


def stoop(side: int, centre: Array) -> Take:
    """From standing at the origin, down until a ball at `centre` is in the fingers, and up again."""
    name = SIDES[side]
    fingers = np.array([np.cos(HAND_PITCH), 0, -np.sin(HAND_PITCH)])
    palm = rot.cross(fingers, -rot.LEFT)
    hand_rotation = rot.from_axes(z=-fingers, y=palm * -SIGNS[side])
    hand = centre - rot.rotate(hand_rotation, figure.grip(side, figure.FINGERS))
    wrist = hand - fingers * mime.STANDARD.length(HANDS[side])

    # The pelvis goes as far down, and forward, as it must for the arm to reach.
    deepest = _bent_trunk(side, np.ones((1, 1)), np.ones((1, 1)), STOOPED_PELVIS)
    arm = wrist - deepest.position(f"{name}_shoulder")[0]
    pelvis = STOOPED_PELVIS + arm - rot.unit(arm) * ARM_REACH

    times = np.arange(round(WHOLE_SECONDS * FPS) + 1)[:, None] / FPS
    # The back bends a little before the knees do, and straightens a little before them too.
    bend = curves.bump(times, 0, GRASP_SECONDS - 0.05, WHOLE_SECONDS - 0.08)
    crouch = curves.bump(times, 0.08, GRASP_SECONDS, WHOLE_SECONDS)
    take = _bent_trunk(side, bend, crouch, pelvis)
    figure.plant_legs(take, knees_out=0.45)
    mime.swing_arm(take, SIDES[1 - side], HANGING_ARM + (FREE_ARM - HANGING_ARM) * crouch)
    detour = ROUND_THE_KNEE * 4 * bend * (1 - bend) ** 1.5
    mime.swing_arm(take, name, HANGING_ARM + (REACHING_ARM - HANGING_ARM) * bend + detour)

    reach = curves.bump(times, 0.25, GRASP_SECONDS, WHOLE_SECONDS - 0.3)
    swung = take.position(f"{name}_wrist")
    ik.reach(take, f"{name}_wrist", swung + (wrist - swung[round(GRASP_SECONDS * FPS)]) * reach)
    hand_joints = below(f"{name}_wrist")
    take.rotations[:, hand_joints] = rot.blend(take.rotations[:, hand_joints], hand_rotation, reach)
    return take


def _bent_trunk(side: int, bend: Array, crouch: Array, lowest_pelvis: Array) -> Take:
    """`bend` of the back and `crouch` of the legs are (frames, 1), from 0 when standing to 1 at the grasp."""
    pelvis = STANDING_PELVIS + (lowest_pelvis - STANDING_PELVIS) * crouch
    hips, chest, head = (bend * [0, pitch, 0] for pitch in (HIPS_PITCH, CHEST_PITCH, HEAD_PITCH))
    take = mime.trunk("hands", pelvis, hips, chest, head)
    twist = -SIGNS[side] * SHOULDER_DIP * crouch[:, 0]
    for joint, share in (("spine", 0.5), ("chest", 0.5), ("neck", -0.7)):
        along_spine = rot.rotate(take.rotations[:, INDEX[joint]], rot.UP)
        ik.turn_joint(take, joint, rot.from_rotvec(along_spine * (share * twist)[:, None]))
    return take
