"""The simulator, the tracker and the controller in one process, joined as their nodes are."""

from ball_physics.balls import Ball
from ball_robots.keepup.control.choice import make_controller
from ball_robots.keepup.control.controller import USUAL_HEIGHT
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import MotorCommand, Trajectory
from ball_robots.keepup.simulation.conditions import Conditions
from ball_robots.keepup.simulation.simulator import TICK, Simulator
from ball_robots.keepup.tracker import BallTracker


class Loop:
    """As between processes, a command and an estimate each take a tick to arrive."""

    def __init__(self, player: Player, ball: Ball, conditions: Conditions, height: float = USUAL_HEIGHT) -> None:
        self.controller = make_controller(player, ball, height)
        self.simulator = Simulator(player, ball, conditions)
        self.tracker = BallTracker(conditions.noise)
        self._ticks_per_period = round(self.controller.period / TICK)
        self._ticks = 0

    def step(self) -> None:
        """Go on by one tick of the simulator."""
        simulator = self.simulator
        command = self._control() if self._ticks % self._ticks_per_period == 0 else None
        self._track()
        simulator.step()
        if command:
            simulator.command(command)
        self._ticks += 1

    def run_until(self, time: float) -> None:
        while self.simulator.time < time - TICK / 2:
            self.step()

    def _control(self) -> Trajectory | MotorCommand | None:
        command = self.controller.step(self.simulator.measure())
        serve_point = self.controller.serve_point
        if serve_point is not None:
            self.simulator.want_ball_at(serve_point)
        return command

    def _track(self) -> None:
        for sighting in self.simulator.sightings():
            self.tracker.observe(sighting)
            estimate = self.tracker.estimate(self.simulator.time)
            if estimate:
                self.controller.see(estimate)
