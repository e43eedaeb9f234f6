"""A PyBullet world with a floor, and no window."""

import weakref
from functools import cache, partial
from typing import Any

from ball_motion.mass import GRAVITY
from ball_motion.stderr import silenced_stderr


@cache
def _pybullet() -> Any:
    """Import PyBullet, without the build time that it prints."""
    with silenced_stderr():
        import pybullet
    return pybullet


class World:
    """A simulation, with PyBullet's functions and constants as its attributes. `step` is in seconds."""

    def __init__(self, step: float) -> None:
        self.step = step
        self._client = _pybullet().connect(_pybullet().DIRECT)
        weakref.finalize(self, _pybullet().disconnect, self._client)
        self.setGravity(0, 0, -GRAVITY)
        self.setTimeStep(step)
        self.floor = self.createMultiBody(0, self.createCollisionShape(self.GEOM_PLANE))
        self.changeDynamics(self.floor, -1, lateralFriction=1.0, restitution=1.0)

    def __getattr__(self, name: str) -> Any:
        found = getattr(_pybullet(), name)
        bound = partial(found, physicsClientId=self._client) if callable(found) else found
        setattr(self, name, bound)  # The next look-up then finds it at once.
        return bound
