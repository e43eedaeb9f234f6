"""The generated jump shot and lay-up."""

from math import radians

import numpy as np

from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.skeleton import SIDES, Skeleton
from ball_motion.take import Take
from ball_synthesis.mime.figure import STANDARD
from ball_synthesis.skills.court import gait, poses
from ball_synthesis.skills.court.draft import tick_of
from ball_synthesis.skills.court.generated.keying import palm_slope, ready, run_in, take_of
from ball_synthesis.skills.court.poses import arm, moved, moving, on_ball, sided, trunk
from ball_synthesis.skills.court.sheet import Sheet

TIPTOE_HEIGHT = 0.975
TIPTOE_DEGREES = 42
"""The pelvis and the feet as they leave the floor, and as they meet it again."""
LANDING_SECONDS = 0.15
"""The knees take a landing up in this time."""
ABSORBING = trunk(hips=(0, 18, 0), chest=(0, 14, 4), head=(0, -14, 0))
WATCHING = trunk(hips=(0, 5, 0), chest=(0, 4, 0), head=(0, -10, 0))
LOWERING_VELOCITY = (0, 0, -1.8)

# The jump shot.
JUMP_SPEED = 2.35  # m/s, which lifts the body by 28 cm.
JUMP_DRIFT = 0.15  # m/s toward the basket.
DIP_SECONDS = 0.3
DRIVE_SECONDS = 0.24
RELEASE_SECONDS = 0.19  # From the take-off, a little before the top.
LONGEST_THRUST = 0.17
DIP_HEIGHT = 0.71
DIPPED = trunk(hips=(0, 27, 0), chest=(0, 25, 3), head=(0, -6, 0))
STRETCHED = trunk(hips=(0, 2, 4), chest=(-3, -3, 11), head=(0, -16, 0))
DIP_BALL = (0.43, -0.08, 0.17)
SHOOTER_DIP = on_ball(DIP_BALL, fingers=(0.6, 0, 1), palm=(0.65, 0.75, -0.2), elbow=(-0.7, -0.4, -0.7))
GUIDE_DIP = on_ball(DIP_BALL, fingers=(1, 0, 0.5), palm=(0.1, -1, 0), elbow=(-0.5, 0.5, -0.8))
RISING_BALL = (0.4, -0.1, 0.56)
SHOOTER_RISING = on_ball(RISING_BALL, fingers=(-0.25, 0, 1), palm=(0.85, 0.35, 0.35), elbow=(0.1, -0.3, -1))
GUIDE_RISING = on_ball(RISING_BALL, fingers=(0.5, 0, 1), palm=(0.1, -1, 0), elbow=(0, 0.5, -1))
SET_BALL = (0.23, -0.11, 0.85)
SHOOTER_SET = on_ball(SET_BALL, fingers=(-0.85, 0.1, 0.5), palm=(0.48, 0.1, 0.85), elbow=(0.8, -0.25, -0.6))
GUIDE_SET = on_ball(SET_BALL, fingers=(-0.15, -0.1, 1), palm=(0.1, -1, 0), elbow=(0.6, 0.6, -0.6))
SHOOTER_LIFT = (SHOOTER_DIP, SHOOTER_RISING, SHOOTER_SET)
GUIDE_LIFT = (GUIDE_DIP, GUIDE_RISING, GUIDE_SET)
SHOOTER_RELEASE = on_ball((0.35, -0.12, 1.06), fingers=(-0.6, 0, 0.8), palm=(0.75, 0, 0.65), elbow=(0.9, -0.3, -0.4))
SHOOTER_FOLLOW = arm((0.34, -0.13, 1.05), fingers=(1, 0, 0.05), palm=(0.05, 0, -1), elbow=(0.9, -0.3, -0.5))
GUIDE_FOLLOW = arm((0.22, 0.1, 0.9), fingers=(0.1, -0.1, 1), palm=(0.3, -1, 0), elbow=(0.6, 0.6, -0.5))
LOWERING = arm((0.4, -0.22, 0.45), fingers=(1, 0, 0.2), palm=(0, 0.7, -0.7), elbow=(0, -0.5, -1), loose=0.7)

