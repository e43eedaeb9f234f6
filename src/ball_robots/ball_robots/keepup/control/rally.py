"""Plans the next strike from the tracked ball, for any limb, and keeps the count."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import UP, Array
from ball_physics import flight
from ball_robots.keepup.balls import CONTACT_SECONDS
from ball_robots.keepup.control.impact import Impact, Strike
from ball_robots.keepup.signals import BallEstimate

STALE_SECONDS = 0.15
"""An estimate that is older says nothing of the ball."""
FEWEST_SAMPLES = 5
"""Until a new flight has been seen this often, the one that the strike should have given is the better guess."""
LONGEST_UNSEEN = 0.3
"""Seconds after a strike. If no new flight has been seen by then, the limb has missed."""
SERVE_HEIGHT = 1.4
"""The drop, over the height of play. The first strike, for which there is little warning, can then be gentle."""
LEAST_DROP = 0.35
"""Metres. A shorter fall is over before it has been noticed."""
SPEED_CHANGES = (0.88, 1.06)
"""The least and most of the ball's leaving speed over its arriving speed, so a new height takes a few strikes."""
HOMING = 0.7
"""The share of its way home that a strike sends the ball. All of it would set it spinning to and fro."""
OFFER_RADIUS = 0.15
"""Metres from the serve point within which a ball that is held still is on offer."""
LEAST_RISE = 0.5
"""m/s. A ball that leaves more slowly has not been struck."""


@dataclass
class Count:
    """`touches` are those since the last serve."""

    touches: int = 0
    best: int = 0
    drops: int = 0


@dataclass(frozen=True, eq=False)
class Court:
    """Where a limb plays: the ball's centre is struck at the height of `home`, within `reach` metres of it.

    A strike is no longer changed in its last `commitment` seconds.
    """

    home: Array
    reach: float
    commitment: float
    impact: Impact


class Rally:
    """After `update`, `strike` is the next one, or None. `offered` is a ball that is held ready to be served."""

    def __init__(self, height: float) -> None:
        self.height = height
        self.count = Count()
        self.strike: Strike | None = None
        self.offered: Array | None = None
        self._estimate: BallEstimate | None = None
        self._flight = 0
        self._last: Strike | None = None
        self._is_confirmed = False
        self._left_at = np.zeros(3)
        self._trusted: BallEstimate | None = None
        self._offer_time = -np.inf

    def see(self, estimate: BallEstimate) -> None:
        self._estimate = estimate

    def serve_point(self, court: Court) -> Array:
        return court.home + UP * max(SERVE_HEIGHT * self.height, LEAST_DROP)

    def settle_for(self, speed: float, court: Court) -> None:
        """Note the speed that the limb will truly have, so that a weak strike is not blamed on the ball."""
        if self.strike:
            self.strike = court.impact.weakened(self.strike, speed)

    def let_go(self) -> None:
        """Stop playing this ball, and count no drop."""
        self.strike = None
        self.offered = None
        self._last = None
        self._offer_time = -np.inf

    def give_up(self) -> None:
        if self.strike:
            self.count.drops += 1
        self.let_go()

    def update(self, now: float, court: Court) -> None:
        estimate = self._estimate
        if estimate is None or abs(now - estimate.time) > STALE_SECONDS:
            self.give_up()
        elif self.strike:
            self._play_on(now, estimate, self.strike, court)
        else:
            self._await_serve(now, estimate, court)

    def _await_serve(self, now: float, estimate: BallEstimate, court: Court) -> None:
        """Only a ball that was shown first is played, so that the limb never lunges at one that bounces by."""
        if estimate.is_still and rot.norm(estimate.position - self.serve_point(court)) < OFFER_RADIUS:
            self.offered = estimate.position
            self._offer_time = now
        elif now - self._offer_time > STALE_SECONDS:
            self.offered = None
        elif not estimate.is_still:
            self.strike = self._plan(now, estimate, None, court)
            self._flight = estimate.flight
            if self.strike:
                self.offered = None
                self.count.touches = 0

    def _play_on(self, now: float, estimate: BallEstimate, strike: Strike, court: Court) -> None:
        if now >= strike.time + CONTACT_SECONDS:
            self._learn(court)
            self._last = strike
            self._is_confirmed = False
        elif strike.time - now < court.commitment or estimate is self._trusted:
            return

        ball = self._best_guess(now, estimate)
        if ball is None:
            self.give_up()
            return
        rolling = None
        if self._last:
            _, self._left_at = ball.flown_to(self._last.time + CONTACT_SECONDS)
            rolling = rot.reject(self._left_at, self._last.normal)
        planned = self._plan(now, ball, rolling, court)
        if planned:
            self.strike = planned
        else:
            self.give_up()

    def _best_guess(self, now: float, estimate: BallEstimate) -> BallEstimate | None:
        """Return the ball's flight as it is seen, or as it is expected just after a strike, or None after a miss."""
        last = self._last
        if last and not self._is_confirmed:
            is_new = estimate.flight != self._flight and estimate.samples >= FEWEST_SAMPLES
            if not is_new:
                expected = BallEstimate(last.time + CONTACT_SECONDS, last.centre, last.leaving, False, self._flight, 0)
                return expected if now - last.time < LONGEST_UNSEEN else None
            if estimate.flown_to(last.time)[1][2] < LEAST_RISE:
                return None
            self._is_confirmed = True
            self.count.touches += 1
            self.count.best = max(self.count.best, self.count.touches)
        elif estimate.flight != self._flight and estimate.samples < FEWEST_SAMPLES:
            return self._trusted  # A nudge, or a run of outliers, has begun a track that is still rough.
        if estimate.is_still:
            return None if estimate.samples > 3 * FEWEST_SAMPLES else self._trusted
        self._flight = estimate.flight
        return estimate

    def _learn(self, court: Court) -> None:
        """Learn from the flight that has just ended, which is by now well known."""
        if self._last and self._is_confirmed:
            court.impact.learn(self._last, self._left_at)

    def _plan(self, now: float, ball: BallEstimate, rolling: Array | None, court: Court) -> Strike | None:
        """Return None if the ball does not come down within reach."""
        self._trusted = ball
        squared_speed = ball.velocity[2] ** 2 + 2 * GRAVITY * (ball.position[2] - court.home[2])
        if squared_speed < LEAST_RISE**2:
            return None
        falling_speed = sqrt(squared_speed)
        time = ball.time + (ball.velocity[2] + falling_speed) / GRAVITY
        centre, arriving = ball.flown_to(time)
        is_rough = 0 < ball.samples < 3 * FEWEST_SAMPLES
        reach = court.reach * (2 if is_rough else 1)
        if time < now or rot.norm(centre - court.home) > reach:
            return None

        slowest, fastest = (share * falling_speed for share in SPEED_CHANGES)
        rising_speed = min(max(sqrt(2 * GRAVITY * self.height), slowest), max(fastest, 2.0))
        target = centre + HOMING * (court.home - centre)
        leaving = flight.launch_velocity(centre, target, 2 * rising_speed / GRAVITY)
        return court.impact.solve(time, centre, arriving, leaving, rolling)
