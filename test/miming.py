"""A take played to the scene `mirror` as if a person were miming it now, through a real world."""

from dataclasses import dataclass

from ball_character import Input, World, load_scene, run
from ball_motion.performance import Performance
from ball_motion.sensed_takes import sensed


@dataclass
class Mimed:
    """`tally` is the last count that was reported, and `plans` holds each of the ball's plans with its second."""

    performance: Performance
    tally: dict
    plans: list
    world: World


def mimed(take, sport="none", *, options=None, events=(), extra_seconds=0.0, noise=0.02, **sensing):
    """`options` are the scene's, such as assist. `sensing` goes to `sensed`: rate, kind, seed and so on."""
    samples = sensed(take, noise=noise, **sensing)
    return played(samples, sport, options=options, events=events, extra_seconds=extra_seconds)


def played(samples, sport="none", *, options=None, events=(), extra_seconds=0.0):
    """`samples` are seconds, each with a TrackedBody. The performance has the same seconds, at 60 Hz."""
    world = load_scene("mirror").world({"sport": sport, **(options or {})})
    inputs = [Input("tracked_body", body, time=seconds) for seconds, body in samples]
    plans = []

    def note_plan(world):
        if world.balls and not (plans and plans[-1][1] is world.balls[0].contacts):
            plans.append((world.time, world.balls[0].contacts))
        return ()

    seconds = samples[-1][0] + extra_seconds
    performance = run(world, [*inputs, *events], seconds, director=note_plan)["player"]
    tallies = [value for _, topic, value in world.step(world.time).reports if topic == "tally"]
    return Mimed(performance, tallies[-1] if tallies else {}, plans, world)