# The lay-up. Times are seconds from the landing of its first step.
RUN_IN_METRES = 4.5
RUN_OUT_METRES = 0.9
LAY_UP_PACE = 2.6  # m/s at the first step,
PLANTING_SPEED = 2.4  # and at the second.
TAKE_OFF = 0.58
LAY_UP_JUMP_SPEED = 2.9  # m/s, which lifts the body by 43 cm.
LAY_UP_FLIGHT_SPEED = 1.45  # m/s along the floor. The rest of the run goes into the jump.
LAY_UP_RELEASE_SECONDS = 0.22  # From the take-off.
GATHERED_BALL = (0.42, -0.17, 0.13)
CARRIER = on_ball(GATHERED_BALL, fingers=(1, 0, 0.3), palm=(0.3, 1, -0.1), elbow=(-0.7, -0.6, -0.4))
SHIELD = on_ball(GATHERED_BALL, fingers=(1, -0.4, 0.1), palm=(-0.2, -1, 0), elbow=(-0.3, 0.7, -0.7))
LIFTED_BALL = (0.4, -0.19, 0.52)
CARRIER_LIFTING = on_ball(LIFTED_BALL, fingers=(0.7, 0, 0.7), palm=(-0.25, 0.8, 0.45), elbow=(0, -0.5, -1))
SHIELD_LIFTING = on_ball(LIFTED_BALL, fingers=(0.6, -0.3, 0.8), palm=(0, -1, 0), elbow=(0, 0.7, -0.7))
ROLLING_OFF = on_ball((0.3, -0.16, 1.13), fingers=(0.9, 0, 0.45), palm=(-0.4, 0.15, 0.9), elbow=(0.8, -0.2, -0.5))
ROLLING_VELOCITY = np.array([-0.55, 0.6, 2.1])  # m/s against the body.
REACHING_UP = arm((0.24, -0.17, 1.1), fingers=(0.35, 0, 1), palm=(-0.9, 0.3, 0.3), elbow=(0.9, -0.2, -0.4))
SHIELD_LEAVING = arm((0.33, 0.17, 0.46), fingers=(0.8, -0.1, 0.6), palm=(0.2, -1, 0), elbow=(0, 0.8, -0.7))
BALANCING = arm((0.22, 0.42, 0.25), fingers=(1, 0.1, 0.2), palm=(0, -0.5, -0.8), elbow=(-0.5, 0.7, -0.6), loose=0.8)
GATHERING = trunk(hips=(0, 18, -5), chest=(2, 20, -12), head=(0, -8, 0))
PLANTING = trunk(hips=(0, 12, -2), chest=(0, 9, -8), head=(0, -20, 0))
SOARING = trunk(hips=(-2, -3, 8), chest=(-9, -4, 16), head=(-2, -32, 2))


def jump_shot_take(skeleton: Skeleton = STANDARD, *, speed: float = 7.3, angle: float = radians(52)) -> Take:
    """For a ball that leaves at `speed` m/s, and `angle` radians above the level."""
    draft = ready(skeleton)
    sheet = draft.sheet
    dipped = draft.time + DIP_SECONDS
    take_off = dipped + DRIVE_SECONDS
    released = tick_of(take_off + RELEASE_SECONDS) / FPS
    landed = _jump_off_both_feet(sheet, dipped, take_off)
    sheet.trunk.key(dipped, DIPPED)
    sheet.trunk.key(take_off + 0.08, STRETCHED)
    sheet.trunk.key(landed - 0.1, STRETCHED)

    # The harder the shot, the later its thrust begins, so that the hand gains its speed evenly.
    thrusting = palm_slope(sheet, released, SHOOTER_RELEASE, speed, angle)
    thrust = poses.ball_of(SHOOTER_RELEASE - SHOOTER_SET)
    set_at = released - min(2 * rot.norm(thrust) / rot.norm(thrusting), LONGEST_THRUST)
    shooter, guide = sheet.arms["r"], sheet.arms["l"]
    for curve, (dip, rising, held) in ((shooter, SHOOTER_LIFT), (guide, GUIDE_LIFT)):
        curve.key(dipped - 0.08, dip)
        curve.key((dipped + set_at) / 2, rising, 1.3 * (held - dip) / (set_at - dipped + 0.08))
        curve.key(set_at, held, moving((-0.2, 0, 0.9)))
    wrist_snap = (SHOOTER_FOLLOW - SHOOTER_SET) / 0.3
    shooter.key(released, SHOOTER_RELEASE, poses.with_ball_at(wrist_snap, thrusting))
    shooter.key(released + 0.12, SHOOTER_FOLLOW)
    shooter.key(landed + 0.15, moved(SHOOTER_FOLLOW, (0.1, 0, -0.07)))
    guide.key(released + 0.1, GUIDE_FOLLOW)
    guide.key(landed, moved(GUIDE_FOLLOW, (0.09, 0.05, -0.1)), moving((0.3, 0.1, -0.7)))
    guide.key(landed + 0.3, sided(LOWERING, "l"), moving(LOWERING_VELOCITY))
    shooter.key(landed + 0.5, LOWERING, moving(LOWERING_VELOCITY))
    return take_of(draft, _recover(sheet, landed, landed + 0.9), "builtin:jump_shot")


