"""For a skill of your own: picking a small ball up off the floor with the left hand."""

from cmath import phase

from ball_character import BodyState, Entry, Placement
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_motion.take import Take, on_floor
from ball_physics import planner
from ball_synthesis.skills.fetching import ball_at
from ball_synthesis.skills.hands import picking_up
from ball_synthesis.skills.hands.figure import LEFT

HAND = "l_hand"


class Stoop:
    """A generated motion of the standard avatar, from standing at `Stoop.entry` at a `time`, until it stands again.

    `contacts` are the ball's plan, which ends with the ball in the left hand.
    """

    def __init__(self, body: BodyState, ball: BallState, time: float) -> None:
        grasp_frame = round(picking_up.GRASP_SECONDS * FPS)
        grasp_time = time + grasp_frame / FPS
        centre, _ = ball_at(ball, body, grasp_time)
        placement = Placement(body.place, phase(on_floor(centre) - body.place) - picking_up.BEARING)
        self._take = placement.take(picking_up.stoop(LEFT, placement.inverse.point(centre)))
        self._began = time
        self.end = time + (len(self._take) - 1) / FPS

        hand = self._take[[grasp_frame]]
        grip = rot.unrotate(hand.rotations[0, INDEX[HAND]], centre - hand.position(HAND)[0])
        before = [contact for contact in ball.contacts if contact.time < grasp_time]
        self.contacts = [*before, planner.catch(None, grasp_time, planner.Limb(self._take, grasp_frame, HAND, grip))]

    @staticmethod
    def entry(body: BodyState, ball: BallState) -> Entry:
        return picking_up.entry_by(ball, body)

    def pose(self, time: float) -> Take:
        frame = min(round((time - self._began) * FPS), len(self._take) - 1)
        return self._take[frame : frame + 1]
