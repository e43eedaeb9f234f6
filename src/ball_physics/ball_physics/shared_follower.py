"""Every ball, pose by pose, among several players."""

from collections.abc import Mapping, Sequence

from ball_motion.performance import label
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics.balls import Contact, Kind
from ball_physics.follower import BallNow, Follower


class SharedFollower(Follower):
    """`at` takes the first player's pose. A ball that one of the `further` players carries moves with its `poses`."""

    further: Sequence[str] = ()
    poses: Mapping[str, Take] = {}

    def carriers(self, time: float) -> set[str]:
        """The further players whose poses matter at a second."""
        return {self._carrier(contacts, time) for _, contacts in self.plan} - {""} if self.further else set()

    def _carrier(self, contacts: Sequence[Contact], time: float) -> str:
        current = next((contact for contact in reversed(contacts) if contact.time <= time + 1e-9), contacts[0])
        return current.who if current.kind == Kind.CATCH and current.who in self.further else ""

    def _state_of(self, number: int, pose: Take, before: BallNow | None) -> BallNow:
        if not self.further:
            return super()._state_of(number, pose, before)
        contacts = self.plan[number][1]
        carrier = self._carrier(contacts, self._time)
        if own := self.poses.get(carrier):
            pose = Take(own.skeleton, own.root, own.rotations, pose.fps)
        state = super()._state_of(number, pose, before)
        if state.contact not in INDEX:
            return state
        touches = [contact for contact in contacts if contact.joint == state.contact]
        who = carrier or min(touches, key=lambda contact: abs(contact.time - self._time)).who
        return state._replace(contact=label(who if who in self.further else "", state.contact))
