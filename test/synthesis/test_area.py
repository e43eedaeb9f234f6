"""Left alone, the walking avatar keeps to its area."""

from functools import cache

import pytest

from ball_character import Request, load_scene, run
from ball_motion import rotations as rot
from ball_synthesis.skills.locomotion.walker import USUAL_AREA
from lifelike import assert_lifelike

STRIDE = 1.0
"""Metres. The avatar turns back at the edge, and may be one stride over it by then."""
world = cache(lambda: load_scene("walk").world())


def places_in(gait):
    performance = run(world(), [Request(gait)], 40)["player"]
    assert_lifelike(performance)
    return performance.take.root[:, :2]


@pytest.mark.parametrize("gait", ["walk", "backward"])
def test_the_avatar_goes_to_the_edge_of_its_area_and_turns_back(gait):
    distances = rot.norm(places_in(gait))
    assert USUAL_AREA - STRIDE < distances.max() < USUAL_AREA + STRIDE
    assert distances[distances.argmax() :].min() < USUAL_AREA / 2


def test_a_runner_does_laps_inside_it():
    places = places_in("run")
    assert rot.norm(places).max() < USUAL_AREA + STRIDE
    assert rot.norm(places[1:] - places[:-1]).sum() > 3 * 40
