"""Left alone, the walking avatar keeps to its area."""

from functools import cache

import pytest

from ball_motion import rotations as rot
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.play import play_moves
from ball_synthesis.skills.locomotion.walker import Walker

STRIDE = 1.0
"""Metres. The avatar turns back at the edge, and may be one stride over it by then."""
graph = cache(lambda: load_graph("walk"))


@pytest.mark.parametrize("gait", ["walk", "backward"])
def test_the_avatar_goes_to_the_edge_of_its_area_and_turns_back(gait):
    area = Walker(graph()).area
    distances = rot.norm(play_moves(graph(), 40, [gait], spar=False).take.root[:, :2])
    assert area - STRIDE < distances.max() < area + STRIDE
    assert distances[distances.argmax() :].min() < area / 2


def test_a_runner_does_laps_inside_it():
    area = Walker(graph()).area
    places = play_moves(graph(), 40, ["run"], spar=False).take.root[:, :2]
    assert rot.norm(places).max() < area + STRIDE
    assert rot.norm(places[1:] - places[:-1]).sum() > 3 * 40