def lay_up_take(skeleton: Skeleton = STANDARD) -> Take:
    """A dribble, the steps right and left with the ball gathered, a finger roll off the left foot, and a run-out."""
    draft = ready(skeleton)
    sheet = draft.sheet
    start = run_in(draft, RUN_IN_METRES, pace=LAY_UP_PACE, end_speed=LAY_UP_PACE)
    planted = start + gait.LONG_STEP_SECONDS
    take_off = start + TAKE_OFF
    released = tick_of(take_off + LAY_UP_RELEASE_SECONDS) / FPS
    landed = _jump_off_left_foot(sheet, start, planted, take_off)
    end = _run_out(sheet, landed)
    sheet.trunk.key(start + 0.25, GATHERING)
    sheet.trunk.key(planted + 0.1, PLANTING, (SOARING - GATHERING) / 0.55)
    sheet.trunk.key(released, SOARING)

    carrier, shield = sheet.arms["r"], sheet.arms["l"]
    for curve, gathered, lifting in ((carrier, CARRIER, CARRIER_LIFTING), (shield, SHIELD, SHIELD_LIFTING)):
        curve.key(start + 0.2, gathered, moving((0, 0.2, 0.15)))
        curve.key(planted, moved(gathered, (0, 0.01, 0.03)), moving((0, 0, 0.4)))
        curve.key(take_off - 0.01, lifting, moving((-0.2, 0, 2.6)))
    finger_roll = (REACHING_UP - CARRIER_LIFTING) / 0.4
    carrier.key(released, ROLLING_OFF, poses.with_ball_at(finger_roll, ROLLING_VELOCITY))
    carrier.key(released + 0.13, REACHING_UP)
    carrier.key(landed - 0.08, moved(REACHING_UP, (0.1, -0.03, -0.12)), moving((0.4, 0, -0.8)))
    carrier.key(landed + 0.3, LOWERING, moving(LOWERING_VELOCITY))
    shield.key(take_off + 0.12, SHIELD_LEAVING, moving((-0.2, 1.6, -0.8)))
    shield.key(landed - 0.1, BALANCING, moving((0, 0, -0.5)))
    for side in SIDES:
        sheet.arms[side].key(landed + 0.7, sided(moved(poses.HANGING, (0.12, 0, 0.07)), side))
    return take_of(draft, _recover(sheet, landed, end), "builtin:layup")


def _jump_off_both_feet(sheet: Sheet, dipped: float, take_off: float) -> float:
    """Gives the second of the landing."""
    sheet.height.key(dipped, DIP_HEIGHT * sheet.size)
    sheet.course.key(dipped, [-0.03, 0, 0])
    sheet.course.key(take_off, [0.02, 0, 0], [JUMP_DRIFT, 0, 0])
    landed = _fly(sheet, take_off, JUMP_SPEED, JUMP_DRIFT)
    sheet.course.key(landed + 0.3, sheet.course.value)
    for side in SIDES:
        _push_off(sheet, side, take_off)
        x, y, yaw = sheet.prints[side].value
        sheet.prints[side].key(landed, [x + JUMP_DRIFT * (landed - take_off), y, yaw])
        sheet.lifts[side].key((take_off + landed) / 2, JUMP_SPEED**2 / (2 * GRAVITY) - 0.01)
        sheet.heels[side].key(take_off + 0.15, TIPTOE_DEGREES + 10)
        _touch_down(sheet, side, landed, JUMP_SPEED)
    return landed


def _jump_off_left_foot(sheet: Sheet, start: float, planted: float, take_off: float) -> float:
    """From the landing of the right foot at the second `start`. Gives the second of the jump's landing."""
    plant_x = sheet.place.real + (LAY_UP_PACE + PLANTING_SPEED) / 2 * (planted - start)
    leave_x = plant_x + (PLANTING_SPEED + LAY_UP_FLIGHT_SPEED) / 2 * (take_off - planted)
    sheet.course.key(planted, [plant_x, 0, 0], [PLANTING_SPEED, 0, 0])
    sheet.course.key(take_off, [leave_x, 0, 0], [LAY_UP_FLIGHT_SPEED, 0, 0])
    sheet.height.key(start + 0.1, 0.78 * sheet.size)
    sheet.height.key(planted - 0.08, 0.825 * sheet.size)
    sheet.height.key(planted + 0.07, 0.775 * sheet.size)
    landed = _fly(sheet, take_off, LAY_UP_JUMP_SPEED, LAY_UP_FLIGHT_SPEED)
    land_x = sheet.place.real
    top = (take_off + landed) / 2

    _push_off(sheet, "l", take_off)
    sheet.prints["l"].key(top, [(leave_x + land_x) / 2 - 0.17, 0.09, 0.05], [LAY_UP_FLIGHT_SPEED + 0.3, 0, 0])
    sheet.lifts["l"].key(top, LAY_UP_JUMP_SPEED**2 / (2 * GRAVITY) + 0.03)
    sheet.heels["l"].key(top, 65)
    sheet.prints["l"].key(landed, [land_x + 0.2, 0.12, 0.12])
    _touch_down(sheet, "l", landed, LAY_UP_JUMP_SPEED)

    _drive_knee(sheet, start + 0.23, take_off, top)
    sheet.prints["r"].key(landed + 0.08, [land_x + 0.52, -0.13, -0.12])
    _touch_down(sheet, "r", landed + 0.08, 0.7 * LAY_UP_JUMP_SPEED)
    return landed


