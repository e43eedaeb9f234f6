"""Showing the hands to a passer, and taking a ball that is on its way."""

from cmath import phase, rect

import numpy as np

from ball_analysis.grips import limb_at
from ball_character import WorldState
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, Skeleton
from ball_motion.take import from_floor, on_floor
from ball_physics.plan import follow
from ball_synthesis.skills.court import gait, poses
from ball_synthesis.skills.court.draft import Draft, Passage, tick_of
from ball_synthesis.skills.court.repertoire import Reception
from ball_synthesis.skills.court.sheet import arm_size
from ball_synthesis.skills.locomotion.stepping import wrapped

PASS_TO = np.array([0.53, 0.0, 1.17])
BOUNCE_PASS_TO = np.array([0.53, 0.0, 1.0])
"""Where a pass is aimed, from the place of a receiver of the standard size who faces +x."""
OPEN_HANDS = np.array([-0.03, -0.04, 0.0])
"""The right hand waits this far from where it will meet the ball."""
SHOWING_SECONDS = 0.45
"""The hands take this long to come up."""
UNDER_WAY_SPEED = 1.2
"""m/s along the floor, from which a loose ball may still come to a player."""
LOOK_AHEAD_TICKS = 150
SOONEST_TICKS = 5
ARMS_ALONE = 0.2
"""Metres to either side within which no step is needed."""
WITHIN_REACH = np.array([[0.3, -0.42, -0.2], [0.66, 0.42, 0.85]])
"""The corners of the box, in the body's frame, in which both hands can take a ball."""
FASTEST_HANDS = 3.0
GIVE = 0.3
MOST_GIVE = 2.2
"""The hands go back with that share of the ball's speed, up to these m/s."""


def is_under_way(ball: BallState) -> bool:
    return not ball.holder and abs(complex(on_floor(ball.velocity))) > UNDER_WAY_SPEED


def hands_of(place: complex, passer: complex, skeleton: Skeleton, *, bounces: bool) -> Array:
    """Where a player at a place will want a passer's ball."""
    ahead, _, height = BOUNCE_PASS_TO if bounces else PASS_TO
    return (
        from_floor(place + rect(ahead * arm_size(skeleton), phase(passer - place))) + rot.UP * height * skeleton.scale
    )


def seconds_to_be_ready(heading: float, place: complex, passer: complex) -> float:
    """For a player who stands at a place to turn to a passer, and show the hands."""
    return max(gait.seconds_to_stand(0j, wrapped(phase(passer - place) - heading)), SHOWING_SECONDS)


def show_hands(draft: Draft, reception: Reception, toward: complex) -> Passage:
    sheet = draft.sheet
    stood = gait.stand(sheet, poses.READY_HEIGHT, yaw=phase(toward - sheet.place))
    draft.pose_arms(max(draft.time + SHOWING_SECONDS, stood - 0.1), poses.moved(reception.meeting, OPEN_HANDS))
    sheet.trunk.key(draft.time, poses.READY)
    return draft.passage(tick_of(max(draft.time, stood, gait.feet_down(sheet)) + 0.1))


def catch(draft: Draft, reception: Reception, ball: BallState, world: WorldState) -> tuple[Passage, int] | None:
    """Step into a loose ball's line, and take it. Also gives the tick of the catch. None if it is out of reach."""
    sheet = draft.sheet
    ticks = draft.first + np.arange(LOOK_AHEAD_TICKS)
    motion = follow(ball.ball, ball.contacts, ticks / FPS, world.bodies[world.me].pose[[0] * len(ticks)])
    centres = motion.track.centres
    nearest = int(abs(on_floor(centres) - sheet.place).argmin())
    coming = complex(on_floor(motion.velocities[nearest]))
    if nearest < SOONEST_TICKS or abs(coming) < UNDER_WAY_SPEED:
        return None

    facing = -coming / abs(coming)
    aside = ((complex(on_floor(centres[nearest])) - sheet.place) / facing).imag
    step = 1j * facing * (aside - np.clip(aside, -ARMS_ALONE, ARMS_ALONE))
    gait.stand(sheet, poses.READY_HEIGHT, yaw=phase(facing), place=sheet.place + step if step else None)
    course = sheet.course.at(ticks[: nearest + 1] / FPS)
    gaps = abs(on_floor(centres[: nearest + 1]) - on_floor(course))
    index = int((gaps < PASS_TO[0] * arm_size(sheet.skeleton) + abs(coming) / FPS / 2).argmax())
    tick = int(ticks[index])
    met = tick / FPS
    own = sheet.vector(met, centres[index])
    reaching = rot.norm(own - poses.ball_of(sheet.arms["r"].value))
    is_within_reach = (WITHIN_REACH[0] < own).all() and (own < WITHIN_REACH[1]).all()
    if index < SOONEST_TICKS or not is_within_reach or reaching > 0.15 + FASTEST_HANDS * (met - draft.time):
        return None

    giving = GIVE * sheet.slope(met, own, motion.velocities[index])
    giving *= min(MOST_GIVE / float(rot.norm(giving)), 1)
    for side in SIDES:
        meeting = poses.with_ball_at(poses.sided(reception.meeting, side), own)
        cushioning = poses.sided(reception.cushioning, side)
        if met - draft.time > 0.25:
            sheet.arms[side].key(met - 0.1, poses.moved(meeting, poses.sided(OPEN_HANDS * [-1, 1, 0], side)))
        sheet.arms[side].key(met, meeting, poses.moving(giving))
        sheet.arms[side].key(
            met + reception.seconds, poses.moved(cushioning, (own - poses.ball_of(reception.meeting)) * [0, 0.5, 0.5])
        )
    sheet.trunk.key(met, poses.READY)
    sheet.trunk.key(met + reception.seconds, reception.trunk)
    draft.time = met + reception.seconds
    draft.gather("r", 0.3)

    passage = draft.passage(tick_of(max(draft.time, sheet.course.end, gait.feet_down(sheet) + 0.1)))
    passage.contacts = [contact for contact in ball.contacts if contact.time < met - 1e-6]
    passage.grasp(passage.contacts[-1], tick, limb_at(passage.take, passage.frame(tick), "r_hand", centres[index]))
    passage.settle(tick)
    passage.free_from = tick_of(met + reception.seconds)
    return passage, tick