def _run_out(sheet: Sheet, landed: float) -> float:
    """Two more steps, which take the player from under the net. Gives the second at which the feet are still."""
    stopped = landed + 2 * RUN_OUT_METRES / LAY_UP_FLIGHT_SPEED
    sheet.course.key(stopped, [sheet.place.real + RUN_OUT_METRES, 0, 0])
    for side, lift, speed in (("l", landed + 0.24, 1.2), ("r", landed + 0.68, 0.5)):
        toe, yaw = gait.footprint(sheet, side, stopped + 1)
        gait.step(sheet, side, lift=lift, land=lift + 0.38, toe=toe, yaw=yaw, speed=speed)
    return stopped


def _fly(sheet: Sheet, take_off: float, upward: float, forward: float) -> float:
    """Key the pelvis through a ballistic jump, and the knees through its landing. Gives the second of that landing."""
    landed = take_off + 2 * upward / GRAVITY
    sheet.height.key(take_off, TIPTOE_HEIGHT * sheet.size, upward)
    sheet.height.key(landed, TIPTOE_HEIGHT * sheet.size, -upward)
    sheet.height.key(landed + LANDING_SECONDS, TIPTOE_HEIGHT * sheet.size - upward * LANDING_SECONDS / 2)
    sheet.course.key(landed, [sheet.place.real + forward * (landed - take_off), 0, 0], [forward, 0, 0])
    return landed


def _push_off(sheet: Sheet, side: str, take_off: float) -> None:
    """A foot rolls onto its ball, and is then drawn up after the body."""
    sheet.heels[side].hold(take_off - 0.13)
    sheet.heels[side].key(take_off, TIPTOE_DEGREES, 350)
    sheet.prints[side].hold(take_off)
    sheet.lifts[side].hold(take_off - 0.015)
    height, upward = sheet.height.state(take_off + 0.04)
    sheet.lifts[side].key(take_off + 0.04, height - TIPTOE_HEIGHT * sheet.size - 0.012, upward)


def _touch_down(sheet: Sheet, side: str, landed: float, downward: float) -> None:
    sheet.lifts[side].key(landed - 0.04, 0.036 * downward, -0.85 * downward)
    sheet.lifts[side].key(landed + 0.025, 0)
    sheet.heels[side].key(landed - 0.02, TIPTOE_DEGREES - 6, -200)
    sheet.heels[side].key(landed + 0.12, 0)
    sheet.steps[side].append((landed - 0.4, landed))


def _drive_knee(sheet: Sheet, lift: float, take_off: float, top: float) -> None:
    """The right leg swings through, and its thigh is level from the take-off to the top of the jump."""
    sheet.prints["r"].hold(lift)
    sheet.lifts["r"].hold(lift - 0.02)
    sheet.heels["r"].hold(lift - 0.13)
    sheet.heels["r"].key(lift, 46, 350)
    sheet.heels["r"].key(lift + 0.13, 75)
    sheet.heels["r"].key(top, 35)
    sheet.lifts["r"].key(lift + 0.15, 0.2 * sheet.size, 0.9)
    for time, ahead, below in ((take_off + 0.04, 0.3, 0.58), (top - 0.04, 0.38, 0.5)):
        (x, _, _), (forward, _, _) = sheet.course.state(time)
        height, upward = sheet.height.state(time)
        is_driving = time < top - 0.1
        sheet.prints["r"].key(time, [x + ahead * sheet.size, -0.11, 0], [forward + 1.5 * is_driving, 0, 0])
        sheet.lifts["r"].key(time, height - below * sheet.size, upward + 1.0 * is_driving)


def _recover(sheet: Sheet, landed: float, end: float) -> float:
    """From a landing to an easy stand at the second `end`, which is given back."""
    sheet.trunk.key(landed + 0.2, ABSORBING)
    sheet.trunk.key(end, WATCHING)
    sheet.height.key(end - 0.25, 0.88 * sheet.size)
    for side in SIDES:
        sheet.arms[side].key(end, sided(moved(poses.HANGING, (0.05, 0, 0.02)), side))
    return end
